/* patterns.h: Matcher.find, with positions in a String's own units. */
#ifndef FO_RUNTIME_JVM_PATTERNS_H
#define FO_RUNTIME_JVM_PATTERNS_H

#include "runtime/jvm/strings.h"
#include "runtime/matches.h"

FO_INLINE bool fo_jvm_find_in(fo_row *row, fo_text program, int32_t finder, fo_text text,
                              int32_t from, fo_span *spans) {
    if (row->verdict != FO_ROW_KEPT || !fo_row_spend(row, (text.size - from) >> 12)) return false;
    return finder == FO_FIND_BY_AUTOMATON ? fo_dfa_find(row, program, text, from, spans)
                                          : fo_bt_find(row, program, text, from, spans);
}

FO_ROUTINE void fo_jvm_count_units(fo_text text, int32_t *positions, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (positions[i] > 0) positions[i] = fo_utf16_length(fo_slice(text, 0, positions[i]));
}

/* `spans` is an array of ints, with a start and an end for each group. The matchers read UTF-8, so
 * a search from the middle of a surrogate pair defers. */
FO_INLINE bool fo_jvm_find(fo_row *row, fo_text program, int32_t finder, fo_object s, int32_t from,
                           fo_object spans) {
    uint8_t *unused = row->free;
    fo_text text = fo_jvm_bytes(s);
    if (fo_jvm_is_wide(s)) {
        fo_row_spend(row, s.size >> 4);
        from = fo_jvm_encode_wide(row, fo_jvm_part(s, 0, from), 0).size;
        text = fo_jvm_encode_wide(row, s, 0);
    }
    bool found = fo_jvm_find_in(row, program, finder, text, from, FO_JVM_TARGET(fo_span, spans));
    if (found && fo_jvm_is_wide(s))
        fo_jvm_count_units(text, FO_JVM_TARGET(int32_t, spans), spans.size);
    row->free = unused;
    return found;
}

#endif
