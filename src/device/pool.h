/* pool.h: how much memory a device may use, and how its tasks share that; see docs/memory.md. */
#ifndef FO_DEVICE_POOL_H
#define FO_DEVICE_POOL_H

#include "device/stream.h"

/* From the settings: the device's limits, the size of its batches, and the width of its gate. */
void fo_pool_fit(fo_device *device);
/* How much freed memory a device may keep at hand. */
size_t fo_pool_most_idle(const fo_device *device);
/* Whether that and the memory in use may pass the limit. It must then go before more is taken. */
bool fo_pool_is_tight(const fo_device *device);

typedef struct fo_allocation {
    void *memory; /* NULL if the stream has failed */
    size_t size;
    bool overflows;
    struct fo_slab *slab; /* if it is in the annex */
} fo_allocation;

/* If the pool is full, this waits for other tasks to free some of it, or else overflows into slower
 * memory. Where neither helps, it fails the stream. */
fo_allocation fo_pool_alloc(fo_stream *stream, size_t size);
void fo_pool_free(fo_stream *stream, fo_allocation allocation);

/* What an operator that can spill will need at its peak, for the rows that it keeps. Claims may
 * take half of the pool, and the rest is for the batches that pass through. Zero claims nothing. */
typedef struct fo_claim {
    fo_device *device;
    int64_t bytes;
} fo_claim;

/* False if the operator should spill. The claim stands either way, since the rows are there. */
bool fo_claim_set(fo_claim *claim, fo_device *device, int64_t bytes);
void fo_claim_release(fo_claim *claim);

#endif
