#include "exec/totals/serial.h"

#include "column/prefix.h"
#include "exec/totals/serial_kernels.h"

static fo_column read_members(fo_region *region, fo_read_members_args args, const fo_form *form,
                              bool nullable) {
    args.to = fo_column_alloc(region, fo_form_rep(form), args.rows, nullable);
    args.width = form->width;
    if (region)
        fo_stream_launch_builtin(fo_region_stream(region), &fo_read_members, args.rows, &args);
    return args.to;
}

fo_column fo_struct_column(fo_region *region, const fo_text *structs, int64_t rows, int32_t count,
                           int32_t index, const fo_form *field) {
    fo_read_members_args args = {
        .views = structs, .rows = rows, .field_count = count, .index = index};
    return read_members(region, args, field, true);
}

static void read_entries(fo_serial serial, fo_stream *stream, fo_find_entries_args *args,
                         fo_batch *entries) {
    static const fo_form weight = {.kind = FO_I64, .width = 8, .span = 1};
    fo_region *region = entries->region;
    args->entry_groups = FO_ALLOC(region, uint32_t, args->count);
    args->views = FO_ALLOC(region, fo_text, args->count);
    if (args->is_tally && !args->width)
        fo_stream_launch_builtin(stream, &fo_follow_entries, args->rows, args);
    else
        fo_stream_launch_builtin(stream, &fo_find_entries, args->count, args);

    fo_read_members_args members = {
        .views = args->views, .rows = args->count, .field_count = args->is_tally ? 2 : 0};
    entries->columns[FO_ENTRY_GROUP] = (fo_column){FO_I32, args->entry_groups, NULL};
    entries->columns[FO_ENTRY_VALUE] = read_members(region, members, serial.item, false);
    members.index = 1;
    if (args->is_tally)
        entries->columns[FO_ENTRY_WEIGHT] = read_members(region, members, &weight, false);
}

fo_batch *fo_serial_read(fo_serial serial, fo_stream *stream, fo_column buffers,
                         const uint32_t *groups, int64_t rows, fo_set_history *histories) {
    bool is_tally = serial.layout == FO_SERIAL_TALLY;
    fo_region *scratch = fo_region_new(stream);
    fo_count_entries_args args = {
        .buffers = buffers,
        .rows = rows,
        .groups = groups,
        .histories = histories,
        .is_tally = is_tally,
        .width = is_tally ? fo_tally_stride(fo_form_rep(serial.item)) : serial.item->width,
        .firsts = FO_ALLOC(scratch, int64_t, rows + 1),
    };
    fo_stream_launch_builtin(stream, &fo_count_entries, rows, &args);
    args.count = fo_prefix_total(stream, args.firsts, rows);
    fo_batch *entries = fo_batch_new(stream, FO_ENTRY_WEIGHT + is_tally, args.count);
    if (entries) read_entries(serial, stream, &args, entries);
    fo_region_release(scratch);
    return entries;
}

/* Gives the size of all the groups. */
static int64_t measure(fo_stream *stream, fo_measure_entries_args *args) {
    fo_stream_launch_builtin(stream, &fo_measure_entries, args->count, args);
    fo_prefix_sum(stream, args->offsets, args->count);
    fo_stream_launch_builtin(stream, &fo_measure_groups, args->group_count, args);
    int64_t size = fo_prefix_total(stream, args->places, args->group_count);
    uint32_t too_large;
    fo_stream_download(stream, &too_large, args->too_large, sizeof too_large);
    if (too_large)
        fo_error_set(&stream->error, FO_NO_MEMORY,
                     "the values of one group take more than the 2 GiB that Spark allows");
    return size;
}

fo_column fo_serial_write(fo_serial serial, fo_region *region, const fo_batch *entries,
                          const int64_t *starts, int64_t group_count) {
    fo_stream *stream = fo_region_stream(region);
    fo_region *scratch = fo_region_new(stream);
    bool is_tally = serial.layout == FO_SERIAL_TALLY, is_joined = serial.layout == FO_SERIAL_JOINED;
    fo_write_entries_args args = {
        .is_tally = is_tally,
        .is_joined = is_joined,
        .before_array = serial.layout == FO_SERIAL_LIST ? FO_LIST_FIXED : 0,
        .width = serial.item->width,
        .separator = {fo_region_upload(scratch, serial.separator.data, serial.separator.len),
                      (int32_t)serial.separator.len},
        .groups = entries->columns[FO_ENTRY_GROUP].values,
        .values = entries->columns[FO_ENTRY_VALUE],
        .weights = is_tally ? entries->columns[FO_ENTRY_WEIGHT].values : NULL,
        .count = entries->rows,
        .group_count = group_count,
        .starts = starts,
        .offsets = FO_ALLOC(scratch, int64_t, entries->rows + 1),
        .places = FO_ALLOC(scratch, int64_t, group_count + 1),
        .too_large = FO_ZEROS(scratch, uint32_t, 1),
        .out = fo_column_alloc(region, FO_TEXT, group_count, is_joined),
    };
    args.bytes = FO_ZEROS(region, uint8_t, measure(stream, &args));
    fo_stream_launch_builtin(stream, &fo_write_groups, group_count, &args);
    fo_stream_launch_builtin(stream, &fo_write_entries, entries->rows, &args);
    fo_region_release(scratch);
    return args.out;
}
