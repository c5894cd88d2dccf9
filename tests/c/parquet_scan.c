#include "parquet_scan.h"

outcome scan_file(fo_stream *stream, const fo_buf *description, const fo_buf *file) {
    outcome result = {0};
    fo_operator *op;
    fo_error err;
    fo_event event;
    fo_buf_printf(&result.rows, "%s", "");
    ASSERT_OK(fo_operator_open(stream, fo_buf_str(description), &op, &err));
    while ((result.status = fo_operator_step(op, &event, &err)) == FO_OK &&
           event != FO_EVENT_DONE) {
        if (event == FO_EVENT_RAISE) {
            fo_buf_printf(&result.rows, "raise");
            break;
        }
        if (event == FO_EVENT_READ) {
            assert_in_range(op->out.tag + op->out.count, 1, file->len);
            fo_bytes bytes = {(uint8_t *)file->data + op->out.tag, (size_t)op->out.count};
            fo_operator_give(op, (fo_parcel){.bytes = bytes});
        } else {
            print_batch(stream, op->out.batch, &result.rows);
            result.batches++;
            result.largest = FO_MAX(result.largest, op->out.count);
        }
    }
    fo_operator_close(op);
    ASSERT_OK(fo_stream_check(stream, &err));
    return result;
}

outcome scan_in_batches(fo_stream *stream, const fo_buf *description, const fo_buf *file,
                        int64_t rows, int64_t bytes) {
    fo_device *device = stream->device;
    int64_t usual_rows = device->batch_rows, usual_bytes = device->batch_bytes;
    device->batch_rows = rows;
    device->batch_bytes = bytes;
    outcome result = scan_file(stream, description, file);
    device->batch_rows = usual_rows;
    device->batch_bytes = usual_bytes;
    return result;
}
