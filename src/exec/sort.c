/* sort.c: the operator that sorts a partition. With a limit it keeps only the best rows so far, and
 * turns away those that come after the last of them without sorting them. What it cannot keep in
 * memory it spills, in sorted runs. */
#include "column/gather.h"
#include "column/pile.h"
#include "column/prefix.h"
#include "device/pool.h"
#include "exec/runs.h"

/* With a limit, so many rows more than twice it may gather before they are cut down again. */
enum { SLACK_ROWS = 4096, SORTING_BYTES_PER_ROW = 40 };

typedef struct sort {
    fo_operator op;
    fo_order order;
    int64_t limit, next; /* positions in `all` */
    fo_pile kept;
    fo_batch *cutoff; /* the keys of the last row within the limit, once there is one */
    fo_batch *all;
    const uint32_t *sorted; /* NULL if `all` is in order */

    fo_claim claim;
    fo_runs runs;
} sort;

static fo_status open_sort(fo_operator *op, const fo_node *description, fo_error *err) {
    sort *self = (sort *)op;
    self->limit = fo_node_int(fo_node_value(description, "limit"), INT64_MAX);
    self->next = fo_node_int(fo_node_value(description, "offset"), 0);
    if (self->limit < 0 || self->next < 0) return fo_fail(err, FO_INVALID, "a limit is negative");
    fo_schema schema;
    FO_TRY(fo_schema_parse(op, description, &schema, err));
    FO_TRY(fo_order_parse(op, &schema, fo_node_find(description, "keys"), &self->order, err));
    return fo_runs_open(op, &schema, &self->order, &self->runs, err);
}

static void keep(sort *self, const fo_batch *batch) {
    fo_pile_add(&self->kept, self->op.stream, fo_batch_clone(self->op.stream, batch));
}

static void sort_parts(sort *self) {
    fo_stream *stream = self->op.stream;
    self->all = fo_pile_take(&self->kept, stream);
    if (self->all) self->sorted = fo_order_sort(&self->order, stream, self->all->region, self->all);
}

static void cut_to_limit(sort *self) {
    fo_stream *stream = self->op.stream;
    sort_parts(self);
    fo_batch *best = fo_batch_gather(stream, self->all, self->sorted, self->limit);
    keep(self, best);
    fo_batch *last = fo_batch_slice(stream, best, self->limit - 1, 1);
    fo_batch *keys = fo_batch_pick(stream, last, self->order.columns, self->order.count);
    fo_batch_release(self->cutoff);
    self->cutoff = fo_batch_clone(stream, keys);
    fo_batch_release(keys);
    fo_batch_release(last);
    fo_batch_release(best);
    fo_batch_release(self->all);
    self->all = NULL;
    self->sorted = NULL;
}

static void keep_contenders(sort *self, const fo_batch *batch) {
    fo_stream *stream = self->op.stream;
    fo_region *scratch = fo_region_new(stream);
    int64_t ends[2];
    const uint32_t *after =
        fo_order_find_ranges(&self->order, stream, scratch, batch, self->cutoff);
    const uint32_t *rows = fo_bucket_rows(stream, scratch, after, batch->rows, 2, ends);
    fo_batch *contenders = ends[0] ? fo_batch_gather(stream, batch, rows, ends[0]) : NULL;
    keep(self, contenders);
    fo_batch_release(contenders);
    fo_region_release(scratch);
}

static void spill_run(sort *self) {
    sort_parts(self);
    fo_runs_add(&self->runs, self->op.stream, self->all, self->sorted);
    fo_batch_release(self->all);
    self->all = NULL;
    self->sorted = NULL;
    fo_claim_release(&self->claim);
}

static void take(sort *self, const fo_batch *batch) {
    (self->cutoff ? keep_contenders : keep)(self, batch);
    if ((self->kept.rows - SLACK_ROWS) / 2 >= self->limit) cut_to_limit(self);
    int64_t peak = 2 * self->kept.bytes + SORTING_BYTES_PER_ROW * self->kept.rows;
    if (!fo_claim_set(&self->claim, self->op.stream->device, peak) && fo_spill_is_allowed())
        spill_run(self);
}

static int64_t rows_left(const sort *self) {
    return self->all ? FO_MIN(self->all->rows, self->limit) - self->next : 0;
}

/* False at the end. */
static bool merge_more(sort *self) {
    int64_t passed = self->all ? self->all->rows : 0;
    self->limit -= passed;
    self->next -= passed;
    fo_batch_release(self->all);
    self->all = self->limit > 0 ? fo_runs_merge(&self->runs, self->op.stream) : NULL;
    return self->all != NULL;
}

static fo_status step_sort(fo_operator *op, fo_event *event, fo_error *err) {
    sort *self = (sort *)op;
    if (op->has_input && self->limit > 0) take(self, op->in.batch);
    if (op->input_ended && self->kept.rows > 0) (self->runs.count ? spill_run : sort_parts)(self);
    while (op->input_ended && self->runs.count && rows_left(self) <= 0 && merge_more(self))
        continue;
    op->spilled = self->runs.spill.size;
    FO_TRY(fo_stream_check(op->stream, err));
    int64_t rows = FO_MIN(rows_left(self), op->stream->device->batch_rows);
    if (rows <= 0) return fo_operator_await(op, event);

    fo_batch *batch = self->sorted
                          ? fo_batch_gather(op->stream, self->all, self->sorted + self->next, rows)
                          : fo_batch_slice(op->stream, self->all, self->next, rows);
    self->next += rows;
    return fo_operator_emit(op, batch, event, err);
}

static void close_sort(fo_operator *op) {
    sort *self = (sort *)op;
    fo_pile_release(&self->kept);
    fo_batch_release(self->cutoff);
    fo_batch_release(self->all);
    fo_runs_release(&self->runs);
    fo_claim_release(&self->claim);
}

const fo_operator_kind fo_sort_operator = {"sort", sizeof(sort), open_sort, step_sort, close_sort};
