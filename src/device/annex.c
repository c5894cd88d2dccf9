#include "device/annex.h"

#include "device/cuda.h"

#include <stdlib.h>

enum { ALIGNMENT = 256, USUAL_SLAB = 32 << 20, FEWEST_SLABS = 8 };

typedef struct fo_slab {
    uint8_t *memory;
    size_t size, cut;
    int64_t blocks;
    struct fo_slab *next_empty;
} fo_slab;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static fo_slab *current, *empty;
static _Atomic int64_t pinned_bytes, busy_bytes;
/* What was in use when the system refused to pin more, as WSL2 soon does. */
static _Atomic int64_t ceiling = INT64_MAX;

static int64_t limit_of(const fo_device *device) { return FO_MIN(device->annex_limit, ceiling); }

bool fo_annex_has_room(const fo_device *device) { return busy_bytes < limit_of(device); }

static void unpin_empty(fo_device *device, int64_t most_pinned) {
    while (empty && pinned_bytes > most_pinned) {
        fo_slab *slab = empty;
        empty = slab->next_empty;
        pinned_bytes -= (int64_t)slab->size;
        fo_cuda_unpin(device, slab->memory);
        free(slab);
    }
}

static fo_slab *pin(fo_device *device, size_t size) {
    unpin_empty(device, limit_of(device) - (int64_t)size);
    fo_slab *slab = malloc(sizeof *slab);
    uint8_t *memory = slab ? fo_cuda_pin(device, size) : NULL;
    if (!memory) {
        free(slab);
        ceiling = busy_bytes;
        return NULL;
    }
    *slab = (fo_slab){memory, .size = size};
    pinned_bytes += (int64_t)size;
    return slab;
}

static fo_slab *take_slab(fo_device *device, size_t least) {
    size_t unit = FO_MIN((size_t)device->annex_limit / FEWEST_SLABS + 1, USUAL_SLAB);
    fo_slab **link = &empty;
    while (*link && (*link)->size < least) link = &(*link)->next_empty;
    fo_slab *slab = *link;
    if (slab)
        *link = slab->next_empty;
    else
        slab = pin(device, FO_ROUND_UP(least, unit));
    if (slab) busy_bytes += (int64_t)slab->size;
    return slab;
}

static size_t room_in(const fo_slab *slab) { return slab ? slab->size - slab->cut : 0; }

fo_allocation fo_annex_alloc(fo_stream *stream, size_t size) {
    fo_allocation block = {.size = size};
    if (stream->error.status != FO_OK) return block;
    size_t taken = FO_ROUND_UP(size, ALIGNMENT);
    pthread_mutex_lock(&lock);
    block.slab = room_in(current) >= taken ? current : take_slab(stream->device, taken);
    if (block.slab) {
        block.memory = block.slab->memory + block.slab->cut;
        block.slab->cut += taken;
        block.slab->blocks++;
        if (room_in(block.slab) > room_in(current)) current = block.slab;
        stream->overflowed += (int64_t)size;
    }
    pthread_mutex_unlock(&lock);
    return block;
}

void fo_annex_free(fo_stream *stream, fo_allocation allocation) {
    /* Another stream may take the block next, and knows nothing of this one's work. */
    fo_error met_again_at_next_use;
    (void)stream->device->ops->finish(stream->queue, &met_again_at_next_use);
    fo_slab *slab = allocation.slab;
    pthread_mutex_lock(&lock);
    if (--slab->blocks == 0) {
        if (slab == current) current = NULL;
        *slab = (fo_slab){slab->memory, slab->size, .next_empty = empty};
        empty = slab;
        busy_bytes -= (int64_t)slab->size;
    }
    pthread_mutex_unlock(&lock);
}

int64_t fo_annex_trim(fo_device *device) {
    pthread_mutex_lock(&lock);
    unpin_empty(device, 0);
    ceiling = INT64_MAX;
    pthread_mutex_unlock(&lock);
    return pinned_bytes;
}
