/* moving_kernels.h: counts, exact sums and the nth value of every row's frame. Each is a difference
 * of running sums, so a row costs the same whatever the size of its frame. */
#ifndef FO_EXEC_WINDOW_MOVING_KERNELS_H
#define FO_EXEC_WINDOW_MOVING_KERNELS_H

#include "runtime/cell.h"
#include "runtime/grid.h"
#include "runtime/window.h"

/* An exact sum is kept in limbs of 32 bits, whose running sums cannot overflow 64. */
#define FO_MOST_LIMBS 4

typedef struct fo_mark_values_args {
    fo_column input;
    fo_frames frames;
    int64_t *counts;  /* how many values come before each row; NULL if every row counts */
    uint32_t *valued; /* the row of each value */
    int64_t index;    /* from 1 at the frame's start, or from -1 at its end */
    fo_column out;
    bool *found;
} fo_mark_values_args, fo_list_values_args, fo_count_in_frames_args, fo_take_nth_args;

FO_INLINE int64_t fo_values_before(const int64_t *counts, int64_t row) {
    return counts ? counts[row] : row;
}

FO_KERNEL(fo_mark_values) {
    FO_EACH (row, args.frames.rows) args.counts[row] = args.input.valid[row];
}

FO_KERNEL(fo_list_values) {
    FO_EACH (row, args.frames.rows)
        if (args.input.valid[row]) args.valued[args.counts[row]] = (uint32_t)row;
}

FO_KERNEL(fo_count_in_frames) {
    FO_EACH (row, args.frames.rows) {
        int64_t count = fo_values_before(args.counts, args.frames.end[row]) -
                        fo_values_before(args.counts, args.frames.first[row]);
        FO_VALUES(int64_t, args.out)[row] = count;
        args.found[row] = count > 0;
    }
}

FO_KERNEL(fo_take_nth) {
    FO_EACH (row, args.frames.rows) {
        int64_t first = fo_values_before(args.counts, args.frames.first[row]);
        int64_t end = fo_values_before(args.counts, args.frames.end[row]);
        int64_t at = args.index > 0 ? first + args.index - 1 : end + args.index;
        args.found[row] = at >= first && at < end;
        fo_take_chosen(&args.out, row, &args.input,
                       !args.found[row] ? -1
                       : args.counts    ? (int64_t)args.valued[at]
                                        : at);
    }
}

typedef struct fo_split_limbs_args {
    fo_column input;
    fo_frames frames;
    int32_t limb_count;
    int64_t *limbs[FO_MOST_LIMBS]; /* the lowest first; only the last has a sign */
    const bool *has_value;
    fo_i128 least, greatest;
    bool wraps; /* otherwise a sum that is too large is null */
    fo_column sums;
    bool *too_large;
} fo_split_limbs_args, fo_sum_limbs_args;

FO_KERNEL(fo_split_limbs) {
    FO_EACH (row, args.frames.rows) {
        fo_i128 value = fo_cell_wide(&args.input, row);
        for (int32_t l = 0; l < args.limb_count; l++, value >>= 32)
            args.limbs[l][row] = l < args.limb_count - 1 ? (uint32_t)value : (int64_t)value;
    }
}

FO_KERNEL(fo_sum_limbs) {
    FO_EACH (row, args.frames.rows) {
        uint32_t first = args.frames.first[row], end = args.frames.end[row];
        fo_u128 bits = 0;
        int64_t carry = 0;
        for (int32_t l = 0; l < FO_MOST_LIMBS; l++, carry >>= 32) {
            if (l < args.limb_count) carry += args.limbs[l][end] - args.limbs[l][first];
            bits = bits >> 32 | (fo_u128)(uint32_t)carry << 96;
        }
        fo_i128 sum = (fo_i128)bits;
        bool fits = carry == sum >> 127 && sum >= args.least && sum <= args.greatest;
        bool valid = args.has_value[row] && (fits || args.wraps);
        fo_cell_set_wide(&args.sums, row, valid ? sum : 0);
        args.sums.valid[row] = valid;
        args.too_large[row] = !fits;
    }
}

#endif
