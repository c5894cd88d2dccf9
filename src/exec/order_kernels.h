/* order_kernels.h: compares rows by sort keys. Sorting is a merge sort of 128-bit entries: the
 * first 96 bits of the keys, in a form that compares as a number, and then the row. A key takes
 * only the bits that its values need. Most comparisons need nothing else, and equal keys keep their
 * order. */
#ifndef FO_EXEC_ORDER_KERNELS_H
#define FO_EXEC_ORDER_KERNELS_H

#include "runtime/grid.h"
#include "runtime/sort_key.h"

#define FO_PREFIX_BITS 96
#define FO_FIRST_RUN 8

/* How much of an entry a key takes; a string takes all that is left. */
FO_INLINE int32_t fo_key_bits(const fo_column *column) {
    return (column->valid != NULL) + (column->rep == FO_F32 ? 64 : 8 * fo_rep_width(column->rep));
}

/* The value in the top bits, ordered as unsigned numbers are. */
FO_INLINE fo_u128 fo_ordered_bits(const fo_column *column, int64_t row) {
    if (column->rep == FO_TEXT) {
        fo_text text = fo_cell_text(column, row);
        uint64_t second = text.size > 8 ? fo_load_upto64(text.data + 8, text.size - 8) : 0;
        return (fo_u128)fo_reverse_bytes(fo_load_upto64(text.data, text.size)) << 64 |
               fo_reverse_bytes(second);
    }
    if (fo_is_real(column->rep)) {
        uint64_t bits = fo_f64_bits(fo_normalize_f64(fo_cell_real(column, row)));
        return (fo_u128)(bits >> 63 ? ~bits : bits | 1ULL << 63) << 64;
    }
    fo_u128 at_top = (fo_u128)fo_cell_wide(column, row) << (128 - 8 * fo_rep_width(column->rep));
    return at_top ^ (fo_u128)1 << 127;
}

/* The highest word of a key's ordered bits, at its greatest and, inverted, at its least. */
typedef struct fo_key_extent {
    uint64_t greatest, inverted_least, count;
} fo_key_extent;

typedef struct fo_measure_key_args {
    fo_column column;
    int64_t rows;
    fo_key_extent *extent;
} fo_measure_key_args;

FO_INLINE void fo_extend(fo_key_extent *extent, const fo_column *column, int64_t row) {
    if (!fo_is_valid(column, row)) return;
    uint64_t word = (uint64_t)(fo_ordered_bits(column, row) >> 64);
    extent->greatest = FO_MAX(extent->greatest, word);
    extent->inverted_least = FO_MAX(extent->inverted_least, ~word);
    extent->count++;
}

FO_KERNEL(fo_measure_key) {
    fo_key_extent own = {0, 0, 0};
    fo_column column = args.column;
    FO_FOR_REP(column, FO_EACH (row, args.rows) fo_extend(&own, &column, row));
    fo_atomic_max64(&args.extent->greatest, own.greatest);
    fo_atomic_max64(&args.extent->inverted_least, own.inverted_least);
    fo_grid_count(&args.extent->count, own.count);
}

/* A key's ordered bits, less `least` in their highest word, start with `unused` zeros. */
typedef struct fo_key_packing {
    uint64_t least;
    int32_t unused;
} fo_key_packing;

typedef struct fo_start_runs_args {
    const fo_sort_key *keys;
    const fo_key_packing *packings;
    int32_t key_count;
    bool prefix_decides; /* the keys fit it whole */
    int64_t rows;
    fo_u128 *from, *to;
    int64_t run, share; /* the length of the sorted runs; the entries that a thread merges */
    uint32_t *order;
} fo_start_runs_args, fo_merge_runs_args, fo_take_order_args;

FO_INLINE fo_u128 fo_entry_of(const fo_start_runs_args *args, int64_t row) {
    fo_u128 entry = 0;
    for (int32_t k = 0, used = 0; k < args->key_count && used < FO_PREFIX_BITS; k++) {
        const fo_sort_key *key = &args->keys[k];
        fo_key_packing packing = args->packings[k];
        int32_t width = fo_key_bits(&key->column) - packing.unused;
        fo_u128 bits = 0;
        if (fo_is_valid(&key->column, row))
            bits = (fo_ordered_bits(&key->column, row) - ((fo_u128)packing.least << 64))
                   << packing.unused;
        if (key->descending) bits = ~bits;
        if (key->column.valid)
            bits = bits >> 1 | (fo_u128)(fo_is_valid(&key->column, row) == key->nulls_first) << 127;
        if (width < 128) bits &= ~(~(fo_u128)0 >> width);
        entry |= bits >> used;
        used += width;
    }
    return entry >> 32 << 32 | (uint32_t)row;
}

FO_ROUTINE int32_t fo_break_tie(const fo_sort_key *keys, int32_t key_count, uint32_t i,
                                uint32_t j) {
    return fo_compare_rows(keys, i, keys, j, key_count);
}

FO_INLINE bool fo_entry_before(const fo_start_runs_args *args, fo_u128 a, fo_u128 b) {
    if (!args->prefix_decides && (a ^ b) >> 32 == 0) {
        int32_t order = fo_break_tie(args->keys, args->key_count, (uint32_t)a, (uint32_t)b);
        if (order) return order < 0;
    }
    return a < b;
}

FO_KERNEL(fo_start_runs) {
    FO_EACH (run, (args.rows + FO_FIRST_RUN - 1) / FO_FIRST_RUN) {
        int64_t first = run * FO_FIRST_RUN, end = FO_MIN(first + FO_FIRST_RUN, args.rows);
        for (int64_t row = first; row < end; row++) {
            fo_u128 entry = fo_entry_of(&args, row);
            int64_t at = row;
            for (; at > first && fo_entry_before(&args, entry, args.from[at - 1]); at--)
                args.from[at] = args.from[at - 1];
            args.from[at] = entry;
        }
    }
}

/* A thread finds by bisection where its share of two runs' merge begins, so any number of threads
 * can share a pair. `share` divides the length of a pair. */
FO_KERNEL(fo_merge_runs) {
    FO_EACH (part, (args.rows + args.share - 1) / args.share) {
        int64_t out = part * args.share, out_end = FO_MIN(out + args.share, args.rows);
        int64_t first = out & ~(2 * args.run - 1), middle = FO_MIN(first + args.run, args.rows);
        int64_t end = FO_MIN(middle + args.run, args.rows), crossing = middle + out;
        int64_t a = FO_MAX(first, crossing - end);
        for (int64_t high = FO_MIN(out, middle); a < high;) {
            int64_t probe = a + (high - a) / 2;
            if (fo_entry_before(&args, args.from[probe], args.from[crossing - probe - 1]))
                a = probe + 1;
            else
                high = probe;
        }
        int64_t b = crossing - a;
        for (; out < out_end && a < middle && b < end; out++) {
            bool from_b = fo_entry_before(&args, args.from[b], args.from[a]);
            args.to[out] = args.from[from_b ? b : a];
            a += !from_b;
            b += from_b;
        }
        for (int64_t rest = a < middle ? a : b; out < out_end; out++)
            args.to[out] = args.from[rest++];
    }
}

FO_KERNEL(fo_take_order) {
    FO_EACH (i, args.rows) args.order[i] = (uint32_t)args.from[i];
}

typedef struct fo_find_ranges_args {
    const fo_sort_key *keys, *bounds;
    int32_t key_count;
    int64_t rows, bound_count;
    uint32_t *ranges;
} fo_find_ranges_args;

FO_KERNEL(fo_find_ranges) {
    FO_EACH (row, args.rows) {
        int64_t low = 0;
        for (int64_t high = args.bound_count; low < high;) {
            int64_t probe = low + (high - low) / 2;
            if (fo_compare_rows(args.bounds, probe, args.keys, row, args.key_count) < 0)
                low = probe + 1;
            else
                high = probe;
        }
        args.ranges[row] = (uint32_t)low;
    }
}

#endif
