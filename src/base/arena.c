#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK = 1024, LARGEST_SHARED_CHUNK = 1 << 20, SMALLEST_ARRAY = 4 };

struct fo_arena_chunk {
    struct fo_arena_chunk *next;
    size_t used, size;
    _Alignas(16) unsigned char bytes[];
};

static size_t next_chunk_size(const struct fo_arena_chunk *last, size_t needed) {
#ifdef __SANITIZE_ADDRESS__
    const bool shared = false; /* a chunk each, so that the sanitizer sees every overrun */
#else
    const bool shared = true;
#endif
    size_t size = last ? 2 * last->size : FIRST_CHUNK;
    if (size > LARGEST_SHARED_CHUNK) size = LARGEST_SHARED_CHUNK;
    return shared && size > needed ? size : needed;
}

void *fo_arena_alloc(fo_arena *arena, size_t size) {
    if (size > SIZE_MAX / 4) return NULL;
    size = (size + 15) & ~(size_t)15;
    struct fo_arena_chunk *chunk = arena->chunks;
    if (!chunk || chunk->size - chunk->used < size) {
        size_t chunk_size = next_chunk_size(chunk, size);
        chunk = calloc(1, sizeof *chunk + chunk_size);
        if (!chunk) return NULL;
        chunk->next = arena->chunks;
        chunk->size = chunk_size;
        arena->chunks = chunk;
    }
    chunk->used += size;
    return chunk->bytes + chunk->used - size;
}

void *fo_arena_array(fo_arena *arena, size_t count, size_t size) {
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? NULL : fo_arena_alloc(arena, bytes);
}

void *fo_arena_copy(fo_arena *arena, const void *data, size_t size) {
    void *copy = fo_arena_alloc(arena, size);
    if (copy && size) memcpy(copy, data, size);
    return copy;
}

char *fo_arena_cstr(fo_arena *arena, fo_str text) {
    char *copy = fo_arena_alloc(arena, text.len + 1);
    if (copy && text.len) memcpy(copy, text.data, text.len);
    return copy;
}

void *fo_arena_grow(fo_arena *arena, void *items, size_t count, size_t size) {
    if (count == 0) return fo_arena_array(arena, SMALLEST_ARRAY, size);
    if (count < SMALLEST_ARRAY || (count & (count - 1))) return items;
    void *grown = fo_arena_array(arena, 2 * count, size);
    if (grown) memcpy(grown, items, count * size);
    return grown;
}

void fo_arena_release(fo_arena *arena) {
    while (arena->chunks) {
        struct fo_arena_chunk *next = arena->chunks->next;
        free(arena->chunks);
        arena->chunks = next;
    }
}
