/* array_sets.h: sorts an array, and finds its equal items by sorting: for sets, and the keys of
 * maps. Each routine takes n log n comparisons. `item` is the form of an item's type.
 *
 * Whether Spark tells -0.0 from 0.0 here depends on the function, on its version and on whether it
 * generates code, so those rows defer. */
#ifndef FO_RUNTIME_ARRAY_SETS_H
#define FO_RUNTIME_ARRAY_SETS_H

#include "runtime/arrays.h"
#include "runtime/nested_order.h"

FO_ROUTINE int32_t fo_compare_items(fo_text array, const fo_form *item, int32_t i, int32_t j) {
    return fo_compare_views(item, fo_item_view(array, item->width, i),
                            fo_item_view(array, item->width, j));
}

/* Orders as unsigned numbers do. It is the whole value if that has a fixed width. */
FO_INLINE uint64_t fo_view_prefix(const fo_form *item, fo_text view) {
    if (item->kind == FO_TEXT) return fo_reverse_bytes(fo_load_upto64(view.data, view.size));
    if (!item->width) return 0;
    if (!fo_form_is_real(item)) return (uint64_t)fo_view_integer(view) ^ 1ULL << 63;
    uint64_t bits = fo_f64_bits(fo_normalize_f64(fo_view_real(view)));
    return bits >> 63 ? ~bits : bits | 1ULL << 63;
}

/* What is sorted: whether an item is not null, its prefix, and then 32 bits of its position. */
FO_INLINE fo_u128 fo_item_entry(fo_text array, const fo_form *item, int32_t index, bool ascending) {
    fo_text view = fo_item_view(array, item->width, index);
    fo_u128 key = fo_is_null_view(view) ? 0 : (fo_u128)1 << 64 | fo_view_prefix(item, view);
    return (ascending ? key : ~key) << 32 | (uint32_t)index;
}

FO_INLINE bool fo_item_before(fo_text array, const fo_form *item, bool ascending, fo_u128 a,
                              fo_u128 b) {
    if (item->width || (a ^ b) >> 32) return a < b;
    int32_t order = fo_compare_items(array, item, (int32_t)a, (int32_t)b);
    return order ? (order < 0) == ascending : a < b;
}

/* A stable merge sort, in which null is the least. */
FO_ROUTINE fo_text fo_sorted_picks(fo_row *row, fo_text array, const fo_form *item,
                                   bool ascending) {
    int32_t count = fo_array_count(array);
    fo_text picks = fo_picks_start(row, count);
    uint8_t *unused = row->free;
    fo_u128 *from = (fo_u128 *)fo_draft_start(row, count).data;
    fo_u128 *to = (fo_u128 *)fo_draft_start(row, count).data;
    if (row->verdict != FO_ROW_KEPT) return fo_no_text();
    for (int32_t i = 0; i < count; i++) from[i] = fo_item_entry(array, item, i, ascending);
    for (int32_t run = 1; run < count; run *= 2) {
        for (int32_t out = 0; out < count;) {
            int32_t a = out, middle = FO_MIN(a + run, count), b = middle;
            for (int32_t end = FO_MIN(b + run, count); out < end; out++) {
                bool takes_b = a == middle || (b < end && fo_item_before(array, item, ascending,
                                                                         from[b], from[a]));
                to[out] = from[takes_b ? b : a];
                a += !takes_b;
                b += takes_b;
            }
        }
        fo_u128 *merged = to;
        to = from;
        from = merged;
    }
    for (int32_t i = 0; i < count; i++) picks = fo_picks_add(picks, (int32_t)from[i], true);
    row->free = unused;
    return picks;
}

/* `zero` is 0.0 or -0.0. */
FO_INLINE bool fo_array_has_zero(fo_text array, const fo_form *item, double zero) {
    for (int32_t i = 0; fo_form_is_real(item) && i < fo_array_count(array); i++) {
        fo_text view = fo_item_view(array, item->width, i);
        if (!fo_is_null_view(view) && fo_f64_bits(fo_view_real(view)) == fo_f64_bits(zero))
            return true;
    }
    return false;
}

FO_INLINE bool fo_array_has_both_zeros(fo_text array, const fo_form *item) {
    return fo_array_has_zero(array, item, -0.0) && fo_array_has_zero(array, item, 0.0);
}

FO_INLINE fo_text fo_array_sort(fo_row *row, fo_text self, bool ascending, fo_text form) {
    const fo_form *item = fo_form_in(form);
    if (ascending && fo_array_has_both_zeros(self, item)) return fo_defer_text(row);
    return fo_array_pick(row, self, fo_sorted_picks(row, self, item, ascending), item->width);
}

/* Stands in the place of a partner for an item that equals an earlier one. */
#define FO_REPEATED (-2)

/* For each item, its partner: the first, or last, equal item from `split` on, counted from there;
 * or FO_NO_PICK. */
FO_ROUTINE fo_text fo_partners(fo_row *row, fo_text array, fo_text form, int32_t split, bool last) {
    const fo_form *item = fo_form_in(form);
    if (fo_array_has_both_zeros(array, item)) return fo_defer_text(row);
    fo_text partners = fo_picks_by_step(row, FO_REPEATED, fo_array_count(array), 0);
    fo_text order = fo_sorted_picks(row, array, item, true);
    for (int32_t i = 0, first = 0; i < order.size; i++) {
        int32_t at = fo_pick_at(order, i);
        if (i == 0 || fo_compare_items(array, item, first, at) != 0) {
            first = at;
            fo_picks_in(partners)[first] = FO_NO_PICK;
        }
        if (at >= split && (last || fo_pick_at(partners, first) == FO_NO_PICK))
            fo_picks_in(partners)[first] = at - split;
    }
    return partners;
}

/* Of the items before `end` that repeat none: those with a partner, without one, or both. */
FO_INLINE fo_text fo_pick_distinct(fo_row *row, fo_text partners, int32_t end, bool with,
                                   bool without) {
    fo_text picks = fo_picks_start(row, end);
    for (int32_t i = 0; row->verdict == FO_ROW_KEPT && i < end; i++) {
        int32_t partner = fo_pick_at(partners, i);
        picks = fo_picks_add(picks, i, partner == FO_NO_PICK ? without : with && partner >= 0);
    }
    return picks;
}

/* `both` is two arrays, and the second begins at `split`. Fails for null. */
FO_INLINE bool fo_arrays_overlap(fo_row *row, fo_text both, int32_t split, fo_text form) {
    if (split == 0 || split == fo_array_count(both)) return false;
    fo_text partners = fo_partners(row, both, form, split, false);
    if (row->verdict != FO_ROW_KEPT) return false;
    for (int32_t i = 0; i < split; i++)
        if (fo_pick_at(partners, i) >= 0 && fo_item_is_valid(both, i)) return true;
    if (fo_array_has_null(both)) fo_row_fail(row);
    return false;
}

/* Spark may turn a key of -0.0 into 0.0. */
FO_INLINE fo_text fo_key_partners(fo_row *row, fo_text keys, fo_text form, int32_t split,
                                  bool last) {
    if (fo_array_has_null(keys) || fo_array_has_zero(keys, fo_form_in(form), -0.0))
        return fo_defer_text(row);
    return fo_partners(row, keys, form, split, last);
}

/* A key that comes again is an error, or keeps its first place and takes its last value. */
FO_ROUTINE fo_text fo_map_build(fo_row *row, fo_text keys, fo_text values, fo_text key_form,
                                int32_t value_width, bool last_wins) {
    int32_t count = fo_array_count(keys);
    if (count != fo_array_count(values)) return fo_defer_text(row);
    fo_text lasts = fo_key_partners(row, keys, key_form, 0, true);
    fo_text picks = fo_pick_distinct(row, lasts, count, true, false);
    if (row->verdict != FO_ROW_KEPT) return fo_no_text();
    if (picks.size < count) {
        if (!last_wins) return fo_defer_text(row);
        keys = fo_array_pick(row, keys, picks, fo_form_in(key_form)->width);
        for (int32_t i = 0; i < picks.size; i++)
            fo_picks_in(picks)[i] = fo_pick_at(lasts, fo_pick_at(picks, i));
        values = fo_array_pick(row, values, picks, value_width);
    }
    return fo_map_of(row, keys, values);
}

FO_INLINE fo_text fo_key_order(fo_row *row, fo_text keys, fo_text form) {
    return fo_sorted_picks(row, keys, fo_form_in(form), true);
}

#endif
