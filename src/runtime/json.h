/* json.h: reads JSON as Spark has Jackson read it: strings may have single quotes and raw control
 * characters, and whatever follows the first value is ignored.
 *
 * Malformed text fails the row, after which every routine here does nothing. */
#ifndef FO_RUNTIME_JSON_H
#define FO_RUNTIME_JSON_H

#include "runtime/encodings.h"
#include "runtime/escapes.h"
#include "runtime/parse_real.h"
#include "runtime/print_number.h"
#include "runtime/search.h"

/* Past these the row defers. The first two are within Jackson's own limits. */
enum { FO_LONGEST_JSON_STRING = 40000, FO_LONGEST_JSON_NUMBER = 500, FO_DEEPEST_JSON = 64 };

typedef struct fo_json {
    fo_row *row;
    fo_scanner s;
} fo_json;

/* What is between a string's quotes. */
typedef struct fo_json_string {
    fo_text spelling;
    bool has_escapes;
} fo_json_string;

FO_INLINE fo_json fo_json_start(fo_row *row, fo_text text) {
    fo_json json = {row, {fo_require_utf8(row, text), 0}};
    return json;
}

FO_INLINE bool fo_json_is_sound(const fo_json *json) { return json->row->verdict == FO_ROW_KEPT; }

FO_INLINE void fo_json_require(fo_json *json, bool holds) {
    if (!holds && fo_json_is_sound(json)) fo_row_fail(json->row);
}

FO_INLINE bool fo_json_is_space(int32_t c) {
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}
FO_INLINE bool fo_json_is_quote(int32_t c) { return c == '"' || c == '\''; }

/* Passes white space, and gives the next byte; -1 at the end, and once the row is given up. */
FO_INLINE int32_t fo_json_peek(fo_json *json) {
    if (!fo_json_is_sound(json)) return -1;
    while (fo_json_is_space(fo_scan_peek(&json->s))) json->s.at++;
    return fo_scan_peek(&json->s);
}

FO_INLINE bool fo_json_mark(fo_json *json, int32_t mark) {
    bool found = fo_json_peek(json) == mark;
    json->s.at += found;
    return found;
}

FO_INLINE int32_t fo_json_escape(fo_row *row, fo_scanner *s) {
    return fo_scan_escape(row, s, "\"\\/'", true);
}

FO_ROUTINE fo_json_string fo_json_read_string(fo_json *json) {
    fo_json_string string = {fo_no_text(), false};
    int32_t quote = fo_json_peek(json), start = json->s.at + 1;
    fo_json_require(json, fo_json_is_quote(quote));
    fo_scanner s = {json->s.text, start};
    while (fo_json_is_sound(json)) {
        uint64_t word = fo_word_at(s.text, s.at);
        uint64_t stops = fo_zero_bytes(word ^ FO_EACH_BYTE((uint8_t)quote)) |
                         fo_zero_bytes(word ^ FO_EACH_BYTE('\\'));
        fo_json_require(json, stops || s.text.size - s.at > 8);
        s.at += stops ? fo_trailing_zeros(stops) / 8 + 1 : 8;
        if (!stops) continue;
        if (s.text.data[s.at - 1] == quote) {
            if (s.at - start > FO_LONGEST_JSON_STRING) fo_row_defer(json->row);
            string.spelling = fo_slice(s.text, start, s.at - 1);
            json->s = s;
            break;
        }
        string.has_escapes = true;
        fo_json_require(json, fo_json_escape(json->row, &s) >= 0);
    }
    return string;
}

FO_INLINE bool fo_json_needs_escape(int32_t point) {
    return point < ' ' || point == '"' || point == '\\';
}

FO_INLINE void fo_json_put_escaped(fo_builder *out, int32_t point) {
    if (point > 0xffff) fo_row_defer(out->row); /* Jackson's two writers differ */
    if (fo_json_needs_escape(point)) fo_put_byte(out, '\\');
    if (point >= ' ') {
        fo_put_code_point(out, point);
    } else if (fo_is_one_of(point, "\b\t\n\f\r")) {
        fo_put_byte(out, "btn fr"[point - '\b']);
    } else {
        fo_put_literal(out, point < 16 ? "u000" : "u001");
        fo_put_byte(out, fo_digit_in_case(point & 15, 'A'));
    }
}

/* Writes the characters that a string stands for; or, if `quoted`, the string as Jackson would. */
FO_ROUTINE void fo_json_put_string(fo_builder *out, fo_json_string string, bool quoted) {
    if (quoted) fo_put_byte(out, '"');
    for (fo_scanner s = {string.spelling, 0};
         !fo_scan_ended(&s) && out->row->verdict == FO_ROW_KEPT;) {
        int32_t point = fo_utf8_decode(s.text, s.at);
        s.at += fo_utf8_width(s.text.data[s.at]);
        if (point == '\\') point = fo_json_escape(out->row, &s);
        if (quoted)
            fo_json_put_escaped(out, point);
        else
            fo_put_code_point(out, point);
    }
    if (quoted) fo_put_byte(out, '"');
}

/* A string without escapes is not copied. */
FO_INLINE fo_text fo_json_text(fo_row *row, fo_json_string string) {
    if (!string.has_escapes) return string.spelling;
    fo_builder out = fo_builder_of(row);
    fo_json_put_string(&out, string, false);
    return fo_built(&out);
}

FO_INLINE bool fo_scan_digits(fo_scanner *s) {
    int32_t start = s->at;
    while (fo_scan_digit(s) >= 0) continue;
    return s->at > start;
}

/* Passes a number, and says whether it has a fraction or an exponent. */
FO_INLINE bool fo_json_read_number(fo_json *json) {
    fo_scanner *s = &json->s;
    int32_t start = s->at;
    fo_scan_byte(s, '-');
    fo_json_require(json, fo_scan_byte(s, '0') ? !fo_scan_digits(s) : fo_scan_digits(s));
    int32_t whole_end = s->at;
    if (fo_scan_byte(s, '.')) fo_json_require(json, fo_scan_digits(s));
    if (fo_scan_byte(s, 'e') || fo_scan_byte(s, 'E')) {
        fo_scan_minus(s);
        fo_json_require(json, fo_scan_digits(s));
    }
    if (s->at - start > FO_LONGEST_JSON_NUMBER) fo_row_defer(json->row);
    return s->at > whole_end;
}

/* A fraction is written as the double that it reads as. */
FO_ROUTINE void fo_json_put_number(fo_builder *out, fo_text spelling, bool is_real) {
    fo_scanner s = {spelling, 0};
    bool negative = fo_scan_byte(&s, '-');
    if (is_real) {
        double magnitude = fo_scan_real(out->row, &s);
        if (magnitude == FO_INFINITY) fo_row_defer(out->row);
        spelling = fo_print_real(out->row, negative ? -magnitude : magnitude, 64);
    } else if (negative && fo_scan_peek(&s) == '0') {
        spelling = fo_slice(spelling, 1, 2);
    }
    fo_put_text(out, spelling);
}

/* Each routine that takes an `out` copies what it passes there, unless that is NULL. */
FO_INLINE void fo_json_pass_scalar(fo_json *json, fo_builder *out) {
    int32_t first = fo_json_peek(json), start = json->s.at;
    if (fo_json_is_quote(first)) {
        fo_json_string string = fo_json_read_string(json);
        if (out) fo_json_put_string(out, string, true);
    } else if (first == 't' || first == 'f' || first == 'n') {
        fo_json_require(json, fo_scan_word(&json->s, first == 't'   ? "true"
                                                     : first == 'f' ? "false"
                                                                    : "null"));
        if (out) fo_put_text(out, fo_slice(json->s.text, start, json->s.at));
    } else {
        bool is_real = fo_json_read_number(json);
        if (out && fo_json_is_sound(json))
            fo_json_put_number(out, fo_slice(json->s.text, start, json->s.at), is_real);
    }
}

/* In an object or array, passes what comes before the next member, or else the end. */
FO_INLINE bool fo_json_has_member(fo_json *json, bool is_object, bool is_first) {
    if (fo_json_mark(json, is_object ? '}' : ']')) return false;
    fo_json_require(json, is_first || fo_json_mark(json, ','));
    return fo_json_is_sound(json);
}

FO_INLINE fo_json_string fo_json_read_name(fo_json *json) {
    fo_json_string name = fo_json_read_string(json);
    fo_json_require(json, fo_json_mark(json, ':'));
    return name;
}

FO_INLINE void fo_json_pass(fo_json *json, fo_builder *out) {
    uint64_t objects = 0; /* a bit for each container that is open, the innermost lowest */
    for (int32_t depth = 0; fo_json_is_sound(json);) {
        int32_t first = fo_json_peek(json);
        bool is_first = first == '{' || first == '[';
        if (is_first) {
            json->s.at++;
            objects = objects << 1 | (first == '{');
            if (++depth > FO_DEEPEST_JSON) fo_row_defer(json->row);
            if (out) fo_put_byte(out, first);
        } else {
            fo_json_pass_scalar(json, out);
        }
        for (; depth > 0 && !fo_json_has_member(json, objects & 1, is_first); depth--) {
            if (out) fo_put_byte(out, objects & 1 ? '}' : ']');
            objects >>= 1, is_first = false;
        }
        if (depth == 0) return;
        if (out && !is_first) fo_put_byte(out, ',');
        if (!(objects & 1)) continue;
        fo_json_string name = fo_json_read_name(json);
        if (out) fo_json_put_string(out, name, true), fo_put_byte(out, ':');
    }
}

FO_ROUTINE void fo_json_skip(fo_json *json) { fo_json_pass(json, NULL); }
FO_ROUTINE void fo_json_copy(fo_json *json, fo_builder *out) { fo_json_pass(json, out); }

#endif
