/* aggregate.c: the hash aggregate operator.
 *
 * A partial one gives its groups away whenever they fill their share of memory. If by then they
 * have barely reduced the rows, it stops looking for equal keys and leaves that to the final one.
 * Where equal keys come only together, it gives them away while its table still fits the cache.
 *
 * Any other, once it is out of memory, goes on with the groups that it has and spills the rows of
 * new ones. So a group's rows are always added in their order, and no total is merged. */
#include "column/gather.h"
#include "device/pool.h"
#include "exec/buckets.h"
#include "exec/groups.h"
#include "exec/result.h"
#include "exec/totals.h"

enum { SMALLEST_SHARE = 128 << 20 };

typedef struct aggregate {
    fo_operator op;
    size_t *keys, key_count;
    fo_total *totals;
    size_t total_count, column_count;
    bool partial, passes_through, finished;

    fo_groups groups;
    int64_t rows_added;
    fo_result result;

    fo_claim claim;
    fo_buckets spilled;
    bool is_closed; /* to new groups */
} aggregate;

static fo_status open_aggregate(fo_operator *op, const fo_node *description, fo_error *err) {
    aggregate *self = (aggregate *)op;
    const fo_node *keys = fo_node_find(description, "keys"),
                  *totals = fo_node_find(description, "totals");
    fo_schema schema;
    FO_TRY(fo_schema_parse(op, description, &schema, err));
    FO_TRY(fo_schema_keys(&schema, keys, &self->keys, &self->key_count, err));
    self->column_count = self->key_count;
    self->spilled = fo_buckets_of(&schema, self->keys, self->key_count);
    self->partial = fo_node_find(description, "partial") != NULL;
    self->totals = FO_NEW(&op->arena, fo_total, fo_node_arity(totals));
    if (!self->totals) return fo_fail(err, FO_NO_MEMORY, "no memory for an aggregate");
    FO_EACH_NODE (total, totals) {
        FO_TRY(fo_total_parse(&schema, total, &self->totals[self->total_count], err));
        self->column_count += self->totals[self->total_count++].column_count;
    }
    return FO_OK;
}

/* Turns the totals of the first `count` groups into the result. `keys` may be NULL. */
static void finish(aggregate *self, const fo_batch *keys, int64_t count) {
    fo_stream *stream = self->op.stream;
    fo_batch *result = count ? fo_batch_new(stream, self->column_count, count) : NULL;
    if (!result) return;
    size_t column = 0;
    for (; keys && column < self->key_count; column++)
        result->columns[column] = keys->columns[column];
    if (keys) fo_region_hold(result->region, keys->region);
    for (fo_total *total = self->totals; total < self->totals + self->total_count; total++) {
        fo_total_reserve(total, stream, count);
        fo_total_finish(total, stream, result, column);
        column += total->column_count;
    }
    fo_groups_release(&self->groups);
    fo_claim_set(&self->claim, stream->device, self->partial ? 0 : self->claim.bytes / 3);
    self->rows_added = 0;
    self->result.batch = result;
}

static int64_t group_count(const aggregate *self) {
    return self->key_count ? self->groups.count : 1;
}

static int64_t table_bytes(const aggregate *self) {
    int64_t bytes = fo_groups_bytes(&self->groups);
    for (size_t t = 0; t < self->total_count; t++) bytes += fo_total_bytes(&self->totals[t]);
    return bytes;
}

/* While it doubles, a table is there in both sizes. */
static bool may_grow(aggregate *self) {
    return fo_claim_set(&self->claim, self->op.stream->device, 3 * table_bytes(self));
}

static bool is_full(aggregate *self) {
    return !may_grow(self) ||
           table_bytes(self) > FO_MAX(self->op.stream->device->batch_bytes, SMALLEST_SHARE);
}

static bool is_clustered(const aggregate *self) {
    const fo_device *device = self->op.stream->device;
    int64_t count = self->groups.count;
    for (size_t t = 0; t < self->total_count; t++)
        if (fo_total_depends_on_parts(&self->totals[t])) return false;
    return !device->is_gpu && count >= device->batch_rows / 4 * 3 &&
           count <= self->rows_added / 2 && self->groups.returns < count / 64;
}

static void add(aggregate *self, const fo_batch *batch) {
    fo_stream *stream = self->op.stream;
    fo_batch *keys = fo_batch_pick(stream, batch, self->keys, self->key_count);
    if (!keys) return;
    const uint32_t *groups = NULL;
    if (self->passes_through)
        groups = fo_groups_of_one(stream, keys->region, batch->rows);
    else if (self->is_closed)
        groups = fo_groups_look_up(&self->groups, stream, keys->region, keys);
    else if (self->key_count)
        groups = fo_groups_find(&self->groups, stream, keys->region, keys);
    int64_t count = self->passes_through ? batch->rows : group_count(self);
    for (size_t t = 0; t < self->total_count; t++) {
        fo_total_reserve(&self->totals[t], stream, count);
        fo_total_add(&self->totals[t], stream, batch, groups);
    }
    self->rows_added += batch->rows;

    if (self->passes_through) {
        finish(self, keys, count);
    } else if (self->partial && self->key_count && (is_clustered(self) || is_full(self))) {
        self->passes_through = count > self->rows_added / 10 * 9;
        finish(self, self->groups.keys, count);
    } else if (!self->partial && self->key_count && !self->is_closed && !may_grow(self) &&
               fo_spill_is_allowed()) {
        self->is_closed = true;
        fo_buckets_split(&self->spilled, stream);
    }
    fo_batch_release(keys);
}

static void add_or_spill(aggregate *self, const fo_batch *batch) {
    fo_stream *stream = self->op.stream;
    fo_batch *keys = fo_batch_pick(stream, batch, self->keys, self->key_count);
    if (!keys) return;
    const uint8_t *is_known = fo_groups_know(&self->groups, stream, keys->region, keys);
    fo_batch *known = fo_batch_filter(stream, batch, is_known, true);
    if (known) add(self, known);
    fo_batch_release(known);
    fo_batch *unknown = fo_batch_filter(stream, batch, is_known, false);
    fo_buckets_add(&self->spilled, stream, unknown);
    fo_batch_release(unknown);
    fo_batch_release(keys);
}

static void take(aggregate *self, const fo_batch *batch) {
    (self->is_closed ? add_or_spill : add)(self, batch);
}

static void aggregate_bucket(aggregate *self) {
    self->is_closed = false;
    for (fo_batch *batch; (batch = fo_buckets_read(&self->spilled, self->op.stream));) {
        take(self, batch);
        fo_batch_release(batch);
    }
    finish(self, self->groups.keys, self->groups.count);
}

static fo_status step_aggregate(fo_operator *op, fo_event *event, fo_error *err) {
    aggregate *self = (aggregate *)op;
    if (op->has_input) take(self, op->in.batch);
    if (!self->result.batch && op->input_ended && !self->finished) {
        self->finished = true;
        finish(self, self->groups.keys, group_count(self));
    }
    while (self->finished && !self->result.batch && fo_buckets_next(&self->spilled))
        aggregate_bucket(self);
    op->spilled = self->spilled.spill.size;
    FO_TRY(fo_stream_check(op->stream, err));
    return fo_result_give(&self->result, op, event, err);
}

static void close_aggregate(fo_operator *op) {
    aggregate *self = (aggregate *)op;
    for (size_t t = 0; t < self->total_count; t++) fo_total_release(&self->totals[t]);
    fo_groups_release(&self->groups);
    fo_batch_release(self->result.batch);
    fo_buckets_release(&self->spilled);
    fo_claim_release(&self->claim);
}

const fo_operator_kind fo_aggregate_operator = {"aggregate", sizeof(aggregate), open_aggregate,
                                                step_aggregate, close_aggregate};
