/* ascii.h: whether a text is all ASCII. */
#ifndef FO_RUNTIME_ASCII_H
#define FO_RUNTIME_ASCII_H

#include "runtime/chunk.h"
#include "runtime/text.h"

FO_INLINE bool fo_is_ascii(fo_text text) {
    if (text.size == 0) return true;
    int32_t at = 0;
#ifdef FO_CHUNK
    uint32_t high = 0;
    for (; text.size - at > FO_CHUNK; at += FO_CHUNK) high |= fo_chunk_high(text.data + at);
    return !(high | fo_chunk_high(text.data + at) << (FO_CHUNK - (text.size - at)));
#elif FO_GPU
    /* The lanes read far apart, so it is the number of loads that counts. */
    int32_t skew = (int32_t)((uintptr_t)text.data % 16);
    const fo_word16 *blocks = (const fo_word16 *)(text.data - skew);
    fo_u128 seen = 0, last = *blocks >> 8 * skew << 8 * skew;
    _Pragma("unroll 4") for (at = 16 - skew; at < text.size; at += 16) seen |= last,
        last = *++blocks;
    seen |= last << 8 * (at - text.size);
    return !(((uint64_t)seen | (uint64_t)(seen >> 64)) & FO_HIGH_BITS);
#else
    uint64_t seen = 0;
    FO_ROLLED for (; text.size - at > 8; at += 8) seen |= fo_load64(text.data + at);
    return !((seen | fo_word_at(text, at)) & FO_HIGH_BITS);
#endif
}

#endif
