/* crate.h: a batch in one run of memory, which UCX can move.
 *
 * On a card that is a plain allocation, since CUDA IPC cannot share the pool's. Crates are used
 * again, so that a peer maps each only once. Any thread may take or release one. */
#ifndef FO_SHUFFLE_CRATE_H
#define FO_SHUFFLE_CRATE_H

#include "column/batch.h"

typedef struct fo_crate {
    fo_device *card; /* NULL if it is in host memory */
    uint8_t *bytes;
    size_t size, capacity;
    struct fo_crate *next_idle;
} fo_crate;

/* On the host if `card` is NULL, or is full. NULL if the host is full too. */
fo_crate *fo_crate_take(fo_device *card, size_t size);
void fo_crate_release(fo_crate *crate); /* accepts NULL */
void fo_crates_trim(void);

/* Both return when the crate is ready, or give NULL and fail the stream. A crate is on the stream's
 * device or the host. */
fo_crate *fo_crate_pack(fo_stream *stream, const fo_batch *batch, bool on_card);
fo_batch *fo_crate_unpack(fo_stream *stream, const fo_crate *crate, const fo_rep *reps,
                          size_t column_count);

#endif
