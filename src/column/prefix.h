/* prefix.h: running sums, and the selecting and bucketing of rows that rest on them. All keep the
 * rows' order and take linear time. Pointers are to device memory unless they say otherwise. */
#ifndef FO_COLUMN_PREFIX_H
#define FO_COLUMN_PREFIX_H

#include "device/region.h"

/* Replaces each value by the sum of those before it, and writes the total at values[count]. */
void fo_prefix_sum(fo_stream *stream, int64_t *values, int64_t count);
/* The same, and waits for that total. */
int64_t fo_prefix_total(fo_stream *stream, int64_t *values, int64_t count);

int64_t fo_count_rows(fo_stream *stream, const uint8_t *marks, int64_t rows, uint8_t wanted);

/* The numbers of the rows whose mark is `wanted`; the caller knows that there are `selected`. */
uint32_t *fo_select_rows(fo_stream *stream, fo_region *region, const uint8_t *marks, int64_t rows,
                         uint8_t wanted, int64_t selected);

/* The numbers of all rows, those of bucket 0 first. Fills `ends`, on the host, with the position at
 * which each bucket ends, unless it is NULL. */
uint32_t *fo_bucket_rows(fo_stream *stream, fo_region *region, const uint32_t *buckets,
                         int64_t rows, int64_t bucket_count, int64_t *ends);

#endif
