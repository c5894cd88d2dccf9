/* join.c: the operator for every kind of join; see docs/joins.md.
 *
 * It keeps the build side, and works through the probe side a batch at a time. The driver judges
 * pairs by the join's condition, and tells where that fails. If the build side does not fit, both
 * sides are spilled in buckets, and each pair of buckets is joined as if it were the input. */
#include "column/gather.h"
#include "column/pile.h"
#include "column/prefix.h"
#include "device/pool.h"
#include "exec/buckets.h"
#include "exec/join/pairs.h"
#include "exec/join/side.h"

enum { WANTS_BUILD, WANTS_PROBE }; /* the tags of an INPUT */

/* A row that needs only one match is tried against this many, then four times as many more. */
enum { FIRST_ROUND = 8 };

/* A bucket that is still too large after so many splits is one of a few hot keys. */
enum { MOST_SPLITS = 3, TABLE_BYTES_PER_ROW = 48 };

/* Once the build side has been read so many times over, copying it adds little. */
enum { READS_BEFORE_ARRANGING = 4 };

typedef struct join {
    fo_operator op;
    fo_join_side probe, build;
    bool has_condition, reversed, null_aware, may_reorder;

    fo_pile parts; /* until the table is built */
    fo_join_table table;
    int64_t pairs_listed; /* from that table */
    bool is_built, excludes_all, must_raise, probe_ended, is_finished;

    fo_claim claim;
    fo_buckets spilled_build, spilled_probe;
    bool is_spilling, reads_buckets;

    /* For the present batch of the probe side. */
    fo_pair_list list;
    fo_pair_choice round;
    bool is_careful; /* tries one pair of each row at a time, as Spark does */
    fo_pairs pairs;  /* while they are being judged */
    uint8_t *passed;
    int64_t judged;
} join;

static fo_status open_join(fo_operator *op, const fo_node *description, fo_error *err) {
    join *self = (join *)op;
    FO_TRY(fo_join_side_parse(op, fo_node_find(description, "probe"), &self->probe, err));
    FO_TRY(fo_join_side_parse(op, fo_node_find(description, "build"), &self->build, err));
    self->has_condition = fo_node_find(description, "condition") != NULL;
    self->reversed = fo_node_find(description, "reversed") != NULL;
    self->null_aware = fo_node_find(description, "null-aware") != NULL;
    self->may_reorder = fo_node_find(description, "may-reorder") && self->build.keys.count;
    self->spilled_build = fo_join_side_buckets(&self->build);
    self->spilled_probe = fo_join_side_buckets(&self->probe);
    return FO_OK;
}

static bool needs_one_match(const join *self) {
    return !fo_join_side_pairs_up(&self->probe) && self->probe.role != FO_JOIN_UNSEEN;
}

/* A row that is all nulls follows the build side, for the probe rows that pair with nobody. */
static void build_table(join *self) {
    fo_stream *stream = self->op.stream;
    fo_join_side *build = &self->build;
    bool pads = self->probe.role == FO_JOIN_OUTER || self->parts.rows == 0;
    if (pads) fo_pile_add(&self->parts, stream, fo_join_side_nulls(build, stream, 1));
    build->rows = fo_pile_take(&self->parts, stream);
    fo_batch *keys =
        build->rows ? fo_join_side_keys(build, stream, build->rows->rows - pads) : NULL;
    if (!keys) return;
    fo_join_table_build(&self->table, stream, keys, self->reversed);
    self->pairs_listed = 0;
    if (self->null_aware && keys->rows && keys->columns[0].valid)
        self->excludes_all = fo_count_rows(stream, keys->columns[0].valid, keys->rows, false) > 0;
    build->region = fo_region_new(stream);
    /* Without a condition whole groups match, and the marks are theirs until the end. */
    if (build->role != FO_JOIN_INNER && build->role != FO_JOIN_UNSEEN)
        build->matched = FO_ZEROS(build->region, uint8_t, keys->rows + 2);
    fo_batch_release(keys);
}

/* A key's rows lie all over the build side, so each pair misses the cache until they are together.
 * A side whose rows are marked stays as it is, since they come out in its order. */
static void arrange_if_read_often(join *self) {
    fo_join_table *table = &self->table;
    self->pairs_listed += self->list.count;
    if (self->pairs_listed < READS_BEFORE_ARRANGING * table->rows || !table->starts ||
        !table->members || table->group_count < 2 || self->build.matched)
        return;
    fo_batch *scattered = self->build.rows;
    self->build.rows = fo_join_table_arrange(table, self->op.stream, scattered);
    fo_batch_release(scattered);
}

static void start_round(join *self, fo_join_lookup lookup, int64_t rows) {
    self->list = fo_pair_list_start(&self->table, self->op.stream, self->probe.region, lookup, rows,
                                    self->round);
    arrange_if_read_often(self);
}

static void start_batch(join *self, fo_batch *batch) {
    fo_stream *stream = self->op.stream;
    fo_join_side *probe = &self->probe;
    probe->rows = fo_batch_retain(batch);
    probe->region = fo_region_new(stream);
    fo_batch *keys = fo_join_side_keys(probe, stream, batch->rows);
    if (!keys) return;
    fo_join_lookup lookup = fo_join_table_find(&self->table, stream, probe->region, keys,
                                               self->null_aware && self->table.rows);
    fo_batch_release(keys);
    self->round = (fo_pair_choice){.take = INT64_MAX, .pads = probe->role == FO_JOIN_OUTER};
    self->is_careful = false;
    if (!self->has_condition) {
        probe->matched = lookup.found;
        if (self->build.matched)
            fo_mark_rows(stream, self->build.matched, lookup.groups, lookup.found, batch->rows);
    } else if (self->round.pads || needs_one_match(self)) {
        probe->matched = FO_ZEROS(probe->region, uint8_t, batch->rows);
    }
    if (needs_one_match(self))
        self->round = (fo_pair_choice){.take = FIRST_ROUND, .settled = probe->matched};
    self->list = (fo_pair_list){.rows = batch->rows};
    if (self->has_condition || fo_join_side_pairs_up(probe)) start_round(self, lookup, batch->rows);
}

/* False if no row is left that might still find its one match. */
static bool next_round(join *self) {
    if (!needs_one_match(self) || !self->list.starts || self->list.count == 0) return false;
    self->round.skip += self->round.take;
    if (!self->is_careful) self->round.take *= 4;
    start_round(self, self->list.lookup, self->list.rows);
    return true;
}

static fo_batch *gather_pairs(join *self, fo_join_columns of_probe, fo_join_columns of_build,
                              size_t more) {
    fo_stream *stream = self->op.stream;
    const fo_pairs *pairs = &self->pairs;
    fo_batch *batch = fo_batch_new(stream, of_probe.count + of_build.count + more, pairs->count);
    fo_join_side_gather(&self->probe, stream, of_probe, pairs->probe_rows, batch, 0);
    fo_join_side_gather(&self->build, stream, of_build, pairs->build_rows, batch, of_probe.count);
    return batch;
}

static fo_status ask_for_verdicts(join *self, fo_event *event, fo_error *err) {
    bool pads = self->round.pads;
    fo_batch *asked = gather_pairs(self, self->probe.tested, self->build.tested, pads);
    if (asked && pads) {
        uint8_t *real = fo_pairs_real(&self->pairs, &self->table, self->op.stream);
        asked->columns[asked->column_count - 1] = (fo_column){FO_BOOL, real, NULL};
        fo_region_hold(asked->region, self->pairs.region);
    }
    self->passed = FO_ALLOC(self->pairs.region, uint8_t, self->pairs.count);
    self->judged = 0;
    self->op.out.batch = asked;
    *event = FO_EVENT_REPLAY;
    return fo_stream_check(self->op.stream, err);
}

/* The condition has failed on the first pair that has no verdict. Spark would not have come to that
 * pair if its row needs only one match and has it, so a first failure only makes us careful. */
static void stop_at_failure(join *self) {
    uint32_t failed_row = (uint32_t)self->judged;
    if (self->pairs.probe_rows)
        fo_stream_download(self->op.stream, &failed_row, self->pairs.probe_rows + self->judged,
                           sizeof failed_row);
    self->pairs.count = self->judged;
    self->list.listed = self->list.count;
    if (needs_one_match(self) && self->list.starts && !self->is_careful) {
        self->is_careful = true;
        self->round.skip--; /* so that the next round starts where this one did */
        self->round.take = 1;
    } else {
        self->list.rows = failed_row;
        self->must_raise = true;
    }
}

static void apply_verdicts(join *self) {
    fo_stream *stream = self->op.stream;
    fo_pairs *pairs = &self->pairs;
    if (self->probe.matched)
        fo_mark_rows(stream, self->probe.matched, pairs->probe_rows, self->passed, pairs->count);
    if (self->build.matched)
        fo_mark_rows(stream, self->build.matched, pairs->build_rows, self->passed, pairs->count);
    if (fo_join_side_pairs_up(&self->probe))
        fo_pairs_filter(pairs, &self->list, stream, self->passed, self->probe.matched);
    else
        pairs->count = 0;
}

static fo_status take_verdicts(join *self, fo_error *err) {
    const fo_batch *verdicts = self->op.in.batch;
    if (!verdicts) {
        stop_at_failure(self);
    } else if (verdicts->rows > self->pairs.count - self->judged) {
        return fo_fail(err, FO_INVALID, "a join has more verdicts than pairs");
    } else {
        fo_stream_copy(self->op.stream, self->passed + self->judged, verdicts->columns[0].values,
                       (size_t)verdicts->rows);
        self->judged += verdicts->rows;
    }
    return FO_OK;
}

/* NULL if no pair is left. */
static fo_batch *end_pairs(join *self) {
    fo_batch *result =
        self->pairs.count ? gather_pairs(self, self->probe.given, self->build.given, 0) : NULL;
    fo_region_release(self->pairs.region);
    self->pairs = (fo_pairs){0};
    return result;
}

static fo_batch *end_batch(join *self) {
    fo_batch *result = needs_one_match(self) ? fo_join_side_alone(&self->probe, &self->build,
                                                                  self->op.stream, self->list.rows)
                                             : NULL;
    fo_join_side_clear(&self->probe);
    return result;
}

static fo_batch *end_build_side(join *self) {
    fo_join_side *build = &self->build;
    int64_t rows = self->table.rows;
    self->is_finished = true;
    if (!build->matched) return NULL;
    if (!self->has_condition) {
        fo_column of_rows = fo_column_alloc(build->region, FO_BOOL, rows, false);
        fo_column_gather(self->op.stream, of_rows, (fo_column){FO_BOOL, build->matched, NULL},
                         self->table.groups, rows);
        build->matched = of_rows.values;
    }
    return fo_join_side_alone(build, &self->probe, self->op.stream, rows);
}

static void start_spilling(join *self) {
    fo_stream *stream = self->op.stream;
    self->is_spilling = true;
    fo_buckets_split(&self->spilled_build, stream);
    fo_buckets_split(&self->spilled_probe, stream);
    for (size_t p = 0; p < fo_pile_count(&self->parts); p++)
        fo_buckets_add(&self->spilled_build, stream, fo_pile_part(&self->parts, p));
    fo_pile_release(&self->parts);
    fo_claim_release(&self->claim);
}

static void keep_build_rows(join *self, const fo_batch *batch) {
    fo_stream *stream = self->op.stream;
    fo_pile_add(&self->parts, stream, fo_batch_clone(stream, batch));
    int64_t peak = 2 * self->parts.bytes + TABLE_BYTES_PER_ROW * self->parts.rows;
    if (!fo_claim_set(&self->claim, stream->device, peak) && self->may_reorder &&
        self->spilled_build.current.depth < MOST_SPLITS && fo_spill_is_allowed())
        start_spilling(self);
}

static fo_buckets *buckets_of_input(join *self) {
    return self->is_built ? &self->spilled_probe : &self->spilled_build;
}

/* NULL ends the build side, and then the probe side. */
static void take(join *self, fo_batch *batch) {
    if (batch && self->is_spilling) {
        fo_buckets_add(buckets_of_input(self), self->op.stream, batch);
    } else if (self->is_built) {
        self->probe_ended = !batch;
        if (batch && !self->excludes_all) start_batch(self, batch);
    } else if (batch) {
        keep_build_rows(self, batch);
    } else {
        self->is_built = true;
        if (!self->is_spilling) build_table(self);
    }
    self->op.spilled = self->spilled_build.spill.size + self->spilled_probe.spill.size;
}

static bool start_next_buckets(join *self) {
    if (!fo_buckets_next(&self->spilled_build) || !fo_buckets_next(&self->spilled_probe))
        return false;
    fo_join_table_release(&self->table);
    fo_join_side_clear(&self->build);
    fo_claim_release(&self->claim);
    self->table = (fo_join_table){0};
    self->is_built = self->probe_ended = self->is_finished = self->is_spilling = false;
    self->reads_buckets = true;
    return true;
}

static void take_from_buckets(join *self) {
    fo_batch *batch = fo_buckets_read(buckets_of_input(self), self->op.stream);
    take(self, batch);
    fo_batch_release(batch);
}

static fo_status step_join(fo_operator *op, fo_event *event, fo_error *err) {
    join *self = (join *)op;
    fo_batch *result = NULL;
    if (op->last_event == FO_EVENT_REPLAY) {
        FO_TRY(take_verdicts(self, err));
        *event = FO_EVENT_REPLAY;
        if (self->judged < self->pairs.count) return FO_OK;
        apply_verdicts(self);
        result = end_pairs(self);
    } else if (op->in.batch) {
        take(self, op->in.batch);
    }

    while (!result && op->stream->error.status == FO_OK) {
        if (self->list.listed < self->list.count) {
            self->pairs = fo_pair_list_next(&self->list, op->stream);
            if (self->has_condition) return ask_for_verdicts(self, event, err);
            result = end_pairs(self);
        } else if (self->probe.rows) {
            if (!next_round(self)) result = end_batch(self);
        } else if (self->must_raise) {
            *event = FO_EVENT_RAISE;
            return FO_OK;
        } else if (self->probe_ended && !self->is_finished) {
            result = end_build_side(self);
        } else if (self->probe_ended) {
            *event = FO_EVENT_DONE;
            if (!start_next_buckets(self)) return FO_OK;
        } else if (self->reads_buckets) {
            take_from_buckets(self);
        } else if (op->input_ended) {
            op->input_ended = false;
            take(self, NULL);
        } else {
            op->out.tag = self->is_built ? WANTS_PROBE : WANTS_BUILD;
            return fo_operator_await(op, event);
        }
    }
    return fo_operator_emit(op, result, event, err);
}

static void close_join(fo_operator *op) {
    join *self = (join *)op;
    fo_pile_release(&self->parts);
    fo_region_release(self->pairs.region);
    fo_join_table_release(&self->table);
    fo_join_side_clear(&self->probe);
    fo_join_side_clear(&self->build);
    fo_buckets_release(&self->spilled_build);
    fo_buckets_release(&self->spilled_probe);
    fo_claim_release(&self->claim);
}

const fo_operator_kind fo_join_operator = {"join", sizeof(join), open_join, step_join, close_join};
