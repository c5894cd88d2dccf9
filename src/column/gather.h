/* gather.h: rows in another order, and strings in memory of their own. */
#ifndef FO_COLUMN_GATHER_H
#define FO_COLUMN_GATHER_H

#include "column/batch.h"

/* to[i] = from[rows[i]]. `to` is nullable if `from` is. */
void fo_column_gather(fo_stream *stream, fo_column to, fo_column from, const uint32_t *rows,
                      int64_t count);
/* to[rows[i]] = from[i]. `to` is nullable if `from` may hold a null. */
void fo_column_scatter(fo_stream *stream, fo_column to, fo_column from, const uint32_t *rows,
                       int64_t count);
/* The strings of the result still point into the batch's memory. */
fo_batch *fo_batch_gather(fo_stream *stream, const fo_batch *batch, const uint32_t *rows,
                          int64_t count);

/* The rows whose mark is `wanted`, gathered likewise. NULL if there are none. */
fo_batch *fo_batch_filter(fo_stream *stream, const fo_batch *batch, const uint8_t *marks,
                          uint8_t wanted);

/* Strings end to end, as Arrow lays them out. */
typedef struct fo_flat_text {
    int64_t *offsets; /* one more than there are rows */
    uint8_t *bytes;
    int64_t size;
} fo_flat_text;

/* The bytes go to `region`, and the offsets to `scratch`. */
fo_flat_text fo_text_flatten(fo_stream *stream, fo_region *region, fo_region *scratch,
                             fo_column column, int64_t rows);
void fo_text_point_at(fo_stream *stream, fo_column column, fo_flat_text flat, int64_t rows);

/* Copies a column's strings, if it has any, into `region`, and points it at the copies. A few short
 * views can keep whole pages alive, so operators do this to what they keep. */
void fo_column_own_text(fo_stream *stream, fo_region *region, fo_column column, int64_t rows);
/* A copy that shares nothing with the batch. */
fo_batch *fo_batch_clone(fo_stream *stream, const fo_batch *batch);

#endif
