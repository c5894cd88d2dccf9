/* zstd_kernels.h: zstd decompression for a card, in two launches.
 *
 * The host has read every header, so all blocks are entropy-decoded at once: one warp for a block's
 * literals and one for its sequences. Then a block of threads writes each stream, a tile at a time.
 * It finds where every byte of the tile comes from, and only then loads any. */
#ifndef FO_FORMATS_PARQUET_ZSTD_KERNELS_H
#define FO_FORMATS_PARQUET_ZSTD_KERNELS_H

#include "formats/parquet/zstd_layout_kernels.h"

enum {
    FO_ZSTD_SHARE = 16, /* of a tile's bytes, for each thread */
    FO_ZSTD_TILE = FO_ZSTD_SHARE * FO_GPU_BLOCK,
    FO_ZSTD_WINDOW = 3 * FO_GPU_BLOCK, /* the most sequences in a tile */
};

typedef struct fo_zstd_stream {
    const uint8_t *in;
    uint8_t *out;
    int32_t out_size, first_block, end_block;
} fo_zstd_stream;

/* Where its literals end among the block's, and its match in the block's output. */
typedef struct fo_zstd_sequence {
    uint32_t literal_end, end, offset;
} fo_zstd_sequence;

/* A block's recent offsets start as those that the one before left, which are not known yet. So an
 * offset's top two bits may name one of those, and the rest then says how much less this is. */
#define FO_ZSTD_INHERITED(index) (((uint32_t)(index) + 1) << 30 | 1U << 29)

typedef struct fo_zstd_summary {
    uint32_t size; /* over FO_ZSTD_BLOCK if it is damaged */
    uint32_t recent[3];
} fo_zstd_summary;

FO_INLINE uint32_t fo_zstd_resolve(uint32_t offset, const uint32_t *recent) {
    uint32_t name = offset >> 30;
    if (name == 0) return offset;
    return (name == 1   ? recent[0]
            : name == 2 ? recent[1]
                        : recent[2]) +
           offset - FO_ZSTD_INHERITED(name - 1);
}

typedef struct fo_zstd_unpack_args {
    const fo_zstd_stream *streams;
    const fo_zstd_block *blocks;
    int64_t stream_count, block_count;
    uint8_t *literals;
    fo_zstd_sequence *sequences; /* one more for each block: the literals after its last match */
    fo_zstd_summary *summaries;
    bool *damaged;
} fo_zstd_unpack_args, fo_zstd_expand_args;

/* A warp's shared memory. */
typedef union fo_zstd_desk {
    uint16_t huffman[1 << FO_ZSTD_HUFFMAN_BITS]; /* a symbol above the length of its code */
    struct {
        fo_zstd_state states[FO_ZSTD_CODES][FO_ZSTD_STATES];
        uint16_t next[FO_ZSTD_CODES][FO_ZSTD_SYMBOLS];
        uint8_t extra_bits[FO_ZSTD_CODES][FO_ZSTD_SYMBOLS];
        uint32_t bases[FO_ZSTD_CODES][FO_ZSTD_SYMBOLS];
    } fse;
} fo_zstd_desk;

/* Literals. */

FO_INLINE void fo_zstd_build_huffman(const fo_zstd_block *block, uint16_t *table) {
    FO_EACH_LANE (symbol, 256) {
        int32_t weight = block->weights[symbol], first = 0;
        FO_ROLLED for (int32_t other = 0; weight && other < 256; other++) {
            int32_t theirs = block->weights[other];
            if (theirs < weight + (other < symbol)) first += 1 << theirs >> 1;
        }
        FO_ROLLED for (int32_t i = 0; i < 1 << weight >> 1; i++) table[first + i] =
            (uint16_t)(symbol << 8 | (block->huffman_bits + 1 - weight));
    }
    fo_warp_sync();
}

FO_INLINE bool fo_zstd_read_huffman(const uint8_t *in, int32_t size, const uint16_t *table,
                                    int32_t bits, uint8_t *out, int32_t count) {
    enum { AT_ONCE = 56 / FO_ZSTD_HUFFMAN_BITS };
    int32_t left = fo_zstd_bit_count(in, size), done = 0;
    while (done < count && left >= 0) {
        uint64_t word = fo_zstd_bits(in, left - 56, 56) << 8;
        for (int32_t k = 0; k < AT_ONCE && done < count; k++) {
            uint32_t entry = table[word >> (64 - bits)];
            out[done++] = (uint8_t)(entry >> 8);
            word <<= entry & 255;
            left -= (int32_t)(entry & 255);
        }
    }
    return left == 0;
}

FO_INLINE bool fo_zstd_unpack_literals(const fo_zstd_block *block, const uint8_t *in, uint8_t *out,
                                       fo_zstd_desk *desk) {
    int32_t streams = block->huffman_streams, count = block->literal_count;
    if (streams == 0) return true;
    fo_zstd_build_huffman(block, desk->huffman);
    int32_t each = (count + streams - 1) / streams;
    bool sound = true;
    FO_EACH_LANE (i, streams)
        sound &= fo_zstd_read_huffman(in + block->literals_at[i],
                                      block->literals_at[i + 1] - block->literals_at[i],
                                      desk->huffman, block->huffman_bits, out + (int64_t)i * each,
                                      FO_MIN(each, count - i * each));
    return sound;
}

/* Sequences. */

FO_TABLE uint8_t fo_zstd_literal_length_bits[] = {1, 1, 1, 1,  2,  2,  3,  3,  4,  6,
                                                  7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
FO_TABLE uint8_t fo_zstd_match_length_bits[] = {1, 1, 1, 1,  2,  2,  3,  3,  4,  4, 5,
                                                7, 8, 9, 10, 11, 12, 13, 14, 15, 16};

FO_INLINE uint8_t fo_zstd_extra_bits(int32_t code, int32_t symbol) {
    if (code == FO_ZSTD_OFFSET) return (uint8_t)FO_MIN(symbol, 31);
    if (code == FO_ZSTD_MATCH_LENGTH)
        return symbol < 32 ? 0 : fo_zstd_match_length_bits[symbol - 32];
    return symbol < 16 || symbol > 35 ? 0 : fo_zstd_literal_length_bits[symbol - 16];
}

/* Each symbol's values start where those of the one before end. */
FO_INLINE void fo_zstd_build_codes(const fo_zstd_block *block, fo_zstd_desk *desk) {
    FO_EACH_LANE (code, FO_ZSTD_CODES) {
        fo_zstd_build_states(&block->codes[code], desk->fse.states[code], desk->fse.next[code]);
        uint32_t base = code == FO_ZSTD_MATCH_LENGTH ? 3 : code == FO_ZSTD_OFFSET;
        FO_ROLLED for (int32_t symbol = 0; symbol < FO_ZSTD_SYMBOLS; symbol++) {
            desk->fse.bases[code][symbol] = base;
            base += 1U << (desk->fse.extra_bits[code][symbol] = fo_zstd_extra_bits(code, symbol));
        }
    }
    fo_warp_sync();
}

/* Takes the lowest bits off a word. */
FO_INLINE uint32_t fo_zstd_take(uint64_t *word, int32_t count) {
    uint32_t taken = (uint32_t)(*word & ((1ULL << count) - 1));
    *word >>= count;
    return taken;
}

/* Moves the offset that `value` stands for to the front. */
FO_INLINE void fo_zstd_use_offset(uint32_t *recent, uint32_t value, bool has_literals) {
    uint32_t index = value > 3 ? 4 : value - has_literals;
    if (index == 0) return;
    uint32_t offset = index == 1   ? recent[1]
                      : index == 2 ? recent[2]
                      : index == 3 ? recent[0] - 1
                                   : value - 3;
    if (index > 1) recent[2] = recent[1];
    recent[1] = recent[0];
    recent[0] = offset;
}

/* One thread's work. Gives the last sequence, which ends beyond any block if there is damage. */
FO_INLINE fo_zstd_sequence fo_zstd_read_sequences(const fo_zstd_block *block, const uint8_t *in,
                                                  const fo_zstd_desk *desk, fo_zstd_sequence *out,
                                                  uint32_t *recent) {
    enum {
        LITERAL = FO_ZSTD_LITERAL_LENGTH,
        OFFSET = FO_ZSTD_OFFSET,
        MATCH = FO_ZSTD_MATCH_LENGTH
    };
    fo_zstd_sequence last = {0, 0, 0};
    int32_t left = fo_zstd_bit_count(in, block->end - block->sequences_at),
            count = block->sequence_count;
    uint32_t at[FO_ZSTD_CODES], largest = 0;
    for (int32_t code = 0; code < FO_ZSTD_CODES; code++) {
        left -= block->codes[code].log;
        at[code] = (uint32_t)fo_zstd_bits(in, left, block->codes[code].log);
    }
    FO_ROLLED for (; count > 0 && last.end <= FO_ZSTD_BLOCK; count--) {
        fo_zstd_state state[FO_ZSTD_CODES];
        int32_t extra[FO_ZSTD_CODES];
        for (int32_t code = 0; code < FO_ZSTD_CODES; code++) {
            state[code] = desk->fse.states[code][at[code]];
            extra[code] = desk->fse.extra_bits[code][state[code].symbol];
            if (count == 1) state[code].bits = 0;
        }
        left -= extra[OFFSET] + extra[MATCH];
        uint64_t word = fo_zstd_bits(in, left, 56);
        uint32_t match =
            desk->fse.bases[MATCH][state[MATCH].symbol] + fo_zstd_take(&word, extra[MATCH]);
        uint32_t offset =
            desk->fse.bases[OFFSET][state[OFFSET].symbol] + fo_zstd_take(&word, extra[OFFSET]);
        left -= extra[LITERAL] + state[LITERAL].bits + state[MATCH].bits + state[OFFSET].bits;
        word = fo_zstd_bits(in, left, 56);
        at[OFFSET] = state[OFFSET].base + fo_zstd_take(&word, state[OFFSET].bits);
        at[MATCH] = state[MATCH].base + fo_zstd_take(&word, state[MATCH].bits);
        at[LITERAL] = state[LITERAL].base + fo_zstd_take(&word, state[LITERAL].bits);
        uint32_t literals =
            desk->fse.bases[LITERAL][state[LITERAL].symbol] + fo_zstd_take(&word, extra[LITERAL]);

        fo_zstd_use_offset(recent, offset, literals > 0);
        largest |= offset;
        last.literal_end += literals;
        last.end += literals + match;
        last.offset = recent[0];
        *out++ = last;
    }
    if (left != 0 || largest >> 30 || last.literal_end > (uint32_t)block->literal_count)
        last.end = 2 * FO_ZSTD_BLOCK, last.literal_end = 0;
    return last;
}

FO_INLINE void fo_zstd_unpack_sequences(const fo_zstd_block *block, const uint8_t *in,
                                        fo_zstd_sequence *out, fo_zstd_summary *result,
                                        fo_zstd_desk *desk) {
    if (block->sequence_count) fo_zstd_build_codes(block, desk);
    if (fo_lane() > 0) return;
    fo_zstd_summary summary = {0,
                               {FO_ZSTD_INHERITED(0), FO_ZSTD_INHERITED(1), FO_ZSTD_INHERITED(2)}};
    fo_zstd_sequence last = {0, 0, 0};
    if (block->sequence_count)
        last = fo_zstd_read_sequences(block, in + block->sequences_at, desk, out, summary.recent);
    summary.size = last.end += (uint32_t)block->literal_count - last.literal_end;
    last.literal_end = (uint32_t)block->literal_count;
    out[block->sequence_count] = last;
    *result = summary;
}

FO_KERNEL(fo_zstd_unpack) {
    FO_SHARED fo_zstd_desk desks[FO_BLOCK / FO_WARP];
    fo_zstd_desk *desk = &desks[fo_block_thread() / FO_WARP];
    FO_EACH_WARP (job, 2 * args.block_count) {
        const fo_zstd_block *block = &args.blocks[job / 2];
        const uint8_t *in = args.streams[block->stream].in;
        if (job % 2)
            fo_zstd_unpack_sequences(block, in, args.sequences + block->first_sequence,
                                     &args.summaries[job / 2], desk);
        else if (!fo_zstd_unpack_literals(block, in, args.literals + block->first_literal, desk))
            *args.damaged = true;
        fo_warp_sync();
    }
}

/* Output. */

/* A byte's source is a place in the stream's output or, with this bit, among the literals. */
#define FO_ZSTD_LITERAL 0x80000000U

/* A block's shared memory. The window starts with the sequence before the tile's first. */
typedef struct fo_zstd_table {
    fo_zstd_sequence window[1 + FO_ZSTD_WINDOW];
    uint32_t sources[FO_ZSTD_TILE + FO_ZSTD_TILE / 32];
} fo_zstd_table;

typedef struct fo_zstd_tile {
    const uint8_t *literals;
    uint32_t literal_mask; /* 0 if one literal repeats */
    uint32_t origin;       /* of the zstd block in the output, from which the others count */
    uint32_t start, end;
    int32_t sequences;
} fo_zstd_tile;

/* Gaps spread the banks. */
FO_INLINE volatile uint32_t *fo_zstd_source(fo_zstd_table *table, uint32_t byte) {
    return &table->sources[byte + byte / 32];
}

/* The place in the window of the first sequence that ends after `at`. */
FO_INLINE int32_t fo_zstd_find(const fo_zstd_table *table, int32_t count, uint32_t at) {
    int32_t low = 1;
    for (int32_t high = count + 1; low < high;) {
        int32_t middle = (low + high) / 2;
        if (table->window[middle].end <= at)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A match that overlaps itself repeats what precedes it. False if one starts before the stream. */
FO_INLINE bool fo_zstd_trace(fo_zstd_table *table, const fo_zstd_tile *tile, uint32_t at,
                             uint32_t end) {
    bool sound = true;
    for (int32_t i = fo_zstd_find(table, tile->sequences, at); at < end; i++) {
        const fo_zstd_sequence before = table->window[i - 1], own = table->window[i];
        uint32_t match = before.end + own.literal_end - before.literal_end,
                 stop = FO_MIN(own.end, end);
        FO_ROLLED for (; at < FO_MIN(match, stop); at++) * fo_zstd_source(table, at - tile->start) =
            FO_ZSTD_LITERAL | ((before.literal_end + at - before.end) & tile->literal_mask);
        if (at == stop) continue;
        bool reaches = own.offset - 1 < tile->origin + match;
        uint32_t within =
            reaches && at - match >= own.offset ? (at - match) % own.offset : at - match;
        sound &= reaches;
        FO_ROLLED for (; at < stop; at++, within = within + 1 == own.offset ? 0 : within + 1) *
            fo_zstd_source(table, at - tile->start) =
            reaches ? tile->origin + match - own.offset + within : FO_ZSTD_LITERAL;
    }
    return sound;
}

/* A source within the tile is replaced by its own. Threads race, but any value that they see leads
 * to the same byte. */
FO_INLINE void fo_zstd_write_share(fo_zstd_table *table, const fo_zstd_tile *tile, uint8_t *out,
                                   uint32_t share) {
    uint32_t first = tile->origin + tile->start, size = tile->end - tile->start;
    FO_ROLLED for (uint32_t byte = share; byte < size; byte += FO_GPU_BLOCK) {
        volatile uint32_t *mine = fo_zstd_source(table, byte);
        for (uint32_t source = *mine; source - first < size; *mine = source)
            source = *fo_zstd_source(table, source - first);
    }
    uint8_t bytes[FO_ZSTD_SHARE];
    for (uint32_t k = 0; k < FO_ZSTD_SHARE; k++) {
        uint32_t byte = share + k * FO_GPU_BLOCK,
                 source = byte < size ? *fo_zstd_source(table, byte) : FO_ZSTD_LITERAL;
        bytes[k] = (source & FO_ZSTD_LITERAL ? tile->literals : out)[source & ~FO_ZSTD_LITERAL];
    }
    for (uint32_t k = 0; k < FO_ZSTD_SHARE; k++)
        if (share + k * FO_GPU_BLOCK < size) out[first + share + k * FO_GPU_BLOCK] = bytes[k];
}

FO_INLINE bool fo_zstd_write_block(fo_zstd_table *table, fo_zstd_tile tile, uint8_t *out,
                                   const fo_zstd_sequence *sequences, int32_t count,
                                   const uint32_t *recent) {
    bool sound = true;
    for (int32_t done = 0; done < count; tile.start = tile.end) {
        tile.sequences = FO_MIN(count - done, FO_ZSTD_WINDOW);
        FO_EACH_IN_BLOCK (i, tile.sequences + 1) {
            fo_zstd_sequence sequence = {0, 0, 0};
            if (done + i > 0) sequence = sequences[done + i - 1];
            sequence.offset = fo_zstd_resolve(sequence.offset, recent);
            table->window[i] = sequence;
        }
        fo_block_sync();
        tile.end = FO_MIN(tile.start + FO_ZSTD_TILE, table->window[tile.sequences].end);
        done += fo_zstd_find(table, tile.sequences, tile.end) - 1;
        FO_EACH_IN_BLOCK (share, FO_GPU_BLOCK) {
            uint32_t at = tile.start + (uint32_t)share * FO_ZSTD_SHARE;
            sound &= fo_zstd_trace(table, &tile, at, FO_MIN(at + FO_ZSTD_SHARE, tile.end));
        }
        fo_block_sync();
        FO_EACH_IN_BLOCK (share, FO_GPU_BLOCK)
            fo_zstd_write_share(table, &tile, out, (uint32_t)share);
    }
    return sound;
}

FO_KERNEL(fo_zstd_expand) {
    FO_SHARED fo_zstd_table table;
    FO_EACH_BLOCK (s, args.stream_count) {
        const fo_zstd_stream stream = args.streams[s];
        uint32_t written = 0, recent[3] = {1, 4, 8};
        int32_t next = stream.first_block;
        for (; next < stream.end_block; next++) {
            const fo_zstd_block *block = &args.blocks[next];
            fo_zstd_summary summary = args.summaries[next];
            if (summary.size > FO_MIN((uint32_t)stream.out_size - written, FO_ZSTD_BLOCK)) break;
            fo_zstd_tile tile = {block->huffman_streams ? args.literals + block->first_literal
                                                        : stream.in + block->literals_at[0],
                                 block->literal_repeats ? 0 : ~0U,
                                 written,
                                 0,
                                 0,
                                 0};
            if (!fo_zstd_write_block(&table, tile, stream.out,
                                     args.sequences + block->first_sequence,
                                     block->sequence_count + 1, recent))
                *args.damaged = true;
            written += summary.size;
            for (int k = 0; k < 3; k++)
                summary.recent[k] = fo_zstd_resolve(summary.recent[k], recent);
            for (int k = 0; k < 3; k++) recent[k] = summary.recent[k];
        }
        if (next < stream.end_block || written != (uint32_t)stream.out_size) *args.damaged = true;
    }
}

#endif
