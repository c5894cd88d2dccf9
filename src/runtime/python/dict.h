/* dict.h: the hash table behind dict and set, which keeps its entries in the order of insertion.
 *
 * DICT   word: an fo_py_dict; extra: an fo_py_dict_kind. Any but FO_PY_PLAIN is a subclass, which
 *        prints and pickles in its own way.
 * SET    word: an fo_py_dict whose values are None; extra: 1 for a frozenset. Its order here is
 *        not CPython's, so nothing may show it.
 * VIEW   word: the fo_py_dict; extra: an fo_py_view_kind.
 *
 * To walk any of them:
 *
 *     FO_PY_EACH_ENTRY(entry, fo_py_table(x)) use(entry->key, entry->value);
 *
 * To move a table to other memory, copy the fo_py_dict and the FO_PY_ENTRY_ROOM * capacity objects
 * at `entries`. No hash depends on an address, and looking a key up writes nothing. */
#ifndef FO_RUNTIME_PYTHON_DICT_H
#define FO_RUNTIME_PYTHON_DICT_H

#include "runtime/python/compare.h"

typedef enum fo_py_dict_kind {
    FO_PY_PLAIN,
    FO_PY_COUNTER,
    FO_PY_DEFAULTING, /* a defaultdict: this plus the tag of the empty value that it makes */
} fo_py_dict_kind;

typedef enum fo_py_view_kind { FO_PY_KEYS, FO_PY_VALUES, FO_PY_ITEMS } fo_py_view_kind;

/* The key of one that was removed is missing. */
typedef struct fo_py_pair {
    fo_object key, value;
} fo_py_pair;

/* `capacity` entries are followed by twice as many slots, which are probed linearly. */
typedef struct fo_py_dict_slot {
    uint32_t hash;
    int32_t entry; /* counted from 1; 0 in a free slot */
} fo_py_dict_slot;

#define FO_PY_ENTRY_ROOM 3

typedef struct fo_py_dict {
    fo_py_pair *entries;
    int32_t count, used; /* without and with those that were removed */
    int32_t capacity;    /* zero or a power of two */
    int32_t changes;     /* to its keys, so that a loop can notice them */
} fo_py_dict;

FO_INLINE fo_py_dict *fo_py_table(fo_object x) { return FO_PY_TARGET(fo_py_dict, x); }

/* The first entry at or after a position, or NULL. */
FO_INLINE fo_py_pair *fo_py_entry_from(const fo_py_dict *table, int64_t at) {
    while (at < table->used && table->entries[at].key.tag == FO_PY_MISSING) at++;
    return at < table->used ? table->entries + at : NULL;
}

#define FO_PY_EACH_ENTRY(entry, table)                                                             \
    for (fo_py_pair * (entry) = fo_py_entry_from((table), 0); (entry);                             \
         (entry) = fo_py_entry_from((table), (entry) - (table)->entries + 1))

FO_INLINE fo_object fo_py_new_table(fo_row *row, int32_t tag, int32_t extra) {
    fo_py_dict *table = (fo_py_dict *)fo_py_alloc(row, 2), empty = {NULL, 0, 0, 0, 0};
    if (!table) return fo_py_missing();
    *table = empty;
    return fo_py_pointer(tag, table, 0, extra);
}

FO_INLINE fo_object fo_py_new_dict(fo_row *row) { return fo_py_new_table(row, FO_PY_DICT, 0); }
FO_INLINE fo_object fo_py_new_set(fo_row *row) { return fo_py_new_table(row, FO_PY_SET, 0); }

FO_INLINE uint64_t fo_py_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
    return hash ^ hash >> 32;
}

/* Of all but a tuple. Numbers that are equal give the same bits. */
FO_INLINE uint64_t fo_py_hash_leaf(fo_row *row, uint64_t hash, fo_object x) {
    if (fo_py_has_tag(x, FO_PY_TEXTS)) {
        for (int64_t at = 0; at < x.size; at += 8)
            hash = fo_py_mix(hash, fo_load_upto64(fo_py_text(x).data + at, (int32_t)(x.size - at)));
        return fo_py_mix(hash, (uint64_t)x.size);
    }
    x = fo_py_plain(x);
    if (x.tag == FO_PY_FLOAT && !fo_py_is_nan(x)) {
        double real = fo_py_f64(x);
        if (real >= -0x1p63 && real < 0x1p63 && (double)(int64_t)real == real)
            x.word = (int64_t)real;
    } else if (fo_py_has_tag(x, 1 << FO_PY_LIST | 1 << FO_PY_DICT)) {
        fo_py_raise(row, FO_PY_TypeError);
    } else if (!fo_py_has_tag(x, FO_PY_INTEGERS | 1 << FO_PY_NONE) &&
               (!fo_py_has_tag(x, FO_PY_MOMENTS) || x.size || x.extra)) {
        fo_row_defer(row);
    }
    return fo_py_mix(hash, (uint64_t)x.word);
}

/* Gives the row up for a key that has no hash. */
FO_ROUTINE uint32_t fo_py_hash(fo_row *row, fo_object key) {
    const fo_object *next[FO_PY_MAX_DEPTH], *end[FO_PY_MAX_DEPTH];
    uint64_t hash = 1;
    for (int32_t top = -1; !fo_py_gave_up(row); key = *next[top]++) {
        if (!fo_py_has_tag(key, FO_PY_TUPLES)) {
            hash = fo_py_hash_leaf(row, hash, key);
        } else if (++top == FO_PY_MAX_DEPTH) {
            fo_row_defer(row);
            break;
        } else if (key.size > 0 && fo_row_spend(row, top > 0 ? key.size : 0)) {
            next[top] = fo_py_items(key);
            end[top] = next[top] + key.size;
        } else {
            top--;
        }
        while (top >= 0 && next[top] == end[top]) top--;
        if (top < 0) break;
    }
    return (uint32_t)fo_py_mix(hash, 0);
}

FO_INLINE fo_py_dict_slot *fo_py_dict_slots(const fo_py_dict *table) {
    return (fo_py_dict_slot *)(table->entries + table->capacity);
}

/* The key's slot, or the free one where it belongs. The table has some capacity. */
FO_ROUTINE fo_py_dict_slot *fo_py_probe(fo_row *row, const fo_py_dict *table, fo_object key,
                                        uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        fo_py_dict_slot *slot =
            fo_py_dict_slots(table) + (at & (2 * (uint32_t)table->capacity - 1));
        if (!slot->entry || (at - hash > 16 && !fo_row_spend(row, 1))) return slot;
        if (slot->hash != hash) continue;
        if (fo_py_same_item(row, table->entries[slot->entry - 1].key, key)) return slot;
    }
}

/* NULL if the key is absent or the row is given up. */
FO_ROUTINE fo_py_pair *fo_py_find(fo_row *row, const fo_py_dict *table, fo_object key) {
    uint32_t hash = fo_py_hash(row, key);
    if (fo_py_gave_up(row) || table->count == 0) return NULL;
    int32_t entry = fo_py_probe(row, table, key, hash)->entry;
    return entry && !fo_py_gave_up(row) ? table->entries + (entry - 1) : NULL;
}

/* Moves the entries to a larger block, leaving out those that were removed. */
FO_ROUTINE void fo_py_grow_table(fo_row *row, fo_py_dict *table) {
    fo_py_dict old = *table;
    int32_t capacity = 4;
    while (capacity < 2 * old.count) capacity *= 2;
    fo_object *block = fo_py_alloc(row, (int64_t)FO_PY_ENTRY_ROOM * capacity);
    if (!block) return;
    table->entries = (fo_py_pair *)block;
    table->capacity = capacity;
    table->used = 0;
    fo_py_dict_slot *slots = fo_py_dict_slots(table);
    for (int32_t i = 0; i < 2 * capacity; i++) slots[i].entry = 0;
    for (int32_t i = 0; i < old.used; i++) {
        if (old.entries[i].key.tag == FO_PY_MISSING) continue;
        table->entries[table->used++] = old.entries[i];
        old.entries[i].value.word = table->used; /* tells its old slot where it went */
    }
    for (int32_t i = 0; i < 2 * old.capacity; i++) {
        fo_py_dict_slot slot = fo_py_dict_slots(&old)[i];
        if (!slot.entry || old.entries[slot.entry - 1].key.tag == FO_PY_MISSING) continue;
        uint32_t mask = 2 * (uint32_t)capacity - 1, at = slot.hash & mask;
        while (slots[at].entry) at = (at + 1) & mask;
        slots[at].hash = slot.hash;
        slots[at].entry = (int32_t)old.entries[slot.entry - 1].value.word;
    }
}

/* The key's entry, which is added with `value` if it is absent. NULL if the row is given up. */
FO_ROUTINE fo_py_pair *fo_py_claim(fo_row *row, fo_py_dict *table, fo_object key, fo_object value) {
    uint32_t hash = fo_py_hash(row, key);
    while (!fo_py_gave_up(row)) {
        fo_py_dict_slot *slot = table->capacity ? fo_py_probe(row, table, key, hash) : NULL;
        if (fo_py_gave_up(row)) break;
        if (slot && slot->entry) return table->entries + (slot->entry - 1);
        if (slot && table->used < table->capacity) {
            fo_py_pair added = {key, value};
            table->entries[table->used++] = added;
            table->count++;
            table->changes++;
            slot->hash = hash;
            slot->entry = table->used;
            return table->entries + (slot->entry - 1);
        }
        fo_py_grow_table(row, table);
    }
    return NULL;
}

FO_INLINE void fo_py_remove_entry(fo_py_dict *table, fo_py_pair *entry) {
    entry->key = fo_py_missing();
    table->count--;
    table->changes++;
}

FO_INLINE fo_object fo_py_dict_set(fo_row *row, fo_object self, fo_object key, fo_object value) {
    fo_py_pair *entry = fo_py_claim(row, fo_py_table(self), key, value);
    if (entry) entry->value = value;
    return fo_py_none();
}

FO_INLINE fo_object fo_py_set_add(fo_row *row, fo_object self, fo_object item) {
    return fo_py_dict_set(row, self, item, fo_py_none());
}

#endif
