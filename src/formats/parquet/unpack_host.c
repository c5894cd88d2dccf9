#include "formats/parquet/unpack_host.h"

#include "formats/parquet/packing_kernels.h"

#include <immintrin.h>

/* Up to this width, a number lies within four bytes wherever it starts. */
enum { GROUP = 8, WIDEST_IN_LANE = 25 };

/* Each half of the register loads four numbers of a group, and each lane picks out its own. */
__attribute__((target("avx2"))) static uint32_t unpack_groups(const uint8_t *packed, int width,
                                                              int32_t groups, uint32_t *out) {
    int odd = width % 2 * 4;
    __m256i bits = _mm256_add_epi32(
        _mm256_mullo_epi32(_mm256_setr_epi32(0, 1, 2, 3, 0, 1, 2, 3), _mm256_set1_epi32(width)),
        _mm256_setr_epi32(0, 0, 0, 0, odd, odd, odd, odd));
    __m256i bytes = _mm256_add_epi32(
        _mm256_mullo_epi32(_mm256_srli_epi32(bits, 3), _mm256_set1_epi32(0x01010101)),
        _mm256_set1_epi32(0x03020100));
    __m256i shifts = bits & _mm256_set1_epi32(7), mask = _mm256_set1_epi32((1 << width) - 1);
    __m256i highest = _mm256_setzero_si256();
    for (; groups > 0; groups--, packed += width, out += GROUP) {
        __m256i loaded = _mm256_inserti128_si256(
            _mm256_castsi128_si256(_mm_loadu_si128((const __m128i_u *)packed)),
            _mm_loadu_si128((const __m128i_u *)(packed + width / 2)), 1);
        __m256i numbers = _mm256_srlv_epi32(_mm256_shuffle_epi8(loaded, bytes), shifts) & mask;
        highest = _mm256_max_epu32(highest, numbers);
        _mm256_storeu_si256((__m256i_u *)out, numbers);
    }
    uint32_t lanes[GROUP], result = 0;
    _mm256_storeu_si256((__m256i_u *)lanes, highest);
    for (int lane = 0; lane < GROUP; lane++) result = FO_MAX(result, lanes[lane]);
    return result;
}

uint32_t fo_unpack_on_host(const uint8_t *packed, int width, int32_t count,
                           uint32_t out[FO_UNPACKED_AT_ONCE]) {
    int32_t groups = width <= WIDEST_IN_LANE && __builtin_cpu_supports("avx2") ? count / GROUP : 0;
    uint32_t highest = groups ? unpack_groups(packed, width, groups, out) : 0;
    for (int32_t i = groups * GROUP; i < count; i++) {
        out[i] = fo_unpack32(packed, i, width);
        highest = FO_MAX(highest, out[i]);
    }
    return highest;
}
