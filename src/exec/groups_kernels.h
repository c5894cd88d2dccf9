/* groups_kernels.h: an open-addressed table that all threads insert into at once.
 *
 * A slot is 0, or 32 bits of hash above a reference: a group's number plus one, or, marked
 * FO_NEW_KEY, the row of this batch that claimed the slot. So keys are compared where they already
 * lie, and no thread waits for another to write one. */
#ifndef FO_EXEC_GROUPS_KERNELS_H
#define FO_EXEC_GROUPS_KERNELS_H

#include "runtime/cell.h"
#include "runtime/grid.h"

#define FO_NEW_KEY 0x80000000U
#define FO_GOLDEN 0x9e3779b97f4a7c15ULL

FO_INLINE uint64_t fo_mix_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * FO_GOLDEN;
    return hash ^ hash >> 29;
}

/* Not Murmur3: after a shuffle, a partition's keys all agree in that. A null hashes as zero. */
FO_INLINE uint64_t fo_mix_cell(uint64_t hash, const fo_column *column, int64_t row) {
    if (column->rep == FO_TEXT) {
        fo_text text = fo_cell_text(column, row);
        hash ^= (uint64_t)text.size * FO_GOLDEN;
        for (; text.size > 8; text.data += 8, text.size -= 8)
            hash = fo_mix_word(hash, fo_load64(text.data));
        return fo_mix_word(hash, fo_load_upto64(text.data, text.size));
    }
    if (fo_is_real(column->rep))
        return fo_mix_word(hash, fo_f64_bits(fo_normalize_f64(fo_cell_real(column, row))));
    if (column->rep != FO_I128) return fo_mix_word(hash, fo_cell_bits(column, row));
    fo_u128 value = FO_VALUES(fo_u128, *column)[row];
    return fo_mix_word(fo_mix_word(hash, (uint64_t)value), (uint64_t)(value >> 64));
}

typedef struct fo_hash_keys_args {
    fo_column key;
    int64_t rows;
    bool is_first;
    uint32_t *hashes;
} fo_hash_keys_args;

FO_INLINE void fo_hash_key(const fo_hash_keys_args *args, const fo_column *key, int64_t row) {
    uint64_t before = args->is_first ? 1 : (uint64_t)args->hashes[row] << 32;
    args->hashes[row] = (uint32_t)(fo_mix_cell(before, key, row) * FO_GOLDEN >> 32);
}

FO_KERNEL(fo_hash_keys) {
    fo_column key = args.key;
    FO_FOR_REP(key, FO_EACH (row, args.rows) fo_hash_key(&args, &key, row));
}

typedef struct fo_share_hashes_args {
    uint32_t *hashes;
    int64_t rows;
    int32_t round, bits;
} fo_share_hashes_args;

FO_KERNEL(fo_share_hashes) {
    FO_EACH (row, args.rows) {
        uint64_t mixed = fo_mix_word((uint64_t)args.round << 32, args.hashes[row]) * FO_GOLDEN;
        args.hashes[row] = (uint32_t)(mixed >> (64 - args.bits));
    }
}

typedef struct fo_mark_known_args {
    const uint32_t *groups;
    int64_t rows, count;
    uint8_t *known;
} fo_mark_known_args;

FO_KERNEL(fo_mark_known) {
    FO_EACH (row, args.rows) args.known[row] = args.groups[row] < args.count;
}

typedef struct fo_find_groups_args {
    uint64_t *slots;
    uint32_t mask;
    const fo_column *keys, *known_keys;
    int32_t key_count;
    int64_t rows;
    uint32_t *groups; /* each row's hash, then its group, or FO_NEW_KEY and its slot */
    uint8_t *claimed; /* whether the row claimed a slot */
    uint64_t *claim_count;
    const uint32_t *claimants;
    int64_t first_new, new_count;
} fo_find_groups_args, fo_look_up_groups_args, fo_number_groups_args, fo_resolve_groups_args;

FO_INLINE bool fo_has_key(const fo_find_groups_args *args, int64_t row, uint32_t reference) {
    const fo_column *others = reference & FO_NEW_KEY ? args->keys : args->known_keys;
    int64_t other = reference & FO_NEW_KEY ? reference & ~FO_NEW_KEY : reference - 1;
    for (int32_t k = 0; k < args->key_count; k++)
        if (!fo_cell_equal(&args->keys[k], row, &others[k], other)) return false;
    return true;
}

FO_KERNEL(fo_look_up_groups) {
    FO_EACH (row, args.rows) {
        uint32_t hash = args.groups[row], at = hash & args.mask;
        uint64_t slot = args.slots[at];
        while (slot && !(slot >> 32 == hash && fo_has_key(&args, row, (uint32_t)slot))) {
            at = (at + 1) & args.mask;
            slot = args.slots[at];
        }
        args.groups[row] = slot ? (uint32_t)slot - 1 : (uint32_t)args.first_new;
    }
}

FO_KERNEL(fo_find_groups) {
    uint64_t claims = 0;
    FO_EACH (row, args.rows) {
        uint32_t hash = args.groups[row], at = hash & args.mask;
        uint64_t slot;
        for (;; at = (at + 1) & args.mask) {
            slot = args.slots[at];
            if (!slot)
                slot = fo_atomic_swap_if64(&args.slots[at], 0,
                                           (uint64_t)hash << 32 | FO_NEW_KEY | (uint32_t)row);
            if (!slot || (slot >> 32 == hash && fo_has_key(&args, row, (uint32_t)slot))) break;
        }
        args.groups[row] = !slot || slot & FO_NEW_KEY ? FO_NEW_KEY | at : (uint32_t)slot - 1;
        args.claimed[row] = !slot;
        claims += !slot;
    }
    fo_grid_count(args.claim_count, claims);
}

FO_KERNEL(fo_number_groups) {
    FO_EACH (i, args.new_count) {
        uint64_t *slot = &args.slots[args.groups[args.claimants[i]] & ~FO_NEW_KEY];
        *slot = *slot >> 32 << 32 | (uint64_t)(args.first_new + i + 1);
    }
}

FO_KERNEL(fo_resolve_groups) {
    FO_EACH (row, args.rows)
        if (args.groups[row] & FO_NEW_KEY)
            args.groups[row] = (uint32_t)args.slots[args.groups[row] & ~FO_NEW_KEY] - 1;
}

typedef struct fo_number_rows_args {
    uint32_t *numbers;
    int64_t rows;
} fo_number_rows_args;

FO_KERNEL(fo_number_rows) {
    FO_EACH (row, args.rows) args.numbers[row] = (uint32_t)row;
}

typedef struct fo_move_slots_args {
    const uint64_t *old_slots;
    int64_t old_count;
    uint64_t *slots;
    uint32_t mask;
} fo_move_slots_args;

FO_KERNEL(fo_move_slots) {
    FO_EACH (i, args.old_count) {
        uint64_t slot = args.old_slots[i];
        uint32_t at = (uint32_t)(slot >> 32) & args.mask;
        while (slot && fo_atomic_swap_if64(&args.slots[at], 0, slot)) at = (at + 1) & args.mask;
    }
}

#endif
