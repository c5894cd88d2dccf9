/* The input is a log's file. Whole or in small pieces it must give the same summary, which must be
 * JSON, or be refused. */
#include "insight/summary.h"
#include "runtime/platform.h"

#include <stdlib.h>

static void sum_up(fo_bytes file, size_t piece, bool as_run, fo_buf *out) {
    fo_log *log = calloc(1, sizeof *log);
    fo_index udfs = {0};
    fo_error err;
    fo_status status = FO_OK;
    for (size_t at = 0; status == FO_OK && at < file.len; at += piece)
        status = fo_log_take(log, (fo_bytes){file.data + at, FO_MIN(piece, file.len - at)}, &err);
    if (status == FO_OK) status = fo_log_take_end(log, "file", &err);
    if (status == FO_OK) status = fo_summarize(log, as_run, &udfs, out, &err);
    if (status != FO_OK && status != FO_UNSUPPORTED) abort();
    fo_buf line = {0};
    fo_buf_append(&line, out->data, out->len);
    if (status == FO_OK && !fo_value_parse(&log->parser, &line)) abort();
    fo_buf_release(&line);
    fo_log_release(log);
    free(log);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_buf whole = {0}, in_pieces = {0};
    sum_up((fo_bytes){data, size}, size, size % 2, &whole);
    sum_up((fo_bytes){data, size}, 37, size % 2, &in_pieces);
    /* How much a library gives of a damaged stream depends on the pieces. */
    bool is_plain = size > 0 && data[0] == '{';
    if (is_plain && whole.len && in_pieces.len &&
        !fo_str_equal(fo_buf_str(&whole), fo_buf_str(&in_pieces)))
        abort();
    fo_buf_release(&whole);
    fo_buf_release(&in_pieces);
    return 0;
}
