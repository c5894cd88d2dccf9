/* shelf.h: freed blocks of a device's memory, kept by size for the next batch. Getting them anew
 * costs a CPU page faults, and a card a lock in its driver for which all tasks queue.
 *
 * A shelf never touches the blocks. One thread uses it at a time, and zero is an empty one. */
#ifndef FO_DEVICE_SHELF_H
#define FO_DEVICE_SHELF_H

#include "base/str.h"

enum { FO_SHELF_STEPS = 8, FO_SHELF_DOUBLINGS = 28 };

typedef struct fo_shelf {
    fo_buf blocks[FO_SHELF_DOUBLINGS * FO_SHELF_STEPS];
    size_t bytes;
} fo_shelf;

/* How much to allocate, so that the block can later serve like sizes. The others take this size. */
size_t fo_shelf_size(size_t wanted);
/* NULL if there is none. */
void *fo_shelf_take(fo_shelf *shelf, size_t size);
/* False if the caller must free the block, as when the shelf would hold more than `most` bytes. */
bool fo_shelf_put(fo_shelf *shelf, void *block, size_t size, size_t most);
void fo_shelf_clear(fo_shelf *shelf, void (*free_block)(void *context, void *block), void *context);

#endif
