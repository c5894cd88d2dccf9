/* str_split.h: stripping a str, and splitting it. */
#ifndef FO_RUNTIME_PYTHON_STR_SPLIT_H
#define FO_RUNTIME_PYTHON_STR_SPLIT_H

#include "runtime/python/str_search.h"

/* False within a character. */
FO_INLINE bool fo_py_is_space_at(fo_object s, int64_t at) {
    uint8_t byte = fo_py_data(s)[at];
    if (byte <= ' ') return byte >= 0x1c || (byte >= '\t' && byte <= '\r');
    return byte >= 0xc2 && byte <= 0xe3 &&
           fo_py_is_wide_space(fo_py_code_point_at(fo_py_text(s), at));
}

/* Where the character that ends at `end` starts. */
FO_INLINE int32_t fo_py_start_before(fo_object s, int32_t end) {
    while (fo_py_is_continuation(fo_py_data(s)[--end])) continue;
    return end;
}

FO_ROUTINE fo_object fo_py_skip_spaces(fo_object s) {
    int32_t at = 0;
    while (at < s.size && fo_py_is_space_at(s, at)) at += fo_py_width_at(s, at);
    return fo_py_part(s, at, s.size);
}

FO_ROUTINE fo_object fo_py_drop_spaces(fo_object s) {
    for (int32_t at; s.size > 0 && fo_py_is_space_at(s, at = fo_py_start_before(s, s.size));)
        s.size = at;
    return s;
}

FO_ROUTINE fo_object fo_py_strip_characters(fo_row *row, fo_object s, fo_object characters,
                                            bool at_end) {
    while (s.size > 0 && fo_row_spend(row, characters.size >> 6)) {
        fo_object edge = fo_py_character_at(s, at_end ? fo_py_start_before(s, s.size) : 0);
        if (!fo_py_str_contains(row, characters, edge).word) break;
        s = at_end ? fo_py_part(s, 0, s.size - edge.size) : fo_py_part(s, edge.size, s.size);
    }
    return s;
}

FO_INLINE fo_object fo_py_str_lstrip(fo_row *row, fo_object s, fo_object characters) {
    return characters.tag == FO_PY_STR ? fo_py_strip_characters(row, s, characters, false)
                                       : fo_py_skip_spaces(s);
}

FO_INLINE fo_object fo_py_str_rstrip(fo_row *row, fo_object s, fo_object characters) {
    return characters.tag == FO_PY_STR ? fo_py_strip_characters(row, s, characters, true)
                                       : fo_py_drop_spaces(s);
}

FO_INLINE fo_object fo_py_str_strip(fo_row *row, fo_object s, fo_object characters) {
    return fo_py_str_rstrip(row, fo_py_str_lstrip(row, s, characters), characters);
}

/* Nothing else is allocated while a string is split, so its pieces lie one after another. */

FO_INLINE fo_object fo_py_open_pieces(fo_row *row) {
    row->dead_list = NULL;
    return fo_py_new_list(row, 0);
}

FO_INLINE bool fo_py_add_piece(fo_row *row, fo_object piece) {
    fo_object *item = (fo_object *)fo_row_alloc(row, sizeof piece);
    if (item) *item = piece;
    return item != NULL;
}

FO_INLINE fo_object fo_py_close_pieces(fo_row *row, fo_object pieces) {
    fo_py_list *list = FO_PY_TARGET(fo_py_list, pieces);
    list->count = list->capacity = (int32_t)((fo_object *)row->free - list->items);
    return pieces;
}

FO_ROUTINE fo_object fo_py_split_at_separator(fo_row *row, fo_object s, fo_object separator,
                                              int64_t left) {
    if (separator.size == 0) return fo_py_raise(row, FO_PY_ValueError);
    fo_object pieces = fo_py_open_pieces(row);
    if (pieces.tag == FO_PY_MISSING) return pieces;
    for (int32_t from = 0, at = 0; at >= 0; from = at + separator.size) {
        at = left-- ? fo_py_find_part(row, s, separator, from) : -1;
        if (!fo_py_add_piece(row, fo_py_part(s, from, at < 0 ? s.size : at))) break;
    }
    return fo_py_close_pieces(row, pieces);
}

/* Passes the bytes that are printable ASCII, and so no space, a word at a time. */
FO_INLINE int32_t fo_py_word_end(fo_object s) {
    for (int64_t at = 1; at < s.size;) {
        uint64_t word = fo_load64(fo_py_data(s) + at);
        uint64_t others = (word | (word - FO_EACH_BYTE('!'))) & FO_HIGH_BITS;
        at += others ? fo_trailing_zeros(others) >> 3 : 8;
        if (others && at < s.size && fo_py_is_space_at(s, at++)) return (int32_t)at - 1;
    }
    return s.size;
}

FO_ROUTINE fo_object fo_py_split_words(fo_row *row, fo_object s, int64_t left) {
    fo_object pieces = fo_py_open_pieces(row);
    if (pieces.tag == FO_PY_MISSING) return pieces;
    while ((s = fo_py_skip_spaces(s)).size > 0) {
        int32_t end = left-- ? fo_py_word_end(s) : s.size;
        if (!fo_py_add_piece(row, fo_py_part(s, 0, end))) break;
        s = fo_py_part(s, end, s.size);
    }
    return fo_py_close_pieces(row, pieces);
}

FO_INLINE fo_object fo_py_str_split(fo_row *row, fo_object s, fo_object separator, fo_object most) {
    return fo_py_is_given(separator)
               ? fo_py_split_at_separator(row, s, separator, fo_py_limit(most))
               : fo_py_split_words(row, s, fo_py_limit(most));
}

FO_INLINE int32_t fo_py_last_space(fo_object s) {
    int32_t at = s.size - 1;
    while (at >= 0 && !fo_py_is_space_at(s, at)) at--;
    return at;
}

FO_ROUTINE fo_object fo_py_str_rsplit(fo_row *row, fo_object s, fo_object separator,
                                      fo_object most) {
    bool by_spaces = !fo_py_is_given(separator);
    if (!by_spaces && separator.size == 0) return fo_py_raise(row, FO_PY_ValueError);
    fo_object pieces = fo_py_open_pieces(row);
    if (pieces.tag == FO_PY_MISSING) return pieces;
    for (int64_t left = fo_py_limit(most); s.size >= 0; left--) {
        if (by_spaces && (s = fo_py_drop_spaces(s)).size == 0) break;
        int32_t at = !left       ? -1
                     : by_spaces ? fo_py_last_space(s)
                                 : fo_py_find_last_part(row, s, separator);
        int32_t from = at < 0 ? 0 : at + (by_spaces ? fo_py_width_at(s, at) : separator.size);
        if (!fo_py_add_piece(row, fo_py_part(s, from, s.size))) break;
        s.size = at;
    }
    fo_object *first = fo_py_items(fo_py_close_pieces(row, pieces));
    for (fo_object *last = first + fo_py_count(pieces) - 1; first < last; first++, last--) {
        fo_object piece = *first;
        *first = *last, *last = piece;
    }
    return pieces;
}

/* The size of the line break that starts here, or 0. */
FO_INLINE int32_t fo_py_line_break_at(fo_object s, int32_t at) {
    int32_t point = fo_py_data(s)[at];
    if (point == '\r') return at + 1 < s.size && fo_py_data(s)[at + 1] == '\n' ? 2 : 1;
    if (point < 0xc2) return (point >= '\n' && point <= '\f') || (point >= 0x1c && point <= 0x1e);
    point = fo_py_code_point_at(fo_py_text(s), at);
    return point == 0x85 ? 2 : point == 0x2028 || point == 0x2029 ? 3 : 0;
}

FO_ROUTINE fo_object fo_py_str_splitlines(fo_row *row, fo_object s, fo_object keep_ends) {
    fo_object pieces = fo_py_open_pieces(row);
    if (pieces.tag == FO_PY_MISSING) return pieces;
    for (int32_t from = 0, at = 0, size = 0; from < s.size; from = at += size) {
        while (at < s.size && !(size = fo_py_line_break_at(s, at))) at++;
        bool keeps = keep_ends.tag != FO_PY_MISSING && keep_ends.word;
        if (!fo_py_add_piece(row, fo_py_part(s, from, keeps ? at + size : at))) break;
    }
    return fo_py_close_pieces(row, pieces);
}

#endif
