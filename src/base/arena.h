/* arena.h: host memory that dies together. Zero is an empty arena; one thread uses it at a time. */
#ifndef FO_BASE_ARENA_H
#define FO_BASE_ARENA_H

#include "base/str.h"

typedef struct fo_arena {
    struct fo_arena_chunk *chunks;
} fo_arena;

/* Zeroed and aligned to 16 bytes. Each of these gives NULL when memory runs out. */
void *fo_arena_alloc(fo_arena *arena, size_t size);
void *fo_arena_array(fo_arena *arena, size_t count, size_t size);
void *fo_arena_copy(fo_arena *arena, const void *data, size_t size);
char *fo_arena_cstr(fo_arena *arena, fo_str text);

/* Makes room for item number `count` in an array that only this function has grown, and returns
 * the array, which may have moved. Capacity is implied: it doubles at each power of two. */
void *fo_arena_grow(fo_arena *arena, void *items, size_t count, size_t size);

void fo_arena_release(fo_arena *arena);

#define FO_NEW(arena, type, count) ((type *)fo_arena_array((arena), (count), sizeof(type)))

#endif
