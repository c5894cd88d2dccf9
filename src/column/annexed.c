#include "column/annexed.h"

#include "column/gather.h"

fo_column fo_column_to_annex(fo_region *region, fo_column column, int64_t rows) {
    fo_stream *stream = fo_region_stream(region);
    fo_column copy = fo_column_alloc(region, column.rep, rows, column.valid);
    if (column.rep != FO_TEXT) {
        fo_column_copy(stream, copy, column, rows);
        return copy;
    }
    /* The bus is quick only for long writes, so the strings are put together on the card. */
    fo_region *scratch = fo_region_new(stream);
    fo_flat_text flat = fo_text_flatten(stream, scratch, scratch, column, rows);
    uint8_t *bytes = FO_ALLOC(region, uint8_t, flat.size);
    fo_stream_copy(stream, bytes, flat.bytes, (size_t)flat.size);
    fo_text_point_at(stream, copy, (fo_flat_text){flat.offsets, bytes, flat.size}, rows);
    if (column.valid) fo_stream_copy(stream, copy.valid, column.valid, (size_t)rows);
    fo_region_release(scratch);
    return copy;
}

fo_batch *fo_batch_to_annex(fo_stream *stream, const fo_batch *batch) {
    fo_batch *copy = batch ? fo_batch_new(stream, batch->column_count, batch->rows) : NULL;
    if (!copy) return NULL;
    fo_region_send_to_annex(copy->region);
    for (size_t c = 0; c < batch->column_count; c++)
        copy->columns[c] = fo_column_to_annex(copy->region, batch->columns[c], batch->rows);
    return copy;
}

fo_batch *fo_batch_from_annex(fo_stream *stream, size_t column_count, const fo_stretch *stretches,
                              size_t count) {
    fo_batch *batch = fo_concat_stretches(stream, column_count, stretches, count);
    for (size_t c = 0; batch && c < column_count; c++)
        fo_column_own_text(stream, batch->region, batch->columns[c], batch->rows);
    return batch;
}
