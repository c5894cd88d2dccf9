#include "column/batch.h"

fo_batch *fo_batch_new(fo_stream *stream, size_t column_count, int64_t rows) {
    if (rows > FO_BATCH_MAX_ROWS && stream->error.status == FO_OK)
        fo_error_set(&stream->error, FO_NO_MEMORY,
                     "one partition has more than %d rows. Use more partitions", FO_BATCH_MAX_ROWS);
    fo_region *region = fo_region_new(stream);
    fo_batch *batch = fo_region_host(region, sizeof *batch + column_count * sizeof(fo_column));
    if (!batch) {
        fo_region_release(region);
        return NULL;
    }
    *batch = (fo_batch){.region = region, .rows = rows, .column_count = column_count};
    return batch;
}

fo_batch *fo_batch_retain(fo_batch *batch) {
    if (batch) fo_region_retain(batch->region);
    return batch;
}

void fo_batch_release(fo_batch *batch) {
    if (batch) fo_region_release(batch->region);
}

fo_column fo_column_alloc(fo_region *region, fo_rep rep, int64_t rows, bool nullable) {
    /* One allocation for both parts: on a card each is a call into the driver. */
    size_t value_bytes = ((size_t)rows * (size_t)fo_rep_width(rep) + 15) & ~(size_t)15;
    uint8_t *memory = fo_region_alloc(region, value_bytes + (nullable ? (size_t)rows : 0));
    return (fo_column){rep, memory, memory && nullable ? memory + value_bytes : NULL};
}

fo_column fo_column_from(fo_column column, int64_t first) {
    if (column.values) column.values = (uint8_t *)column.values + first * fo_rep_width(column.rep);
    if (column.valid) column.valid += first;
    return column;
}

fo_column fo_column_as_bits(fo_column column) {
    column.rep = column.rep == FO_F32 ? FO_I32 : column.rep == FO_F64 ? FO_I64 : column.rep;
    return column;
}

void fo_column_copy(fo_stream *stream, fo_column to, fo_column from, int64_t rows) {
    fo_stream_copy(stream, to.values, from.values, (size_t)(rows * fo_rep_width(from.rep)));
    if (from.valid)
        fo_stream_copy(stream, to.valid, from.valid, (size_t)rows);
    else if (to.valid)
        fo_stream_set(stream, to.valid, 1, (size_t)rows);
}

fo_batch *fo_batch_slice(fo_stream *stream, const fo_batch *batch, int64_t first, int64_t rows) {
    fo_batch *slice = batch ? fo_batch_new(stream, batch->column_count, rows) : NULL;
    if (!slice) return NULL;
    fo_region_hold(slice->region, batch->region);
    for (size_t c = 0; c < batch->column_count; c++)
        slice->columns[c] = fo_column_from(batch->columns[c], first);
    return slice;
}

fo_batch *fo_batch_pick(fo_stream *stream, const fo_batch *batch, const size_t *columns,
                        size_t count) {
    fo_batch *picked = batch ? fo_batch_new(stream, count, batch->rows) : NULL;
    if (!picked) return NULL;
    fo_region_hold(picked->region, batch->region);
    for (size_t c = 0; c < count; c++)
        picked->columns[c] = batch->columns[columns ? columns[c] : c];
    return picked;
}

fo_batch *fo_batch_widen(fo_stream *stream, const fo_batch *batch, size_t count) {
    fo_batch *wider = batch ? fo_batch_new(stream, batch->column_count + count, batch->rows) : NULL;
    if (!wider) return NULL;
    fo_region_hold(wider->region, batch->region);
    for (size_t c = 0; c < batch->column_count; c++) wider->columns[c] = batch->columns[c];
    return wider;
}

const fo_column *fo_columns_upload(fo_region *region, const fo_column *columns, size_t count) {
    return fo_region_upload(region, columns, count * sizeof *columns);
}
