/* limit.c: the operator that passes on a stretch of its rows, and asks for none after it. */
#include "exec/operator.h"

typedef struct limit {
    fo_operator op;
    int64_t first, end, seen;
} limit;

static fo_status open_limit(fo_operator *op, const fo_node *description, fo_error *err) {
    limit *self = (limit *)op;
    self->first = fo_node_int(fo_node_value(description, "offset"), 0);
    self->end = fo_node_int(fo_node_value(description, "limit"), INT64_MAX);
    if (self->first < 0 || self->end < 0) return fo_fail(err, FO_INVALID, "a limit is negative");
    return FO_OK;
}

static fo_status step_limit(fo_operator *op, fo_event *event, fo_error *err) {
    limit *self = (limit *)op;
    int64_t first = FO_MAX(self->first - self->seen, 0);
    int64_t rows = FO_MIN(self->end - self->seen, op->in.count) - first;
    self->seen += op->in.count;
    if (rows > 0)
        return fo_operator_emit(op, fo_batch_slice(op->stream, op->in.batch, first, rows), event,
                                err);
    if (self->seen >= self->end) fo_operator_end_input(op);
    return fo_operator_await(op, event);
}

const fo_operator_kind fo_limit_operator = {"limit", sizeof(limit), open_limit, step_limit, NULL};
