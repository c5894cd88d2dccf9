/* runs_kernels.h: a warp writes numbers in Parquet's mix of repeated and bit-packed runs.
 *
 * Each routine returns the end of what it wrote, and a CPU may spoil the 8 bytes after that. */
#ifndef FO_FORMATS_PARQUET_RUNS_KERNELS_H
#define FO_FORMATS_PARQUET_RUNS_KERNELS_H

#include "formats/parquet/bytes_kernels.h"

/* Numbers are packed in groups, and a run of those has a header of one byte. */
enum { FO_PACKED_GROUP = 8, FO_MOST_GROUPS = 63 };

/* One thread writes the low `size` bytes of a word. */
FO_INLINE uint8_t *fo_put_bytes(uint8_t *to, uint64_t word, int32_t size) {
#if FO_GPU
    FO_ROLLED for (int32_t i = 0; i < size; i++) to[i] = (uint8_t)(word >> 8 * i);
#else
    __builtin_memcpy(to, &word, sizeof word);
#endif
    return to + size;
}

FO_INLINE uint8_t *fo_warp_put_bytes(uint8_t *to, uint64_t word, int32_t size) {
    if (fo_lane() == 0) fo_put_bytes(to, word, size);
    return to + size;
}

FO_INLINE uint8_t *fo_warp_put_varint(uint8_t *to, uint64_t number) {
    for (; number >= 128; number >>= 7) to = fo_warp_put_bytes(to, number | 128, 1);
    return fo_warp_put_bytes(to, number, 1);
}

FO_INLINE int32_t fo_bits_needed(uint32_t most) { return most ? 64 - fo_leading_zeros(most) : 0; }

/* Levels and booleans are `bytes`, and indices are `words`. */
typedef struct fo_numbers {
    const uint8_t *bytes;
    const uint32_t *words;
    int32_t count, bits;
} fo_numbers;

FO_INLINE uint32_t fo_number_at(fo_numbers in, int32_t i) {
    return in.bytes ? in.bytes[i] : in.words[i];
}

/* Groups from the number `first` on. The last is filled with zeros. */
FO_INLINE uint8_t *fo_pack_groups(uint8_t *to, fo_numbers in, int32_t first, int32_t groups) {
    FO_EACH_LANE (group, groups) {
        uint8_t *at = to + (int64_t)group * in.bits;
        uint64_t waiting = 0;
        int32_t start = first + group * FO_PACKED_GROUP, used = 0;
        for (int32_t k = 0; k < FO_PACKED_GROUP; k += 2) {
            if (FO_LIKELY(start + k < in.count))
                waiting |= (uint64_t)fo_number_at(in, start + k) << used;
            if (FO_LIKELY(start + k + 1 < in.count))
                waiting |= (uint64_t)fo_number_at(in, start + k + 1) << (used + in.bits);
            used += 2 * in.bits;
            at = fo_put_bytes(at, waiting, used >> 3);
            waiting >>= used & ~7;
            used &= 7;
        }
    }
    return to + (int64_t)groups * in.bits;
}

FO_INLINE bool fo_starts_repeat(fo_numbers in, int32_t at) {
    if (in.count - at < FO_PACKED_GROUP) return false;
    uint32_t first = fo_number_at(in, at), differences = 0;
    for (int32_t k = 1; k < FO_PACKED_GROUP; k++) differences |= fo_number_at(in, at + k) ^ first;
    return differences == 0;
}

FO_INLINE int32_t fo_end_of_repeat(fo_numbers in, int32_t at) {
    for (uint32_t repeated = fo_number_at(in, at);; at += FO_WARP) {
        int32_t mine = at + fo_lane();
        uint32_t ends = fo_ballot(mine >= in.count || fo_number_at(in, mine) != repeated);
        if (ends) return at + fo_trailing_zeros(ends);
    }
}

FO_INLINE int32_t fo_groups_before_repeat(fo_numbers in, int32_t at) {
    int32_t most = FO_MIN((in.count - at - 1) / FO_PACKED_GROUP + 1, FO_MOST_GROUPS);
    for (int32_t first = 0;; first += FO_WARP) {
        int32_t mine = first + fo_lane();
        uint32_t ends =
            fo_ballot(mine >= most || fo_starts_repeat(in, at + mine * FO_PACKED_GROUP));
        if (ends) return first + fo_trailing_zeros(ends);
    }
}

FO_INLINE uint8_t *fo_put_repeat(uint8_t *to, uint32_t number, int32_t count, int32_t bits) {
    return fo_warp_put_bytes(fo_warp_put_varint(to, 2 * (uint64_t)count), number, (bits + 7) / 8);
}

/* The numbers have at most 28 bits. */
FO_INLINE uint8_t *fo_put_runs(uint8_t *to, fo_numbers in) {
    for (int32_t at = 0; at < in.count;) {
        int32_t groups = fo_groups_before_repeat(in, at);
        int32_t end = groups ? at + groups * FO_PACKED_GROUP : fo_end_of_repeat(in, at);
        to = groups ? fo_pack_groups(fo_warp_put_bytes(to, 2 * groups + 1, 1), in, at, groups)
                    : fo_put_repeat(to, fo_number_at(in, at), end - at, in.bits);
        at = end;
    }
    return to;
}

/* The most that fo_put_runs writes or spoils. */
FO_INLINE int64_t fo_runs_room(int64_t count, int32_t bits) {
    return (count / FO_PACKED_GROUP + 1) * (bits + 1) + 16;
}

#endif
