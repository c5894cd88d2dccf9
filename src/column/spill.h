/* spill.h: rows that wait on disk, as blocks, until they are read once.
 *
 * A full disk or a damaged block fails the stream. */
#ifndef FO_COLUMN_SPILL_H
#define FO_COLUMN_SPILL_H

#include "column/block.h"
#include "device/spill_file.h"

/* Zero is an empty one, which has no file yet. */
typedef struct fo_spill {
    bool is_open;
    int file;
    int64_t size; /* of all that has been written */
    fo_buf block;
} fo_spill;

typedef struct fo_extent {
    int64_t at, size, rows;
    uint32_t checksum;
} fo_extent;

/* Writes one block as fo_block_write does, and appends its fo_extent to `extents`. Gives its number
 * of rows, which on failure is all of them. */
int64_t fo_spill_write(fo_spill *spill, fo_stream *stream, const fo_block_writer *writer,
                       int64_t first, int64_t end, fo_buf *extents);
/* Adds the block to `reader`, and if it is large gives its place on the disk back. */
void fo_spill_read(fo_spill *spill, fo_stream *stream, fo_extent extent, fo_block_reader *reader);
void fo_spill_close(fo_spill *spill);

#endif
