#include "column/rows.h"

#include "column/prefix.h"
#include "column/rows_kernels.h"

static int64_t *measure(fo_stream *stream, fo_region *region, const fo_batch *batch,
                        const fo_column *columns) {
    int64_t *offsets = FO_ALLOC(region, int64_t, batch->rows + 1);
    FO_LAUNCH(stream, fo_measure_rows, batch->rows, columns, (int32_t)batch->column_count, 0,
              batch->rows, offsets, NULL);
    fo_prefix_sum(stream, offsets, batch->rows);
    return offsets;
}

fo_flat_text fo_rows_flatten(fo_stream *stream, fo_region *region, const fo_batch *batch) {
    const fo_column *columns = fo_columns_upload(region, batch->columns, batch->column_count);
    fo_flat_text flat = {.offsets = measure(stream, region, batch, columns)};
    if (!flat.offsets) return flat;
    fo_stream_download(stream, &flat.size, flat.offsets + batch->rows, sizeof flat.size);
    flat.bytes = FO_ALLOC(region, uint8_t, flat.size);
    FO_LAUNCH(stream, fo_write_rows, batch->rows, columns, (int32_t)batch->column_count, 0,
              batch->rows, flat.offsets, flat.bytes);
    return flat;
}

void fo_row_writer_start(fo_row_writer *writer, fo_stream *stream, const fo_batch *batch) {
    fo_row_writer_release(writer);
    if (!batch) return;
    fo_region *region = fo_region_new(stream);
    fo_region_hold(region, batch->region);
    size_t offsets_size = (size_t)(batch->rows + 1) * sizeof(int64_t);
    *writer = (fo_row_writer){
        .region = region,
        .columns = fo_columns_upload(region, batch->columns, batch->column_count),
        .column_count = batch->column_count,
        .host_offsets = fo_region_host(region, offsets_size),
        .rows = batch->rows,
    };
    writer->offsets = measure(stream, region, batch, writer->columns);
    fo_stream_download(stream, writer->host_offsets, writer->offsets, offsets_size);
}

int64_t fo_row_writer_next(fo_row_writer *writer, fo_stream *stream, int64_t size, fo_buf *out) {
    out->len = 0;
    if (writer->next == writer->rows || stream->error.status != FO_OK) return 0;
    const int64_t *offsets = writer->host_offsets, first = writer->next;
    do writer->next++;
    while (writer->next < writer->rows && offsets[writer->next + 1] - offsets[first] <= size);
    int64_t count = writer->next - first;
    size = offsets[writer->next] - offsets[first];
    if (size > INT32_MAX - 16) {
        fo_error_set(&stream->error, FO_NO_MEMORY, "a row is larger than Spark's limit of 2 GB");
        return 0;
    }

    fo_region *scratch = fo_region_new(stream);
    uint8_t *bytes = FO_ALLOC(scratch, uint8_t, size);
    FO_LAUNCH(stream, fo_write_rows, count, writer->columns, (int32_t)writer->column_count, first,
              count, writer->offsets, bytes);
    fo_stream_download(stream, fo_buf_extend(out, (size_t)size), bytes, (size_t)size);
    if (out->failed) fo_stream_out_of_host_memory(stream);
    fo_region_release(scratch);
    return count;
}

void fo_row_writer_release(fo_row_writer *writer) {
    fo_region_release(writer->region);
    *writer = (fo_row_writer){0};
}

static bool find_rows(fo_bytes rows, int64_t count, size_t column_count, int64_t *offsets) {
    uint64_t smallest = 8 * ((uint64_t)fo_null_words((int32_t)column_count) + column_count);
    size_t at = 0;
    for (int64_t row = 0; row < count; row++) {
        if (rows.len - at < 8) return false;
        uint64_t size = fo_load64(rows.data + at);
        if (size % 8 || size < smallest || size > FO_MIN(rows.len - at - 8, INT32_MAX))
            return false;
        offsets[row] = (int64_t)at;
        at += 8 + size;
    }
    return at == rows.len;
}

fo_status fo_rows_read(fo_stream *stream, const fo_rep *reps, size_t column_count, fo_bytes rows,
                       int64_t count, fo_batch **out, fo_error *err) {
    fo_region *scratch = fo_region_new(stream);
    size_t offsets_size = (size_t)count * sizeof(int64_t);
    int64_t *offsets = fo_region_host(scratch, offsets_size);
    if (offsets && !find_rows(rows, count, column_count, offsets)) {
        fo_region_release(scratch);
        return fo_fail(err, FO_INVALID, "the bytes of some rows do not match their number or type");
    }
    fo_batch *batch = fo_batch_new(stream, column_count, count);
    if (batch) {
        for (size_t c = 0; c < column_count; c++)
            batch->columns[c] = fo_column_alloc(batch->region, reps[c], count, true);
        FO_LAUNCH(stream, fo_read_rows, count,
                  .columns = fo_columns_upload(scratch, batch->columns, column_count),
                  .column_count = (int32_t)column_count, .count = count,
                  .offsets = fo_region_upload(scratch, offsets, offsets_size),
                  .bytes = fo_region_upload(batch->region, rows.data, rows.len));
    }
    fo_region_release(scratch);
    *out = batch;
    return batch ? FO_OK : fo_stream_check(stream, err);
}
