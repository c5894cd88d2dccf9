/* sort_key.h: compares rows as an ORDER BY does, for built-in kernels. */
#ifndef FO_RUNTIME_SORT_KEY_H
#define FO_RUNTIME_SORT_KEY_H

#include "runtime/cell.h"

typedef struct fo_sort_key {
    fo_column column;
    bool descending, nulls_first;
} fo_sort_key;

FO_INLINE int32_t fo_compare_rows(const fo_sort_key *a, int64_t i, const fo_sort_key *b, int64_t j,
                                  int32_t key_count) {
    for (int32_t k = 0; k < key_count; k++) {
        bool has_a = fo_is_valid(&a[k].column, i), has_b = fo_is_valid(&b[k].column, j);
        if (has_a != has_b) return has_a == a[k].nulls_first ? 1 : -1;
        int32_t order = fo_cell_compare(&a[k].column, i, &b[k].column, j); /* nulls are zeros */
        if (order) return a[k].descending ? -order : order;
    }
    return 0;
}

#endif
