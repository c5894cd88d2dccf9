/* search.h: finds one run of bytes in another. Long near misses spend the row's fuel. */
#ifndef FO_RUNTIME_SEARCH_H
#define FO_RUNTIME_SEARCH_H

#include "runtime/order.h"
#include "runtime/text.h"

/* `at` is not negative. */
FO_INLINE bool fo_matches_at(fo_text text, int64_t at, fo_text wanted) {
    return at + wanted.size <= text.size &&
           fo_equal_text(fo_slice(text, at, at + wanted.size), wanted);
}

FO_INLINE bool fo_starts_with(fo_text text, fo_text start) { return fo_matches_at(text, 0, start); }

FO_INLINE bool fo_ends_with(fo_text text, fo_text end) {
    return text.size >= end.size && fo_matches_at(text, text.size - end.size, end);
}

/* The high bit of each byte that is zero. */
FO_INLINE uint64_t fo_zero_bytes(uint64_t word) {
    return ~(((word & ~FO_HIGH_BITS) + ~FO_HIGH_BITS) | word) & FO_HIGH_BITS;
}

/* Where `part` first occurs at or after `from`, or -1.
 * It looks for the first two bytes in aligned words, each of which a card loads once. */
FO_INLINE int32_t fo_find(fo_row *row, fo_text text, fo_text part, int64_t from) {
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
            if (part.size <= 2 || fo_matches_at(text, at, part)) return (int32_t)at;
            if (part.size > 64 && !fo_row_spend(row, part.size >> 6)) return -1;
        }
        word = next, wanted = UINT64_MAX;
    }
    return -1;
}

/* The last place up to `from`, or -1. */
FO_INLINE int32_t fo_find_last(fo_row *row, fo_text text, fo_text wanted, int64_t from) {
    for (; from >= 0 && fo_row_spend(row, wanted.size / 16); from--)
        if (fo_matches_at(text, from, wanted)) return (int32_t)from;
    return -1;
}

FO_INLINE bool fo_contains(fo_row *row, fo_text text, fo_text wanted) {
    return fo_find(row, text, wanted, 0) >= 0;
}

/* Of places that do not overlap; `wanted` is not empty. */
FO_INLINE int32_t fo_count_matches(fo_row *row, fo_text text, fo_text wanted) {
    int32_t count = 0;
    for (int32_t at = 0; (at = fo_find(row, text, wanted, at)) >= 0; at += wanted.size) count++;
    return count;
}

#endif
