/* udf_dict.h: a map as a UDF's dict, and a dict as a map or struct. See udf.h.
 *
 * A pickled map passes through java.util.HashMap, which decides the order that the other side sees:
 * by bucket, and within a bucket as inserted. Keys are strings or integers. */
#ifndef FO_RUNTIME_PYTHON_UDF_DICT_H
#define FO_RUNTIME_PYTHON_UDF_DICT_H

#include "runtime/python/dict.h"
#include "runtime/python/udf.h"

#define FO_JAVA_TREE_SIZE 8      /* a bucket with more entries is reorganised */
#define FO_JAVA_FIRST_BUCKETS 16 /* of a map that is given no size */
#define FO_PICKLE_BATCH 1000     /* a larger dict is pickled in parts */

typedef struct fo_java_entry {
    uint32_t hash;
    int32_t index;
} fo_java_entry;

/* An int that is not `is_long` arrives as an Integer if it fits one. */
FO_ROUTINE uint32_t fo_java_hash(fo_object key, bool is_long) {
    uint32_t hash = 0;
    if (key.tag == FO_PY_INT) {
        is_long |= key.word != (int32_t)key.word;
        hash = (uint32_t)key.word ^ (is_long ? (uint32_t)(key.word >> 32) : 0);
    }
    for (int64_t at = 0; key.tag == FO_PY_STR && at < key.size;) {
        uint32_t point = (uint32_t)fo_utf8_decode(fo_py_text(key), at);
        if (point > 0xffff) hash = 31 * hash + 0xd7c0 + (point >> 10);
        hash = 31 * hash + (point > 0xffff ? 0xdc00 | (point & 0x3ff) : point);
        at += fo_utf8_width(fo_py_text(key).data[at]);
    }
    return hash ^ hash >> 16;
}

/* A table doubles once it is more than three quarters full. */
FO_INLINE uint32_t fo_java_buckets(uint32_t least, int64_t count) {
    uint32_t buckets = 1;
    while (buckets < least || 3LL * buckets < 4 * count) buckets *= 2;
    return buckets;
}

/* Puts entries in the order of a HashMap that began with `least` buckets and got them one by one.
 */
FO_ROUTINE void fo_java_order(fo_row *row, fo_java_entry *entries, int32_t count, uint32_t least) {
    uint32_t last_mask = fo_java_buckets(least, count) - 1;
    for (int32_t i = 1; i < count && fo_row_spend(row, i); i++) {
        fo_java_entry added = entries[i];
        uint32_t mask = fo_java_buckets(least, i) - 1;
        int32_t at = i, neighbours = 0;
        for (int32_t j = 0; j < i; j++) neighbours += !((entries[j].hash ^ added.hash) & mask);
        if (neighbours >= FO_JAVA_TREE_SIZE) fo_row_defer(row);
        for (; at > 0 && (entries[at - 1].hash & last_mask) > (added.hash & last_mask); at--)
            entries[at] = entries[at - 1];
        entries[at] = added;
    }
}

FO_INLINE fo_java_entry *fo_java_entries(fo_row *row, const fo_object *keys, int32_t count,
                                         bool is_long) {
    fo_java_entry *entries = (fo_java_entry *)fo_row_alloc(row, count * (int64_t)sizeof *entries);
    for (int32_t i = 0; entries && i < count; i++) {
        fo_java_entry entry = {fo_java_hash(keys[i], is_long), i};
        entries[i] = entry;
    }
    return entries;
}

/* `keys` and `values` are lists of one length. */
FO_ROUTINE fo_object fo_udf_dict_of(fo_row *row, fo_object keys, fo_object values, bool is_long,
                                    bool is_arrow) {
    int32_t count = fo_py_count(keys);
    fo_java_entry *entries = fo_java_entries(row, fo_py_items(keys), count, is_long);
    if (entries && !is_arrow) fo_java_order(row, entries, count, (uint32_t)count);
    fo_object dict = fo_py_gave_up(row) ? fo_py_missing() : fo_py_new_dict(row);
    for (int32_t i = 0; i < count && !fo_py_gave_up(row); i++)
        fo_py_dict_set(row, dict, fo_py_items(keys)[entries[i].index],
                       fo_py_items(values)[entries[i].index]);
    return fo_py_gave_up(row) || fo_py_table(dict)->count == count ? dict : fo_py_defer(row);
}

/* The unpickler gathers a dict's entries backwards in one map, and copies that to another. Before
 * Java 19, the copy has room for one entry more. */
FO_INLINE void fo_udf_unpickled_order(fo_row *row, fo_java_entry *entries, int32_t count,
                                      int32_t java) {
    if (count >= FO_PICKLE_BATCH) fo_row_defer(row);
    for (int32_t i = 0, j = count - 1; i < j; i++, j--) {
        fo_java_entry first = entries[i];
        entries[i] = entries[j];
        entries[j] = first;
    }
    fo_java_order(row, entries, count, FO_JAVA_FIRST_BUCKETS);
    fo_java_order(row, entries, count, fo_java_buckets(0, count + (java < 19)));
}

/* A tuple of the keys and then the values, in the map's order. Each key must have `key_tag`. */
FO_ROUTINE fo_object fo_udf_entries(fo_row *row, fo_object x, int32_t key_tag, int32_t java,
                                    bool is_arrow) {
    if (x.tag != FO_PY_DICT || x.extra) return fo_py_int(fo_udf_only_none(row, x));
    int32_t count = 0, total = fo_py_table(x)->count;
    fo_object *found = fo_py_alloc(row, 4LL * total);
    if (!found) return fo_py_missing();
    FO_PY_EACH_ENTRY (entry, fo_py_table(x)) {
        if (entry->key.tag != key_tag) return fo_py_defer(row);
        found[count] = entry->key;
        found[total + count++] = entry->value;
    }
    fo_java_entry *entries = fo_java_entries(row, found, count, false);
    if (entries && !is_arrow) fo_udf_unpickled_order(row, entries, count, java);
    fo_object *ordered = found + 2LL * count;
    for (int32_t i = 0; entries && i < count; i++) {
        ordered[i] = found[entries[i].index];
        ordered[count + i] = found[count + entries[i].index];
    }
    return fo_py_pointer(FO_PY_TUPLE, ordered, 2 * count, 0);
}

FO_INLINE fo_object fo_udf_half(fo_object entries, int32_t which) {
    int32_t count = entries.size / 2;
    return fo_py_pointer(FO_PY_TUPLE, fo_py_items(entries) + (which ? count : 0), count, 0);
}

FO_INLINE fo_object fo_udf_named_fields(fo_row *row, fo_object x, int32_t tags, int32_t count) {
    return x.tag == FO_PY_DICT ? x : fo_udf_fields(row, x, tags, count);
}

/* Spark uses `get`, which gives None for an absent key in every kind of dict. */
FO_INLINE fo_object fo_udf_named_field(fo_row *row, fo_object x, int32_t index, fo_text name) {
    if (x.tag != FO_PY_DICT) return fo_udf_item(x, index);
    fo_py_pair *entry = fo_py_find(row, fo_py_table(x), fo_py_str(name, false));
    return entry ? entry->value : fo_py_none();
}

#endif
