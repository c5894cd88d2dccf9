/* block.h: the serial form of some rows of a batch, in which they cross a shuffle.
 *
 * A block is its number of rows as 8 bytes, and then for each column: a byte that says whether
 * validity bytes follow, those bytes, and the values. Strings are their sizes, 4 bytes each, and
 * then their text. Blocks live no longer than an application, so the form has no version. */
#ifndef FO_COLUMN_BLOCK_H
#define FO_COLUMN_BLOCK_H

#include "column/batch.h"

/* A batch in host memory, to be cut into blocks. */
typedef struct fo_block_writer fo_block_writer;

/* Downloads the batch. The writer lives in `region`; it is NULL if the stream has failed. */
fo_block_writer *fo_block_writer_new(fo_stream *stream, fo_region *region, const fo_batch *batch);
/* Replaces `out` by a block that starts at row `first` and ends at `end`, or sooner if it would be
 * very large. Returns its number of rows. */
int64_t fo_block_write(const fo_block_writer *writer, int64_t first, int64_t end, fo_buf *out);

/* Joins many small blocks on the host, so that they reach the device as one batch. */
typedef struct fo_block_reader {
    const fo_rep *reps;
    size_t column_count;
    struct fo_block_column *columns;
    int64_t rows, bytes;
} fo_block_reader;

/* Damage is FO_CORRUPT. */
fo_status fo_block_reader_add(fo_block_reader *reader, fo_bytes block, fo_error *err);
/* Whether it has enough for a batch, or the stream has failed. */
bool fo_block_reader_is_full(const fo_block_reader *reader, const fo_stream *stream);
/* The rows that were added since the last call. */
fo_batch *fo_block_reader_take(fo_block_reader *reader, fo_stream *stream);
void fo_block_reader_release(fo_block_reader *reader);

#endif
