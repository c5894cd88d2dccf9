#include "insight/index.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct fo_index_slot {
    uint64_t key;
    size_t place; /* the position plus one, so that zero is a free slot */
} slot;

static slot *slot_of(const fo_index *index, uint64_t key) {
    uint64_t hash = (key ^ key >> 32) * 0x9e3779b97f4a7c15;
    size_t mask = index->capacity - 1, at = (hash >> 32) & mask;
    while (index->slots[at].place && index->slots[at].key != key) at = (at + 1) & mask;
    return &index->slots[at];
}

static bool grow(fo_index *index) {
    fo_index grown = {.count = index->count, .capacity = index->count ? 2 * index->capacity : 64};
    if (!(grown.slots = calloc(grown.capacity, sizeof(slot)))) return false;
    for (size_t i = 0; i < index->capacity; i++)
        if (index->slots[i].place) *slot_of(&grown, index->slots[i].key) = index->slots[i];
    free(index->slots);
    *index = grown;
    return true;
}

size_t fo_index_get(const fo_index *index, uint64_t key) {
    return index->count ? slot_of(index, key)->place - 1 : FO_NOWHERE;
}

bool fo_index_put(fo_index *index, uint64_t key, size_t position) {
    if (2 * index->count >= index->capacity && !grow(index)) return false;
    slot *found = slot_of(index, key);
    index->count += !found->place;
    *found = (slot){key, position + 1};
    return true;
}

void fo_index_release(fo_index *index) {
    free(index->slots);
    *index = (fo_index){0};
}

uint64_t fo_index_key(fo_str name) {
    uint64_t key = 0xcbf29ce484222325; /* FNV-1a */
    for (size_t i = 0; i < name.len; i++)
        if (name.data[i] != '_')
            key = (key ^ (uint64_t)tolower((unsigned char)name.data[i])) * 0x100000001b3;
    return key;
}
