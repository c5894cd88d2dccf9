/* count.c: the operators that count: `range` makes rows of numbers, and `number` adds them to the
 * rows that it is given. */
#include "exec/count_kernels.h"
#include "exec/operator.h"

typedef struct counter {
    fo_operator op;
    uint64_t next, step;
    int64_t left;
} counter;

static fo_status open_counter(fo_operator *op, const fo_node *description, fo_error *err) {
    counter *self = (counter *)op;
    self->next = (uint64_t)fo_node_int(fo_node_value(description, "first"), 0);
    self->step = (uint64_t)fo_node_int(fo_node_value(description, "step"), 1);
    self->left = fo_node_int(fo_node_value(description, "rows"), 0);
    return self->left < 0 ? fo_fail(err, FO_INVALID, "a range's length is negative") : FO_OK;
}

static fo_status emit_numbered(counter *self, fo_batch *batch, fo_event *event, fo_error *err) {
    if (batch) {
        fo_column numbers = fo_column_alloc(batch->region, FO_I64, batch->rows, false);
        FO_LAUNCH(self->op.stream, fo_count_up, batch->rows, self->next, self->step, batch->rows,
                  numbers.values);
        batch->columns[batch->column_count - 1] = numbers;
        self->next += (uint64_t)batch->rows * self->step;
    }
    return fo_operator_emit(&self->op, batch, event, err);
}

static fo_status step_range(fo_operator *op, fo_event *event, fo_error *err) {
    counter *self = (counter *)op;
    int64_t rows = FO_MIN(self->left, op->stream->device->batch_rows);
    self->left -= rows;
    op->metrics[FO_METRIC_INPUT_ROWS] += rows;
    if (rows > 0) return emit_numbered(self, fo_batch_new(op->stream, 1, rows), event, err);
    *event = FO_EVENT_DONE;
    return FO_OK;
}

static fo_status step_number(fo_operator *op, fo_event *event, fo_error *err) {
    if (!op->has_input) return fo_operator_await(op, event);
    return emit_numbered((counter *)op, fo_batch_widen(op->stream, op->in.batch, 1), event, err);
}

const fo_operator_kind fo_range_operator = {"range", sizeof(counter), open_counter, step_range,
                                            NULL};
const fo_operator_kind fo_number_operator = {"number", sizeof(counter), open_counter, step_number,
                                             NULL};
