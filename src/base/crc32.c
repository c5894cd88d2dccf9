#include "base/crc32.h"

#include <immintrin.h>
#include <zlib.h>

enum { LANES = 4, LANE_BYTES = 16, ROUND_BYTES = LANES * LANE_BYTES };

/* Adds to `later` what leaves the same remainder as `earlier`. The factors are powers of x modulo
 * the polynomial, for the distance between the two. */
__attribute__((target("pclmul"))) static __m128i fold(__m128i earlier, __m128i later,
                                                      __m128i factors) {
    return _mm_clmulepi64_si128(earlier, factors, 0x00) ^
           _mm_clmulepi64_si128(earlier, factors, 0x11) ^ later;
}

__attribute__((target("pclmul"))) static uLong sum_rounds(const uint8_t *data, size_t rounds) {
    const __m128i by_round = _mm_set_epi64x(0x1c6e41596, 0x154442bd4),
                  by_lane = _mm_set_epi64x(0x0ccaa009e, 0x1751997d0);
    const __m128i_u *next = (const __m128i_u *)data;
    __m128i lanes[LANES];
    for (size_t i = 0; i < LANES; i++) lanes[i] = *next++;
    lanes[0] ^= _mm_cvtsi32_si128(-1); /* a checksum starts as all ones */
    while (--rounds)
        for (size_t i = 0; i < LANES; i++) lanes[i] = fold(lanes[i], *next++, by_round);
    for (size_t i = 1; i < LANES; i++) lanes[0] = fold(lanes[0], lanes[i], by_lane);
    return crc32_z(UINT32_MAX, (const uint8_t *)lanes, LANE_BYTES);
}

uint32_t fo_crc32_of(fo_bytes bytes) {
    size_t rounds = __builtin_cpu_supports("pclmul") ? bytes.len / ROUND_BYTES : 0;
    uLong sum = rounds ? sum_rounds(bytes.data, rounds) : 0;
    return (uint32_t)crc32_z(sum, bytes.data + rounds * ROUND_BYTES,
                             bytes.len - rounds * ROUND_BYTES);
}
