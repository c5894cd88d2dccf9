/* search.h: finds one run of bytes in another, a word at a time. */
#ifndef FO_RUNTIME_SEARCH_H
#define FO_RUNTIME_SEARCH_H

#include "runtime/chunk.h"
#include "runtime/order.h"
#include "runtime/text.h"

/* `at` is not negative. */
FO_INLINE bool fo_occurs_at(fo_text text, fo_text part, int64_t at) {
    return at + part.size <= text.size && fo_equal_text(fo_slice(text, at, at + part.size), part);
}

/* The high bit of each byte that is zero. */
FO_INLINE uint64_t fo_zero_bytes(uint64_t word) {
    return ~(((word & ~FO_HIGH_BITS) + ~FO_HIGH_BITS) | word) & FO_HIGH_BITS;
}

/* For a short text, such as a list of vowels. */
FO_INLINE bool fo_has_byte(fo_text text, uint8_t byte) {
    uint64_t hits = 0;
    FO_ROLLED for (int32_t left = text.size; left > 0; left -= 8) hits |=
        fo_zero_bytes(fo_load64(text.data + (text.size - left)) ^ FO_EACH_BYTE(byte))
        << (left < 8 ? 64 - 8 * left : 0);
    return hits != 0;
}

/* fo_search gives where `part` first occurs at or after `from`, or -1. Near misses of a long part
 * cost fuel. */
#ifdef FO_CHUNK

/* Looks for the first byte and the last. */
FO_INLINE int32_t fo_search(fo_row *row, fo_text text, fo_text part, int64_t from) {
    int64_t last = text.size - part.size, end = part.size - 1;
    if (from > last || part.size == 0) return from > last ? -1 : (int32_t)from;
    for (; from <= last; from += FO_CHUNK) {
        uint32_t hits = fo_chunk_equal(text.data + from, part.data[0]) &
                        fo_chunk_equal(text.data + from + end, part.data[end]);
        if (last - from < FO_CHUNK) hits &= UINT32_MAX >> (FO_CHUNK - 1 - (last - from));
        for (; hits; hits &= hits - 1) {
            int64_t at = from + fo_trailing_zeros(hits);
            if (part.size <= 2 || fo_occurs_at(text, part, at)) return (int32_t)at;
            if (part.size > 64 && !fo_row_spend(row, part.size >> 6)) return -1;
        }
    }
    return -1;
}

#else

/* Looks for the first two bytes in aligned words, each of which a card loads once. */
FO_INLINE int32_t fo_search(fo_row *row, fo_text text, fo_text part, int64_t from) {
    int64_t last = text.size - part.size;
    if (from > last || part.size == 0) return from > last ? -1 : (int32_t)from;
    uint64_t first = FO_EACH_BYTE(part.data[0]), second = FO_EACH_BYTE(part.data[part.size > 1]);
    uint64_t has_second = part.size > 1 ? UINT64_MAX : 0;
    uintptr_t start = (uintptr_t)(text.data + from);
    const uint8_t *words = (const uint8_t *)(start & ~(uintptr_t)7);
    uint64_t word = fo_load64(words), wanted = UINT64_MAX << 8 * (start & 7);
    for (int64_t base = from - (int64_t)(start & 7); base <= last; base += 8) {
        uint64_t next = fo_load64(words += 8);
        uint64_t misses = (word ^ first) | (((word >> 8 | next << 56) ^ second) & has_second);
        for (uint64_t hits = fo_zero_bytes(misses) & wanted; hits; hits &= hits - 1) {
            int64_t at = base + (fo_trailing_zeros(hits) >> 3);
            if (at > last) return -1;
            if (part.size <= 2 || fo_occurs_at(text, part, at)) return (int32_t)at;
            if (part.size > 64 && !fo_row_spend(row, part.size >> 6)) return -1;
        }
        word = next, wanted = UINT64_MAX;
    }
    return -1;
}

#endif

/* Where it last occurs, or -1. */
FO_ROUTINE int32_t fo_search_back(fo_row *row, fo_text text, fo_text part) {
    for (int32_t at = text.size - part.size; at >= 0; at--) {
        if (part.size > 0 && text.data[at] != part.data[0]) continue;
        if (fo_occurs_at(text, part, at)) return at;
        if (part.size > 64 && !fo_row_spend(row, part.size >> 6)) break;
    }
    return -1;
}

#endif
