#include "exec/runs.h"

#include "column/gather.h"
#include "column/prefix.h"

#include <string.h>

/* Merging k runs takes about 6k blocks of memory. */
enum { BLOCKS_PER_RUN = 512 };

static void *one_longer(fo_arena *arena, const void *items, size_t count, size_t size) {
    void *longer = fo_arena_alloc(arena, (count + 1) * size);
    return longer && count ? memcpy(longer, items, count * size) : longer;
}

#define ONE_LONGER(items, count) one_longer(&op->arena, (items), (count), sizeof *(items))

fo_status fo_runs_open(fo_operator *op, const fo_schema *schema, const fo_order *order,
                       fo_runs *out, fo_error *err) {
    size_t keys = order->count;
    fo_rep *reps = ONE_LONGER(schema->reps, schema->count);
    size_t *in_fence = FO_NEW(&op->arena, size_t, keys + 1);
    fo_order longer = {keys + 1, ONE_LONGER(order->columns, keys),
                       ONE_LONGER(order->descending, keys), ONE_LONGER(order->nulls_first, keys),
                       ONE_LONGER(order->forms, keys)};
    if (!reps || !in_fence || !longer.columns || !longer.descending || !longer.nulls_first ||
        !longer.forms)
        return fo_fail(err, FO_NO_MEMORY, "no memory for a sort");
    reps[schema->count] = FO_I32;
    longer.columns[keys] = schema->count;
    for (size_t k = 0; k <= keys; k++) in_fence[k] = k;
    *out = (fo_runs){.order = longer,
                     .fence_order = longer,
                     .spill.reader = {.reps = reps, .column_count = schema->count + 1}};
    out->fence_order.columns = in_fence;
    return FO_OK;
}

static fo_batch *with_run_number(const fo_runs *runs, fo_stream *stream, const fo_batch *batch) {
    fo_batch *wider = batch ? fo_batch_widen(stream, batch, 1) : NULL;
    if (!wider) return NULL;
    fo_column numbers = fo_column_alloc(wider->region, FO_I32, batch->rows, false);
    fo_column one = {FO_I32, fo_region_upload(wider->region, &runs->count, sizeof(int32_t)), NULL};
    fo_column_gather(stream, numbers, one, FO_ZEROS(wider->region, uint32_t, batch->rows),
                     batch->rows);
    wider->columns[batch->column_count] = numbers;
    return wider;
}

static void keep_fences(fo_runs *runs, fo_stream *stream, const fo_batch *piece, fo_buf *starts) {
    if (starts->failed) fo_stream_out_of_host_memory(stream);
    fo_batch *keys = fo_batch_pick(stream, piece, runs->order.columns, runs->order.count);
    if (!keys) return;
    const uint32_t *rows = fo_region_upload(keys->region, starts->data, starts->len);
    fo_batch *fences = fo_batch_gather(stream, keys, rows, (int64_t)(starts->len / sizeof *rows));
    fo_pile_add(&runs->new_fences, stream, fo_batch_clone(stream, fences));
    fo_batch_release(fences);
    fo_batch_release(keys);
}

static void write_piece(fo_runs *runs, fo_stream *stream, const fo_batch *rows,
                        int64_t block_rows) {
    fo_batch *piece = with_run_number(runs, stream, rows);
    if (!piece) return;
    fo_outgoing outgoing = fo_spill_prepare(&runs->spill, piece->region, piece);
    fo_buf starts = {0};
    for (uint32_t row = 0; row < piece->rows;) {
        fo_buf_append(&starts, &row, sizeof row);
        row += (uint32_t)fo_spill_write(&runs->spill, stream, outgoing, row,
                                        FO_MIN(row + block_rows, piece->rows), &runs->extents);
    }
    keep_fences(runs, stream, piece, &starts);
    fo_buf_release(&starts);
    fo_batch_release(piece);
}

void fo_runs_add(fo_runs *runs, fo_stream *stream, const fo_batch *batch, const uint32_t *sorted) {
    int64_t most = stream->device->batch_rows;
    for (int64_t first = 0; batch && sorted && first < batch->rows; first += most) {
        fo_batch *rows =
            fo_batch_gather(stream, batch, sorted + first, FO_MIN(most, batch->rows - first));
        write_piece(runs, stream, rows, batch->rows / BLOCKS_PER_RUN + 1);
        fo_batch_release(rows);
    }
    runs->count++;
}

static void sort_fences(fo_runs *runs, fo_stream *stream) {
    fo_batch *fences = runs->fences = fo_pile_take(&runs->new_fences, stream);
    if (!fences) return;
    size_t size = (size_t)fences->rows * sizeof *runs->turns;
    runs->turns = fo_region_host(fences->region, size);
    fo_stream_download(stream, runs->turns,
                       fo_order_sort(&runs->fence_order, stream, fences->region, fences), size);
}

/* At least as many blocks as there are runs, or sorting what was left over would be most of the
 * work. The rows of one run stay in their order. */
static fo_batch *read_blocks(fo_runs *runs, fo_stream *stream) {
    const fo_extent *extents = (const void *)runs->extents.data;
    int64_t least = runs->blocks_read + runs->count;
    while (runs->blocks_read < runs->fences->rows &&
           (runs->blocks_read < least || !fo_spill_has_batch(&runs->spill, stream)))
        fo_spill_read(&runs->spill, stream, extents[runs->turns[runs->blocks_read++]]);
    fo_pile both = {0};
    fo_pile_add(&both, stream, runs->left_over);
    runs->left_over = NULL;
    fo_pile_add(&both, stream, fo_spill_take(&runs->spill, stream));
    return fo_pile_take(&both, stream);
}

static int64_t rows_up_to_next_fence(const fo_runs *runs, fo_stream *stream, const fo_batch *read) {
    if (runs->blocks_read == runs->fences->rows) return read->rows;
    fo_batch *fence = fo_batch_slice(stream, runs->fences, runs->turns[runs->blocks_read], 1);
    if (!fence) return 0;
    int64_t ends[2] = {0};
    const uint32_t *after = fo_order_find_ranges(&runs->order, stream, fence->region, read, fence);
    fo_bucket_rows(stream, fence->region, after, read->rows, 2, ends);
    fo_batch_release(fence);
    return ends[0];
}

fo_batch *fo_runs_merge(fo_runs *runs, fo_stream *stream) {
    if (!runs->fences) sort_fences(runs, stream);
    if (stream->error.status != FO_OK || !runs->fences || runs->blocks_read == runs->fences->rows)
        return NULL;
    fo_batch *read = read_blocks(runs, stream);
    if (!read) return NULL;
    const uint32_t *sorted = fo_order_sort(&runs->order, stream, read->region, read);
    int64_t ready = rows_up_to_next_fence(runs, stream, read);
    if (sorted && ready < read->rows) {
        fo_batch *rest = fo_batch_gather(stream, read, sorted + ready, read->rows - ready);
        runs->left_over = fo_batch_clone(stream, rest);
        fo_batch_release(rest);
    }
    fo_batch *own_columns = fo_batch_pick(stream, read, NULL, read->column_count - 1);
    fo_batch *merged = own_columns ? fo_batch_gather(stream, own_columns, sorted, ready) : NULL;
    fo_batch_release(own_columns);
    fo_batch_release(read);
    return merged;
}

void fo_runs_release(fo_runs *runs) {
    fo_batch_release(runs->left_over);
    fo_batch_release(runs->fences);
    fo_pile_release(&runs->new_fences);
    fo_buf_release(&runs->extents);
    fo_spill_close(&runs->spill);
}
