/* pile.h: batches that wait to become one. */
#ifndef FO_COLUMN_PILE_H
#define FO_COLUMN_PILE_H

#include "column/batch.h"

/* Zero is an empty pile. */
typedef struct fo_pile {
    fo_buf parts;        /* of fo_batch * */
    int64_t rows, bytes; /* the bytes that the batches' own regions have */
} fo_pile;

/* Takes over the batch, which may be NULL. */
void fo_pile_add(fo_pile *pile, fo_stream *stream, fo_batch *batch);
size_t fo_pile_count(const fo_pile *pile);
fo_batch *fo_pile_part(const fo_pile *pile, size_t index);
/* All the rows in their order, or NULL if there are none. Empties the pile. */
fo_batch *fo_pile_take(fo_pile *pile, fo_stream *stream);
void fo_pile_release(fo_pile *pile);

#endif
