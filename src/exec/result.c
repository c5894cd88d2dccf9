#include "exec/result.h"

fo_batch *fo_result_take(fo_result *result, fo_stream *stream, int64_t rows) {
    rows = FO_MIN(rows, result->batch->rows - result->next);
    fo_batch *slice = fo_batch_slice(stream, result->batch, result->next, rows);
    result->next += rows;
    if (result->next == result->batch->rows) {
        fo_batch_release(result->batch);
        *result = (fo_result){0};
    }
    return slice;
}

fo_status fo_result_give(fo_result *result, fo_operator *op, fo_event *event, fo_error *err) {
    if (!result->batch) return fo_operator_await(op, event);
    fo_batch *batch = fo_result_take(result, op->stream, op->stream->device->batch_rows);
    return fo_operator_emit(op, batch, event, err);
}
