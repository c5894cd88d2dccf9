/* bloom.h: Spark's Bloom filter, in the serial form that `bloom_filter_agg` gives.
 *
 * A header of four integers (the version, the number of probes, the seed and the number of words)
 * is followed by the 64-bit words. All are big-endian. */
#ifndef FO_RUNTIME_BLOOM_H
#define FO_RUNTIME_BLOOM_H

#include "runtime/murmur3.h"
#include "runtime/row.h"

#define FO_BLOOM_VERSION 2
#define FO_BLOOM_HEADER 16

typedef struct fo_bloom_shape {
    int32_t version, probes, seed, words;
} fo_bloom_shape;

/* The bits of one item, which fo_bloom_next gives in turn. */
typedef struct fo_bloom_probe {
    int64_t position;
    int32_t step;
} fo_bloom_probe;

/* `filter` has at least a header. */
FO_INLINE fo_bloom_shape fo_bloom_shape_of(const uint8_t *filter) {
    uint64_t front = fo_reverse_bytes(fo_load64(filter));
    uint64_t back = fo_reverse_bytes(fo_load64(filter + 8));
    fo_bloom_shape shape = {(int32_t)(front >> 32), (int32_t)front, (int32_t)(back >> 32),
                            (int32_t)back};
    return shape;
}

/* Narrower integers are widened first. */
FO_INLINE fo_bloom_probe fo_bloom_probe_i64(int64_t item, int32_t seed) {
    int32_t first = fo_murmur3_i64(item, seed);
    fo_bloom_probe probe = {(int64_t)first * INT32_MAX, fo_murmur3_i64(item, first)};
    return probe;
}

FO_INLINE fo_bloom_probe fo_bloom_probe_text(fo_text item, int32_t seed) {
    int32_t first = fo_murmur3_text(item, seed);
    fo_bloom_probe probe = {(int64_t)first * INT32_MAX, fo_murmur3_text(item, first)};
    return probe;
}

/* The next bit, counted as in little-endian memory from the end of the header: it is bit `% 8` of
 * byte `/ 8`. */
FO_INLINE uint64_t fo_bloom_next(fo_bloom_probe *probe, int32_t words) {
    probe->position += probe->step;
    uint64_t position = (uint64_t)(probe->position < 0 ? ~probe->position : probe->position);
    return position % ((uint64_t)words * 64) ^ 56;
}

/* Defers on a filter of another version. */
FO_INLINE bool fo_might_contain(fo_row *row, fo_text filter, int64_t item) {
    fo_bloom_shape shape = {0, 0, 0, 0};
    if (filter.size > FO_BLOOM_HEADER) shape = fo_bloom_shape_of(filter.data);
    if (shape.version != FO_BLOOM_VERSION ||
        filter.size != FO_BLOOM_HEADER + 8 * (int64_t)shape.words) {
        fo_row_defer(row);
        return false;
    }
    fo_bloom_probe probe = fo_bloom_probe_i64(item, shape.seed);
    for (int32_t i = 0; i < shape.probes; i++) {
        uint64_t bit = fo_bloom_next(&probe, shape.words);
        if (!(filter.data[FO_BLOOM_HEADER + bit / 8] >> bit % 8 & 1)) return false;
    }
    return true;
}

#endif
