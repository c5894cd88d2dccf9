/* group_limit.c: the operator that keeps the first rows of each partition, by rank, and gives them
 * sorted. Now and then it sorts what it has and cuts that down. The last row of a full partition is
 * its cutoff, and a new row that comes after its cutoff is turned away without being sorted. */
#include "column/gather.h"
#include "column/pile.h"
#include "exec/groups.h"
#include "exec/result.h"
#include "exec/window/group_limit_kernels.h"
#include "exec/window/standing.h"

/* Rows gather until they are some times as many as the last cut left, and more times if it left
 * most. Wide rows are cut sooner, by their bytes. */
enum { CUTS_PER_BATCH = 8, GROWTH = 2, GROWTH_IN_VAIN = 8 };

typedef struct group_limit {
    fo_operator op;
    fo_window_keys keys;
    fo_ranking ranking;
    int64_t limit;

    fo_pile kept;
    int64_t seen, next_cut, bytes_left;
    fo_batch *cutoffs; /* a row for each of the first groups */
    fo_groups groups;
    fo_result result;
} group_limit;

/* A cut takes a card a hundred launches, however few the rows. */
static int64_t fewest_to_cut(const fo_stream *stream) {
    return stream->device->batch_rows / CUTS_PER_BATCH + 1;
}

static fo_status open_group_limit(fo_operator *op, const fo_node *description, fo_error *err) {
    group_limit *self = (group_limit *)op;
    self->limit = fo_node_int(fo_node_value(description, "limit"), 0);
    if (op->stream) self->next_cut = fewest_to_cut(op->stream);
    if (!fo_ranking_parse(fo_node_value(description, "by"), &self->ranking) ||
        self->ranking > FO_DENSE_RANK || self->limit < 1)
        return fo_fail(err, FO_INVALID, "a group limit needs a rank and a limit");
    fo_schema schema;
    FO_TRY(fo_schema_parse(op, description, &schema, err));
    return fo_window_keys_parse(op, &schema, description, &self->keys, err);
}

/* A copy of the marked rows, or NULL if there are none. */
static fo_batch *marked(fo_stream *stream, const fo_batch *batch, const uint8_t *marks) {
    fo_batch *selected = fo_batch_filter(stream, batch, marks, true);
    fo_batch *owned = fo_batch_clone(stream, selected);
    fo_batch_release(selected);
    return owned;
}

/* The cutoffs are numbered in their order, and a row without one gets the number after theirs. */
static const uint32_t *groups_of(group_limit *self, fo_region *region, const fo_batch *batch) {
    fo_stream *stream = self->op.stream;
    size_t count = self->keys.partition_keys;
    fo_batch *keys = count ? fo_batch_pick(stream, batch, self->keys.order.columns, count) : NULL;
    if (!keys) return NULL;
    const uint32_t *groups = batch == self->cutoffs
                                 ? fo_groups_find(&self->groups, stream, region, keys)
                                 : fo_groups_look_up(&self->groups, stream, region, keys);
    fo_batch_release(keys);
    return groups;
}

static void drop_cutoffs(group_limit *self) {
    fo_batch_release(self->cutoffs);
    self->cutoffs = NULL;
    fo_groups_release(&self->groups);
}

static fo_batch *sort_kept(group_limit *self) {
    fo_stream *stream = self->op.stream;
    fo_batch *all = fo_pile_take(&self->kept, stream);
    if (!all) return NULL;
    const uint32_t *order = fo_order_sort(&self->keys.order, stream, all->region, all);
    fo_batch *sorted = fo_batch_gather(stream, all, order, all->rows);
    fo_batch_release(all);
    return sorted;
}

/* Gives the kept rows that are within the limit, sorted. */
static fo_batch *cut(group_limit *self) {
    fo_stream *stream = self->op.stream;
    drop_cutoffs(self);
    fo_batch *sorted = sort_kept(self);
    if (!sorted) return NULL;
    fo_region *scratch = fo_region_new(stream);
    fo_mark_leaders_args args = {
        fo_standing_find(&self->keys, stream, scratch, sorted), self->ranking, self->limit,
        FO_ALLOC(scratch, uint8_t, sorted->rows), FO_ALLOC(scratch, uint8_t, sorted->rows)};
    fo_stream_launch_builtin(stream, &fo_mark_leaders, sorted->rows, &args);
    fo_batch *leaders = marked(stream, sorted, args.leads);
    if (!self->op.input_ended) self->cutoffs = marked(stream, sorted, args.cuts_off);
    if (self->cutoffs) groups_of(self, scratch, self->cutoffs);
    int64_t left = leaders ? leaders->rows : 0;
    self->bytes_left = leaders ? fo_region_bytes(leaders->region) : 0;
    self->next_cut = FO_MAX(left * (left > sorted->rows / 4 * 3 ? GROWTH_IN_VAIN : GROWTH),
                            left + fewest_to_cut(stream));
    fo_region_release(scratch);
    fo_batch_release(sorted);
    return leaders;
}

static fo_batch *contenders_of(group_limit *self, const fo_batch *batch) {
    fo_stream *stream = self->op.stream;
    if (!self->cutoffs || !batch) return fo_batch_clone(stream, batch);
    const fo_order *order = &self->keys.order;
    fo_region *scratch = fo_region_new(stream);
    uint8_t *contends = FO_ALLOC(scratch, uint8_t, batch->rows);
    FO_LAUNCH(stream, fo_mark_contenders, batch->rows,
              fo_order_keys(order, scratch, batch, order->columns),
              fo_order_keys(order, scratch, self->cutoffs, order->columns),
              (int32_t)self->keys.partition_keys, (int32_t)order->count, batch->rows,
              self->cutoffs->rows, groups_of(self, scratch, batch), self->ranking != FO_ROW_NUMBER,
              contends);
    fo_batch *contenders = marked(stream, batch, contends);
    fo_region_release(scratch);
    return contenders;
}

static bool should_cut(const group_limit *self) {
    return self->kept.rows >= self->next_cut ||
           self->kept.bytes >
               self->op.stream->device->batch_bytes + GROWTH_IN_VAIN * self->bytes_left;
}

/* A card's batch is large, so it is taken in pieces that grow as the cutoffs get better. */
static void take(group_limit *self, const fo_batch *batch) {
    fo_stream *stream = self->op.stream;
    for (int64_t first = 0, rows; first < batch->rows; first += rows) {
        rows = FO_MIN(batch->rows - first, FO_MAX(self->next_cut, GROWTH * self->seen));
        fo_batch *piece = fo_batch_slice(stream, batch, first, rows);
        fo_pile_add(&self->kept, stream, contenders_of(self, piece));
        fo_batch_release(piece);
        self->seen += rows;
        if (should_cut(self)) fo_pile_add(&self->kept, stream, cut(self));
    }
}

static fo_status step_group_limit(fo_operator *op, fo_event *event, fo_error *err) {
    group_limit *self = (group_limit *)op;
    if (op->has_input) take(self, op->in.batch);
    if (op->input_ended && self->kept.rows > 0) self->result.batch = cut(self);
    return fo_result_give(&self->result, op, event, err);
}

static void close_group_limit(fo_operator *op) {
    group_limit *self = (group_limit *)op;
    fo_pile_release(&self->kept);
    drop_cutoffs(self);
    fo_batch_release(self->result.batch);
}

const fo_operator_kind fo_group_limit_operator = {
    "group-limit", sizeof(group_limit), open_group_limit, step_group_limit, close_group_limit};
