/* bags_kernels.h: the order in which Spark gives a bag's values, and the values at given ranks. */
#ifndef FO_EXEC_TOTALS_BAGS_KERNELS_H
#define FO_EXEC_TOTALS_BAGS_KERNELS_H

#include "runtime/bag.h"
#include "runtime/cell.h"
#include "runtime/grid.h"
#include "runtime/murmur3.h"
#include "runtime/real_digits.h"

typedef struct fo_identify_reals_args {
    fo_column values;
    int64_t rows;
    fo_column bits;
} fo_identify_reals_args;

/* To Java's `equals` all NaNs are one, but the zeros are two. */
FO_KERNEL(fo_identify_reals) {
    uint64_t nan = args.values.rep == FO_F32 ? fo_f32_bits(fo_normalize_f32((float)FO_NAN))
                                             : fo_f64_bits(FO_NAN);
    FO_EACH (row, args.rows) {
        double value = fo_cell_real(&args.values, row);
        fo_cell_set_bits(&args.bits, row, value != value ? nan : fo_cell_bits(&args.values, row));
    }
}

typedef struct fo_find_last_rows_args {
    const uint32_t *groups, *entries;
    int64_t rows;
    fo_set_history *histories;
} fo_find_last_rows_args, fo_note_last_entries_args;

FO_KERNEL(fo_find_last_rows) {
    FO_EACH (row, args.rows)
        fo_atomic_max32(&args.histories[args.groups[row]].last_row, (uint32_t)row + 1);
}

FO_KERNEL(fo_note_last_entries) {
    FO_EACH (row, args.rows) {
        fo_set_history *history = &args.histories[args.groups[row]];
        if (history->last_row != row + 1) continue;
        history->last_row = 0;
        history->last_entry = args.entries[row];
    }
}

typedef struct fo_place_in_set_args {
    const uint32_t *groups;
    fo_column values;
    int64_t count;
    const int64_t *starts; /* of each group, once the entries are in order */
    const fo_set_history *histories;
    const int64_t *weights; /* NULL if sets were merged */
    int64_t *places;        /* where Spark's hash table has each value, as a key to sort by */
} fo_place_in_set_args, fo_place_zeros_args;

/* Scala's `##`. Strings, arrays and structs all hash their bytes. */
FO_INLINE uint32_t fo_scala_hash(const fo_column *values, int64_t row) {
    if (values->rep == FO_TEXT) return (uint32_t)fo_murmur3_text(fo_cell_text(values, row), 42);
    int64_t value = fo_cell_integer(values, row);
    if (values->rep == FO_BOOL) return value ? 1231 : 1237;
    return (uint32_t)(value == (int32_t)value ? value : value ^ value >> 32);
}

/* A mutable.HashSet goes through its buckets, and each holds its values in the order of their
 * hashes. Adding a value makes room for it even if it is there already, and merging sets makes room
 * only for the largest of them. */
FO_KERNEL(fo_place_in_set) {
    FO_EACH (entry, args.count) {
        uint32_t group = args.groups[entry], hash = fo_scala_hash(&args.values, entry);
        fo_set_history history = args.histories[group];
        int64_t room = history.largest + 1, buckets = 16;
        if (args.weights)
            room = args.starts[group + 1] - args.starts[group] + 1 +
                   (args.weights[history.last_entry] > 1);
        while (buckets < room * 4 / 3) buckets *= 2;
        hash ^= hash >> 16;
        args.places[entry] = (hash & (buckets - 1)) * (1LL << 32) + (int32_t)hash;
    }
}

/* A tally keeps the two zeros apart, and Spark's sort leaves them as its OpenHashMap has them. */
FO_KERNEL(fo_place_zeros) {
    FO_EACH (entry, args.count) {
        uint32_t group = args.groups[entry];
        int64_t size = args.starts[group + 1] - args.starts[group], slots = 64;
        while ((int64_t)(0.7 * (double)slots) < size) slots *= 2;
        bool negative = fo_f64_bits(fo_cell_real(&args.values, entry)) >> 63;
        args.places[entry] = fo_murmur3_i32(negative ? INT32_MIN : 0, 0) & (slots - 1);
    }
}

typedef enum fo_percentile_rule {
    FO_PERCENTILE_CONTINUOUS,
    FO_PERCENTILE_STEPPING, /* the same, but from the lower value by a part of the gap */
    FO_PERCENTILE_DISCRETE,
    FO_PERCENTILE_LOWER, /* percentile_disc's legacy rule */
} fo_percentile_rule;

typedef struct fo_take_modes_args {
    fo_column values; /* in order within each group */
    const int64_t *starts;
    int64_t group_count;
    fo_column out;
    const int64_t *weight_before; /* each entry, and the end */
    int32_t scale;                /* of decimals */
    fo_percentile_rule rule;
    double fraction;
} fo_take_modes_args, fo_take_percentiles_args;

FO_KERNEL(fo_take_modes) {
    FO_EACH (group, args.group_count) {
        if (args.starts[group] < args.starts[group + 1])
            fo_cell_copy(&args.out, group, &args.values, args.starts[group]);
        else
            fo_cell_set_null(&args.out, group);
    }
}

/* The entry of the value that has `rank` of its group's before it. */
FO_INLINE int64_t fo_entry_at(const fo_take_percentiles_args *args, int64_t group, int64_t rank) {
    int64_t low = args->starts[group], base = args->weight_before[low];
    for (int64_t high = args->starts[group + 1] - 1; low < high;) {
        int64_t probe = low + (high - low) / 2;
        if (args->weight_before[probe + 1] - base <= rank)
            low = probe + 1;
        else
            high = probe;
    }
    return low;
}

FO_INLINE double fo_entry_real(const fo_take_percentiles_args *args, int64_t entry) {
    if (fo_is_real(args->values.rep)) return fo_cell_real(&args->values, entry);
    fo_i128 value = fo_cell_wide(&args->values, entry);
    double magnitude = fo_digits_to_real(fo_magnitude(value), args->scale, 64);
    return value < 0 ? -magnitude : magnitude;
}

/* As Java casts one that is not too small. */
FO_INLINE int64_t fo_truncated(double x) {
    return x >= 9223372036854775808.0 ? INT64_MAX : (int64_t)x;
}

FO_INLINE double fo_percentile(const fo_take_percentiles_args *args, int64_t group,
                               int64_t weight) {
    if (args->rule == FO_PERCENTILE_DISCRETE) {
        int64_t rank = fo_truncated(FO_LIBM(ceil)((double)weight * args->fraction)) - 1;
        return fo_entry_real(args, fo_entry_at(args, group, rank));
    }
    double position = (double)(weight - 1) * args->fraction;
    double below = FO_LIBM(floor)(position), above = FO_LIBM(ceil)(position);
    int64_t low = fo_entry_at(args, group, fo_truncated(below));
    int64_t high = fo_entry_at(args, group, fo_truncated(above));
    if (args->rule == FO_PERCENTILE_LOWER ||
        fo_cell_compare(&args->values, low, &args->values, high) == 0)
        return fo_entry_real(args, low);
    double from = fo_entry_real(args, low), to = fo_entry_real(args, high);
    return args->rule == FO_PERCENTILE_STEPPING
               ? from + (position - below) * (to - from)
               : (above - position) * from + (position - below) * to;
}

FO_KERNEL(fo_take_percentiles) {
    FO_EACH (group, args.group_count) {
        int64_t first = args.starts[group], end = args.starts[group + 1];
        int64_t weight = args.weight_before[end] - args.weight_before[first];
        double value = first < end ? fo_percentile(&args, group, weight) : 0;
        fo_cell_set_bits(&args.out, group,
                         args.out.rep == FO_F64 ? fo_f64_bits(value)
                                                : (uint64_t)fo_truncated(value));
        args.out.valid[group] = first < end;
    }
}

#endif
