/* xxhash64.h: XXH64 of one value, as Spark lays it out. The result for one is the seed for the
 * next. */
#ifndef FO_RUNTIME_XXHASH64_H
#define FO_RUNTIME_XXHASH64_H

#include "runtime/big_integer.h"
#include "runtime/order.h"

#define FO_XX_PRIME1 0x9e3779b185ebca87ULL
#define FO_XX_PRIME2 0xc2b2ae3d27d4eb4fULL
#define FO_XX_PRIME3 0x165667b19e3779f9ULL
#define FO_XX_PRIME4 0x85ebca77c2b2ae63ULL
#define FO_XX_PRIME5 0x27d4eb2f165667c5ULL

FO_INLINE uint64_t fo_rotate(uint64_t x, int32_t by) { return x << by | x >> (64 - by); }

FO_INLINE uint64_t fo_xx_round(uint64_t lane, uint64_t word) {
    return fo_rotate(lane + word * FO_XX_PRIME2, 31) * FO_XX_PRIME1;
}
FO_INLINE uint64_t fo_xx_mix64(uint64_t hash, uint64_t word) {
    return fo_rotate(hash ^ fo_xx_round(0, word), 27) * FO_XX_PRIME1 + FO_XX_PRIME4;
}
FO_INLINE uint64_t fo_xx_mix32(uint64_t hash, uint32_t word) {
    return fo_rotate(hash ^ word * FO_XX_PRIME1, 23) * FO_XX_PRIME2 + FO_XX_PRIME3;
}

FO_INLINE int64_t fo_xx_finish(uint64_t hash) {
    hash = (hash ^ hash >> 33) * FO_XX_PRIME2;
    hash = (hash ^ hash >> 29) * FO_XX_PRIME3;
    return (int64_t)(hash ^ hash >> 32);
}

FO_INLINE int64_t fo_xxhash64_i32(int32_t value, int64_t seed) {
    return fo_xx_finish(fo_xx_mix32((uint64_t)seed + FO_XX_PRIME5 + 4, (uint32_t)value));
}
FO_INLINE int64_t fo_xxhash64_i64(int64_t value, int64_t seed) {
    return fo_xx_finish(fo_xx_mix64((uint64_t)seed + FO_XX_PRIME5 + 8, (uint64_t)value));
}
FO_INLINE int64_t fo_xxhash64_f32(float value, int64_t seed) {
    return fo_xxhash64_i32((int32_t)fo_f32_bits(fo_normalize_f32(value)), seed);
}
FO_INLINE int64_t fo_xxhash64_f64(double value, int64_t seed) {
    return fo_xxhash64_i64((int64_t)fo_f64_bits(fo_normalize_f64(value)), seed);
}

FO_INLINE uint64_t fo_xx_stripes(const uint8_t *data, int32_t count, uint64_t seed) {
    uint64_t lanes[4] = {seed + FO_XX_PRIME1 + FO_XX_PRIME2, seed + FO_XX_PRIME2, seed,
                         seed - FO_XX_PRIME1};
    for (; count > 0; count--)
        for (int32_t i = 0; i < 4; i++, data += 8)
            lanes[i] = fo_xx_round(lanes[i], fo_load64(data));
    uint64_t hash = fo_rotate(lanes[0], 1) + fo_rotate(lanes[1], 7) + fo_rotate(lanes[2], 12) +
                    fo_rotate(lanes[3], 18);
    for (int32_t i = 0; i < 4; i++)
        hash = (hash ^ fo_xx_round(0, lanes[i])) * FO_XX_PRIME1 + FO_XX_PRIME4;
    return hash;
}

FO_ROUTINE int64_t fo_xxhash64_text(fo_text text, int64_t seed) {
    int32_t at = text.size / 32 * 32;
    uint64_t hash =
        at ? fo_xx_stripes(text.data, at / 32, (uint64_t)seed) : (uint64_t)seed + FO_XX_PRIME5;
    hash += (uint64_t)text.size;
    for (; text.size - at >= 8; at += 8) hash = fo_xx_mix64(hash, fo_load64(text.data + at));
    for (; text.size - at >= 4; at += 4) hash = fo_xx_mix32(hash, fo_load32(text.data + at));
    for (; at < text.size; at++)
        hash = fo_rotate(hash ^ text.data[at] * FO_XX_PRIME5, 11) * FO_XX_PRIME1;
    return fo_xx_finish(hash);
}

FO_INLINE int64_t fo_xxhash64_i128(fo_i128 value, int64_t seed) {
    uint64_t words[3] = {0}; /* aligned, and padded for fo_load64 */
    int32_t size = fo_big_integer_write(value, (uint8_t *)words);
    return fo_xxhash64_text(fo_text_of((const uint8_t *)words, size), seed);
}

#endif
