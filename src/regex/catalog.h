/* catalog.h: numbers distinct runs of bytes, from 0 in the order that they are first seen. */
#ifndef FO_REGEX_CATALOG_H
#define FO_REGEX_CATALOG_H

#include "base/arena.h"

/* Zero is an empty catalog. */
typedef struct fo_catalog {
    fo_bytes *items; /* copies, aligned for any type */
    int32_t count;
    int32_t *buckets; /* an item's number plus one, or 0 */
    size_t bucket_count;
} fo_catalog;

/* The number of `data`, which is added if it is new; -1 when memory runs out. */
int32_t fo_catalog_number(fo_catalog *catalog, fo_arena *arena, const void *data, size_t size);

#endif
