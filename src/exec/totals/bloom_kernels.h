/* bloom_kernels.h: builds and merges Bloom filters, bit for bit as Spark has them. */
#ifndef FO_EXEC_TOTALS_BLOOM_KERNELS_H
#define FO_EXEC_TOTALS_BLOOM_KERNELS_H

#include "runtime/bloom.h"
#include "runtime/cell.h"
#include "runtime/grid.h"

#define FO_BLOOM_HEADER_WORDS (FO_BLOOM_HEADER / 8)

/* A group's state is its filter. Until the end, the header only says whether any bit is set. */
typedef struct fo_bloom_add_args {
    fo_column column; /* the input, or at the end the output */
    int64_t rows;
    const uint32_t *groups; /* NULL when all rows are in group 0 */
    uint64_t *state;
    fo_bloom_shape shape;
} fo_bloom_add_args, fo_bloom_merge_args, fo_bloom_finish_args;

FO_INLINE uint64_t *fo_bloom_of(const fo_bloom_add_args *args, int64_t row) {
    int64_t group = args->groups ? args->groups[row] : 0;
    return args->state + group * (FO_BLOOM_HEADER_WORDS + args->shape.words);
}

FO_INLINE void fo_set_bit(uint64_t *words, uint64_t index) {
    uint64_t *word = words + index / 64, bit = 1ULL << index % 64;
    if (!FO_GPU) *word |= bit;
    for (uint64_t seen = *word; !(seen & bit);) seen = fo_atomic_swap_if64(word, seen, seen | bit);
}

FO_KERNEL(fo_bloom_add) {
    FO_EACH (row, args.rows) {
        if (!fo_is_valid(&args.column, row)) continue;
        uint64_t *filter = fo_bloom_of(&args, row);
        fo_bloom_probe probe =
            args.column.rep == FO_TEXT
                ? fo_bloom_probe_text(fo_cell_text(&args.column, row), args.shape)
                : fo_bloom_probe_i64(fo_cell_integer(&args.column, row), args.shape);
        for (int32_t i = 0; i < args.shape.probes; i++)
            fo_set_bit(filter + FO_BLOOM_HEADER_WORDS, fo_bloom_next(&probe, args.shape));
        if (!filter[0]) filter[0] = true;
    }
}

/* A word belongs to the same thread in every row. */
FO_KERNEL(fo_bloom_merge) {
    int32_t header = fo_bloom_header(args.shape);
    for (int64_t row = 0; row < args.rows; row++) {
        fo_text other = fo_cell_text(&args.column, row);
        uint64_t *filter = fo_bloom_of(&args, row), any = 0;
        FO_EACH (i, FO_MIN((other.size - header) / 8, args.shape.words)) {
            uint64_t word = fo_load64(other.data + header + 8 * i);
            filter[FO_BLOOM_HEADER_WORDS + i] |= word;
            any |= word;
        }
        if (any && !filter[0]) filter[0] = true;
    }
}

/* In a column that is nullable, an empty filter is null. */
FO_KERNEL(fo_bloom_finish) {
    fo_bloom_shape shape = args.shape;
    int32_t header = fo_bloom_header(shape);
    FO_EACH (group, args.rows) {
        uint64_t *filter = args.state + group * (FO_BLOOM_HEADER_WORDS + shape.words);
        bool valid = filter[0] || !args.column.valid;
        /* A shorter header starts later, so that it ends where the words begin. */
        bool has_seed = header == FO_BLOOM_HEADER;
        uint64_t version = (uint32_t)shape.version, probes = (uint32_t)shape.probes;
        uint64_t third = has_seed ? (uint32_t)shape.seed : probes;
        filter[0] = fo_reverse_bytes(has_seed ? version << 32 | probes : version);
        filter[1] = fo_reverse_bytes(third << 32 | (uint32_t)shape.words);
        const uint8_t *start = (const uint8_t *)filter + FO_BLOOM_HEADER - header;
        fo_text *views = FO_VALUES(fo_text, args.column);
        views[group] = valid ? fo_text_of(start, header + 8 * shape.words) : fo_text_of(NULL, 0);
        if (args.column.valid) args.column.valid[group] = valid;
    }
}

#endif
