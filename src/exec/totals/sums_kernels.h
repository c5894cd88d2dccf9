/* sums_kernels.h: counts, sums, and the least or greatest integer, whose state any number of
 * threads update at once. All-zero state is a group that has seen nothing. */
#ifndef FO_EXEC_TOTALS_SUMS_KERNELS_H
#define FO_EXEC_TOTALS_SUMS_KERNELS_H

#include "runtime/cell.h"
#include "runtime/grid.h"

/* 192 bits, so that no order of adding overflows; only the result is checked. */
typedef struct fo_exact_sum {
    uint64_t limbs[3], has_value;
} fo_exact_sum;

/* A CPU keeps as much of such a sum as it can in one word, which is a quarter of the memory and
 * needs no carries: twice the sum, plus one if there was a value. */
typedef int64_t fo_narrow_sum;

/* A double's sum, or an extreme integer in a form in which the best is the greatest. */
typedef struct fo_word_total {
    union {
        double sum;
        uint64_t best;
    };
    uint64_t has_value;
} fo_word_total;

typedef struct fo_add_counts_args {
    fo_column input;
    int64_t rows;
    const uint32_t *groups; /* NULL when all rows are in group 0 */
    void *state;
    uint64_t flip; /* what turns an integer into `best`, and back, by exclusive or */
} fo_add_counts_args, fo_merge_counts_args, fo_add_exact_args, fo_add_reals_args,
    fo_add_extremes_args;

/* Where a row goes, and the lanes of its warp that go there too. They add up among themselves and
 * their leader alone touches memory, or a popular group would make the whole card queue.
 *
 * A null is zero, so a CPU adds it like any value and has no branch to mispredict. */
typedef struct fo_party {
    uint32_t group, lanes;
    bool present, leads;
} fo_party;

FO_INLINE fo_party fo_party_of(const fo_add_counts_args *args, int64_t row) {
    bool present = row < args->rows && fo_is_valid(&args->input, row);
    uint32_t group = FO_GPU && !present ? UINT32_MAX : args->groups ? args->groups[row] : 0;
    uint32_t lanes = fo_match(group);
    fo_party party = {group, present ? lanes : 0, present,
                      !FO_GPU || (present && fo_lanes_before(lanes) == 0)};
    return party;
}

/* Each leader visits the other lanes of its party; a lane with no one left gets its own. */
#define FO_EACH_FOLLOWER(lane, party)                                                              \
    for (uint32_t lane, left = (party).leads ? (party).lanes & ((party).lanes - 1) : 0;            \
         (lane) = left ? fo_trailing_zeros(left) : fo_lane(), fo_ballot(left != 0);                \
         left &= left - 1)

FO_KERNEL(fo_add_counts) {
    FO_EACH_BY_WARP (row, args.rows) {
        fo_party party = fo_party_of(&args, row);
        if (party.leads)
            fo_atomic_add64((uint64_t *)args.state + party.group,
                            FO_GPU ? fo_popcount(party.lanes) : party.present);
    }
}

FO_KERNEL(fo_merge_counts) {
    FO_EACH_BY_WARP (row, args.rows) {
        fo_party party = fo_party_of(&args, row);
        uint64_t own = row < args.rows ? FO_VALUES(uint64_t, args.input)[row] : 0, sum = own;
        FO_EACH_FOLLOWER (lane, party) {
            uint64_t other = fo_shuffle64(own, (int)lane);
            if ((int)lane != fo_lane()) sum += other;
        }
        if (party.leads) fo_atomic_add64((uint64_t *)args.state + party.group, sum);
    }
}

FO_KERNEL(fo_add_reals) {
    FO_EACH_BY_WARP (row, args.rows) {
        fo_party party = fo_party_of(&args, row);
        double own = row < args.rows ? FO_VALUES(double, args.input)[row] : 0, sum = own;
        FO_EACH_FOLLOWER (lane, party) {
            double other = fo_f64_of(fo_shuffle64(fo_f64_bits(own), (int)lane));
            if ((int)lane != fo_lane()) sum += other;
        }
        if (!party.leads) continue;
        fo_word_total *total = (fo_word_total *)args.state + party.group;
        fo_atomic_add_f64(&total->sum, sum);
        if (party.present) total->has_value = true;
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
        if (!party.leads || !party.present) continue;
        fo_exact_sum *total = (fo_exact_sum *)args.state + party.group;
        high += (fo_i128)(low >> 64) + fo_add_limb(&total->limbs[0], (uint64_t)low);
        fo_add_limb(&total->limbs[2],
                    (uint64_t)(high >> 64) + fo_add_limb(&total->limbs[1], (uint64_t)high));
        total->has_value = true;
    }
}

FO_INLINE void fo_add_extreme(const fo_add_extremes_args *args, const fo_column *input,
                              int64_t row) {
    fo_party party = fo_party_of(args, row);
    uint64_t own = party.present ? (uint64_t)fo_cell_integer(input, row) ^ args->flip : 0,
             best = own;
    FO_EACH_FOLLOWER (lane, party) {
        uint64_t other = fo_shuffle64(own, (int)lane);
        best = FO_MAX(best, other);
    }
    if (!party.leads || !party.present) return;
    fo_word_total *total = (fo_word_total *)args->state + party.group;
    if (!FO_GPU || total->best < best) fo_atomic_max64(&total->best, best);
    total->has_value = true;
}

FO_KERNEL(fo_add_extremes) {
    fo_column input = args.input;
    FO_FOR_REP(input, FO_EACH_BY_WARP (row, args.rows) fo_add_extreme(&args, &input, row));
}

typedef struct fo_finish_exact_args {
    const void *state;
    const fo_narrow_sum *narrow; /* for exact sums, whose `state` may be NULL */
    int64_t groups;
    fo_column totals;
    bool *too_large;
    fo_i128 least, greatest;
    bool wraps; /* otherwise a sum that is too large is null */
    uint64_t flip;
} fo_finish_exact_args, fo_finish_words_args;

FO_KERNEL(fo_finish_exact) {
    FO_EACH (group, args.groups) {
        fo_exact_sum wide = {{0, 0, 0}, 0};
        if (args.state) wide = ((const fo_exact_sum *)args.state)[group];
        fo_narrow_sum narrow = args.narrow[group];
        fo_u128 low = (fo_u128)wide.limbs[1] << 64 | wide.limbs[0];
        fo_i128 sum = (fo_i128)(low + (fo_u128)(fo_i128)(narrow >> 1));
        int64_t high = (int64_t)wide.limbs[2] + (narrow >> 63) + ((fo_u128)sum < low);
        bool fits = high == sum >> 127 && sum >= args.least && sum <= args.greatest;
        bool valid = (wide.has_value || narrow & 1) && (fits || args.wraps);
        fo_cell_set_wide(&args.totals, group, valid ? sum : 0);
        args.totals.valid[group] = valid;
        args.too_large[group] = !fits;
    }
}

FO_KERNEL(fo_finish_words) {
    FO_EACH (group, args.groups) {
        fo_word_total total = ((const fo_word_total *)args.state)[group];
        fo_cell_set_bits(&args.totals, group, total.has_value ? total.best ^ args.flip : 0);
        args.totals.valid[group] = total.has_value != 0;
    }
}

#endif
