/* annexed.h: columns on their way to a card's annex (device/annex.h), and back. */
#ifndef FO_COLUMN_ANNEXED_H
#define FO_COLUMN_ANNEXED_H

#include "column/concat.h"

/* A copy, strings included, in a region that has been sent to the annex. */
fo_column fo_column_to_annex(fo_region *region, fo_column column, int64_t rows);
fo_batch *fo_batch_to_annex(fo_stream *stream, const fo_batch *batch);
/* As fo_concat_stretches, but it brings the strings too, since kernels would read them slowly. */
fo_batch *fo_batch_from_annex(fo_stream *stream, size_t column_count, const fo_stretch *stretches,
                              size_t count);

#endif
