/* unicode.h: case, classes and normal forms, by tables that the user's own Python makes.
 *
 * A table is a bytes constant that gives a text for each code point; lift/library/unicode.py writes
 * it. It starts with a count, and that many runs: the first code point of each, and its text's
 * offset << 8 | size. Each ASCII character has a run to itself, and a known text. The table is
 * aligned, as every constant is. */
#ifndef FO_RUNTIME_PYTHON_UNICODE_H
#define FO_RUNTIME_PYTHON_UNICODE_H

#include "runtime/python/str.h"
#include "runtime/strings.h"

/* In place of a size. */
enum { FO_PY_UNCHANGED = 0xfe, FO_PY_UNKNOWN = 0xff };

/* Where the text for an ASCII character is. */
FO_INLINE uint32_t fo_py_place_of(fo_object table, uint8_t character) {
    return ((const uint32_t *)fo_py_data(table))[2 + 2 * character];
}

/* The text for the character at `at`. */
FO_ROUTINE fo_text fo_py_look_up(fo_row *row, fo_object table, fo_object s, int32_t at) {
    const uint8_t *runs = fo_py_data(table) + 4;
    int64_t run = fo_py_data(s)[at];
    if (run >= 0x80) {
        uint32_t point = (uint32_t)fo_py_code_point_at(fo_py_text(s), at);
        run = 0x80;
        for (int64_t end = fo_load32(fo_py_data(table)); end - run > 1;) {
            int64_t middle = (run + end) / 2;
            *(fo_load32(runs + 8 * middle) <= point ? &run : &end) = middle;
        }
    }
    uint32_t place = fo_load32(runs + 8 * run + 4);
    int32_t size = (int32_t)(place & 0xff);
    if (size == FO_PY_UNKNOWN) return fo_defer_text(row);
    if (size == FO_PY_UNCHANGED) return fo_py_text(fo_py_character_at(s, at));
    return fo_text_of(fo_py_data(table) + (place >> 8), size);
}

FO_ROUTINE fo_object fo_py_unicode_map(fo_row *row, fo_object s, fo_object table) {
    fo_builder out = fo_builder_of(row);
    for (int32_t at = 0; at < s.size; at += fo_py_width_at(s, at))
        fo_put_text(&out, fo_py_look_up(row, table, s, at));
    return fo_py_built_str(&out, s.extra);
}

FO_ROUTINE fo_object fo_py_recase_all(fo_row *row, fo_object s, fo_object table, uint8_t first) {
    return fo_py_is_ascii(s) ? fo_py_str(fo_flip_case(row, fo_py_text(s), first), true)
                             : fo_py_unicode_map(row, s, table);
}

/* One character, as a loop gives, takes no memory. */
FO_INLINE fo_object fo_py_recase(fo_row *row, fo_object s, fo_object table, uint8_t first) {
    if (s.size != 1) return fo_py_recase_all(row, s, table, first);
    uint32_t place = fo_py_place_of(table, *fo_py_data(s));
    const uint8_t *text =
        (uint8_t)place == FO_PY_UNCHANGED ? fo_py_data(s) : fo_py_data(table) + (place >> 8);
    return fo_py_str(fo_text_of(text, 1), true);
}

FO_INLINE fo_object fo_py_unicode_lower(fo_row *row, fo_object s, fo_object table) {
    return fo_py_recase(row, s, table, 'A');
}

FO_INLINE fo_object fo_py_unicode_upper(fo_row *row, fo_object s, fo_object table) {
    return fo_py_recase(row, s, table, 'a');
}

FO_ROUTINE fo_object fo_py_unicode_title(fo_row *row, fo_object s, fo_object title, fo_object lower,
                                         fo_object cased) {
    fo_builder out = fo_builder_of(row);
    bool is_in_word = false;
    for (int32_t at = 0; at < s.size; at += fo_py_width_at(s, at)) {
        fo_put_text(&out, fo_py_look_up(row, is_in_word ? lower : title, s, at));
        is_in_word = fo_py_look_up(row, cased, s, at).size > 0;
    }
    return fo_py_built_str(&out, s.extra);
}

/* A class's table has an empty text for each character that is not in it. */
FO_ROUTINE bool fo_py_has_character(fo_row *row, fo_object s, fo_object table, bool is_in_class) {
    for (int32_t at = 0; at < s.size; at += fo_py_width_at(s, at)) {
        uint8_t byte = fo_py_data(s)[at];
        int32_t size = byte < 0x80 ? (uint8_t)fo_py_place_of(table, byte) : FO_PY_UNKNOWN;
        if (size == FO_PY_UNKNOWN) size = fo_py_look_up(row, table, s, at).size;
        if ((size > 0) == is_in_class) return true;
    }
    return false;
}

FO_INLINE fo_object fo_py_unicode_any(fo_row *row, fo_object s, fo_object table) {
    if (s.size == 1) return fo_py_bool((uint8_t)fo_py_place_of(table, *fo_py_data(s)));
    return fo_py_bool(fo_py_has_character(row, s, table, true));
}

/* False for an empty str. */
FO_INLINE fo_object fo_py_unicode_all(fo_row *row, fo_object s, fo_object table) {
    if (s.size == 1) return fo_py_unicode_any(row, s, table);
    return fo_py_bool(s.size > 0 && !fo_py_has_character(row, s, table, false));
}

#endif
