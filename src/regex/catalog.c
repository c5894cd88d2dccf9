#include "regex/catalog.h"

#include <string.h>

/* The bucket that holds `key`, or the free one that would. */
static int32_t *find(const fo_catalog *catalog, fo_bytes key) {
    uint64_t hash = key.len;
    for (size_t i = 0; i < key.len; i++) hash = (hash ^ key.data[i]) * 0x9e3779b97f4a7c15U;
    for (size_t i = hash >> 32;; i++) {
        int32_t *bucket = &catalog->buckets[i & (catalog->bucket_count - 1)];
        if (*bucket == 0) return bucket;
        fo_bytes item = catalog->items[*bucket - 1];
        if (item.len == key.len && (key.len == 0 || memcmp(item.data, key.data, key.len) == 0)) {
            return bucket;
        }
    }
}

static bool make_room(fo_catalog *catalog, fo_arena *arena) {
    if (2 * (size_t)catalog->count < catalog->bucket_count) return true;
    size_t count = catalog->bucket_count ? 2 * catalog->bucket_count : 64;
    int32_t *buckets = FO_NEW(arena, int32_t, count);
    if (!buckets) return false;
    catalog->buckets = buckets;
    catalog->bucket_count = count;
    for (int32_t i = 0; i < catalog->count; i++) *find(catalog, catalog->items[i]) = i + 1;
    return true;
}

int32_t fo_catalog_number(fo_catalog *catalog, fo_arena *arena, const void *data, size_t size) {
    if (!make_room(catalog, arena)) return -1;
    int32_t *bucket = find(catalog, (fo_bytes){data, size});
    if (*bucket) return *bucket - 1;
    fo_bytes *items = fo_arena_grow(arena, catalog->items, (size_t)catalog->count, sizeof *items);
    const uint8_t *copy = fo_arena_copy(arena, data, size);
    if (!items || !copy) return -1;
    items[catalog->count] = (fo_bytes){copy, size};
    catalog->items = items;
    *bucket = ++catalog->count;
    return *bucket - 1;
}
