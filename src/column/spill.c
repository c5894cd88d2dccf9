#include "column/spill.h"

#include "base/crc32.h"
#include "base/file.h"
#include "column/annexed.h"
#include "device/annex.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Making a hole costs a file system as much as reading some hundred kilobytes. */
enum { PAGE = 4096, SMALLEST_HOLE = 1 << 20 };

/* Nothing goes to the annex after the disk, which is how fo_spill_take keeps the order. */
fo_outgoing fo_spill_prepare(fo_spill *spill, fo_region *scratch, const fo_batch *batch) {
    if (!batch || !scratch) return (fo_outgoing){0};
    fo_stream *stream = fo_region_stream(scratch);
    if (spill->is_open || !fo_annex_has_room(stream->device))
        return (fo_outgoing){.writer = fo_block_writer_new(stream, scratch, batch)};
    fo_batch *annexed = fo_batch_to_annex(stream, batch);
    fo_pile_add(&spill->annexed, stream, annexed);
    return (fo_outgoing){.annexed = annexed};
}

static int64_t row_bytes(const fo_batch *batch) {
    return fo_region_bytes(batch->region) / batch->rows + 1;
}

static fo_status write_block(fo_spill *spill, fo_extent *out, fo_error *err) {
    if (!spill->is_open) FO_TRY(fo_spill_file_open(&spill->file, err));
    spill->is_open = true;
    if (spill->block.failed) return fo_fail(err, FO_NO_MEMORY, "no memory to spill rows");
    fo_bytes block = fo_buf_bytes(&spill->block);
    if (!fo_file_write(spill->file, block)) return fo_spill_file_failure(errno, err);
    *out = (fo_extent){NULL, spill->size, (int64_t)block.len, out->rows, fo_crc32_of(block)};
    spill->size += out->size;
    return FO_OK;
}

int64_t fo_spill_write(fo_spill *spill, fo_stream *stream, fo_outgoing rows, int64_t first,
                       int64_t end, fo_buf *extents) {
    if (stream->error.status != FO_OK) return end - first;
    fo_extent extent = {rows.annexed, first, .rows = end - first};
    if (rows.annexed) {
        extent.size = extent.rows * row_bytes(rows.annexed);
    } else {
        fo_stream_leave(stream);
        extent.rows = fo_block_write(rows.writer, first, end, &spill->block);
        if (write_block(spill, &extent, &stream->error) != FO_OK) return end - first;
    }
    fo_buf_append(extents, &extent, sizeof extent);
    if (extents->failed) fo_stream_out_of_host_memory(stream);
    return extent.rows;
}

static fo_status load(fo_spill *spill, fo_extent extent, fo_error *err) {
    spill->block.len = 0;
    uint8_t *to = fo_buf_extend(&spill->block, (size_t)extent.size);
    if (!to) return fo_fail(err, FO_NO_MEMORY, "no memory to read spilled rows");
    ssize_t got = pread(spill->file, to, (size_t)extent.size, extent.at);
    if (got < 0) return fo_fail(err, FO_IO, "cannot read spilled rows: %s", strerror(errno));
    if (got != extent.size || fo_crc32_of(fo_buf_bytes(&spill->block)) != extent.checksum)
        return fo_fail(err, FO_CORRUPT, "a spill file is damaged. Check Spark's local disks");
    return FO_OK;
}

static void read_block(fo_spill *spill, fo_stream *stream, fo_extent extent) {
    fo_stream_leave(stream);
    if (stream->error.status != FO_OK || load(spill, extent, &stream->error) != FO_OK) return;
    (void)fo_block_reader_add(&spill->reader, fo_buf_bytes(&spill->block), &stream->error);
    /* A file system that cannot do this frees it all at the end. */
    int64_t first = FO_ROUND_UP(extent.at, PAGE), end = (extent.at + extent.size) / PAGE * PAGE;
    if (end - first >= SMALLEST_HOLE)
        (void)fallocate(spill->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, first,
                        end - first);
}

static void read_stretch(fo_spill *spill, fo_stream *stream, fo_extent extent) {
    fo_stretch stretch = {extent.annexed->columns, extent.at, extent.rows};
    fo_buf_append(&spill->stretches, &stretch, sizeof stretch);
    if (spill->stretches.failed) fo_stream_out_of_host_memory(stream);
    spill->stretch_rows += extent.rows;
    spill->stretch_bytes += extent.size;
}

void fo_spill_read(fo_spill *spill, fo_stream *stream, fo_extent extent) {
    (extent.annexed ? read_stretch : read_block)(spill, stream, extent);
}

bool fo_spill_has_batch(const fo_spill *spill, const fo_stream *stream) {
    return fo_block_reader_is_full(&spill->reader, stream) ||
           spill->stretch_rows + spill->reader.rows >= stream->device->batch_rows ||
           spill->stretch_bytes + spill->reader.bytes >= stream->device->batch_bytes;
}

fo_batch *fo_spill_take(fo_spill *spill, fo_stream *stream) {
    fo_pile both = {0};
    size_t count = spill->stretches.len / sizeof(fo_stretch);
    const fo_stretch *stretches = (const void *)spill->stretches.data;
    if (count)
        fo_pile_add(&both, stream,
                    fo_batch_from_annex(stream, spill->reader.column_count, stretches, count));
    spill->stretches.len = 0;
    spill->stretch_rows = spill->stretch_bytes = 0;
    if (spill->reader.rows)
        fo_pile_add(&both, stream, fo_block_reader_take(&spill->reader, stream));
    return fo_pile_take(&both, stream);
}

void fo_spill_close(fo_spill *spill) {
    if (spill->is_open) close(spill->file);
    fo_block_reader_release(&spill->reader);
    fo_buf_release(&spill->block);
    fo_pile_release(&spill->annexed);
    fo_buf_release(&spill->stretches);
    *spill = (fo_spill){0};
}
