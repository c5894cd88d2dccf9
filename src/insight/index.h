/* index.h: finds an item's position by a number. Zero is an empty index. */
#ifndef FO_INSIGHT_INDEX_H
#define FO_INSIGHT_INDEX_H

#include "base/str.h"

typedef struct fo_index {
    struct fo_index_slot *slots;
    size_t count, capacity;
} fo_index;

#define FO_NOWHERE SIZE_MAX

/* FO_NOWHERE if the key has not been put. */
size_t fo_index_get(const fo_index *index, uint64_t key);
/* False if memory runs out. */
bool fo_index_put(fo_index *index, uint64_t key, size_t position);
void fo_index_release(fo_index *index);

/* A key for a name, in which letter case and underscores do not count. */
uint64_t fo_index_key(fo_str name);

#endif
