#include "exec/result.h"

fo_status fo_result_give(fo_result *result, fo_operator *op, fo_event *event, fo_error *err) {
    if (!result->batch) return fo_operator_await(op, event);
    int64_t rows = FO_MIN(result->batch->rows - result->next, op->stream->device->batch_rows);
    fo_batch *slice = fo_batch_slice(op->stream, result->batch, result->next, rows);
    result->next += rows;
    if (result->next == result->batch->rows) {
        fo_batch_release(result->batch);
        *result = (fo_result){0};
    }
    return fo_operator_emit(op, slice, event, err);
}
