/* convert.c: the operators between Spark's rows and our batches. */
#include "column/rows.h"
#include "exec/schema.h"

typedef struct from_rows {
    fo_operator op;
    fo_schema schema;
} from_rows;

static fo_status open_from_rows(fo_operator *op, const fo_node *description, fo_error *err) {
    return fo_schema_parse(op, description, &((from_rows *)op)->schema, err);
}

static fo_status step_from_rows(fo_operator *op, fo_event *event, fo_error *err) {
    if (op->in.count == 0) {
        fo_stream_leave(op->stream);
        return fo_operator_await(op, event);
    }
    const fo_schema *schema = &((from_rows *)op)->schema;
    fo_batch *batch;
    FO_TRY(fo_rows_read(op->stream, schema->reps, schema->count, op->in.bytes, op->in.count, &batch,
                        err));
    return fo_operator_emit(op, batch, event, err);
}

const fo_operator_kind fo_from_rows_operator = {"from-rows", sizeof(from_rows), open_from_rows,
                                                step_from_rows, NULL};

/* What the JVM takes at once: it stays in cache, and is no humongous object to the collector. */
enum { USUAL_HANDFUL = 1 << 18 };

typedef struct to_rows {
    fo_operator op;
    fo_row_writer writer;
    fo_buf rows;
    size_t handful, handed_over;
} to_rows;

static fo_status open_to_rows(fo_operator *op, const fo_node *description, fo_error *err) {
    ((to_rows *)op)->handful =
        (size_t)FO_MAX(fo_node_int(fo_node_value(description, "bytes"), 0), USUAL_HANDFUL);
    fo_schema schema;
    return fo_schema_parse(op, description, &schema, err);
}

static fo_status step_to_rows(fo_operator *op, fo_event *event, fo_error *err) {
    to_rows *self = (to_rows *)op;
    if (op->has_input) fo_row_writer_start(&self->writer, op->stream, op->in.batch);
    if (self->handed_over == self->rows.len) {
        int64_t size = FO_MAX(op->stream->device->batch_bytes / 16, (int64_t)self->handful);
        fo_row_writer_next(&self->writer, op->stream, size, &self->rows);
        self->handed_over = 0;
        if (self->writer.next == self->writer.rows) fo_row_writer_release(&self->writer);
        fo_stream_leave(op->stream);
        FO_TRY(fo_stream_check(op->stream, err));
    }
    if (self->rows.len == 0) return fo_operator_await(op, event);

    fo_bytes *handful = &op->out.bytes;
    handful->data = fo_buf_bytes(&self->rows).data + self->handed_over;
    for (; handful->len < self->handful && self->handed_over + handful->len < self->rows.len;
         op->out.count++)
        handful->len += sizeof(uint64_t) + fo_load64(handful->data + handful->len);
    self->handed_over += handful->len;
    *event = FO_EVENT_OUTPUT;
    return FO_OK;
}

static void close_to_rows(fo_operator *op) {
    fo_row_writer_release(&((to_rows *)op)->writer);
    fo_buf_release(&((to_rows *)op)->rows);
}

const fo_operator_kind fo_to_rows_operator = {"to-rows", sizeof(to_rows), open_to_rows,
                                              step_to_rows, close_to_rows};
