/* matches.h: Spark's functions that visit each match of a pattern.
 *
 * A routine takes the pattern's program and its `finder`. That is a constant, and the routines are
 * inline, so a kernel compiles only the matcher that it uses. */
#ifndef FO_RUNTIME_MATCHES_H
#define FO_RUNTIME_MATCHES_H

#include "runtime/builder.h"
#include "runtime/parts.h"
#include "runtime/regex_automaton.h"
#include "runtime/regex_backtracker.h"
#include "runtime/scanner.h"
#include "runtime/search.h"
#include "runtime/utf8.h"

/* A literal's program is its text, which is not empty. */
enum { FO_FIND_LITERAL, FO_FIND_BY_AUTOMATON, FO_FIND_BY_BACKTRACKER };

enum { FO_MOST_SPANS = 16 };

typedef struct fo_matches {
    fo_text program, text;
    int32_t from;
    fo_span spans[FO_MOST_SPANS]; /* the whole match, and then the wanted groups */
} fo_matches;

/* Spark matches a Java string, which has lost any bad bytes. */
FO_INLINE void fo_matches_start(fo_row *row, fo_matches *m, fo_text text, fo_text program) {
    m->program = program, m->text = fo_require_utf8(row, text);
    m->from = 0;
}

FO_ROUTINE int32_t fo_find_literal(fo_row *row, const fo_matches *m) {
    return fo_search(row, m->text, m->program, m->from);
}

FO_INLINE bool fo_find_by(fo_row *row, fo_matches *m, int32_t finder) {
    if (finder == FO_FIND_LITERAL) {
        m->spans[0].start = fo_find_literal(row, m);
        m->spans[0].end = m->spans[0].start + m->program.size;
        return m->spans[0].start >= 0;
    }
    /* Each search may read to the end before it settles for a short match. */
    if (!fo_row_spend(row, (m->text.size - m->from) >> 12)) return false;
    return finder == FO_FIND_BY_AUTOMATON ? fo_dfa_find(row, m->program, m->text, m->from, m->spans)
                                          : fo_bt_find(row, m->program, m->text, m->from, m->spans);
}

FO_INLINE bool fo_next_match(fo_row *row, fo_matches *m, int32_t finder) {
    if (row->verdict != FO_ROW_KEPT || m->from > m->text.size || !fo_find_by(row, m, finder))
        return false;
    m->from = m->spans[0].end;
    if (m->spans[0].start == m->from) {
        int32_t width = m->from < m->text.size ? fo_utf8_width(m->text.data[m->from]) : 1;
        if (width == 4) fo_row_defer(row);
        m->from += width;
    }
    return row->verdict == FO_ROW_KEPT;
}

/* An empty match at the very start separates nothing. */
FO_INLINE bool fo_next_separator(fo_row *row, fo_matches *m, int32_t finder) {
    while (fo_next_match(row, m, finder))
        if (m->spans[0].end > 0) return true;
    return false;
}

/* Java counts UTF-16's units. The index decides only whether the result is null. */
FO_INLINE int32_t fo_regexp_instr(fo_row *row, fo_text text, int32_t index, fo_text program,
                                  int32_t finder) {
    fo_matches m;
    fo_matches_start(row, &m, text, program);
    if (row->verdict != FO_ROW_KEPT || !fo_find_by(row, &m, finder)) return 0;
    return fo_utf16_length(fo_slice(text, 0, m.spans[0].start)) + 1;
}

FO_INLINE fo_text fo_regexp_extract_all(fo_row *row, fo_text text, int32_t span, fo_text program,
                                        int32_t finder) {
    fo_parts parts = fo_no_parts();
    fo_matches m;
    fo_matches_start(row, &m, text, program);
    while (fo_next_match(row, &m, finder))
        fo_parts_add(row, &parts, true, fo_span_text(text, m.spans[span]));
    return fo_parts_array(row, &parts);
}

FO_INLINE fo_text fo_split(fo_row *row, fo_text text, int32_t limit, fo_text program,
                           int32_t finder) {
    fo_parts parts = fo_no_parts();
    fo_matches m;
    fo_matches_start(row, &m, text, program);
    int32_t start = 0;
    for (; parts.draft.size + 1 != limit && fo_next_separator(row, &m, finder);
         start = m.spans[0].end)
        fo_parts_add(row, &parts, true, fo_slice(text, start, m.spans[0].start));
    fo_parts_add(row, &parts, true, fo_slice(text, start, text.size));
    return fo_parts_array(row, &parts);
}

/* Unlike Java's split by an empty pattern, Spark's has no empty part at the end. Before 4.1 it
 * `truncates`: the last part is one character too. */
FO_ROUTINE fo_text fo_split_characters(fo_row *row, fo_text text, int32_t limit, bool truncates) {
    fo_parts parts = fo_no_parts();
    text = fo_require_utf8(row, text);
    if (truncates && limit > 0) text = fo_slice(text, 0, fo_utf8_walk(text, limit).bytes);
    for (int32_t at = 0, end = -1; end < text.size && row->verdict == FO_ROW_KEPT; at = end) {
        bool is_last = parts.draft.size + 1 == limit || text.size == 0;
        end = is_last ? text.size : at + fo_utf8_width(text.data[at]);
        fo_parts_add(row, &parts, true, fo_slice(text, at, end));
    }
    return fo_parts_array(row, &parts);
}

/* Spark answers for a key that comes twice, as a setting says whether that is an error. */
FO_ROUTINE void fo_add_new_key(fo_row *row, fo_parts *keys, fo_text key) {
    if (!fo_row_spend(row, keys->draft.size)) return;
    for (int32_t i = 0; i < keys->draft.size; i++)
        if (fo_equal_text(fo_part_at(keys, i), key)) fo_row_defer(row);
    fo_parts_add(row, keys, true, key);
}

FO_INLINE fo_text fo_str_to_map(fo_row *row, fo_text text, fo_text between_pairs,
                                int32_t pairs_finder, fo_text within_pair, int32_t pair_finder) {
    fo_parts keys = fo_no_parts(), values = fo_no_parts();
    fo_matches pairs, halves;
    fo_matches_start(row, &pairs, text, between_pairs);
    for (int32_t start = 0; start >= 0 && row->verdict == FO_ROW_KEPT;) {
        bool more = fo_next_separator(row, &pairs, pairs_finder);
        fo_text pair = fo_slice(text, start, more ? pairs.spans[0].start : text.size);
        start = more ? pairs.spans[0].end : -1;
        fo_matches_start(row, &halves, pair, within_pair);
        bool has_value = fo_next_separator(row, &halves, pair_finder);
        fo_add_new_key(row, &keys, has_value ? fo_slice(pair, 0, halves.spans[0].start) : pair);
        fo_parts_add(row, &values, has_value,
                     has_value ? fo_slice(pair, halves.spans[0].end, pair.size) : pair);
    }
    fo_text key_array = fo_parts_array(row, &keys), value_array = fo_parts_array(row, &values);
    return row->verdict == FO_ROW_KEPT ? fo_map_of(row, key_array, value_array) : fo_no_text();
}

enum { FO_NO_GROUP = -1, FO_BAD_REFERENCE = -2 };

/* Passes the next piece of a replacement: a group, whose number it gives, or else the byte that is
 * then the last one passed. A number takes as many digits as still name a group. */
FO_INLINE int32_t fo_scan_reference(fo_scanner *s, int32_t group_count) {
    if (!fo_scan_byte(s, '$')) {
        if (fo_scan_byte(s, '\\') && fo_scan_ended(s)) return FO_BAD_REFERENCE;
        s->at++;
        return FO_NO_GROUP;
    }
    int32_t group = fo_scan_digit(s);
    if (group < 0 || group > group_count) return FO_BAD_REFERENCE;
    for (fo_scanner next = *s;; *s = next) {
        int32_t digit = fo_scan_digit(&next);
        if (digit < 0 || group * 10 + digit > group_count) return group;
        group = group * 10 + digit;
    }
}

/* `wanted` has a bit for each group that has a span. */
FO_ROUTINE void fo_put_replacement(fo_builder *out, const fo_matches *m, fo_text replacement,
                                   int32_t group_count, uint32_t wanted) {
    for (fo_scanner s = {replacement, 0}; !fo_scan_ended(&s) && out->row->verdict == FO_ROW_KEPT;) {
        int32_t group = fo_scan_reference(&s, group_count);
        if (group == FO_NO_GROUP)
            fo_put_byte(out, replacement.data[s.at - 1]);
        else if (group >= 0 && group < 32 && wanted >> group & 1)
            fo_put_text(out,
                        fo_span_text(m->text, m->spans[fo_popcount(wanted & ((1U << group) - 1))]));
        else
            fo_row_defer(out->row);
    }
}

/* The pattern sees nothing before `position`, which counts UTF-16's units from 1. */
FO_INLINE fo_text fo_regexp_replace(fo_row *row, fo_text text, fo_text replacement,
                                    int32_t position, int32_t group_count, int32_t wanted,
                                    fo_text program, int32_t finder) {
    replacement = fo_require_utf8(row, replacement);
    fo_text before = fo_slice(
        text, 0, position > 1 ? fo_utf8_walk(fo_require_utf8(row, text), position - 1).bytes : 0);
    if (position < 1 || fo_utf16_length(before) != fo_utf8_length(before))
        return fo_defer_text(row);
    if (position > 1 && before.size == text.size) return text;

    fo_matches m;
    fo_matches_start(row, &m, fo_slice(text, before.size, text.size), program);
    fo_builder out = fo_builder_of(row);
    int32_t kept = 0;
    bool matched = false;
    for (; fo_next_match(row, &m, finder); kept = before.size + m.spans[0].end, matched = true) {
        fo_put_text(&out, fo_slice(text, kept, before.size + m.spans[0].start));
        fo_put_replacement(&out, &m, replacement, group_count, (uint32_t)wanted);
    }
    if (!matched) return text;
    fo_put_text(&out, fo_slice(text, kept, text.size));
    return fo_built(&out);
}

#endif
