/* bits.h: bit counts, unaligned loads and copies, spelled for each device. */
#ifndef FO_RUNTIME_BITS_H
#define FO_RUNTIME_BITS_H

#include "runtime/platform.h"

/* For memory of any type. */
typedef uint16_t __attribute__((may_alias)) fo_word2;
typedef uint32_t __attribute__((may_alias)) fo_word4;
typedef uint64_t __attribute__((may_alias)) fo_word8;
typedef fo_u128 __attribute__((may_alias)) fo_word16;

#if FO_GPU

FO_INLINE int fo_popcount(uint32_t x) { return __popc(x); }
/* The argument of these two is not zero. */
FO_INLINE int fo_leading_zeros(uint64_t x) { return __clzll((long long)x); }
FO_INLINE int fo_trailing_zeros(uint64_t x) { return __ffsll((long long)x) - 1; }

FO_INLINE void fo_prefetch(const void *at) {}

/* A card faults on an unaligned load, so these join aligned words; see FO_PADDING. */
FO_INLINE uint32_t fo_load32(const uint8_t *at) {
    const uint32_t *words = (const uint32_t *)(at - ((uintptr_t)at & 3));
    return __funnelshift_r(words[0], words[1], 8 * (uint32_t)((uintptr_t)at & 3));
}

FO_INLINE uint64_t fo_load64(const uint8_t *at) {
    const uint64_t *words = (const uint64_t *)(at - ((uintptr_t)at & 7));
    uint32_t shift = 8 * (uint32_t)((uintptr_t)at & 7);
    return words[0] >> shift | words[1] << 1 << (63 - shift);
}

FO_INLINE void fo_copy(uint8_t *to, const uint8_t *from, int64_t size) {
    int64_t i = 0;
    FO_ROLLED for (; i < size && ((uintptr_t)(to + i) & 7); i++) to[i] = from[i];
    FO_ROLLED for (; i + 8 <= size; i += 8)((uint64_t *)(to + i))[0] = fo_load64(from + i);
    FO_ROLLED for (; i < size; i++) to[i] = from[i];
}

FO_INLINE uint64_t fo_f64_bits(double x) { return (uint64_t)__double_as_longlong(x); }
FO_INLINE double fo_f64_of(uint64_t bits) { return __longlong_as_double((long long)bits); }
FO_INLINE uint32_t fo_f32_bits(float x) { return __float_as_uint(x); }
FO_INLINE float fo_f32_of(uint32_t bits) { return __uint_as_float(bits); }

#else

FO_INLINE int fo_popcount(uint32_t x) { return __builtin_popcount(x); }
FO_INLINE int fo_leading_zeros(uint64_t x) { return __builtin_clzll(x); }
FO_INLINE int fo_trailing_zeros(uint64_t x) { return __builtin_ctzll(x); }

FO_INLINE void fo_prefetch(const void *at) { __builtin_prefetch(at); }

#define FO_REINTERPRET(type, address)                                                              \
    type value;                                                                                    \
    __builtin_memcpy(&value, address, sizeof value);                                               \
    return value

FO_INLINE uint32_t fo_load32(const uint8_t *at) { FO_REINTERPRET(uint32_t, at); }
FO_INLINE uint64_t fo_load64(const uint8_t *at) { FO_REINTERPRET(uint64_t, at); }
FO_INLINE uint64_t fo_f64_bits(double x) { FO_REINTERPRET(uint64_t, &x); }
FO_INLINE double fo_f64_of(uint64_t bits) { FO_REINTERPRET(double, &bits); }
FO_INLINE uint32_t fo_f32_bits(float x) { FO_REINTERPRET(uint32_t, &x); }
FO_INLINE float fo_f32_of(uint32_t bits) { FO_REINTERPRET(float, &bits); }

FO_INLINE void fo_copy(uint8_t *to, const uint8_t *from, int64_t size) {
    if (size > 0) __builtin_memcpy(to, from, (unsigned long)size);
}

#endif

FO_INLINE uint64_t fo_reverse_bytes(uint64_t x) {
    x = (x & 0x00ff00ff00ff00ffULL) << 8 | (x >> 8 & 0x00ff00ff00ff00ffULL);
    x = (x & 0x0000ffff0000ffffULL) << 16 | (x >> 16 & 0x0000ffff0000ffffULL);
    return x << 32 | x >> 32;
}

/* The first `size` bytes at `at`, and at most 8, as a little-endian word filled with zeros. */
FO_INLINE uint64_t fo_load_upto64(const uint8_t *at, int32_t size) {
    if (size <= 0) return 0;
    return size >= 8 ? fo_load64(at) : fo_load64(at) & ((1ULL << 8 * size) - 1);
}

#endif
