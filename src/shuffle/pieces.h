/* pieces.h: reads some partitions of stored outputs, in the order of Spark's own reader: by map
 * task, and then by partition. A piece is the rows of one partition in one stored batch. */
#ifndef FO_SHUFFLE_PIECES_H
#define FO_SHUFFLE_PIECES_H

#include "shuffle/store.h"

/* Zero is the start. It holds no pointer, so a reader in another process can keep it. */
typedef struct fo_place {
    int64_t output, partition, batch, row;
} fo_place;

typedef struct fo_pieces {
    int64_t first, end; /* partitions */
    fo_buf outputs;     /* of const fo_stored *; the caller releases it */
    fo_place next;
} fo_pieces;

/* Borrows an output until `stream` closes. FO_IO if the store has dropped it. */
fo_status fo_pieces_add(fo_pieces *pieces, fo_stream *stream, int64_t number, fo_error *err);
/* The device on which the next rows lie, or NULL at the end. */
fo_device *fo_pieces_device(fo_pieces *pieces);
/* Joins the next rows that lie on the stream's device, up to about these sizes. Strings in the pool
 * may stay where they are. */
fo_batch *fo_pieces_take(fo_pieces *pieces, fo_stream *stream, int64_t most_rows,
                         int64_t most_bytes);

#endif
