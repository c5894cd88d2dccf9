/* set.h: searches the sorted table that a long IN list becomes. */
#ifndef FO_RUNTIME_SET_H
#define FO_RUNTIME_SET_H

#include "runtime/order.h"

/* The table is an array of fo_i128. */
FO_INLINE bool fo_set_has_number(fo_text table, fo_i128 wanted) {
    const fo_i128 *first = (const fo_i128 *)table.data;
    for (int32_t count = table.size / (int32_t)sizeof wanted; count > 1; count -= count / 2)
        first += first[count / 2] <= wanted ? count / 2 : 0;
    return *first == wanted;
}

/* The table starts with the offset of each string and of their end, as int32_t. */
FO_ROUTINE bool fo_set_has_text(fo_text table, fo_text wanted) {
    const int32_t *starts = (const int32_t *)table.data;
    for (int32_t low = 0, high = starts[0] / (int32_t)sizeof *starts - 1; low < high;) {
        int32_t middle = low + (high - low) / 2;
        fo_text item = fo_text_of(table.data + starts[middle], starts[middle + 1] - starts[middle]);
        int32_t order = fo_compare_text(item, wanted);
        if (order == 0) return true;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

#endif
