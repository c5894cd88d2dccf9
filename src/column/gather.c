#include "column/gather.h"

#include "column/gather_kernels.h"
#include "column/prefix.h"

/* From this average size on, a warp copies a string faster than one of its threads does. */
enum { LONG_TEXT = 96 };

void fo_column_gather(fo_stream *stream, fo_column to, fo_column from, const uint32_t *rows,
                      int64_t count) {
    FO_LAUNCH(stream, fo_gather, count, to, from, rows, count);
}

void fo_column_scatter(fo_stream *stream, fo_column to, fo_column from, const uint32_t *rows,
                       int64_t count) {
    FO_LAUNCH(stream, fo_scatter, count, to, from, rows, count);
}

fo_batch *fo_batch_gather(fo_stream *stream, const fo_batch *batch, const uint32_t *rows,
                          int64_t count) {
    fo_batch *gathered = batch ? fo_batch_new(stream, batch->column_count, count) : NULL;
    if (!gathered) return NULL;
    bool has_text = false;
    for (size_t c = 0; c < batch->column_count; c++) {
        fo_column from = batch->columns[c];
        gathered->columns[c] = fo_column_alloc(gathered->region, from.rep, count, from.valid);
        fo_column_gather(stream, gathered->columns[c], from, rows, count);
        has_text |= from.rep == FO_TEXT;
    }
    if (has_text) fo_region_hold(gathered->region, batch->region);
    return gathered;
}

fo_batch *fo_batch_filter(fo_stream *stream, const fo_batch *batch, const uint8_t *marks,
                          uint8_t wanted) {
    int64_t count = fo_count_rows(stream, marks, batch->rows, wanted);
    if (count == 0) return NULL;
    if (count == batch->rows) return fo_batch_slice(stream, batch, 0, count);
    fo_region *scratch = fo_region_new(stream);
    const uint32_t *rows = fo_select_rows(stream, scratch, marks, batch->rows, wanted, count);
    fo_batch *filtered = fo_batch_gather(stream, batch, rows, count);
    fo_region_release(scratch);
    return filtered;
}

fo_flat_text fo_text_flatten(fo_stream *stream, fo_region *region, fo_region *scratch,
                             fo_column column, int64_t rows) {
    fo_flat_text flat = {.offsets = FO_ALLOC(scratch, int64_t, rows + 1)};
    if (!flat.offsets) return flat;
    FO_LAUNCH(stream, fo_measure_text, rows, column.values, rows, flat.offsets, NULL);
    flat.size = fo_prefix_total(stream, flat.offsets, rows);
    if (flat.size == 0) return flat;
    flat.bytes = FO_ALLOC(region, uint8_t, flat.size);
    if (stream->device->is_gpu && flat.size > rows * LONG_TEXT)
        FO_LAUNCH(stream, fo_copy_long_text, rows * FO_GPU_WARP, column.values, rows, flat.offsets,
                  flat.bytes);
    else
        FO_LAUNCH(stream, fo_copy_short_text, rows, column.values, rows, flat.offsets, flat.bytes);
    return flat;
}

void fo_text_point_at(fo_stream *stream, fo_column column, fo_flat_text flat, int64_t rows) {
    FO_LAUNCH(stream, fo_point_text, rows, column.values, rows, flat.offsets, flat.bytes);
}

void fo_column_own_text(fo_stream *stream, fo_region *region, fo_column column, int64_t rows) {
    if (column.rep != FO_TEXT) return;
    fo_region *scratch = fo_region_new(stream);
    fo_text_point_at(stream, column, fo_text_flatten(stream, region, scratch, column, rows), rows);
    fo_region_release(scratch);
}

fo_batch *fo_batch_clone(fo_stream *stream, const fo_batch *batch) {
    fo_batch *clone = batch ? fo_batch_new(stream, batch->column_count, batch->rows) : NULL;
    for (size_t c = 0; clone && c < batch->column_count; c++) {
        fo_column from = batch->columns[c];
        clone->columns[c] = fo_column_alloc(clone->region, from.rep, batch->rows, from.valid);
        fo_column_copy(stream, clone->columns[c], from, batch->rows);
        fo_column_own_text(stream, clone->region, clone->columns[c], batch->rows);
    }
    return clone;
}
