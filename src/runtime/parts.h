/* parts.h: an array of strings whose count is not known until the last is found. */
#ifndef FO_RUNTIME_PARTS_H
#define FO_RUNTIME_PARTS_H

#include "runtime/nested.h"

typedef struct fo_parts {
    fo_text draft; /* of runtime/nested.h */
    int32_t capacity;
} fo_parts;

FO_INLINE fo_parts fo_no_parts(void) {
    fo_parts parts = {fo_no_text(), 0};
    return parts;
}

FO_INLINE fo_text fo_part_at(const fo_parts *parts, int32_t index) {
    return ((const fo_text *)parts->draft.data)[index];
}

/* Does nothing once the row is given up. */
FO_ROUTINE void fo_parts_add(fo_row *row, fo_parts *parts, bool valid, fo_text part) {
    if (row->verdict != FO_ROW_KEPT) return;
    int32_t count = parts->draft.size;
    if (count == parts->capacity) {
        fo_text larger = fo_draft_start(row, 2 * count + 8);
        if (!larger.data) return;
        fo_copy((uint8_t *)larger.data, parts->draft.data, count * (int64_t)sizeof part);
        parts->draft.data = larger.data;
        parts->capacity = larger.size;
    }
    parts->draft.size++;
    fo_draft_set(parts->draft, count, valid, part);
}

FO_INLINE fo_text fo_parts_array(fo_row *row, const fo_parts *parts) {
    return row->verdict == FO_ROW_KEPT ? fo_draft_finish(row, parts->draft) : fo_no_text();
}

#endif
