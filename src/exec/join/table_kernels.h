/* table_kernels.h: a join's table.
 *
 * A word of the bitmap has a bit for each of 32 keys in its low half, and in its high half the
 * number of bits that are set in earlier words. */
#ifndef FO_EXEC_JOIN_TABLE_KERNELS_H
#define FO_EXEC_JOIN_TABLE_KERNELS_H

#include "runtime/cell.h"
#include "runtime/grid.h"

typedef struct fo_set_key_bits_args {
    fo_column key;
    int64_t rows;
    uint64_t least, span, *bitmap;
    int64_t *ranks, words;
    uint32_t *groups, missing;
} fo_set_key_bits_args, fo_count_key_bits_args, fo_rank_words_args, fo_rank_keys_args;

/* A key below the least wraps around, to a place beyond the greatest. */
FO_INLINE uint64_t fo_place_of_key(const fo_column *key, int64_t row, uint64_t least) {
    return (uint64_t)fo_cell_integer(key, row) - least;
}

FO_KERNEL(fo_set_key_bits) {
    FO_EACH (row, args.rows) {
        if (!fo_is_valid(&args.key, row)) continue;
        uint64_t place = fo_place_of_key(&args.key, row, args.least), bit = 1ULL << place % 32;
        uint64_t *word = &args.bitmap[place / 32];
        for (uint64_t seen = *word; !(seen & bit);)
            seen = fo_atomic_swap_if64(word, seen, seen | bit);
    }
}

FO_VECTOR_KERNEL(fo_count_key_bits) {
    FO_EACH (i, args.words) args.ranks[i] = fo_popcount((uint32_t)args.bitmap[i]);
}

FO_KERNEL(fo_rank_words) {
    FO_EACH (i, args.words) args.bitmap[i] |= (uint64_t)args.ranks[i] << 32;
}

/* Without branches, as whether a key is there is hard to predict. No key has the place `span`. */
FO_INLINE uint32_t fo_rank_of_place(const fo_rank_keys_args *args, uint64_t place) {
    place = FO_MIN(place, args->span);
    uint64_t word = args->bitmap[place / 32];
    uint32_t up_to_key = (uint32_t)word << (31 - place % 32);
    uint32_t rank = (uint32_t)(word >> 32) + (uint32_t)fo_popcount(up_to_key) - 1;
    uint32_t absent = (up_to_key >> 31) - 1;
    return (rank & ~absent) | (args->missing & absent);
}

FO_VECTOR_KERNEL(fo_rank_keys) {
    fo_column key = args.key;
    FO_FOR_REP(key, FO_EACH (row, args.rows) args.groups[row] =
                        fo_rank_of_place(&args, fo_place_of_key(&key, row, args.least)));
}

typedef struct fo_regroup_nulls_args {
    const uint8_t *valid;
    int64_t rows;
    uint32_t *groups, group;
    uint8_t *found;
    uint64_t *found_count;
} fo_regroup_nulls_args, fo_mark_found_args;

FO_VECTOR_KERNEL(fo_regroup_nulls) {
    FO_EACH (row, args.rows) args.groups[row] = args.valid[row] ? args.groups[row] : args.group;
}

/* A row is found if it is not in `group`, or is not `valid`. */
FO_VECTOR_KERNEL(fo_mark_found) {
    uint64_t count = 0;
    FO_EACH (row, args.rows) {
        uint8_t found = (args.groups[row] != args.group) | (args.valid && !args.valid[row]);
        args.found[row] = found;
        count += found;
    }
    fo_grid_count(args.found_count, count);
}

typedef struct fo_count_members_args {
    const uint32_t *groups;
    int64_t rows;
    uint64_t *cursors; /* one for each group */
    uint32_t *members;
    bool reversed;
} fo_count_members_args, fo_list_members_args, fo_reverse_members_args;

FO_KERNEL(fo_count_members) {
    FO_EACH (row, args.rows) fo_atomic_add64(&args.cursors[args.groups[row]], 1);
}

/* Without cursors, each group has one place. With them, only a single thread keeps the order. */
FO_KERNEL(fo_list_members) {
    FO_EACH (i, args.rows) {
        uint32_t row = (uint32_t)(args.reversed ? args.rows - 1 - i : i), group = args.groups[row];
        args.members[args.cursors ? fo_atomic_add64(&args.cursors[group], 1) : group] = row;
    }
}

FO_KERNEL(fo_reverse_members) {
    FO_EACH (i, args.rows / 2) {
        uint32_t first = args.members[i];
        args.members[i] = args.members[args.rows - 1 - i];
        args.members[args.rows - 1 - i] = first;
    }
}

#endif
