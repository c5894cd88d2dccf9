/* bloom.h: Spark's Bloom filter, in the serial form that `bloom_filter_agg` gives.
 *
 * A header of integers (the version, the number of probes, from version 2 the seed, and the number
 * of words) is followed by the 64-bit words. All are big-endian. Spark 4.1 brought version 2. */
#ifndef FO_RUNTIME_BLOOM_H
#define FO_RUNTIME_BLOOM_H

#include "runtime/murmur3.h"
#include "runtime/row.h"

#define FO_BLOOM_HEADER 16 /* at most */

typedef struct fo_bloom_shape {
    int32_t version, probes, seed, words;
} fo_bloom_shape;

/* The bits of one item, which fo_bloom_next gives in turn. */
typedef struct fo_bloom_probe {
    int64_t position;
    int32_t step;
} fo_bloom_probe;

FO_INLINE int32_t fo_bloom_header(fo_bloom_shape shape) {
    return shape.version == 1 ? 12 : FO_BLOOM_HEADER;
}

/* `filter` has at least FO_BLOOM_HEADER bytes. */
FO_INLINE fo_bloom_shape fo_bloom_shape_of(const uint8_t *filter) {
    uint64_t front = fo_reverse_bytes(fo_load64(filter));
    uint64_t back = fo_reverse_bytes(fo_load64(filter + 8));
    fo_bloom_shape shape = {(int32_t)(front >> 32), (int32_t)front, (int32_t)(back >> 32),
                            (int32_t)back};
    if (shape.version == 1) shape.words = shape.seed, shape.seed = 0;
    return shape;
}

FO_INLINE fo_bloom_probe fo_bloom_probe_of(int32_t first, int32_t second, fo_bloom_shape shape) {
    fo_bloom_probe probe = {(int64_t)first * (shape.version == 1 ? 1 : INT32_MAX), second};
    return probe;
}

/* Narrower integers are widened first. */
FO_INLINE fo_bloom_probe fo_bloom_probe_i64(int64_t item, fo_bloom_shape shape) {
    int32_t first = fo_murmur3_i64(item, shape.seed);
    return fo_bloom_probe_of(first, fo_murmur3_i64(item, first), shape);
}

FO_INLINE fo_bloom_probe fo_bloom_probe_text(fo_text item, fo_bloom_shape shape) {
    int32_t first = fo_murmur3_text(item, shape.seed);
    return fo_bloom_probe_of(first, fo_murmur3_text(item, first), shape);
}

/* The next bit, counted as in little-endian memory from the end of the header: it is bit `% 8` of
 * byte `/ 8`. */
FO_INLINE uint64_t fo_bloom_next(fo_bloom_probe *probe, fo_bloom_shape shape) {
    probe->position += probe->step;
    if (shape.version == 1) probe->position = (int32_t)probe->position;
    uint64_t position = (uint64_t)(probe->position < 0 ? ~probe->position : probe->position);
    return position % ((uint64_t)shape.words * 64) ^ 56;
}

/* Defers on a filter of another version. */
FO_INLINE bool fo_might_contain(fo_row *row, fo_text filter, int64_t item) {
    fo_bloom_shape shape = {0, 0, 0, 0};
    if (filter.size > FO_BLOOM_HEADER) shape = fo_bloom_shape_of(filter.data);
    if (shape.version < 1 || shape.version > 2 ||
        filter.size != fo_bloom_header(shape) + 8 * (int64_t)shape.words) {
        fo_row_defer(row);
        return false;
    }
    fo_bloom_probe probe = fo_bloom_probe_i64(item, shape);
    for (int32_t i = 0; i < shape.probes; i++) {
        uint64_t bit = fo_bloom_next(&probe, shape);
        if (!(filter.data[fo_bloom_header(shape) + bit / 8] >> bit % 8 & 1)) return false;
    }
    return true;
}

#endif
