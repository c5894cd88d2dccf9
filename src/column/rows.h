/* rows.h: batches as Spark's UnsafeRows, each behind its size as 8 bytes, and back. The device does
 * the converting; the bytes are on the host. */
#ifndef FO_COLUMN_ROWS_H
#define FO_COLUMN_ROWS_H

#include "column/gather.h"

/* Writes a batch a piece at a time, since views can stand for far more bytes than they take. Zero
 * is a writer with nothing left. */
typedef struct fo_row_writer {
    fo_region *region;
    const fo_column *columns;
    size_t column_count;
    int64_t *offsets, *host_offsets;
    int64_t next, rows;
} fo_row_writer;

/* Holds the batch until the writer is released or started again. */
void fo_row_writer_start(fo_row_writer *writer, fo_stream *stream, const fo_batch *batch);
/* Replaces `out` by the next rows: one, and as many more as fit `size`. Returns how many. */
int64_t fo_row_writer_next(fo_row_writer *writer, fo_stream *stream, int64_t size, fo_buf *out);
void fo_row_writer_release(fo_row_writer *writer);

/* All the rows, in `region` on the device. */
fo_flat_text fo_rows_flatten(fo_stream *stream, fo_region *region, const fo_batch *batch);

/* Every column of the result is nullable. */
fo_status fo_rows_read(fo_stream *stream, const fo_rep *reps, size_t column_count, fo_bytes rows,
                       int64_t count, fo_batch **out, fo_error *err);

#endif
