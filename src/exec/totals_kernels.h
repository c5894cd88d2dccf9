/* totals_kernels.h: adds a batch's rows to their groups' totals. All-zero state is a group that has
 * seen nothing. */
#ifndef FO_EXEC_TOTALS_KERNELS_H
#define FO_EXEC_TOTALS_KERNELS_H

#include "runtime/cell.h"
#include "runtime/grid.h"

/* 192 bits, so that no order of adding overflows; only the result is checked. */
typedef struct fo_exact_sum {
    uint64_t limbs[3], has_value;
} fo_exact_sum;

typedef struct fo_real_sum {
    double sum;
    uint64_t has_value;
} fo_real_sum;

typedef enum fo_choice { FO_CHOOSE_MIN, FO_CHOOSE_MAX, FO_CHOOSE_FIRST, FO_CHOOSE_LAST } fo_choice;

typedef struct fo_add_counts_args {
    fo_column input;
    int64_t rows;
    const uint32_t *groups; /* NULL when all rows are in group 0 */
    void *state;            /* for a choice, the best row of this batch plus one, as uint32_t */
    fo_choice choice;
    bool with_nulls;
    fo_column chosen;
    bool *has_chosen;
    fo_text *winners; /* the strings that are about to be chosen, and empty ones in other rows */
} fo_add_counts_args, fo_add_exact_args, fo_add_reals_args, fo_nominate_args, fo_copy_winners_args,
    fo_elect_args;

/* Where a row goes, and the lanes of its warp that go there too. They add up among themselves and
 * their leader alone touches memory, or a popular group would make the whole card queue. */
typedef struct fo_party {
    uint32_t group, lanes;
    bool present, leads;
} fo_party;

FO_INLINE fo_party fo_party_of(const fo_add_counts_args *args, int64_t row) {
    bool present = row < args->rows && fo_is_valid(&args->input, row);
    uint32_t group = !present ? UINT32_MAX : args->groups ? args->groups[row] : 0;
    uint32_t lanes = fo_match(group);
    fo_party party = {group, present ? lanes : 0, present, present && fo_lanes_before(lanes) == 0};
    return party;
}

/* Each leader visits the other lanes of its party; `lane` is a lane's own when it has no one left.
 */
#define FO_EACH_FOLLOWER(lane, party)                                                              \
    for (uint32_t lane, left = (party).leads ? (party).lanes & ((party).lanes - 1) : 0;            \
         (lane) = left ? fo_trailing_zeros(left) : fo_lane(), fo_ballot(left != 0);                \
         left &= left - 1)

FO_KERNEL(fo_add_counts) {
    FO_EACH_BY_WARP (row, args.rows) {
        fo_party party = fo_party_of(&args, row);
        if (party.leads)
            fo_atomic_add64((uint64_t *)args.state + party.group, fo_popcount(party.lanes));
    }
}

FO_KERNEL(fo_add_reals) {
    FO_EACH_BY_WARP (row, args.rows) {
        fo_party party = fo_party_of(&args, row);
        double own = party.present ? fo_cell_real(&args.input, row) : 0, sum = own;
        FO_EACH_FOLLOWER (lane, party) {
            double other = fo_f64_of(fo_shuffle64(fo_f64_bits(own), (int)lane));
            if ((int)lane != fo_lane()) sum += other;
        }
        if (!party.leads) continue;
        fo_real_sum *total = (fo_real_sum *)args.state + party.group;
        fo_atomic_add_f64(&total->sum, sum);
        total->has_value = true;
    }
}

/* Returns the carry. Adding zero is the usual case for the upper limbs, and touches nothing. */
FO_INLINE uint64_t fo_add_limb(uint64_t *limb, uint64_t value) {
    return value && fo_atomic_add64(limb, value) + value < value;
}

FO_KERNEL(fo_add_exact) {
    FO_EACH_BY_WARP (row, args.rows) {
        fo_party party = fo_party_of(&args, row);
        fo_i128 own = party.present ? fo_cell_wide(&args.input, row) : 0;
        fo_u128 low = (uint64_t)own; /* the sum is high * 2^64 + low, and neither can overflow */
        fo_i128 high = own >> 64;
        FO_EACH_FOLLOWER (lane, party) {
            uint64_t other_low = fo_shuffle64((uint64_t)own, (int)lane);
            int64_t other_high = (int64_t)fo_shuffle64((uint64_t)(own >> 64), (int)lane);
            if ((int)lane == fo_lane()) continue;
            low += other_low;
            high += other_high;
        }
        if (!party.leads) continue;
        fo_exact_sum *total = (fo_exact_sum *)args.state + party.group;
        high += (fo_i128)(low >> 64) + fo_add_limb(&total->limbs[0], (uint64_t)low);
        fo_add_limb(&total->limbs[2],
                    (uint64_t)(high >> 64) + fo_add_limb(&total->limbs[1], (uint64_t)high));
        total->has_value = true;
    }
}

typedef struct fo_finish_exact_args {
    const void *state;
    int64_t groups;
    fo_column sums;
    bool *too_large;
    fo_i128 least, greatest;
    bool wraps; /* otherwise a sum that is too large is null */
} fo_finish_exact_args, fo_finish_reals_args;

FO_KERNEL(fo_finish_exact) {
    FO_EACH (group, args.groups) {
        fo_exact_sum total = ((const fo_exact_sum *)args.state)[group];
        fo_i128 sum = (fo_i128)((fo_u128)total.limbs[1] << 64 | total.limbs[0]);
        bool fits =
            (int64_t)total.limbs[2] == sum >> 127 && sum >= args.least && sum <= args.greatest;
        bool valid = total.has_value && (fits || args.wraps);
        if (args.sums.rep == FO_I128)
            FO_VALUES(fo_i128, args.sums)[group] = valid ? sum : 0;
        else
            FO_VALUES(int64_t, args.sums)[group] = valid ? (int64_t)sum : 0;
        args.sums.valid[group] = valid;
        args.too_large[group] = !fits;
    }
}

FO_KERNEL(fo_finish_reals) {
    FO_EACH (group, args.groups) {
        fo_real_sum total = ((const fo_real_sum *)args.state)[group];
        FO_VALUES(double, args.sums)[group] = total.sum;
        args.sums.valid[group] = total.has_value != 0;
    }
}

/* A choice of any type is made in two steps: the rows of a batch contend for their group by number,
 * and then each winner alone writes its value. Of equal values the earliest wins, as in Spark. */
FO_INLINE bool fo_beats(const fo_nominate_args *args, int64_t row, const fo_column *column,
                        int64_t other, bool other_is_earlier) {
    if (args->choice == FO_CHOOSE_FIRST) return !other_is_earlier;
    if (args->choice == FO_CHOOSE_LAST) return other_is_earlier;
    int32_t order = fo_cell_compare(&args->input, row, column, other);
    return order ? (order < 0) == (args->choice == FO_CHOOSE_MIN) : !other_is_earlier;
}

FO_KERNEL(fo_nominate) {
    FO_EACH (row, args.rows) {
        uint32_t group = args.groups ? args.groups[row] : 0, *best = (uint32_t *)args.state + group;
        if (!args.with_nulls && !fo_is_valid(&args.input, row)) continue;
        if (args.has_chosen[group] && !fo_beats(&args, row, &args.chosen, group, true)) continue;
        for (uint32_t seen = *best;
             !seen || fo_beats(&args, row, &args.input, seen - 1, seen <= row);) {
            uint32_t before = fo_atomic_swap_if32(best, seen, (uint32_t)row + 1);
            if (before == seen) break;
            seen = before;
        }
    }
}

FO_KERNEL(fo_copy_winners) {
    FO_EACH (row, args.rows) {
        bool wins = ((uint32_t *)args.state)[args.groups ? args.groups[row] : 0] == row + 1;
        args.winners[row] = wins ? fo_cell_text(&args.input, row) : fo_text_of(NULL, 0);
    }
}

FO_KERNEL(fo_elect) {
    FO_EACH (row, args.rows) {
        uint32_t group = args.groups ? args.groups[row] : 0, *best = (uint32_t *)args.state + group;
        if (*best != row + 1) continue;
        *best = 0;
        fo_cell_copy(&args.chosen, group, &args.input, row);
        args.has_chosen[group] = true;
    }
}

typedef struct fo_number_rows_args {
    uint32_t *numbers;
    int64_t rows;
} fo_number_rows_args;

FO_KERNEL(fo_number_rows) {
    FO_EACH (row, args.rows) args.numbers[row] = (uint32_t)row;
}

#endif
