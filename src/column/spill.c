#include "column/spill.h"

#include "base/crc32.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Making a hole costs a file system as much as reading some hundred kilobytes. */
enum { PAGE = 4096, SMALLEST_HOLE = 1 << 20 };

static fo_status append(fo_spill *spill, int64_t rows, fo_buf *extents, fo_error *err) {
    if (!spill->is_open) FO_TRY(fo_spill_file_open(&spill->file, err));
    spill->is_open = true;
    fo_bytes block = fo_buf_bytes(&spill->block);
    fo_extent extent = {spill->size, (int64_t)block.len, rows, fo_crc32_of(block)};
    fo_buf_append(extents, &extent, sizeof extent);
    if (spill->block.failed || extents->failed)
        return fo_fail(err, FO_NO_MEMORY, "no memory to spill rows");
    if (!fo_file_write(spill->file, block)) return fo_spill_file_failure(errno, err);
    spill->size += extent.size;
    return FO_OK;
}

int64_t fo_spill_write(fo_spill *spill, fo_stream *stream, const fo_block_writer *writer,
                       int64_t first, int64_t end, fo_buf *extents) {
    if (stream->error.status != FO_OK) return end - first;
    fo_stream_leave(stream);
    int64_t rows = fo_block_write(writer, first, end, &spill->block);
    return append(spill, rows, extents, &stream->error) == FO_OK ? rows : end - first;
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

void fo_spill_read(fo_spill *spill, fo_stream *stream, fo_extent extent, fo_block_reader *reader) {
    fo_stream_leave(stream);
    if (stream->error.status != FO_OK || load(spill, extent, &stream->error) != FO_OK) return;
    (void)fo_block_reader_add(reader, fo_buf_bytes(&spill->block), &stream->error);
    /* A file system that cannot do this frees it all at the end. */
    int64_t first = (extent.at + PAGE - 1) / PAGE * PAGE,
            end = (extent.at + extent.size) / PAGE * PAGE;
    if (end - first >= SMALLEST_HOLE)
        (void)fallocate(spill->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, first,
                        end - first);
}

void fo_spill_close(fo_spill *spill) {
    if (spill->is_open) close(spill->file);
    fo_buf_release(&spill->block);
    *spill = (fo_spill){0};
}
