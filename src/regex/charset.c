#include "regex/charset.h"

#include <stdlib.h>

#include "runtime/platform.h"

bool fo_charset_add(fo_arena *arena, fo_charset *set, int32_t first, int32_t last) {
    if (first > last) return true;
    fo_char_range *ranges = fo_arena_grow(arena, set->ranges, set->count, sizeof *ranges);
    if (!ranges) return false;
    ranges[set->count++] = (fo_char_range){first, last};
    set->ranges = ranges;
    return true;
}

bool fo_charset_add_folded(fo_arena *arena, fo_charset *set, int32_t first, int32_t last) {
    const int32_t lower = 'a' - 'A';
    return fo_charset_add(arena, set, first, last) &&
           fo_charset_add(arena, set, FO_MAX(first, 'A') + lower, FO_MIN(last, 'Z') + lower) &&
           fo_charset_add(arena, set, FO_MAX(first, 'a') - lower, FO_MIN(last, 'z') - lower);
}

bool fo_charset_add_all(fo_arena *arena, fo_charset *set, fo_charset *other) {
    fo_charset_tidy(other);
    for (size_t i = 0; i < other->count; i++) {
        if (!fo_charset_add(arena, set, other->ranges[i].first, other->ranges[i].last)) {
            return false;
        }
    }
    return true;
}

bool fo_charset_add_complement(fo_arena *arena, fo_charset *set, fo_charset *other) {
    fo_charset_tidy(other);
    int32_t gap = 0;
    for (size_t i = 0; i < other->count; i++) {
        if (!fo_charset_add(arena, set, gap, other->ranges[i].first - 1)) return false;
        gap = other->ranges[i].last + 1;
    }
    return fo_charset_add(arena, set, gap, FO_LAST_CODE_POINT);
}

static int by_first(const void *a, const void *b) {
    return ((const fo_char_range *)a)->first - ((const fo_char_range *)b)->first;
}

void fo_charset_tidy(fo_charset *set) {
    if (set->count == 0) return;
    qsort(set->ranges, set->count, sizeof *set->ranges, by_first);
    fo_char_range *kept = set->ranges;
    for (size_t i = 1; i < set->count; i++) {
        fo_char_range next = set->ranges[i];
        if (next.first > kept->last + 1) *++kept = next;
        kept->last = FO_MAX(kept->last, next.last);
    }
    set->count = (size_t)(kept - set->ranges) + 1;
}

bool fo_charset_overlaps(fo_charset a, fo_charset b) {
    for (size_t i = 0, j = 0; i < a.count && j < b.count;) {
        if (a.ranges[i].last < b.ranges[j].first) {
            i++;
        } else if (b.ranges[j].last < a.ranges[i].first) {
            j++;
        } else {
            return true;
        }
    }
    return false;
}

static int within(const void *key, const void *item) {
    int32_t c = *(const int32_t *)key;
    const fo_char_range *range = item;
    return c < range->first ? -1 : c > range->last;
}

bool fo_charset_has(const fo_charset *set, int32_t c) {
    return set->count && bsearch(&c, set->ranges, set->count, sizeof *set->ranges, within);
}
