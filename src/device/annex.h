/* annex.h: pinned host memory, where rows wait that a card has no room for.
 *
 * The card reaches it over the bus with no work for the host, so rows go here before they go to
 * disk. Pinning is slow, so blocks are cut from slabs, and an empty slab is kept for reuse. */
#ifndef FO_DEVICE_ANNEX_H
#define FO_DEVICE_ANNEX_H

#include "device/pool.h"

/* Ask before each batch, since a batch may pass the limit. Never true of a CPU. */
bool fo_annex_has_room(const fo_device *device);
/* Its `memory` is NULL if the system pins no more, which is no failure of the stream. */
fo_allocation fo_annex_alloc(fo_stream *stream, size_t size);
void fo_annex_free(fo_stream *stream, fo_allocation allocation);
/* Unpins the empty slabs, and gives the bytes that are still pinned. */
int64_t fo_annex_trim(fo_device *device);

#endif
