/* zstd_layout_kernels.h: a zstd block as the host describes it to a card, and the parts of the
 * format (RFC 8878) that both of them read. */
#ifndef FO_FORMATS_PARQUET_ZSTD_LAYOUT_KERNELS_H
#define FO_FORMATS_PARQUET_ZSTD_LAYOUT_KERNELS_H

#include "runtime/grid.h"

enum {
    FO_ZSTD_BLOCK = 1 << 17, /* the most output that one gives */
    FO_ZSTD_SYMBOLS = 53,    /* of the largest alphabet among the three codes of a sequence */
    FO_ZSTD_STATES = 1 << 9,
    FO_ZSTD_HUFFMAN_BITS = 11,
};

enum { FO_ZSTD_LITERAL_LENGTH, FO_ZSTD_OFFSET, FO_ZSTD_MATCH_LENGTH, FO_ZSTD_CODES };

/* The shares add up to 2^log. One of -1 counts as 1. */
typedef struct fo_zstd_code {
    int16_t shares[FO_ZSTD_SYMBOLS];
    int16_t log;
} fo_zstd_code;

/* Positions are within the stream. A raw or repeated block is literals alone. */
typedef struct fo_zstd_block {
    int32_t stream;
    int32_t literal_count, sequence_count;
    int32_t huffman_streams; /* 0 if the literals are stored as they are, or as one that repeats */
    bool literal_repeats;
    int32_t literals_at[5], sequences_at, end;
    int64_t first_literal, first_sequence; /* in the scratch memory of all blocks */

    int32_t huffman_bits; /* 0 until a block has had a tree */
    uint8_t weights[256];
    fo_zstd_code codes[FO_ZSTD_CODES];
} fo_zstd_block;

FO_INLINE int32_t fo_top_bit(uint32_t x) { return 63 - fo_leading_zeros(x); }

/* Bits are read from the end, behind the highest that is set. Negative if there is none. */
FO_INLINE int32_t fo_zstd_bit_count(const uint8_t *data, int32_t size) {
    return size > 0 && data[size - 1] ? 8 * (size - 1) + fo_top_bit(data[size - 1]) : -1;
}

/* Up to 56 bits from bit `at` on. Those before the start are zeros. */
FO_INLINE uint64_t fo_zstd_bits(const uint8_t *data, int32_t at, int32_t count) {
    uint64_t word =
        at >= 0 ? fo_load64(data + (at >> 3)) >> (at & 7) : fo_load64(data) << FO_MIN(-at, 63);
    return word & ((1ULL << count) - 1);
}

/* A state gives a symbol, and the next is its `base` plus some bits. */
typedef struct __attribute__((aligned(4))) fo_zstd_state {
    uint16_t base;
    uint8_t symbol, bits;
} fo_zstd_state;

/* `next` is scratch, with room for each symbol. */
FO_ROUTINE void fo_zstd_build_states(const fo_zstd_code *code, fo_zstd_state *states,
                                     uint16_t *next) {
    int32_t size = 1 << code->log, high = size, at = 0;
    FO_ROLLED for (int32_t symbol = 0; symbol < FO_ZSTD_SYMBOLS; symbol++) {
        bool is_rare = code->shares[symbol] < 0;
        next[symbol] = is_rare ? 1 : (uint16_t)code->shares[symbol];
        if (is_rare) states[--high].symbol = (uint8_t)symbol;
    }
    FO_ROLLED for (int32_t symbol = 0; symbol < FO_ZSTD_SYMBOLS; symbol++) {
        FO_ROLLED for (int32_t left = code->shares[symbol]; left > 0; left--) {
            states[at].symbol = (uint8_t)symbol;
            do at = (at + (size >> 1) + (size >> 3) + 3) & (size - 1);
            while (at >= high);
        }
    }
    FO_ROLLED for (int32_t i = 0; i < size; i++) {
        uint32_t rank = next[states[i].symbol]++;
        states[i].bits = (uint8_t)(code->log - fo_top_bit(rank));
        states[i].base = (uint16_t)((rank << states[i].bits) - (uint32_t)size);
    }
}

#endif
