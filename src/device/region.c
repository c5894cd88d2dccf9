#include "device/region.h"

#include "base/arena.h"
#include "device/annex.h"

#include <stdlib.h>

/* An allocation of the region's own, or another region that it holds. */
typedef struct possession {
    struct possession *next;
    fo_allocation own;
    fo_region *held;
} possession;

struct fo_region {
    fo_stream *stream;
    int users;
    bool is_annexed;
    int64_t bytes;
    possession *possessions;
    fo_arena host;
    fo_region *next_to_free;
};

fo_region *fo_region_new(fo_stream *stream) {
    if (stream->error.status != FO_OK) return NULL;
    fo_region *region = calloc(1, sizeof *region);
    if (region)
        *region = (fo_region){.stream = stream, .users = 1};
    else
        fo_stream_out_of_host_memory(stream);
    return region;
}

fo_stream *fo_region_stream(const fo_region *region) { return region ? region->stream : NULL; }

void fo_region_move(fo_region *region, fo_stream *stream) { region->stream = stream; }

void fo_region_send_to_annex(fo_region *region) {
    if (region) region->is_annexed = true;
}

fo_region *fo_region_retain(fo_region *region) {
    if (region) region->users++;
    return region;
}

/* A list of regions to free, not recursion: a chain of holds can be long. */
void fo_region_release(fo_region *region) {
    if (!region || --region->users > 0) return;
    while (region) {
        fo_region *next = region->next_to_free;
        for (const possession *p = region->possessions; p; p = p->next) {
            fo_pool_free(region->stream, p->own);
            if (p->held && --p->held->users == 0) {
                p->held->next_to_free = next;
                next = p->held;
            }
        }
        fo_arena_release(&region->host);
        free(region);
        region = next;
    }
}

void *fo_region_host(fo_region *region, size_t size) {
    if (!region) return NULL;
    void *memory = fo_arena_alloc(&region->host, size);
    if (!memory) fo_stream_out_of_host_memory(region->stream);
    return memory;
}

static possession *add_possession(fo_region *region) {
    possession *added = fo_region_host(region, sizeof *added);
    if (!added) return NULL;
    added->next = region->possessions;
    region->possessions = added;
    return added;
}

void fo_region_hold(fo_region *region, fo_region *other) {
    possession *added = other && other != region ? add_possession(region) : NULL;
    if (added) added->held = fo_region_retain(other);
}

void *fo_region_alloc(fo_region *region, size_t size) {
    possession *added = add_possession(region);
    if (!added) return NULL;
    size = FO_MIN(size, (size_t)1 << 60) + FO_PADDING;
    if (region->is_annexed) added->own = fo_annex_alloc(region->stream, size);
    if (!added->own.memory) added->own = fo_pool_alloc(region->stream, size);
    region->bytes += (int64_t)added->own.size;
    return added->own.memory;
}

void *fo_region_zeros(fo_region *region, size_t size) {
    void *memory = fo_region_alloc(region, size);
    if (memory) fo_stream_set(region->stream, memory, 0, size);
    return memory;
}

void *fo_region_upload(fo_region *region, const void *from, size_t size) {
    void *memory = fo_region_alloc(region, size);
    if (memory) fo_stream_upload(region->stream, memory, from, size);
    return memory;
}

int64_t fo_region_bytes(const fo_region *region) { return region ? region->bytes : 0; }
