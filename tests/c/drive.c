#include "drive.h"

#include <stdlib.h>
#include <string.h>

fo_operator *open_operator(fo_stream *stream, const char *name, const char *types,
                           const char *details) {
    fo_buf description = {0};
    fo_buf_printf(&description, "(%s (types %s) %s)", name, types, details);
    fo_operator *op = NULL;
    fo_error err;
    ASSERT_OK(fo_operator_open(stream, fo_buf_str(&description), &op, &err));
    fo_buf_release(&description);
    return op;
}

fo_event step(fo_operator *op) {
    fo_event event = FO_EVENT_DONE;
    fo_error err;
    ASSERT_OK(fo_operator_step(op, &event, &err));
    if (op->warning.status != FO_OK) fail_msg("%s", op->warning.message);
    return event;
}

void give_rows(fo_operator *op, const char *types, const char *rows) {
    fo_batch *batch = parse_batch(op->stream, types, rows);
    fo_operator_give(op, (fo_parcel){.batch = batch});
    fo_batch_release(batch);
}

int64_t run_operator(fo_stream *stream, const char *name, const char *types, const char *details,
                     const char *input, fo_buf *out) {
    fo_operator *op = open_operator(stream, name, types, details);
    char *copy = strdup(input), *rest = copy;
    for (fo_event event; (event = step(op)) != FO_EVENT_DONE;) {
        if (event == FO_EVENT_OUTPUT) {
            print_batch(stream, op->out.batch, out);
            continue;
        }
        assert_int_equal(event, FO_EVENT_INPUT);
        if (rest)
            give_rows(op, types, strsep(&rest, "|"));
        else
            fo_operator_end_input(op);
    }
    free(copy);
    int64_t spilled = op->metrics[FO_METRIC_SPILLED_BYTES];
    fo_operator_close(op);
    return spilled;
}

void check_cases(fo_stream *stream, const char *name, const operator_case *cases, size_t count) {
    for (const operator_case *c = cases; c < cases + count; c++) {
        fo_buf got = {0};
        run_operator(stream, name, c->types, c->details, c->input, &got);
        if (!fo_str_is(fo_buf_str(&got), c->output))
            fail_msg("%s: want %s, got %s", c->why, c->output, fo_buf_str(&got).data);
        fo_buf_release(&got);
    }
}
