/* sample.c: the operator that samples a partition's keys, from which the driver chooses the bounds
 * of a range partitioning. It takes one row from each stretch of `stride`, and whenever it has
 * twice too many, drops every other one and doubles the stride. The same input gives the same
 * sample. */
#include "column/concat.h"
#include "column/gather.h"
#include "exec/schema.h"

typedef struct sample {
    fo_operator op;
    int64_t wanted, stride;
    int64_t seen, stretch; /* the rows so far, and the first of the stretch to take from next */
    fo_batch *taken;
} sample;

static fo_status open_sample(fo_operator *op, const fo_node *description, fo_error *err) {
    sample *self = (sample *)op;
    self->wanted = FO_MAX(fo_node_int(fo_node_value(description, "rows"), 1), 1);
    self->stride = 1;
    fo_schema schema;
    return fo_schema_parse(op, description, &schema, err);
}

/* Varies from stretch to stretch, so that the sample does not fall in step with a cycle. */
static int64_t place_in_stretch(const sample *self) {
    uint64_t mixed = (uint64_t)self->stretch * 0x9e3779b97f4a7c15ULL;
    mixed = (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15ULL;
    return self->stretch + (int64_t)(mixed >> 16) % self->stride;
}

/* `rows` has the row numbers as uint32_t, and is emptied. */
static fo_batch *clone_rows(fo_stream *stream, const fo_batch *batch, fo_buf *rows) {
    if (rows->failed) fo_stream_out_of_host_memory(stream);
    fo_region *scratch = fo_region_new(stream);
    fo_batch *gathered =
        fo_batch_gather(stream, batch, fo_region_upload(scratch, rows->data, rows->len),
                        (int64_t)(rows->len / sizeof(uint32_t)));
    fo_batch *clone = fo_batch_clone(stream, gathered);
    fo_batch_release(gathered);
    fo_region_release(scratch);
    fo_buf_release(rows);
    return clone;
}

static void replace_taken(sample *self, fo_batch *taken) {
    fo_batch_release(self->taken);
    self->taken = taken;
}

static void take_from(sample *self, const fo_batch *batch) {
    fo_stream *stream = self->op.stream;
    fo_buf rows = {0};
    int64_t end = self->seen + batch->rows;
    while (end / self->stride / 2 > self->wanted) {
        self->stride *= 2;
        for (uint32_t row = 0; self->taken && row < self->taken->rows; row += 2)
            fo_buf_append(&rows, &row, sizeof row);
        replace_taken(self, clone_rows(stream, self->taken, &rows));
    }
    for (; place_in_stretch(self) < end; self->stretch += self->stride) {
        uint32_t row = (uint32_t)FO_MAX(place_in_stretch(self) - self->seen, 0);
        fo_buf_append(&rows, &row, sizeof row);
    }
    self->seen = end;
    if (rows.len == 0 && !rows.failed) return;
    fo_batch *parts[] = {self->taken, clone_rows(stream, batch, &rows)};
    replace_taken(self,
                  self->taken ? fo_concat_batches(stream, parts, 2) : fo_batch_retain(parts[1]));
    fo_batch_release(parts[1]);
}

static fo_batch *with_weights(fo_stream *stream, const fo_batch *taken, double weight) {
    size_t count = taken->column_count, size = (size_t)taken->rows * sizeof weight;
    fo_batch *batch = fo_batch_widen(stream, taken, 1);
    if (!batch) return NULL;
    double *weights = fo_region_host(batch->region, size);
    for (int64_t row = 0; weights && row < taken->rows; row++) weights[row] = weight;
    batch->columns[count] =
        (fo_column){FO_F64, fo_region_upload(batch->region, weights, size), NULL};
    return batch;
}

static fo_status step_sample(fo_operator *op, fo_event *event, fo_error *err) {
    sample *self = (sample *)op;
    if (op->has_input) take_from(self, op->in.batch);
    if (!op->input_ended || !self->taken) return fo_operator_await(op, event);
    fo_batch *batch =
        with_weights(op->stream, self->taken, (double)self->seen / (double)self->taken->rows);
    replace_taken(self, NULL);
    return fo_operator_emit(op, batch, event, err);
}

static void close_sample(fo_operator *op) { replace_taken((sample *)op, NULL); }

const fo_operator_kind fo_sample_operator = {"sample", sizeof(sample), open_sample, step_sample,
                                             close_sample};
