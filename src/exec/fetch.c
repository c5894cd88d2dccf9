/* fetch.c: the operator at the reduce side of a shuffle whose map output is in the store. */
#include "column/block.h"
#include "column/store.h"
#include "exec/schema.h"

/* The rows of one partition in one stored batch. */
typedef struct cursor {
    size_t output;
    int64_t partition;
    const fo_stored_batch *batch; /* NULL after the last */
} cursor;

typedef struct fetch {
    fo_operator op;
    fo_schema schema;
    int64_t first, end; /* partitions */
    const fo_stored **outputs;
    size_t output_count;
    cursor next;
} fetch;

static fo_status open_fetch(fo_operator *op, const fo_node *description, fo_error *err) {
    fetch *self = (fetch *)op;
    const fo_node *partitions = fo_node_find(description, "partitions"),
                  *numbers = fo_node_find(description, "outputs");
    FO_TRY(fo_schema_parse(op, description, &self->schema, err));
    self->first = fo_node_int(fo_node_at(partitions, 1), 0);
    self->end = fo_node_int(fo_node_at(partitions, 2), 0);
    self->outputs = FO_NEW(&op->arena, const fo_stored *, fo_node_arity(numbers));
    if (!self->outputs) return fo_fail(err, FO_NO_MEMORY, "no memory to read a shuffle");
    FO_EACH_NODE (number, numbers) {
        const fo_stored *output = fo_store_borrow(op->stream, fo_node_int(number, 0));
        if (!output || self->first < 0 || self->end > output->partitions)
            return fo_fail(err, FO_INVALID, "a map task's output is not in the store");
        self->outputs[self->output_count++] = output;
    }
    if (self->output_count && self->first < self->end)
        self->next = (cursor){0, self->first, self->outputs[0]->first};
    return FO_OK;
}

static int64_t first_row(cursor at) { return at.partition ? at.batch->ends[at.partition - 1] : 0; }
static int64_t row_count(cursor at) { return at.batch->ends[at.partition] - first_row(at); }

/* In the order of Spark's own reader: by map task, and then by partition. */
static cursor after(const fetch *self, cursor at) {
    if (at.batch->next) return (cursor){at.output, at.partition, at.batch->next};
    if (++at.partition == self->end) at = (cursor){at.output + 1, self->first, NULL};
    at.batch = at.output < self->output_count ? self->outputs[at.output]->first : NULL;
    return at;
}

/* Joins the next pieces that lie on the stream's device. Strings stay where they are. */
static fo_batch *join_pieces(fetch *self, fo_stream *stream) {
    cursor start = self->next, *end = &self->next;
    int64_t rows = 0, pieces = 0;
    for (; end->batch && self->outputs[end->output]->device == stream->device &&
           (rows == 0 || rows + row_count(*end) <= stream->device->batch_rows);
         *end = after(self, *end), pieces++)
        rows += row_count(*end);

    fo_batch *batch = rows ? fo_batch_new(stream, self->schema.count, rows) : NULL;
    for (size_t c = 0; batch && c < batch->column_count; c++) {
        bool nullable = false;
        cursor at = start;
        for (int64_t i = 0; i < pieces; i++, at = after(self, at))
            nullable |= at.batch->columns[c].valid != NULL;
        fo_column rest = fo_column_alloc(batch->region, self->schema.reps[c], rows, nullable);
        batch->columns[c] = rest;
        at = start;
        for (int64_t i = 0; i < pieces; i++, at = after(self, at)) {
            fo_column from = fo_column_from(at.batch->columns[c], first_row(at));
            fo_column_copy(stream, rest, from, row_count(at));
            rest = fo_column_from(rest, row_count(at));
        }
    }
    return batch;
}

/* The map task ran on the other device, so its rows cross as blocks. */
static fo_status bring_pieces(fetch *self, fo_device *device, fo_batch **out, fo_error *err) {
    fo_stream theirs;
    FO_TRY(fo_stream_open(device, &theirs, err));
    fo_block_reader reader = {.reps = self->schema.reps, .column_count = self->schema.count};
    fo_buf block = {0};
    fo_batch *batch = join_pieces(self, &theirs);
    const fo_block_writer *writer =
        batch ? fo_block_writer_new(&theirs, batch->region, batch) : NULL;
    fo_status status = fo_stream_check(&theirs, err);
    while (status == FO_OK && writer && reader.rows < batch->rows) {
        fo_block_write(writer, reader.rows, batch->rows, &block);
        status = block.failed ? fo_fail(err, FO_NO_MEMORY, "no memory for a shuffle block")
                              : fo_block_reader_add(&reader, fo_buf_bytes(&block), err);
    }
    fo_batch_release(batch);
    fo_stream_close(&theirs);
    if (status == FO_OK && reader.rows) *out = fo_block_reader_take(&reader, self->op.stream);
    fo_block_reader_release(&reader);
    fo_buf_release(&block);
    return status;
}

static fo_status step_fetch(fo_operator *op, fo_event *event, fo_error *err) {
    fetch *self = (fetch *)op;
    fo_batch *batch = NULL;
    while (!batch && self->next.batch && op->stream->error.status == FO_OK) {
        fo_device *device = self->outputs[self->next.output]->device;
        fo_stream_enter(op->stream);
        if (device == op->stream->device)
            batch = join_pieces(self, op->stream);
        else
            FO_TRY(bring_pieces(self, device, &batch, err));
    }
    if (batch) return fo_operator_emit(op, batch, event, err);
    fo_stream_leave(op->stream);
    *event = FO_EVENT_DONE;
    return FO_OK;
}

const fo_operator_kind fo_fetch_operator = {"fetch", sizeof(fetch), open_fetch, step_fetch, NULL};
