/* tries.h: the order of Scala's immutable HashMap and HashSet, for keys that are kept in arrays.
 *
 * Their tries branch on five bits of a hash at a time, from the low end. A key's *rank* has those
 * digits from the high end, with the top bit flipped so that it compares as a signed number. In
 * order of rank, a key shares its longest path with a neighbour. */
#ifndef FO_RUNTIME_JVM_TRIES_H
#define FO_RUNTIME_JVM_TRIES_H

#include "runtime/jvm/objects.h"

FO_ROUTINE int32_t fo_jvm_rank_of(int32_t hash_code) {
    uint32_t hash = (uint32_t)hash_code, rank = 0;
    hash += ~(hash << 9);
    hash ^= hash >> 14;
    hash += hash << 4;
    hash ^= hash >> 10;
    for (int32_t shift = 0; shift < 30; shift += 5) rank = rank << 5 | (hash >> shift & 31);
    return (int32_t)((rank << 2 | hash >> 30) ^ 0x80000000U);
}

/* The first position whose rank is not less. */
FO_ROUTINE int32_t fo_jvm_first_of_rank(fo_object ranks, int32_t count, int32_t rank) {
    int32_t low = 0;
    while (low < count) {
        int32_t middle = low + (count - low) / 2;
        if (fo_jvm_load_i(ranks, middle) < rank)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* By insertion, as only the last entry is out of place once there are more than five. */
FO_ROUTINE bool fo_jvm_sort_by_rank(fo_row *row, fo_object ranks, fo_object keys, fo_object values,
                                    int32_t count) {
    for (int32_t next = count > 5 ? count - 1 : 1; next < count; next++) {
        int32_t rank = fo_jvm_load_i(ranks, next), at = next;
        fo_object key = fo_jvm_load_l(keys, next), value = fo_jvm_load_l(values, next);
        for (; at > 0 && fo_jvm_load_i(ranks, at - 1) > rank; at--) {
            fo_jvm_store_i(ranks, at, fo_jvm_load_i(ranks, at - 1));
            fo_jvm_store_l(keys, at, fo_jvm_load_l(keys, at - 1));
            fo_jvm_store_l(values, at, fo_jvm_load_l(values, at - 1));
        }
        fo_jvm_store_i(ranks, at, rank);
        fo_jvm_store_l(keys, at, key);
        fo_jvm_store_l(values, at, value);
    }
    return fo_row_spend(row, count >> 5);
}

/* Keys with one hash are in an order that only their history tells, so they defer. */
FO_INLINE int32_t fo_jvm_shared_digits(fo_row *row, fo_object ranks, int32_t count, int32_t at) {
    if (at < 1 || at >= count) return 0;
    uint32_t differing = (uint32_t)(fo_jvm_load_i(ranks, at) ^ fo_jvm_load_i(ranks, at - 1));
    if (!differing) fo_row_defer(row);
    return (fo_leading_zeros(differing | 1) - 32) / 5;
}

/* Longs whose low 28 bits are the positions in the order of iteration. A node of a trie gives the
 * keys that are alone in their branches, and then its other branches. A key moves only past the
 * branches of its own node, so insertion takes linear time. */
FO_ROUTINE fo_object fo_jvm_trie_order(fo_row *row, fo_object ranks, int32_t count, bool is_trie) {
    fo_object order = fo_jvm_new(row, count, 8);
    for (int32_t next = 0; next < order.size; next++) {
        int64_t place = next;
        if (is_trie) {
            int32_t before = fo_jvm_shared_digits(row, ranks, count, next);
            int32_t after = fo_jvm_shared_digits(row, ranks, count, next + 1);
            int32_t depth = FO_MAX(before, after), below = 32 - 5 * depth;
            int64_t path = ((int64_t)fo_jvm_load_i(ranks, next) - INT32_MIN) >> below << below;
            place |= path << 31 | (int64_t)depth << 28;
        }
        int32_t at = next;
        for (; at > 0 && fo_jvm_load_j(order, at - 1) > place; at--)
            fo_jvm_store_j(order, at, fo_jvm_load_j(order, at - 1));
        fo_jvm_store_j(order, at, place);
    }
    return order;
}

#endif
