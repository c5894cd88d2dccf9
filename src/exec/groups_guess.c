#include "exec/groups_guess.h"

#include "runtime/cell.h"

#include <string.h>

/* Memory is asked for this many rows ahead, unless the groups are few enough to stay in cache. */
enum { AHEAD = 16, FAR_AHEAD = 32, CACHED_GROUPS = 1 << 12 };

/* The slot that has the hash, or the empty one where it belongs. */
static inline uint64_t *slot_of(uint64_t *slots, uint32_t mask, uint32_t hash) {
    uint32_t at = hash & mask;
    while (slots[at] >> 32 != hash && slots[at]) at = (at + 1) & mask;
    return &slots[at];
}

void fo_groups_guess(const fo_groups *groups, uint32_t *hashes, int64_t rows) {
    uint64_t *slots = groups->slots;
    uint32_t mask = (uint32_t)(groups->slot_count - 1), missing = (uint32_t)groups->count;
    for (int64_t row = 0; row < rows; row++) {
        if (row + AHEAD < rows) fo_prefetch(&slots[hashes[row + AHEAD] & mask]);
        uint32_t group = (uint32_t)*slot_of(slots, mask, hashes[row]) - 1;
        hashes[row] = FO_MIN(group, missing);
    }
}

static bool has_null(fo_column key, int64_t rows) {
    return key.valid && memchr(key.valid, false, (size_t)rows);
}

int64_t fo_groups_guess_adding(fo_groups *groups, const fo_batch *keys, uint32_t *hashes,
                               uint32_t *new_rows) {
    int64_t rows = keys->rows;
    for (size_t k = 0; k < keys->column_count; k++)
        groups->has_nulls |= has_null(keys->columns[k], rows);
    uint64_t *slots = groups->slots;
    uint32_t mask = (uint32_t)(groups->slot_count - 1), known = (uint32_t)groups->count;
    int64_t added = 0, returns = 0;
    for (int64_t row = 0; row < rows; row++) {
        if (row + AHEAD < rows) fo_prefetch(&slots[hashes[row + AHEAD] & mask]);
        uint64_t *slot = slot_of(slots, mask, hashes[row]);
        if (!*slot) {
            new_rows[added++] = (uint32_t)row;
            *slot = (uint64_t)hashes[row] << 32 | (uint64_t)(known + added);
        }
        hashes[row] = (uint32_t)*slot - 1;
        returns += hashes[row] < known;
    }
    groups->returns += returns;
    return added;
}

static inline bool is_same_text(fo_text a, fo_text b) {
    if (a.size != b.size) return false;
    if (a.size == 0) return true;
    int32_t at = 0;
    for (; a.size - at > 8; at += 8)
        if (fo_load64(a.data + at) != fo_load64(b.data + at)) return false;
    return !((fo_load64(a.data + at) ^ fo_load64(b.data + at)) << 8 * (8 - a.size + at));
}

/* Compares values alone, since a null is all zeros. */
static inline __attribute__((always_inline)) void check_values(fo_column key, void *known_values,
                                                               uint32_t group_count,
                                                               const uint32_t *guesses,
                                                               int64_t rows, uint8_t *wrong) {
    fo_column known = {key.rep, known_values, NULL};
    key.valid = NULL;
    int64_t prefetched = group_count > CACHED_GROUPS ? rows - FAR_AHEAD : 0;
    for (int64_t row = 0; row < rows; row++) {
        if (row < prefetched) {
            int64_t later = guesses[row + FAR_AHEAD];
            fo_prefetch((const uint8_t *)known.values + later * fo_rep_width(key.rep));
            if (key.rep == FO_TEXT && guesses[row + AHEAD] < group_count)
                fo_prefetch(fo_cell_text(&known, guesses[row + AHEAD]).data);
        }
        uint32_t group = guesses[row];
        if (group == group_count) continue;
        bool same = key.rep == FO_TEXT
                        ? is_same_text(fo_cell_text(&key, row), fo_cell_text(&known, group))
                        : fo_cell_equal(&key, row, &known, group);
        if (!same) wrong[row] = true;
    }
}

bool fo_groups_check(const fo_groups *groups, const fo_batch *keys, const uint32_t *guesses,
                     uint8_t *wrong) {
    uint32_t count = (uint32_t)groups->count;
    for (size_t k = 0; groups->keys && k < keys->column_count; k++) {
        fo_column key = keys->columns[k], known = groups->keys->columns[k];
        FO_FOR_REP(key, check_values(key, known.values, count, guesses, keys->rows, wrong));
        if (!groups->has_nulls && !has_null(key, keys->rows)) continue;
        for (int64_t row = 0; row < keys->rows; row++)
            if (guesses[row] < count && fo_is_valid(&key, row) != known.valid[guesses[row]])
                wrong[row] = true;
    }
    return memchr(wrong, true, (size_t)keys->rows);
}
