/* chunk.h: works on 32 bytes at once, on a CPU that can. Each test gives a bit for each byte, and
 * may read beyond a text; see FO_PADDING. */
#ifndef FO_RUNTIME_CHUNK_H
#define FO_RUNTIME_CHUNK_H

#include "runtime/bits.h"

#if !FO_GPU && defined(__AVX2__)
#define FO_CHUNK 32

typedef char fo_chunk __attribute__((vector_size(FO_CHUNK), aligned(1), may_alias));
typedef uint64_t fo_chunk_words __attribute__((vector_size(FO_CHUNK), aligned(1), may_alias));

FO_INLINE uint32_t fo_chunk_bits(fo_chunk truths) {
    return (uint32_t)__builtin_ia32_pmovmskb256(truths);
}

FO_INLINE uint32_t fo_chunk_high(const uint8_t *at) { return fo_chunk_bits(*(const fo_chunk *)at); }

FO_INLINE uint32_t fo_chunk_equal(const uint8_t *at, uint8_t byte) {
    return fo_chunk_bits((fo_chunk)(*(const fo_chunk *)at == (char)byte));
}

/* Copies the bytes, with the case of the 26 letters from `first` on changed. Gives those that are
 * not ASCII. */
FO_INLINE uint32_t fo_chunk_flip_case(uint8_t *to, const uint8_t *from, uint8_t first) {
    fo_chunk bytes = *(const fo_chunk *)from;
    *(fo_chunk *)to =
        bytes ^ ((fo_chunk)((bytes >= (char)first) & (bytes < (char)(first + 26))) & 0x20);
    return fo_chunk_bits(bytes);
}

/* The bytes that are not in a set of ASCII characters, which has c if its byte c % 16 has the bit
 * c / 16. */
FO_INLINE uint32_t fo_chunk_outside(const uint8_t *at, const uint8_t *set) {
    uint64_t low = fo_load64(set), high = fo_load64(set + 8), bits = 0x8040201008040201ULL;
    fo_chunk_words bytes = *(const fo_chunk_words *)at, rows = {low, high, low, high},
                   columns = {bits, 0, bits, 0};
    fo_chunk found = __builtin_ia32_pshufb256((fo_chunk)rows, (fo_chunk)bytes) &
                     __builtin_ia32_pshufb256((fo_chunk)columns, (fo_chunk)(bytes >> 4) & 15);
    return fo_chunk_bits((fo_chunk)(found == 0));
}

#endif

#endif
