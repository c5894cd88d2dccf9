#include "exec/join/pairs.h"

#include "column/gather.h"
#include "column/prefix.h"
#include "exec/join/pairs_kernels.h"

static fo_count_pairs_args args_for(const fo_pair_list *list, const fo_pairs *pairs) {
    return (fo_count_pairs_args){
        .groups = list->lookup.groups,
        .members = list->table->members,
        .member_starts = list->table->starts,
        .nobody = (uint32_t)list->table->rows,
        .rows = list->rows,
        .skip = list->skip,
        .starts = (int64_t *)list->starts,
        .first = pairs->first,
        .count = pairs->count,
        .probe_rows = (uint32_t *)pairs->probe_rows,
        .build_rows = pairs->build_rows,
    };
}

fo_pair_list fo_pair_list_start(const fo_join_table *table, fo_stream *stream, fo_region *region,
                                fo_join_lookup lookup, int64_t rows, fo_pair_choice choice) {
    fo_pair_list list = {.table = table, .lookup = lookup, .rows = rows, .skip = choice.skip};
    if (!table->starts || (!lookup.found_count && !choice.pads)) {
        list.count = choice.pads ? rows : lookup.found_count;
        if (list.count && list.count < rows)
            list.chosen = fo_select_rows(stream, region, lookup.found, rows, true, list.count);
        return list;
    }
    int64_t *starts = FO_ALLOC(region, int64_t, rows + 1);
    list.starts = starts;
    fo_count_pairs_args args = args_for(&list, &(fo_pairs){0});
    args.take = choice.take;
    args.settled = choice.settled;
    args.pads = choice.pads;
    fo_stream_launch_builtin(stream, &fo_count_pairs, rows, &args);
    list.count = fo_prefix_total(stream, starts, rows);
    return list;
}

fo_pairs fo_pair_list_next(fo_pair_list *list, fo_stream *stream) {
    fo_pairs pairs = {fo_region_new(stream), list->listed, list->count, list->chosen, NULL};
    if (list->starts) {
        pairs.count = FO_MIN(list->count - list->listed, stream->device->batch_rows);
        pairs.probe_rows = FO_ALLOC(pairs.region, uint32_t, pairs.count);
    }
    pairs.build_rows = FO_ALLOC(pairs.region, uint32_t, pairs.count);
    list->listed += pairs.count;
    fo_list_pairs_args args = args_for(list, &pairs);
    args.share = stream->device->is_gpu ? 1 : pairs.count;
    fo_stream_launch_builtin(stream, list->starts ? &fo_list_pairs : &fo_list_single_pairs,
                             pairs.count, &args);
    return pairs;
}

static uint32_t *pick(fo_stream *stream, fo_region *region, const uint32_t *from,
                      const uint32_t *rows, int64_t count) {
    fo_column picked = fo_column_alloc(region, FO_I32, count, false);
    fo_column_gather(stream, picked, (fo_column){FO_I32, (void *)from, NULL}, rows, count);
    return picked.values;
}

void fo_pairs_filter(fo_pairs *pairs, const fo_pair_list *list, fo_stream *stream,
                     const uint8_t *passed, const uint8_t *matched) {
    const uint8_t *kept = passed;
    if (matched) {
        fo_flag_kept_pairs_args args = args_for(list, pairs);
        args.passed = passed;
        args.matched = matched;
        kept = args.flags = FO_ALLOC(pairs->region, uint8_t, pairs->count);
        fo_stream_launch_builtin(stream, &fo_flag_kept_pairs, pairs->count, &args);
    }
    int64_t count = pairs->count ? fo_count_rows(stream, kept, pairs->count, true) : 0;
    if (count && count < pairs->count) {
        const uint32_t *rows =
            fo_select_rows(stream, pairs->region, kept, pairs->count, true, count);
        pairs->build_rows = pick(stream, pairs->region, pairs->build_rows, rows, count);
        pairs->probe_rows =
            pairs->probe_rows ? pick(stream, pairs->region, pairs->probe_rows, rows, count) : rows;
    }
    pairs->count = count;
}

void fo_mark_rows(fo_stream *stream, uint8_t *marks, const uint32_t *rows, const uint8_t *flags,
                  int64_t count) {
    FO_LAUNCH(stream, fo_set_marks, count, marks, rows, flags, count);
}

uint8_t *fo_pairs_real(const fo_pairs *pairs, const fo_join_table *table, fo_stream *stream) {
    uint8_t *flags = FO_ALLOC(pairs->region, uint8_t, pairs->count);
    FO_LAUNCH(stream, fo_flag_real_pairs, pairs->count, .nobody = (uint32_t)table->rows,
              .count = pairs->count, .build_rows = pairs->build_rows, .flags = flags);
    return flags;
}
