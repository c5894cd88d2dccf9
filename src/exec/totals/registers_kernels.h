/* registers_kernels.h: HyperLogLog++ registers, bit for bit as Spark has them. */
#ifndef FO_EXEC_TOTALS_REGISTERS_KERNELS_H
#define FO_EXEC_TOTALS_REGISTERS_KERNELS_H

#include "runtime/cell.h"
#include "runtime/grid.h"
#include "runtime/libm.h"

#define FO_REGISTER_BITS 6
#define FO_REGISTER_MASK 63ULL
#define FO_REGISTERS_PER_WORD 10
#define FO_BIAS_NEIGHBOURS 6

typedef struct fo_registers_add_args {
    const fo_column *inputs; /* the hashes, or the words to merge */
    int64_t rows;
    const uint32_t *groups; /* NULL when all rows are in group 0 */
    uint64_t *state;
    int32_t index_bits, words;
} fo_registers_add_args, fo_registers_merge_args;

FO_INLINE uint64_t fo_greater_registers(uint64_t a, uint64_t b) {
    uint64_t greater = 0;
    for (int32_t i = 0; i < FO_REGISTERS_PER_WORD; i++) {
        uint64_t mask = FO_REGISTER_MASK << i * FO_REGISTER_BITS;
        greater |= FO_MAX(a & mask, b & mask);
    }
    return greater;
}

FO_INLINE void fo_raise_registers(uint64_t *word, uint64_t least) {
    for (uint64_t seen = *word, raised; (raised = fo_greater_registers(seen, least)) != seen;) {
        uint64_t before = fo_atomic_swap_if64(word, seen, raised);
        if (before == seen) break;
        seen = before;
    }
}

FO_INLINE uint64_t *fo_registers_of(const fo_registers_add_args *args, int64_t row) {
    return args->state + (int64_t)(args->groups ? args->groups[row] : 0) * args->words;
}

FO_KERNEL(fo_registers_add) {
    fo_column hashes = args.inputs[0];
    FO_EACH (row, args.rows) {
        if (!fo_is_valid(&hashes, row)) continue;
        uint64_t hash = FO_VALUES(uint64_t, hashes)[row];
        uint64_t rest = hash << args.index_bits | 1ULL << (args.index_bits - 1);
        uint64_t rank = (uint64_t)fo_leading_zeros(rest) + 1;
        uint32_t index = (uint32_t)(hash >> (64 - args.index_bits));
        uint32_t shift = index % FO_REGISTERS_PER_WORD * FO_REGISTER_BITS;
        uint64_t *word = fo_registers_of(&args, row) + index / FO_REGISTERS_PER_WORD;
        if ((*word >> shift & FO_REGISTER_MASK) < rank) fo_raise_registers(word, rank << shift);
    }
}

FO_KERNEL(fo_registers_merge) {
    FO_EACH (row, args.rows) {
        for (int32_t i = 0; i < args.words; i++) {
            uint64_t other = FO_VALUES(uint64_t, args.inputs[i])[row];
            if (other) fo_raise_registers(fo_registers_of(&args, row) + i, other);
        }
    }
}

typedef struct fo_registers_finish_args {
    const uint64_t *state;
    int64_t groups;
    int32_t index_bits, words;
    int64_t *out;     /* each group's estimate, or each word's column in turn */
    double threshold; /* up to which the count of empty registers is the better guide */
    const double *estimates, *biases;
    int32_t bias_count;
} fo_registers_finish_args, fo_registers_estimate_args;

FO_KERNEL(fo_registers_finish) {
    FO_EACH (group, args.groups)
        for (int32_t i = 0; i < args.words; i++)
            args.out[i * args.groups + group] = (int64_t)args.state[group * args.words + i];
}

/* The table is not quite in order, so the search takes the very steps that Java's does. */
FO_INLINE double fo_estimate_bias(const fo_registers_finish_args *args, double raw) {
    int32_t found = 0;
    for (int32_t high = args->bias_count - 1; found <= high;) {
        int32_t middle = (found + high) / 2;
        if (args->estimates[middle] < raw)
            found = middle + 1;
        else if (args->estimates[middle] > raw)
            high = middle - 1;
        else
            high = (found = middle) - 1;
    }
    int32_t low = FO_MAX(found - FO_BIAS_NEIGHBOURS + 1, 0);
    int32_t high = FO_MIN(low + FO_BIAS_NEIGHBOURS, args->bias_count);
    for (; high < args->bias_count; low++, high++) {
        double below = raw - args->estimates[low], above = raw - args->estimates[high];
        if (above * above >= below * below) break;
    }
    double sum = 0;
    for (int32_t i = low; i < high; i++) sum += args->biases[i];
    return sum / (high - low);
}

FO_KERNEL(fo_registers_estimate) {
    int32_t count = 1 << args.index_bits;
    double m = count, alpha = count == 16   ? 0.673
                              : count == 32 ? 0.697
                              : count == 64 ? 0.709
                                            : 0.7213 / (1 + 1.079 / m);
    FO_EACH (group, args.groups) {
        double inverse = 0, empty = 0;
        for (int32_t i = 0; i < count; i++) {
            uint64_t word = args.state[group * args.words + i / FO_REGISTERS_PER_WORD];
            uint64_t rank = word >> i % FO_REGISTERS_PER_WORD * FO_REGISTER_BITS & FO_REGISTER_MASK;
            inverse += fo_f64_of((1023 - rank) << 52);
            empty += rank == 0;
        }
        double raw = alpha * m * m / inverse, estimate = raw;
        double linear = empty > 0 ? m * FO_LIBM(log)(m / empty) : 0;
        if (empty > 0 && (linear <= args.threshold || raw <= 2.5 * m))
            estimate = linear;
        else if (raw < 5 * m)
            estimate -= fo_estimate_bias(&args, raw);
        args.out[group] = (int64_t)FO_LIBM(floor)(estimate + 0.5);
    }
}

#endif
