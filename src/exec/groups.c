#include "exec/groups.h"

#include "column/gather.h"
#include "column/prefix.h"
#include "exec/groups_guess.h"
#include "exec/groups_kernels.h"

/* Every row of the batch may be new, and probes stay short while a third of the slots are empty. */
static void reserve_slots(fo_groups *groups, fo_stream *stream, int64_t rows) {
    int64_t needed = (groups->count + rows) / 2 * 3 + 2, count = FO_MAX(groups->slot_count, 64);
    if (needed <= groups->slot_count) return;
    while (count < needed) count *= 2;
    if (count > FO_NEW_KEY && stream->error.status == FO_OK)
        fo_error_set(&stream->error, FO_NO_MEMORY,
                     "one partition has too many groups. Use more partitions");
    fo_region *index = fo_region_new(stream);
    uint64_t *slots = FO_ZEROS(index, uint64_t, count);
    FO_LAUNCH(stream, fo_move_slots, groups->slot_count, groups->slots, groups->slot_count, slots,
              (uint32_t)(count - 1));
    fo_region_release(groups->index);
    groups->index = index;
    groups->slots = slots;
    groups->slot_count = count;
}

static void reserve_keys(fo_groups *groups, fo_stream *stream, const fo_batch *like,
                         int64_t count) {
    if (groups->keys && count <= groups->keys->rows) return;
    fo_batch *keys = fo_batch_new(stream, like->column_count, FO_MAX(count, 2 * groups->count));
    if (!keys) return;
    if (!groups->text) groups->text = fo_region_new(stream);
    fo_region_hold(keys->region, groups->text);
    for (size_t c = 0; c < keys->column_count; c++) {
        keys->columns[c] = fo_column_alloc(keys->region, like->columns[c].rep, keys->rows, true);
        if (groups->keys)
            fo_column_copy(stream, keys->columns[c], groups->keys->columns[c], groups->count);
    }
    fo_batch_release(groups->keys);
    groups->keys = keys;
}

static void add_keys(fo_groups *groups, fo_stream *stream, const fo_batch *keys,
                     const uint32_t *rows, int64_t count) {
    if (count == 0) return;
    reserve_keys(groups, stream, keys, groups->count + count);
    if (!groups->keys || stream->error.status != FO_OK) return;
    for (size_t c = 0; c < keys->column_count; c++) {
        fo_column added = fo_column_from(groups->keys->columns[c], groups->count);
        fo_column_gather(stream, added, keys->columns[c], rows, count);
        fo_column_own_text(stream, groups->text, added, count);
    }
    groups->count += count;
}

static uint32_t *hash_keys(fo_stream *stream, fo_region *region, const fo_batch *keys) {
    uint32_t *hashes = FO_ALLOC(region, uint32_t, keys->rows);
    for (size_t k = 0; k < keys->column_count; k++)
        FO_LAUNCH(stream, fo_hash_keys, keys->rows, keys->columns[k], keys->rows, k == 0, hashes);
    return hashes;
}

/* Leaves each row's hash where its group will be. */
static fo_find_groups_args start_search(const fo_groups *groups, fo_stream *stream,
                                        fo_region *region, const fo_batch *keys) {
    size_t key_count = keys->column_count;
    return (fo_find_groups_args){
        .slots = groups->slots,
        .mask = (uint32_t)(groups->slot_count - 1),
        .keys = fo_columns_upload(region, keys->columns, key_count),
        .known_keys =
            groups->keys ? fo_columns_upload(region, groups->keys->columns, key_count) : NULL,
        .key_count = (int32_t)key_count,
        .rows = keys->rows,
        .groups = hash_keys(stream, region, keys),
        .first_new = groups->count,
    };
}

static uint32_t *find(fo_groups *groups, fo_stream *stream, fo_region *region,
                      const fo_batch *keys) {
    fo_region *scratch = fo_region_new(stream);
    fo_find_groups_args args = start_search(groups, stream, region, keys);
    args.claimed = FO_ALLOC(scratch, uint8_t, keys->rows);
    args.claim_count = FO_ZEROS(scratch, uint64_t, 1);
    fo_stream_launch_builtin(stream, &fo_find_groups, keys->rows, &args);
    fo_stream_download(stream, &args.new_count, args.claim_count, sizeof args.new_count);
    if (args.new_count) {
        args.claimants =
            fo_select_rows(stream, scratch, args.claimed, keys->rows, true, args.new_count);
        fo_stream_launch_builtin(stream, &fo_number_groups, args.new_count, &args);
        fo_stream_launch_builtin(stream, &fo_resolve_groups, keys->rows, &args);
        add_keys(groups, stream, keys, args.claimants, args.new_count);
    }
    fo_region_release(scratch);
    return args.groups;
}

static uint32_t *look_up(const fo_groups *groups, fo_stream *stream, fo_region *region,
                         const fo_batch *keys) {
    fo_find_groups_args args = start_search(groups, stream, region, keys);
    fo_stream_launch_builtin(stream, &fo_look_up_groups, keys->rows, &args);
    return args.groups;
}

/* Searches again, comparing keys, for the rows that were guessed wrongly. `growing` is the table if
 * keys may be added to it. */
static void correct(const fo_groups *groups, fo_groups *growing, fo_stream *stream,
                    fo_region *scratch, const fo_batch *keys, uint32_t *guesses) {
    uint8_t *wrong = FO_ZEROS(scratch, uint8_t, keys->rows);
    if (!wrong || !fo_groups_check(groups, keys, guesses, wrong)) return;
    int64_t count = fo_count_rows(stream, wrong, keys->rows, true);
    const uint32_t *rows = fo_select_rows(stream, scratch, wrong, keys->rows, true, count);
    fo_batch *again = fo_batch_gather(stream, keys, rows, count);
    if (!again) return;
    uint32_t *found =
        growing ? find(growing, stream, scratch, again) : look_up(groups, stream, scratch, again);
    fo_column_scatter(stream, (fo_column){FO_I32, guesses, NULL}, (fo_column){FO_I32, found, NULL},
                      rows, count);
    fo_batch_release(again);
}

uint32_t *fo_groups_find(fo_groups *groups, fo_stream *stream, fo_region *region,
                         const fo_batch *keys) {
    reserve_slots(groups, stream, keys->rows);
    if (stream->device->is_gpu) return find(groups, stream, region, keys);
    uint32_t *guesses = hash_keys(stream, region, keys);
    fo_region *scratch = fo_region_new(stream);
    uint32_t *new_rows = FO_ALLOC(scratch, uint32_t, keys->rows);
    if (new_rows) {
        int64_t count = fo_groups_guess_adding(groups, keys, guesses, new_rows);
        add_keys(groups, stream, keys, new_rows, count);
        correct(groups, groups, stream, scratch, keys, guesses);
    }
    fo_region_release(scratch);
    return guesses;
}

uint32_t *fo_groups_look_up(const fo_groups *groups, fo_stream *stream, fo_region *region,
                            const fo_batch *keys) {
    if (stream->device->is_gpu) return look_up(groups, stream, region, keys);
    uint32_t *guesses = hash_keys(stream, region, keys);
    fo_region *scratch = fo_region_new(stream);
    if (scratch) fo_groups_guess(groups, guesses, keys->rows);
    correct(groups, NULL, stream, scratch, keys, guesses);
    fo_region_release(scratch);
    return guesses;
}

uint8_t *fo_groups_know(const fo_groups *groups, fo_stream *stream, fo_region *region,
                        const fo_batch *keys) {
    uint8_t *known = FO_ALLOC(region, uint8_t, keys->rows);
    FO_LAUNCH(stream, fo_mark_known, keys->rows, fo_groups_look_up(groups, stream, region, keys),
              keys->rows, groups->count, known);
    return known;
}

uint32_t *fo_groups_share(fo_stream *stream, fo_region *region, const fo_batch *keys, int round,
                          int bits) {
    uint32_t *hashes = hash_keys(stream, region, keys);
    FO_LAUNCH(stream, fo_share_hashes, keys->rows, hashes, keys->rows, round, bits);
    return hashes;
}

int64_t fo_groups_bytes(const fo_groups *groups) {
    int64_t key_bytes = groups->keys ? fo_region_bytes(groups->keys->region) : 0;
    return key_bytes + fo_region_bytes(groups->text) + fo_region_bytes(groups->index);
}

void fo_groups_release(fo_groups *groups) {
    fo_batch_release(groups->keys);
    fo_region_release(groups->text);
    fo_region_release(groups->index);
    *groups = (fo_groups){0};
}

uint32_t *fo_groups_of_one(fo_stream *stream, fo_region *region, int64_t rows) {
    uint32_t *numbers = FO_ALLOC(region, uint32_t, rows);
    FO_LAUNCH(stream, fo_number_rows, rows, numbers, rows);
    return numbers;
}
