/* buckets.h: spilled rows, shared out by a hash of their keys so that each bucket can be
 * aggregated or joined alone. A bucket that is still too large is split again. Rows with equal keys
 * keep their order, and two sets that split and move on together pair equal keys. */
#ifndef FO_EXEC_BUCKETS_H
#define FO_EXEC_BUCKETS_H

#include "column/spill.h"
#include "exec/schema.h"

typedef struct fo_bucket {
    fo_buf extents;
    int depth; /* how many splits made it */
} fo_bucket;

typedef struct fo_buckets {
    const size_t *keys;
    size_t key_count;
    fo_spill spill;
    fo_buf waiting; /* a stack of fo_buckets, with the latest split on top */
    fo_bucket current;
    size_t extents_read;
} fo_buckets;

fo_buckets fo_buckets_of(const fo_schema *schema, const size_t *keys, size_t key_count);

/* Starts new buckets, for the rest of the input or of the current bucket. */
void fo_buckets_split(fo_buckets *buckets, fo_stream *stream);
void fo_buckets_add(fo_buckets *buckets, fo_stream *stream, const fo_batch *batch);

/* Moves on to a bucket that is waiting, if any is. */
bool fo_buckets_next(fo_buckets *buckets);
/* The current bucket's next rows, or NULL at its end. */
fo_batch *fo_buckets_read(fo_buckets *buckets, fo_stream *stream);
void fo_buckets_release(fo_buckets *buckets);

#endif
