/* murmur3.h: Spark's Murmur3 of one value, which decides a row's partition. The result for one
 * column is the seed for the next. */
#ifndef FO_RUNTIME_MURMUR3_H
#define FO_RUNTIME_MURMUR3_H

#include "runtime/big_integer.h"
#include "runtime/order.h"

FO_INLINE uint32_t fo_murmur3_mix(uint32_t hash, uint32_t word) {
    word *= 0xcc9e2d51U;
    hash ^= (word << 15 | word >> 17) * 0x1b873593U;
    return (hash << 13 | hash >> 19) * 5 + 0xe6546b64U;
}

FO_INLINE int32_t fo_murmur3_finish(uint32_t hash, int32_t size) {
    hash ^= (uint32_t)size;
    hash = (hash ^ hash >> 16) * 0x85ebca6bU;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
    return (int32_t)(hash ^ hash >> 16);
}

/* Also for booleans and narrower integers. */
FO_INLINE int32_t fo_murmur3_i32(int32_t value, int32_t seed) {
    return fo_murmur3_finish(fo_murmur3_mix((uint32_t)seed, (uint32_t)value), 4);
}

FO_INLINE int32_t fo_murmur3_i64(int64_t value, int32_t seed) {
    uint32_t hash = fo_murmur3_mix((uint32_t)seed, (uint32_t)value);
    return fo_murmur3_finish(fo_murmur3_mix(hash, (uint32_t)((uint64_t)value >> 32)), 8);
}

FO_INLINE int32_t fo_murmur3_f32(float value, int32_t seed) {
    return fo_murmur3_i32((int32_t)fo_f32_bits(fo_normalize_f32(value)), seed);
}

FO_INLINE int32_t fo_murmur3_f64(double value, int32_t seed) {
    return fo_murmur3_i64((int64_t)fo_f64_bits(fo_normalize_f64(value)), seed);
}

/* Unlike the published algorithm, Spark mixes each byte of the tail as a signed word. */
FO_INLINE int32_t fo_murmur3_text(fo_text text, int32_t seed) {
    uint32_t hash = (uint32_t)seed;
    int32_t at = 0;
    for (; text.size - at >= 4; at += 4) hash = fo_murmur3_mix(hash, fo_load32(text.data + at));
    for (; at < text.size; at++) hash = fo_murmur3_mix(hash, (uint32_t)(int8_t)text.data[at]);
    return fo_murmur3_finish(hash, text.size);
}

FO_INLINE int32_t fo_murmur3_i128(fo_i128 value, int32_t seed) {
    uint32_t words[5] = {0}; /* aligned, and padded for fo_load32 */
    int32_t size = fo_big_integer_write(value, (uint8_t *)words);
    return fo_murmur3_text(fo_text_of((const uint8_t *)words, size), seed);
}

#endif
