#include "exec/join/table.h"

#include "column/gather.h"
#include "column/prefix.h"
#include "exec/join/table_kernels.h"
#include "exec/order.h"

/* A bitmap takes 2 bits for each value in its span. It may take as much as hashing would, or any
 * amount that stays in a cache. */
enum { SPAN_PER_ROW = 256, SMALL_SPAN = 1 << 22 };

static bool is_one_integer(const fo_batch *keys) {
    fo_rep rep = keys->column_count == 1 ? keys->columns[0].rep : FO_TEXT;
    return rep == FO_I8 || rep == FO_I16 || rep == FO_I32 || rep == FO_I64;
}

/* Gives the number of keys that are not null, or -1 if they are too far apart. */
static int64_t fill_bitmap(fo_join_table *table, fo_stream *stream, fo_column key) {
    fo_key_range range = fo_order_range(stream, table->region, key, table->rows);
    int unused = 64 - 8 * fo_rep_width(key.rep); /* the bits below a key, in that range */
    uint64_t distance = (range.greatest - range.least) >> unused;
    if (distance > (uint64_t)FO_MAX(range.count * SPAN_PER_ROW, SMALL_SPAN)) return -1;

    fo_region *scratch = fo_region_new(stream);
    table->least = (uint64_t)((int64_t)(range.least ^ 1ULL << 63) >> unused);
    table->span = distance + 1;
    fo_set_key_bits_args args = {key, table->rows, .least = table->least};
    args.words = (int64_t)(table->span / 32 + 1);
    table->bitmap = args.bitmap = FO_ZEROS(table->region, uint64_t, args.words);
    args.ranks = FO_ALLOC(scratch, int64_t, args.words + 1);
    fo_stream_launch_builtin(stream, &fo_set_key_bits, table->rows, &args);
    fo_stream_launch_builtin(stream, &fo_count_key_bits, args.words, &args);
    table->group_count = (uint32_t)fo_prefix_total(stream, args.ranks, args.words);
    fo_stream_launch_builtin(stream, &fo_rank_words, args.words, &args);
    fo_region_release(scratch);
    return range.count;
}

/* Rows with a null key are put in `null_group`. */
static uint32_t *find_groups(const fo_join_table *table, fo_stream *stream, fo_region *region,
                             const fo_batch *keys, uint32_t null_group) {
    int64_t rows = keys->rows;
    uint32_t *groups;
    if (table->bitmap) {
        groups = FO_ALLOC(region, uint32_t, rows);
        FO_LAUNCH(stream, fo_rank_keys, rows, keys->columns[0], rows, .least = table->least,
                  .span = table->span, .bitmap = (uint64_t *)table->bitmap, .groups = groups,
                  .missing = table->group_count);
    } else if (table->hashed.count) {
        groups = fo_groups_look_up(&table->hashed, stream, region, keys);
    } else {
        groups = FO_ZEROS(region, uint32_t, rows);
    }
    for (size_t k = 0; k < keys->column_count; k++)
        if (keys->columns[k].valid)
            FO_LAUNCH(stream, fo_regroup_nulls, rows, keys->columns[k].valid, rows, groups,
                      null_group, NULL, NULL);
    return groups;
}

static void list_single_members(fo_join_table *table, fo_stream *stream) {
    uint32_t *members = FO_ALLOC(table->region, uint32_t, table->group_count + 2);
    uint32_t nobody = (uint32_t)table->rows;
    if (members) fo_stream_upload(stream, members + table->group_count, &nobody, sizeof nobody);
    FO_LAUNCH(stream, fo_list_members, table->rows, table->groups, table->rows, NULL, members,
              false);
    table->members = members;
}

/* Threads that share cursors would order the members by chance, so a card sorts them. */
static uint32_t *sort_members(const fo_join_table *table, fo_stream *stream, bool reversed) {
    fo_column groups = {FO_I32, (void *)table->groups, NULL};
    uint32_t *members = fo_order_sort_column(stream, table->region, groups, table->rows, reversed);
    if (reversed)
        FO_LAUNCH(stream, fo_reverse_members, table->rows, .rows = table->rows, .members = members);
    return members;
}

static void list_members(fo_join_table *table, fo_stream *stream, bool reversed) {
    int64_t count = (int64_t)table->group_count + 2, rows = table->rows;
    int64_t *starts = FO_ZEROS(table->region, int64_t, count + 1);
    FO_LAUNCH(stream, fo_count_members, rows, table->groups, rows, .cursors = (uint64_t *)starts);
    fo_prefix_sum(stream, starts, count);
    table->starts = starts;
    if (stream->device->is_gpu) {
        table->members = sort_members(table, stream, reversed);
        return;
    }
    fo_region *scratch = fo_region_new(stream);
    uint64_t *cursors = FO_ALLOC(scratch, uint64_t, count);
    uint32_t *members = FO_ALLOC(table->region, uint32_t, rows);
    fo_stream_copy(stream, cursors, starts, (size_t)count * sizeof *cursors);
    FO_LAUNCH(stream, fo_list_members, rows, table->groups, rows, cursors, members, reversed);
    table->members = members;
    fo_region_release(scratch);
}

void fo_join_table_build(fo_join_table *table, fo_stream *stream, const fo_batch *keys,
                         bool reversed) {
    *table = (fo_join_table){.region = fo_region_new(stream), .rows = keys->rows};
    int64_t keyed = is_one_integer(keys) ? fill_bitmap(table, stream, keys->columns[0]) : -1;
    if (table->bitmap) {
        table->groups = find_groups(table, stream, table->region, keys, table->group_count + 1);
    } else if (keys->column_count && keys->rows) {
        table->groups = fo_groups_find(&table->hashed, stream, table->region, keys);
        table->group_count = (uint32_t)table->hashed.count;
    } else {
        table->groups = FO_ZEROS(table->region, uint32_t, keys->rows);
        table->group_count = keys->rows > 0;
    }
    if (table->group_count == (keyed < 0 ? keys->rows : keyed))
        list_single_members(table, stream);
    else
        list_members(table, stream, reversed);
}

fo_join_lookup fo_join_table_find(const fo_join_table *table, fo_stream *stream, fo_region *region,
                                  const fo_batch *keys, bool finds_nulls) {
    fo_join_lookup lookup = {
        .groups = find_groups(table, stream, region, keys, table->group_count),
        .found = FO_ALLOC(region, uint8_t, keys->rows),
    };
    uint64_t *count = FO_ZEROS(region, uint64_t, 1);
    FO_LAUNCH(stream, fo_mark_found, keys->rows, finds_nulls ? keys->columns[0].valid : NULL,
              keys->rows, lookup.groups, table->group_count, lookup.found, count);
    fo_stream_download(stream, &lookup.found_count, count, sizeof *count);
    return lookup;
}

fo_batch *fo_join_table_arrange(fo_join_table *table, fo_stream *stream, const fo_batch *build) {
    fo_region *scratch = fo_region_new(stream);
    uint32_t *order = fo_groups_of_one(stream, scratch, build->rows);
    fo_stream_copy(stream, order, table->members, (size_t)table->rows * sizeof *order);
    fo_batch *arranged = fo_batch_gather(stream, build, order, build->rows);
    fo_region_release(scratch);
    table->groups = table->members = NULL;
    return arranged;
}

void fo_join_table_release(fo_join_table *table) {
    fo_region_release(table->region);
    fo_groups_release(&table->hashed);
    *table = (fo_join_table){0};
}
