/* to_arrow.c: the operator that cuts its input into the batches that Spark would send to a Python
 * worker, and gives each with some of its columns in Arrow's layout.
 *
 * Spark also cuts by size, as its own writer counts it. So from the first batch that comes near
 * that limit, only the batches are given, for Spark to write. */
#include "column/pile.h"
#include "exec/result.h"
#include "exec/schema.h"
#include "share/arrow.h"

#include <string.h>

typedef struct to_arrow {
    fo_operator op;
    fo_schema schema;
    size_t *columns, column_count;
    int64_t rows, most_bytes;
    fo_pile waiting;
    fo_result whole;
    fo_buf message;
} to_arrow;

static fo_status open_to_arrow(fo_operator *op, const fo_node *description, fo_error *err) {
    to_arrow *self = (to_arrow *)op;
    const fo_node *columns = fo_node_find(description, "columns");
    FO_TRY(fo_schema_parse(op, description, &self->schema, err));
    self->rows = fo_node_int(fo_node_value(description, "rows"), 0);
    self->most_bytes = fo_node_int(fo_node_value(description, "bytes"), 0);
    if (self->rows < 1) return fo_fail(err, FO_UNSUPPORTED, "its batches have no set size");
    FO_TRY(fo_schema_columns(&self->schema, columns, &self->columns, &self->column_count, err));
    for (size_t c = 0; c < self->column_count; c++)
        FO_TRY(fo_arrow_check(fo_node_at(self->schema.types, self->columns[c] + 1), err));
    return FO_OK;
}

/* The number of nodes as 8 bytes, the nodes, and the memory that they describe. */
static void write_message(to_arrow *self, const fo_arrow_layout *layout) {
    int64_t node_count = (int64_t)(layout->nodes.len / sizeof(fo_array_node));
    fo_buf_append(&self->message, &node_count, sizeof node_count);
    fo_buf_append(&self->message, layout->nodes.data, layout->nodes.len);
    uint8_t *body = fo_buf_extend(&self->message, (size_t)layout->size);
    if (!body) {
        fo_stream_out_of_host_memory(self->op.stream);
        return;
    }
    memset(body, 0, (size_t)layout->size);
    fo_arrow_copy(layout, body, fo_stream_download);
}

static void lay_out(to_arrow *self, const fo_batch *batch) {
    fo_arrow_layout layout = {.region = fo_region_new(self->op.stream)};
    if (!layout.region) return;
    fo_arrow_add_parent(&layout, batch->rows, (int64_t)self->column_count);
    for (const size_t *c = self->columns; c < self->columns + self->column_count; c++)
        fo_arrow_add(&layout, fo_node_at(self->schema.types, *c + 1), batch->columns[*c],
                     batch->rows);
    if (layout.size > self->most_bytes / 2)
        self->most_bytes = 0;
    else
        write_message(self, &layout);
    fo_arrow_layout_release(&layout);
}

static fo_status step_to_arrow(fo_operator *op, fo_event *event, fo_error *err) {
    to_arrow *self = (to_arrow *)op;
    fo_result *whole = &self->whole;
    if (op->has_input) fo_pile_add(&self->waiting, op->stream, fo_batch_retain(op->in.batch));
    if (whole->batch && whole->batch->rows - whole->next < self->rows)
        fo_pile_add(&self->waiting, op->stream, fo_result_take(whole, op->stream, self->rows));
    if (!whole->batch && (self->waiting.rows >= self->rows || op->input_ended))
        whole->batch = fo_pile_take(&self->waiting, op->stream);
    if (!whole->batch) return fo_operator_await(op, event);

    fo_batch *batch = fo_result_take(whole, op->stream, self->rows);
    self->message.len = 0;
    if (batch && self->most_bytes) lay_out(self, batch);
    op->out.bytes = fo_buf_bytes(&self->message);
    fo_stream_leave(op->stream);
    return fo_operator_emit(op, batch, event, err);
}

static void close_to_arrow(fo_operator *op) {
    to_arrow *self = (to_arrow *)op;
    fo_pile_release(&self->waiting);
    fo_batch_release(self->whole.batch);
    fo_buf_release(&self->message);
}

const fo_operator_kind fo_to_arrow_operator = {"to-arrow", sizeof(to_arrow), open_to_arrow,
                                               step_to_arrow, close_to_arrow};
