/* store.h: the output of map tasks, kept on their device or in its annex for the reduce tasks.
 *
 * An output belongs to its task until it is published. From then on it does not change, and any
 * thread may borrow or drop it by its number. */
#ifndef FO_SHUFFLE_STORE_H
#define FO_SHUFFLE_STORE_H

#include "column/batch.h"
#include "device/pool.h"

/* One batch, with each partition's rows together. */
typedef struct fo_stored_batch {
    size_t column_count;
    bool is_annexed;
    int64_t row_bytes; /* on average */
    int64_t *ends;     /* on the host: the row at which each partition ends */
    fo_column columns[];
} fo_stored_batch;

typedef struct fo_stored {
    fo_device *device;
    fo_buf batches; /* of fo_stored_batch * */
    int64_t partitions, rows;
    int64_t *sizes; /* of each partition, in bytes, as if a batch's rows were all alike */

    fo_region *region, *annexed;
    fo_claim claim;
    int64_t number, users;
    struct fo_stored *next;
} fo_stored;

typedef enum fo_store_room { FO_STORE_FULL, FO_STORE_IN_POOL, FO_STORE_IN_ANNEX } fo_store_room;

/* Where the next batch can go. The pool takes it if outputs have under `limit` bytes there, and
 * operators have their share. A limit of 0 is no store at all. */
fo_store_room fo_store_find_room(const fo_device *device, int64_t limit);

fo_stored *fo_stored_new(fo_stream *stream, int64_t partitions);
/* Copies these `rows` of the batch; NULL is all, in order. */
void fo_stored_add(fo_stored *output, fo_store_room room, const fo_batch *batch,
                   const uint32_t *rows, const int64_t *ends);
/* NULL after the last. */
const fo_stored_batch *fo_stored_batch_at(const fo_stored *output, size_t index);
void fo_stored_discard(fo_stored *output); /* one that is not published; accepts NULL */

/* Hands the output over and gives its number, or 0 if the stream has failed. */
int64_t fo_store_publish(fo_stored *output);
/* The output lives at least until the stream closes. NULL if there is none of that number. */
const fo_stored *fo_store_borrow(fo_stream *stream, int64_t number);
void fo_store_drop(int64_t number);
void fo_store_clear(void);

#endif
