#include "column/block.h"

#include "column/gather.h"

#include <stdlib.h>
#include <string.h>

enum { LARGE_BLOCK = 16 << 20 };

typedef struct host_column {
    size_t width;
    const uint8_t *valid, *bytes; /* the values, or the text */
    const int64_t *offsets;       /* of strings */
} host_column;

struct fo_block_writer {
    size_t column_count;
    host_column columns[];
};

static const void *download(fo_stream *stream, fo_region *region, const void *from, size_t size) {
    void *to = fo_region_host(region, size);
    fo_stream_download(stream, to, from, size);
    return to;
}

static host_column download_column(fo_stream *stream, fo_region *region, fo_column column,
                                   size_t rows) {
    host_column host = {.width = (size_t)fo_rep_width(column.rep)};
    if (column.valid) host.valid = download(stream, region, column.valid, rows);
    if (column.rep != FO_TEXT) {
        host.bytes = download(stream, region, column.values, rows * host.width);
        return host;
    }
    fo_region *scratch = fo_region_new(stream);
    fo_flat_text flat = fo_text_flatten(stream, scratch, scratch, column, (int64_t)rows);
    host.offsets = download(stream, region, flat.offsets, (rows + 1) * sizeof(int64_t));
    host.bytes = download(stream, region, flat.bytes, (size_t)flat.size);
    fo_region_release(scratch);
    return host;
}

fo_block_writer *fo_block_writer_new(fo_stream *stream, fo_region *region, const fo_batch *batch) {
    if (!batch) return NULL;
    fo_block_writer *writer =
        fo_region_host(region, sizeof *writer + batch->column_count * sizeof(host_column));
    if (!writer) return NULL;
    writer->column_count = batch->column_count;
    for (size_t c = 0; c < batch->column_count; c++)
        writer->columns[c] =
            download_column(stream, region, batch->columns[c], (size_t)batch->rows);
    return stream->error.status == FO_OK ? writer : NULL;
}

static fo_bytes bytes_of(const host_column *column, size_t first, size_t rows) {
    size_t start = column->offsets ? (size_t)column->offsets[first] : first * column->width;
    size_t end =
        column->offsets ? (size_t)column->offsets[first + rows] : (first + rows) * column->width;
    return (fo_bytes){column->bytes + start, end - start};
}

static void write_column(const host_column *column, size_t first, size_t rows, fo_buf *out) {
    uint8_t has_null = column->valid && memchr(column->valid + first, 0, rows);
    fo_buf_append(out, &has_null, 1);
    if (has_null) fo_buf_append(out, column->valid + first, rows);
    uint8_t *sizes = column->offsets ? fo_buf_extend(out, rows * sizeof(int32_t)) : NULL;
    for (size_t i = 0; sizes && i < rows; i++) {
        int32_t size = (int32_t)(column->offsets[first + i + 1] - column->offsets[first + i]);
        memcpy(sizes + i * sizeof size, &size, sizeof size);
    }
    fo_bytes bytes = bytes_of(column, first, rows);
    fo_buf_append(out, bytes.data, bytes.len);
}

static bool is_large(const fo_block_writer *writer, size_t first, size_t rows) {
    size_t size = 0;
    for (size_t c = 0; c < writer->column_count; c++)
        size += bytes_of(&writer->columns[c], first, rows).len;
    return size > LARGE_BLOCK;
}

int64_t fo_block_write(const fo_block_writer *writer, int64_t first, int64_t end, fo_buf *out) {
    int64_t rows = end - first;
    while (rows > 1 && is_large(writer, (size_t)first, (size_t)rows)) rows /= 2;
    out->len = 0;
    fo_buf_append(out, &rows, sizeof rows);
    for (size_t c = 0; c < writer->column_count; c++)
        write_column(&writer->columns[c], (size_t)first, (size_t)rows, out);
    return rows;
}

struct fo_block_column {
    fo_buf valid; /* empty until a null is met */
    fo_buf offsets, bytes;
};

static const uint8_t *take_bytes(fo_bytes *block, size_t size) {
    if (size > block->len) return NULL;
    *block = (fo_bytes){block->data + size, block->len - size};
    return block->data - size;
}

static void mark_valid_until(fo_buf *valid, size_t rows) {
    size_t missing = rows - valid->len;
    void *added = fo_buf_extend(valid, missing);
    if (added) memset(added, 1, missing);
}

/* Gives the size of the strings' text, or more than any block holds if the sizes are damaged. */
static size_t read_sizes(struct fo_block_column *column, fo_bytes *block, size_t rows) {
    const uint8_t *sizes = take_bytes(block, rows * sizeof(int32_t));
    int64_t *offsets = sizes ? fo_buf_extend(&column->offsets, rows * sizeof *offsets) : NULL;
    if (!offsets) return SIZE_MAX;
    size_t total = 0;
    for (size_t i = 0; i < rows; i++) {
        uint32_t size = fo_load32(sizes + i * sizeof size);
        if (size > INT32_MAX) return SIZE_MAX;
        offsets[i] = (int64_t)(column->bytes.len + total);
        total += size;
    }
    return total;
}

static bool read_column(struct fo_block_column *column, fo_rep rep, fo_bytes *block, size_t before,
                        size_t rows) {
    const uint8_t *has_null = take_bytes(block, 1);
    if (!has_null) return false;
    if (*has_null) {
        const uint8_t *valid = take_bytes(block, rows);
        if (!valid) return false;
        mark_valid_until(&column->valid, before);
        fo_buf_append(&column->valid, valid, rows);
    }
    size_t size =
        rep == FO_TEXT ? read_sizes(column, block, rows) : rows * (size_t)fo_rep_width(rep);
    const uint8_t *bytes = take_bytes(block, size);
    if (bytes) fo_buf_append(&column->bytes, bytes, size);
    return bytes != NULL;
}

static bool ran_out(const struct fo_block_column *column) {
    return column->valid.failed || column->offsets.failed || column->bytes.failed;
}

fo_status fo_block_reader_add(fo_block_reader *reader, fo_bytes block, fo_error *err) {
    if (!reader->columns)
        reader->columns = calloc(reader->column_count + 1, sizeof *reader->columns);
    if (!reader->columns) return fo_fail(err, FO_NO_MEMORY, "no memory for a shuffle block");
    reader->bytes += (int64_t)block.len;
    const uint8_t *header = take_bytes(&block, sizeof(int64_t));
    uint64_t rows = header ? fo_load64(header) : 0;
    bool whole = header && rows <= FO_BATCH_MAX_ROWS;
    for (size_t c = 0; whole && c < reader->column_count; c++) {
        whole =
            read_column(&reader->columns[c], reader->reps[c], &block, (size_t)reader->rows, rows);
        if (ran_out(&reader->columns[c]))
            return fo_fail(err, FO_NO_MEMORY, "no memory for a shuffle block");
    }
    if (!whole || block.len) return fo_fail(err, FO_CORRUPT, "a shuffle block is damaged");
    reader->rows += (int64_t)rows;
    return FO_OK;
}

/* Blocks wait in host memory, in every task at once, so a card gets less than it could take. */
bool fo_block_reader_is_full(const fo_block_reader *reader, const fo_stream *stream) {
    const fo_device *device = stream->device;
    return reader->rows >= device->batch_rows || stream->error.status != FO_OK ||
           reader->bytes >= device->batch_bytes / (device->is_gpu ? 4 : 1);
}

static fo_column upload_column(fo_stream *stream, fo_region *region, struct fo_block_column *host,
                               fo_rep rep, int64_t rows) {
    int64_t end = (int64_t)host->bytes.len;
    if (host->valid.len) mark_valid_until(&host->valid, (size_t)rows);
    if (rep == FO_TEXT) fo_buf_append(&host->offsets, &end, sizeof end);
    if (ran_out(host)) fo_stream_out_of_host_memory(stream);

    fo_column column = fo_column_alloc(region, rep, rows, host->valid.len > 0);
    fo_stream_upload(stream, column.valid, host->valid.data, host->valid.len);
    if (rep == FO_TEXT) {
        fo_flat_text flat = {fo_region_upload(region, host->offsets.data, host->offsets.len),
                             fo_region_upload(region, host->bytes.data, host->bytes.len), end};
        fo_text_point_at(stream, column, flat, rows);
    } else {
        fo_stream_upload(stream, column.values, host->bytes.data, host->bytes.len);
    }
    host->valid.len = host->offsets.len = host->bytes.len = 0;
    return column;
}

fo_batch *fo_block_reader_take(fo_block_reader *reader, fo_stream *stream) {
    fo_batch *batch = fo_batch_new(stream, reader->column_count, reader->rows);
    for (size_t c = 0; batch && c < reader->column_count; c++)
        batch->columns[c] = upload_column(stream, batch->region, &reader->columns[c],
                                          reader->reps[c], reader->rows);
    reader->rows = reader->bytes = 0;
    return batch;
}

void fo_block_reader_release(fo_block_reader *reader) {
    for (size_t c = 0; reader->columns && c < reader->column_count; c++) {
        fo_buf_release(&reader->columns[c].valid);
        fo_buf_release(&reader->columns[c].offsets);
        fo_buf_release(&reader->columns[c].bytes);
    }
    free(reader->columns);
    reader->columns = NULL;
}
