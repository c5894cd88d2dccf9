/* batch.h: some rows of a table, as columns on a device.
 *
 * A batch does not change once it is passed on, so batches share columns freely. A function that
 * makes one gives NULL when the stream has failed; fo_stream_check says why. */
#ifndef FO_COLUMN_BATCH_H
#define FO_COLUMN_BATCH_H

#include "device/region.h"
#include "runtime/layout.h"

/* Rows are numbered in 32 bits, with the top one free for a mark. */
#define FO_BATCH_MAX_ROWS INT32_MAX

typedef struct fo_batch {
    fo_region *region; /* owns this struct, and owns or holds all that the columns point to */
    int64_t rows;
    size_t column_count;
    fo_column columns[];
} fo_batch;

/* The columns are for the caller to fill. */
fo_batch *fo_batch_new(fo_stream *stream, size_t column_count, int64_t rows);
fo_batch *fo_batch_retain(fo_batch *batch);
void fo_batch_release(fo_batch *batch); /* accepts NULL */

/* Room for `rows` values, not yet written. */
fo_column fo_column_alloc(fo_region *region, fo_rep rep, int64_t rows, bool nullable);
/* The same memory, from row `first` on. */
fo_column fo_column_from(fo_column column, int64_t first);
/* Floats as the integers that have their bits, so that the two zeros differ. */
fo_column fo_column_as_bits(fo_column column);
/* Copies values, but not the bytes of strings. `to` is nullable if `from` is. */
void fo_column_copy(fo_stream *stream, fo_column to, fo_column from, int64_t rows);

/* These share the batch's memory. NULL `columns` picks the first `count`. */
fo_batch *fo_batch_slice(fo_stream *stream, const fo_batch *batch, int64_t first, int64_t rows);
fo_batch *fo_batch_pick(fo_stream *stream, const fo_batch *batch, const size_t *columns,
                        size_t count);
/* Adds `count` columns, for the caller to fill. */
fo_batch *fo_batch_widen(fo_stream *stream, const fo_batch *batch, size_t count);

/* A copy of the column descriptions that kernels can read. */
const fo_column *fo_columns_upload(fo_region *region, const fo_column *columns, size_t count);

#endif
