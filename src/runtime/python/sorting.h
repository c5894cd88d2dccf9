/* sorting.h: a stable merge sort. Every stable sort agrees unless keys are unordered, as a NaN is,
 * and then the row defers. */
#ifndef FO_RUNTIME_PYTHON_SORTING_H
#define FO_RUNTIME_PYTHON_SORTING_H

#include "runtime/python/compare.h"

/* Any sort must at some point compare across two kinds of key, so it raises as this one does. */
FO_INLINE bool fo_py_precedes(fo_row *row, fo_object a, fo_object b, int32_t wanted) {
    int32_t order = fo_py_compare(row, a, b);
    if (order & FO_PY_INCOMPARABLE && !fo_py_are_alike_sequences(a, b))
        fo_py_raise(row, FO_PY_TypeError);
    else if (order & (FO_PY_INCOMPARABLE | FO_PY_UNORDERED))
        fo_row_defer(row);
    return order == wanted;
}

FO_ROUTINE fo_object fo_py_sorted_by_keys(fo_row *row, fo_object items, fo_object keys,
                                          fo_object reverse) {
    int32_t count = fo_py_count(items), wanted = reverse.word ? FO_PY_GREATER : FO_PY_LESS;
    if (fo_py_count(keys) != count || reverse.word != (int32_t)reverse.word)
        return fo_py_defer(row);
    fo_object sorted = fo_py_new_list(row, count);
    uint8_t *spare = row->free;
    int32_t *from = (int32_t *)fo_row_alloc(row, 8 * (int64_t)count);
    if (fo_py_gave_up(row)) return fo_py_missing();
    int32_t *to = from + count;
    const fo_object *key = fo_py_items(keys);
    for (int32_t i = 0; i < count; i++) from[i] = i;
    for (int32_t run = 1; run < count && fo_row_spend(row, count / 4); run *= 2) {
        for (int32_t at = 0; at < count;) {
            int32_t left = at, middle = FO_MIN(at + run, count), right = middle;
            for (int32_t end = FO_MIN(middle + run, count); at < end; at++) {
                bool takes_right =
                    left == middle ||
                    (right < end && fo_py_precedes(row, key[from[right]], key[from[left]], wanted));
                if (fo_py_gave_up(row)) return fo_py_missing();
                to[at] = from[takes_right ? right++ : left++];
            }
        }
        int32_t *merged = to;
        to = from;
        from = merged;
    }
    for (int32_t i = 0; i < count; i++) fo_py_items(sorted)[i] = fo_py_items(items)[from[i]];
    row->free = spare;
    return sorted;
}

FO_INLINE fo_object fo_py_sorted(fo_row *row, fo_object items, fo_object key, fo_object reverse) {
    return fo_py_sorted_by_keys(row, items, items, reverse);
}

/* A sort that fails leaves Python's list in an order of its own. */
FO_INLINE fo_object fo_py_sort_by_keys(fo_row *row, fo_object self, fo_object keys,
                                       fo_object reverse) {
    fo_object sorted = fo_py_sorted_by_keys(row, self, keys, reverse);
    if (row->verdict == FO_ROW_FAILED) return fo_py_defer(row);
    if (!fo_py_gave_up(row)) *FO_PY_TARGET(fo_py_list, self) = *FO_PY_TARGET(fo_py_list, sorted);
    return fo_py_none();
}

FO_INLINE fo_object fo_py_sort(fo_row *row, fo_object self, fo_object key, fo_object reverse) {
    return fo_py_sort_by_keys(row, self, self, reverse);
}

#endif
