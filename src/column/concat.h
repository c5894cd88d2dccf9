/* concat.h: puts the rows of several batches one after another. The bytes of strings stay put. */
#ifndef FO_COLUMN_CONCAT_H
#define FO_COLUMN_CONCAT_H

#include "column/batch.h"

/* Some adjacent rows. */
typedef struct fo_stretch {
    const fo_column *columns;
    int64_t first, rows;
} fo_stretch;

/* There is at least one stretch. The caller keeps their strings alive. */
fo_batch *fo_concat_stretches(fo_stream *stream, size_t column_count, const fo_stretch *stretches,
                              size_t count);

/* There is at least one part. */
fo_batch *fo_concat_batches(fo_stream *stream, fo_batch *const *parts, size_t count);

#endif
