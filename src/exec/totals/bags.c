/* bags.c: totals that keep a group's values. A list keeps them all, a set keeps each once, and a
 * tally also keeps how often each came. All the groups' entries lie together in the order of their
 * arrival, and are sorted only at the end. */
#include "column/gather.h"
#include "column/pile.h"
#include "column/prefix.h"
#include "exec/groups.h"
#include "exec/order.h"
#include "exec/totals/bags_kernels.h"
#include "exec/totals/kind.h"
#include "exec/totals/serial.h"
#include "front/sql/form.h"

/* The columns by which entries may be sorted go on from their own. */
enum { PLACE = FO_ENTRY_WEIGHT + 1, FIRST_FIELD };

typedef struct bag {
    bool is_distinct, is_tally;
    fo_sql_type item_type;
    const fo_form *item;

    fo_serial output; /* unless it gives one of the next two */
    bool gives_mode;
    const fo_node *percentiles;
    fo_order order;
    fo_builtin *place; /* the kernel for that column, if it is a key */

    fo_pile list;
    int64_t list_bytes;
    fo_groups distinct; /* of a group and a value */
    fo_total weights;   /* of each of those */
} bag;

static void add_key(bag *self, size_t column, bool descending, bool nulls_first) {
    fo_order *order = &self->order;
    order->columns[order->count] = column;
    order->descending[order->count] = descending;
    order->nulls_first[order->count++] = nulls_first;
}

static const fo_form *field_of(const fo_form *item, int64_t index) {
    const fo_form *field = item + 1;
    for (; index > 0; index--) field += field->span;
    return field;
}

/* The items are strings, or structs of a string and the keys to sort by. */
static fo_status parse_joined(bag *self, const fo_node *joined, const fo_node *keys,
                              fo_error *err) {
    bool has_fields = self->item->kind == FO_FORM_STRUCT && self->item->members > 0;
    self->output = (fo_serial){FO_SERIAL_JOINED, self->item + has_fields, joined->atom};
    if (self->output.item->kind != FO_TEXT) return fo_fail(err, FO_INVALID, "only text is joined");
    FO_EACH_NODE (key, keys) {
        int64_t index = fo_node_int(fo_node_at(key, 0), -1);
        if (index < 0 || index >= FO_MAX(self->item->members, 1))
            return fo_fail(err, FO_INVALID, "a list has no such key");
        const fo_form *form = has_fields ? field_of(self->item, index) : self->item;
        if (fo_form_nests(form))
            self->order.forms[self->order.count] =
                (fo_bytes){(const uint8_t *)form, (size_t)form->span * sizeof *form};
        add_key(self, index ? FIRST_FIELD + (size_t)index : FO_ENTRY_VALUE,
                fo_node_find(key, "descending"), fo_node_find(key, "nulls-first"));
    }
    return FO_OK;
}

static fo_status parse_ranks(fo_total *total, const fo_node *node, fo_error *err) {
    bag *self = total->details;
    fo_rep rep = fo_form_rep(self->item);
    if (fo_form_nests(self->item) || (self->percentiles && rep == FO_TEXT))
        return fo_fail(err, FO_UNSUPPORTED, "values of this type cannot be ranked");
    if (self->gives_mode)
        add_key(self, FO_ENTRY_WEIGHT, true, false);
    else
        total->column_count = fo_node_arity(self->percentiles);
    add_key(self, FO_ENTRY_VALUE, fo_node_find(node, "descending"), false);
    self->place = fo_is_real(rep) ? &fo_place_zeros : NULL;
    return FO_OK;
}

static fo_status parse_result(fo_total *total, const fo_node *node, fo_error *err) {
    bag *self = total->details;
    const fo_node *joined = fo_node_value(node, "joined");
    self->output = (fo_serial){self->is_tally ? FO_SERIAL_TALLY : FO_SERIAL_LIST, self->item, {0}};
    if (self->is_tally) {
        self->gives_mode = fo_node_find(node, "mode") != NULL;
        self->percentiles = fo_node_find(node, "percentiles");
        return self->gives_mode || self->percentiles ? parse_ranks(total, node, err) : FO_OK;
    }
    if (joined) return parse_joined(self, joined, fo_node_find(node, "keys"), err);
    if (!fo_node_find(node, "result")) return FO_OK;
    self->output.layout = FO_SERIAL_ARRAY;
    self->place = self->is_distinct ? &fo_place_in_set : NULL;
    return FO_OK;
}

static fo_status parse_bag(fo_total *total, const fo_schema *schema, const fo_node *node,
                           fo_error *err) {
    bag *self = total->details;
    fo_bytes form;
    FO_TRY(fo_sql_type_parse(fo_node_value(node, "item"), &self->item_type, err));
    FO_TRY(fo_sql_form_of(self->item_type, schema->arena, &form, err));
    self->item = (const fo_form *)(const void *)form.data;
    self->is_tally = fo_node_is(node, "tally");
    self->is_distinct = !fo_node_is(node, "list");
    total->state_size = sizeof(fo_set_history);
    fo_rep rep = fo_form_rep(self->item);
    if (schema->reps[total->inputs[0]] != (total->merges ? FO_TEXT : rep) ||
        (total->input_count > 1 && schema->reps[total->inputs[1]] != FO_I64))
        return fo_fail(err, FO_INVALID, "a bag does not match its inputs");
    if (self->is_distinct && !self->is_tally && (fo_is_real(rep) || rep == FO_I128))
        return fo_fail(err, FO_UNSUPPORTED, "a set of this type is not supported");

    size_t most = fo_node_arity(fo_node_find(node, "keys")) + FIRST_FIELD;
    self->order =
        (fo_order){0, FO_NEW(schema->arena, size_t, most), FO_NEW(schema->arena, bool, most),
                   FO_NEW(schema->arena, bool, most), FO_NEW(schema->arena, fo_bytes, most)};
    if (!self->order.columns || !self->order.descending || !self->order.nulls_first ||
        !self->order.forms)
        return fo_fail(err, FO_NO_MEMORY, "no memory for a total");
    add_key(self, FO_ENTRY_GROUP, false, false);
    FO_TRY(parse_result(total, node, err));
    if (self->place) add_key(self, PLACE, false, false);

    static size_t weight = FO_ENTRY_WEIGHT;
    bool weighs = total->merges || total->input_count > 1;
    self->weights = fo_total_of_counts(weighs ? &weight : NULL);
    return FO_OK;
}

/* An entry for each row whose value is not null, or NULL if there is none. */
static fo_batch *entries_of_rows(const fo_total *total, fo_stream *stream, const fo_batch *batch,
                                 const uint32_t *groups) {
    fo_batch *all = fo_batch_new(stream, total->input_count + 1, batch->rows);
    if (!all) return NULL;
    if (!groups) groups = FO_ZEROS(all->region, uint32_t, batch->rows);
    all->columns[FO_ENTRY_GROUP] = (fo_column){FO_I32, (void *)groups, NULL};
    for (size_t i = 0; i < total->input_count; i++) {
        all->columns[FO_ENTRY_VALUE + i] = fo_total_input(total, batch, i);
        all->columns[FO_ENTRY_VALUE + i].valid = NULL;
    }
    const uint8_t *valid = fo_total_input(total, batch, 0).valid;
    if (!valid) return all;
    fo_batch *entries = fo_batch_filter(stream, all, valid, true);
    fo_batch_release(all);
    return entries;
}

static void add_distinct(fo_total *total, fo_stream *stream, const fo_batch *entries) {
    bag *self = total->details;
    fo_batch *keys = fo_batch_pick(stream, entries, NULL, FO_ENTRY_WEIGHT);
    if (!keys) return;
    fo_column values = keys->columns[FO_ENTRY_VALUE];
    if (fo_is_real(values.rep)) {
        fo_rep rep = values.rep == FO_F64 ? FO_I64 : FO_I32;
        keys->columns[FO_ENTRY_VALUE] = fo_column_alloc(keys->region, rep, keys->rows, false);
        FO_LAUNCH(stream, fo_identify_reals, keys->rows, values, keys->rows,
                  keys->columns[FO_ENTRY_VALUE]);
    }
    const uint32_t *found = fo_groups_find(&self->distinct, stream, keys->region, keys);
    bool orders_rows = self->place == &fo_place_in_set && !total->merges;
    if (orders_rows) {
        fo_find_last_rows_args args = {entries->columns[FO_ENTRY_GROUP].values, found,
                                       entries->rows, total->state};
        fo_stream_launch_builtin(stream, &fo_find_last_rows, entries->rows, &args);
        fo_stream_launch_builtin(stream, &fo_note_last_entries, entries->rows, &args);
    }
    if (self->is_tally || orders_rows) {
        fo_total_reserve(&self->weights, stream, self->distinct.count);
        fo_total_add(&self->weights, stream, entries, found);
    }
    fo_batch_release(keys);
}

static void add_to_bag(fo_total *total, fo_stream *stream, const fo_batch *batch,
                       const uint32_t *groups) {
    bag *self = total->details;
    fo_serial buffer = {self->is_tally ? FO_SERIAL_TALLY : FO_SERIAL_LIST, self->item, {0}};
    fo_batch *entries = total->merges
                            ? fo_serial_read(buffer, stream, fo_total_input(total, batch, 0),
                                             groups, batch->rows, total->state)
                            : entries_of_rows(total, stream, batch, groups);
    if (entries && entries->rows && self->is_distinct) {
        add_distinct(total, stream, entries);
    } else if (entries && entries->rows) {
        fo_batch *kept = fo_batch_clone(stream, entries);
        self->list_bytes += kept ? fo_region_bytes(kept->region) : 0;
        fo_pile_add(&self->list, stream, kept);
    }
    fo_batch_release(entries);
}

/* All the entries, with room for the other columns that they may be sorted by. */
static fo_batch *take_entries(bag *self, fo_stream *stream) {
    fo_batch *kept = self->is_distinct ? fo_batch_retain(self->distinct.keys)
                                       : fo_pile_take(&self->list, stream);
    int64_t count = self->is_distinct || !kept ? self->distinct.count : kept->rows;
    fo_batch *entries = fo_batch_new(stream, FIRST_FIELD + (size_t)self->item->members, count);
    if (entries) {
        fo_column *columns = entries->columns;
        columns[FO_ENTRY_GROUP] = (fo_column){FO_I32, NULL, NULL};
        columns[FO_ENTRY_VALUE] = (fo_column){fo_form_rep(self->item), NULL, NULL};
        columns[FO_ENTRY_WEIGHT] = (fo_column){FO_I64, self->weights.state, NULL};
        for (size_t c = 0; kept && c < FO_ENTRY_WEIGHT; c++)
            columns[c].values = kept->columns[c].values;
        if (kept) fo_region_hold(entries->region, kept->region);
    }
    fo_batch_release(kept);
    return entries;
}

/* Where each group's entries start once they are in order, and where the last ones end. */
static const int64_t *find_starts(fo_stream *stream, const fo_batch *entries, int64_t group_count) {
    fo_total sizes = fo_total_of_counts(NULL);
    fo_total_reserve(&sizes, stream, group_count + 1);
    fo_total_add(&sizes, stream, entries, entries->columns[FO_ENTRY_GROUP].values);
    int64_t *starts = sizes.state;
    fo_prefix_sum(stream, starts, group_count);
    fo_region_hold(entries->region, sizes.region);
    fo_total_release(&sizes);
    return starts;
}

static void add_sort_columns(const fo_total *total, fo_stream *stream, fo_batch *entries,
                             const int64_t *starts) {
    const bag *self = total->details;
    fo_column *columns = entries->columns;
    if (self->place) {
        columns[PLACE] = fo_column_alloc(entries->region, FO_I64, entries->rows, false);
        fo_place_in_set_args args = {columns[FO_ENTRY_GROUP].values,
                                     columns[FO_ENTRY_VALUE],
                                     entries->rows,
                                     starts,
                                     total->state,
                                     total->merges ? NULL : columns[FO_ENTRY_WEIGHT].values,
                                     columns[PLACE].values};
        fo_stream_launch_builtin(stream, self->place, entries->rows, &args);
    }
    if (self->output.item == self->item) return;
    const fo_form *field = self->item + 1;
    for (int32_t i = 0; i < self->item->members; i++, field += field->span)
        columns[FIRST_FIELD + i] = fo_struct_column(entries->region, columns[FO_ENTRY_VALUE].values,
                                                    entries->rows, self->item->members, i, field);
    columns[FO_ENTRY_VALUE] = columns[FIRST_FIELD];
}

static fo_batch *sort_entries(const bag *self, fo_stream *stream, const fo_batch *entries,
                              int64_t group_count) {
    const uint32_t *order =
        self->order.count > 1
            ? fo_order_sort(&self->order, stream, entries->region, entries)
            : fo_rows_by_group(stream, entries->region, entries->columns[FO_ENTRY_GROUP].values,
                               entries->rows, group_count);
    fo_batch *own = fo_batch_pick(stream, entries, NULL, FO_ENTRY_WEIGHT + self->is_tally);
    fo_batch *sorted = fo_batch_gather(stream, own, order, entries->rows);
    fo_batch_release(own);
    return sorted;
}

static void take_percentiles(const bag *self, fo_stream *stream, const fo_batch *sorted,
                             fo_take_percentiles_args args, fo_region *region, fo_column *out) {
    int64_t *before = FO_ALLOC(sorted->region, int64_t, sorted->rows + 1);
    fo_stream_copy(stream, before, sorted->columns[FO_ENTRY_WEIGHT].values,
                   (size_t)sorted->rows * sizeof *before);
    fo_prefix_sum(stream, before, sorted->rows);
    args.weight_before = before;
    args.scale = self->item_type.scale;
    fo_sql_kind kind = self->item_type.kind;
    fo_rep rep = kind == FO_SQL_YEAR_MONTH ? FO_I32 : kind == FO_SQL_DAY_TIME ? FO_I64 : FO_F64;
    FO_EACH_NODE (percentile, self->percentiles) {
        args.rule = fo_node_is(percentile, "discrete")   ? FO_PERCENTILE_DISCRETE
                    : fo_node_is(percentile, "lower")    ? FO_PERCENTILE_LOWER
                    : fo_node_is(percentile, "stepping") ? FO_PERCENTILE_STEPPING
                                                         : FO_PERCENTILE_CONTINUOUS;
        args.fraction = fo_f64_of((uint64_t)fo_node_int(fo_node_at(percentile, 1), 0));
        args.out = *out++ = fo_column_alloc(region, rep, args.group_count, true);
        fo_stream_launch_builtin(stream, &fo_take_percentiles, args.group_count, &args);
    }
}

static void give(const bag *self, fo_stream *stream, const fo_batch *sorted, const int64_t *starts,
                 fo_batch *result, fo_column *out) {
    fo_take_modes_args args = {
        .values = sorted->columns[FO_ENTRY_VALUE], .starts = starts, .group_count = result->rows};
    if (self->gives_mode) {
        args.out = *out = fo_column_alloc(result->region, args.values.rep, result->rows, true);
        fo_stream_launch_builtin(stream, &fo_take_modes, result->rows, &args);
        fo_column_own_text(stream, result->region, *out, result->rows);
    } else if (self->percentiles) {
        take_percentiles(self, stream, sorted, args, result->region, out);
    } else {
        *out = fo_serial_write(self->output, result->region, sorted, starts, result->rows);
    }
}

static void finish_bag(fo_total *total, fo_stream *stream, fo_batch *result, fo_column *out) {
    bag *self = total->details;
    fo_batch *entries = take_entries(self, stream);
    if (!entries) return;
    const int64_t *starts = find_starts(stream, entries, result->rows);
    add_sort_columns(total, stream, entries, starts);
    fo_batch *sorted = sort_entries(self, stream, entries, result->rows);
    if (sorted) give(self, stream, sorted, starts, result, out);
    fo_batch_release(sorted);
    fo_batch_release(entries);
}

static int64_t bag_bytes(const fo_total *total) {
    const bag *self = total->details;
    return self->list_bytes + fo_groups_bytes(&self->distinct) + fo_total_bytes(&self->weights);
}

static void release_bag(fo_total *total) {
    bag *self = total->details;
    fo_pile_release(&self->list);
    self->list_bytes = 0;
    fo_groups_release(&self->distinct);
    fo_total_release(&self->weights);
}

const fo_total_kind fo_bag_total = {parse_bag, add_to_bag,  finish_bag,
                                    bag_bytes, release_bag, sizeof(bag)};
