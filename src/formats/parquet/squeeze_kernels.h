/* squeeze_kernels.h: compresses Snappy, a warp to each piece of 64 KB.
 *
 * The lanes try neighbouring positions at once, and the first that matches wins. So a card finds
 * the same greedy matches as a CPU, but with a smaller table. */
#ifndef FO_FORMATS_PARQUET_SQUEEZE_KERNELS_H
#define FO_FORMATS_PARQUET_SQUEEZE_KERNELS_H

#include "formats/parquet/runs_kernels.h"
#include "runtime/layout.h"

enum {
    FO_SQUEEZE_PIECE = 1 << 16,
    FO_SQUEEZE_SLOTS = FO_GPU ? 5888 : 1 << 14, /* a block has 48 KB for its four tables */
    FO_SHORTEST_MATCH = 4,
};

typedef struct fo_squeeze_job {
    const uint8_t *in;
    uint8_t *out;
    int32_t size;
    int32_t whole_size; /* which the first piece of a stream starts with; -1 in the others */
} fo_squeeze_job;

FO_INLINE int64_t fo_squeeze_room(int64_t size) { return size + size / 6 + 64; }

FO_INLINE uint32_t fo_squeeze_slot(uint32_t word) {
    return (uint32_t)((uint64_t)(word * 0x9e3779b1U) * FO_SQUEEZE_SLOTS >> 32);
}

FO_INLINE uint8_t *fo_put_literal(uint8_t *to, const uint8_t *from, int32_t size) {
    uint32_t less = (uint32_t)size - 1;
#if !FO_GPU
    if (FO_LIKELY(size <= 16)) { /* an empty one is overwritten, which saves a branch */
        *to = (uint8_t)(less << 2);
        __builtin_memcpy(to + 1, from, 16);
        return to + size + (size > 0);
    }
#endif
    if (size == 0) return to;
    to = less < 60    ? fo_warp_put_bytes(to, less << 2, 1)
         : less < 256 ? fo_warp_put_bytes(to, 60 << 2 | less << 8, 2)
                      : fo_warp_put_bytes(to, 61 << 2 | less << 8, 3);
    fo_warp_copy(to, from, size);
    return to + size;
}

FO_INLINE uint8_t *fo_put_copy(uint8_t *to, uint32_t distance, uint32_t length) {
    while (length > 64) {
        uint32_t part = length < 64 + FO_SHORTEST_MATCH ? 60 : 64;
        to = fo_warp_put_bytes(to, 2 | (part - 1) << 2 | distance << 8, 3);
        length -= part;
    }
    uint32_t is_near = (length < 12) & (distance < 2048);
    uint32_t near = 1 | (length - 4) << 2 | distance >> 8 << 5, far = 2 | (length - 1) << 2;
    return fo_warp_put_bytes(to, (far ^ ((far ^ near) & (0 - is_near))) | distance << 8,
                             (int32_t)(3 - is_near));
}

/* Where the bytes from `at` on first differ from those `distance` before. */
FO_INLINE int32_t fo_end_of_match(const uint8_t *in, int32_t size, int32_t at, int32_t distance) {
    for (;; at += 8 * FO_WARP) {
        int32_t mine = at + 8 * fo_lane();
        uint64_t differences =
            mine < size ? fo_load64(in + mine) ^ fo_load64(in + mine - distance) : 1;
        uint32_t ends = fo_ballot(differences != 0);
        if (!ends) continue;
        uint32_t end = differences ? (uint32_t)(mine + fo_trailing_zeros(differences) / 8) : 0;
        end = fo_shuffle32(end, fo_trailing_zeros(ends));
        return FO_MIN((int32_t)end, size);
    }
}

/* Moves `*at` on to a match and gives its distance, or 0 at the end. The longer there has been none
 * since `done`, the more positions it skips. */
FO_INLINE int32_t fo_next_match(const uint8_t *in, int32_t size, int32_t done, int32_t *at,
                                uint16_t *table) {
    for (int32_t step; *at <= size - FO_SHORTEST_MATCH; *at += FO_WARP * step) {
        step = 1 + ((*at - done) >> 5);
        int32_t mine = *at + fo_lane() * step;
        bool inside = mine <= size - FO_SHORTEST_MATCH;
        uint32_t word = inside ? fo_load32(in + mine) : 0, slot = fo_squeeze_slot(word);
        uint32_t peers = fo_match(word) & ((1U << fo_lane()) - 1);
        int32_t from = peers ? *at + (63 - fo_leading_zeros(peers)) * step : table[slot];
        uint32_t hits = fo_ballot(inside && fo_load32(in + from) == word);
        int first = hits ? fo_trailing_zeros(hits) : FO_WARP;
        if (inside && fo_lane() <= first) table[slot] = (uint16_t)mine;
        fo_warp_sync();
        if (!hits) continue;
        *at += first * step;
        return *at - (int32_t)fo_shuffle32((uint32_t)from, first);
    }
    return 0;
}

FO_INLINE uint8_t *fo_squeeze_piece(const uint8_t *in, int32_t size, uint8_t *to, uint16_t *table) {
    FO_EACH_LANE (i, FO_SQUEEZE_SLOTS) table[i] = 0;
    fo_warp_sync();
    int32_t done = 0, distance;
    for (int32_t at = 1; (distance = fo_next_match(in, size, done, &at, table)) > 0; at = done) {
        int32_t end = fo_end_of_match(in, size, at + FO_SHORTEST_MATCH, distance);
        to = fo_put_literal(to, in + done, at - done);
        to = fo_put_copy(to, (uint32_t)distance, (uint32_t)(end - at));
        done = end;
        if (fo_lane() == 0) table[fo_squeeze_slot(fo_load32(in + end - 1))] = (uint16_t)(end - 1);
        fo_warp_sync();
    }
    return fo_put_literal(to, in + done, size - done);
}

typedef struct fo_squeeze_args {
    const fo_squeeze_job *jobs;
    int64_t count;
    fo_text *pieces;
} fo_squeeze_args;

FO_KERNEL(fo_squeeze) {
    FO_SHARED uint16_t tables[FO_BLOCK / FO_WARP][FO_SQUEEZE_SLOTS];
    FO_EACH_WARP (i, args.count) {
        const fo_squeeze_job job = args.jobs[i];
        uint8_t *to = job.out;
        if (job.whole_size >= 0) to = fo_warp_put_varint(to, (uint64_t)job.whole_size);
        to = fo_squeeze_piece(job.in, job.size, to, tables[fo_block_thread() / FO_WARP]);
        if (fo_lane() == 0) args.pieces[i] = fo_text_of(job.out, (int32_t)(to - job.out));
    }
}

#endif
