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

/* Reads a text in aligned words, each of which a card loads once, two turns before it is needed. */
typedef struct fo_sieve {
    const fo_word8 *next;
    uint64_t words[3], wanted, hits;
    int32_t base; /* where in the text the word of `hits` starts */
} fo_sieve;

/* Marks where in the next word the first three bytes of `part` start. */
FO_INLINE void fo_sieve_step(fo_sieve *sieve, const uint64_t *starts, int32_t size) {
    uint64_t word = sieve->words[0], after = sieve->words[1], misses = word ^ starts[0];
    if (size > 1) misses |= (word >> 8 | after << 56) ^ starts[1];
    if (size > 2) misses |= (word >> 16 | after << 48) ^ starts[2];
    sieve->hits = fo_zero_bytes(misses) & sieve->wanted;
    sieve->wanted = UINT64_MAX;
    sieve->base += 8;
    sieve->words[0] = after;
    sieve->words[1] = sieve->words[2];
    sieve->words[2] = *sieve->next++;
}

/* Each loop has one way out, so that the lanes of a warp leave it together. */
FO_INLINE int32_t fo_search(fo_row *row, fo_text text, fo_text part, int64_t from) {
    int32_t last = text.size - part.size, found = -1;
    if (from > last || part.size == 0) return from > last ? -1 : (int32_t)from;
    uint64_t starts[3];
    for (int k = 0; k < 3; k++) starts[k] = FO_EACH_BYTE(part.data[FO_MIN(k, part.size - 1)]);
    int32_t skew = (int32_t)((uintptr_t)(text.data + from) % 8);
    const fo_word8 *words = (const fo_word8 *)(text.data + from - skew);
    fo_sieve sieve = {words + 3,
                      {words[0], words[1], words[2]},
                      UINT64_MAX << 8 * skew,
                      0,
                      (int32_t)from - skew - 8};
    while (found < 0 && (sieve.hits || sieve.base <= last - 8)) {
        FO_ROLLED while (!sieve.hits && sieve.base <= last - 8)
            fo_sieve_step(&sieve, starts, part.size);
        int32_t offset = sieve.hits ? fo_trailing_zeros(sieve.hits) >> 3 : 8;
        bool is_hit = sieve.hits && offset <= last - sieve.base;
        sieve.hits &= sieve.hits - 1;
        if (is_hit && (part.size <= 3 || fo_occurs_at(text, part, sieve.base + offset)))
            found = sieve.base + offset;
        else if (is_hit && part.size > 64 && !fo_row_spend(row, part.size >> 6))
            last = INT32_MIN + 8, sieve.hits = 0;
    }
    return found;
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
