/* json_reader.h: json.loads, and ast.literal_eval of the literals that look much like JSON.
 *
 * A routine here gives `missing` for text that it cannot read. That is an error in JSON, but a
 * Python literal has more forms, so there the row defers. */
#ifndef FO_RUNTIME_PYTHON_JSON_READER_H
#define FO_RUNTIME_PYTHON_JSON_READER_H

#include "runtime/builder.h"
#include "runtime/escapes.h"
#include "runtime/parse_real.h"
#include "runtime/python/dict.h"

/* More deeply nested text defers. */
#define FO_PY_JSON_READ_DEPTH 24

typedef struct fo_py_reader {
    fo_row *row;
    fo_scanner s;
    bool is_python;
    int32_t depth;
    fo_object open[FO_PY_JSON_READ_DEPTH];
} fo_py_reader;

/* Passes white space, and gives the next byte. Outside brackets Python minds a new line. */
FO_ROUTINE int32_t fo_py_read_space(fo_py_reader *r) {
    for (;; r->s.at++) {
        int32_t c = fo_scan_peek(&r->s);
        bool ends_line = (c == '\n' || c == '\r') && (!r->is_python || r->depth > 0);
        if (c != ' ' && c != '\t' && !ends_line) return c;
    }
}

FO_INLINE bool fo_py_read_mark(fo_py_reader *r, int32_t mark) {
    bool found = fo_py_read_space(r) == mark;
    r->s.at += found;
    return found;
}

/* A string without escapes is not copied. */
FO_ROUTINE fo_object fo_py_read_string(fo_py_reader *r) {
    int32_t quote = fo_py_read_space(r), seen = 0;
    if (quote != '"' && (quote != '\'' || !r->is_python)) return fo_py_missing();
    fo_text text = r->s.text;
    fo_builder out = fo_builder_of(r->row);
    for (r->s.at++;;) {
        int32_t from = r->s.at, at = from, c = 0;
        for (; at < text.size && (c = text.data[at]) != quote && c != '\\' && c >= ' '; at++)
            seen |= c;
        if (at == text.size || c < ' ') return fo_py_missing();
        r->s.at = at + 1;
        if (c == quote && out.size == 0) return fo_py_str(fo_slice(text, from, at), seen < 0x80);
        fo_put_text(&out, fo_slice(text, from, at));
        if (c == quote) return fo_py_str(fo_built(&out), seen < 0x80);
        int32_t point =
            fo_scan_escape(r->row, &r->s, r->is_python ? "\"\\'" : "\"\\/", !r->is_python);
        if (point < 0) return fo_py_missing();
        fo_put_code_point(&out, point);
        seen |= point;
    }
}

FO_INLINE fo_object fo_py_read_number(fo_py_reader *r) {
    bool is_negative = fo_scan_byte(&r->s, '-');
    if (!r->is_python && fo_scan_peek(&r->s) == 'I' && fo_scan_word(&r->s, "Infinity"))
        return fo_py_float(is_negative ? -FO_INFINITY : FO_INFINITY);
    fo_scanner start = r->s;
    uint64_t whole = fo_scan_byte(&r->s, '0') ? 0 : fo_scan_unsigned(&r->s);
    if (r->s.at == start.at) return fo_py_missing();
    fo_scanner after = r->s;
    if (fo_scan_byte(&after, '.') ? fo_scan_digit(&after) >= 0
                                  : (fo_scan_peek(&after) | 0x20) == 'e') {
        double real = fo_scan_real(r->row, &start);
        r->s = start;
        return fo_py_float(is_negative ? -real : real);
    }
    if (whole >= (1ULL << 63) + is_negative) return fo_py_defer(r->row);
    return fo_py_int((int64_t)(is_negative ? 0 - whole : whole));
}

/* A scalar, or a container that is still empty. */
FO_INLINE fo_object fo_py_read_token(fo_py_reader *r) {
    int32_t c = fo_py_read_space(r);
    if (c == '"' || c == '\'') return fo_py_read_string(r);
    if (c == '-' || c == 'I' || (c >= '0' && c <= '9')) return fo_py_read_number(r);
    if (fo_scan_byte(&r->s, '{')) return fo_py_new_dict(r->row);
    if (fo_scan_byte(&r->s, '[')) return fo_py_new_list(r->row, 0);
    if (fo_scan_word(&r->s, r->is_python ? "None" : "null")) return fo_py_none();
    if (fo_scan_word(&r->s, r->is_python ? "True" : "true")) return fo_py_bool(true);
    if (fo_scan_word(&r->s, r->is_python ? "False" : "false")) return fo_py_bool(false);
    if (!r->is_python && fo_scan_word(&r->s, "NaN")) return fo_py_float(FO_NAN);
    return fo_py_missing();
}

/* Adds the next item to the innermost open container, if there is one. */
FO_INLINE fo_object fo_py_read_item(fo_py_reader *r) {
    fo_object parent = r->depth > 0 ? r->open[r->depth - 1] : fo_py_missing(), key = parent;
    if (parent.tag == FO_PY_DICT) {
        key = fo_py_read_string(r);
        if (key.tag == FO_PY_MISSING || !fo_py_read_mark(r, ':')) return fo_py_missing();
    }
    fo_object item = fo_py_read_token(r);
    if (parent.tag == FO_PY_LIST) fo_py_append(r->row, parent, item);
    if (parent.tag == FO_PY_DICT) fo_py_dict_set(r->row, parent, key, item);
    return fo_py_gave_up(r->row) ? fo_py_missing() : item;
}

FO_ROUTINE fo_object fo_py_read_value(fo_py_reader *r) {
    for (;;) {
        fo_object item = fo_py_read_item(r);
        if (item.tag == FO_PY_MISSING) return item;
        bool has_comma = item.tag == FO_PY_LIST || item.tag == FO_PY_DICT, may_close = true;
        if (has_comma && r->depth == FO_PY_JSON_READ_DEPTH) return fo_py_defer(r->row);
        if (has_comma) r->open[r->depth++] = item; /* a first item needs no comma */
        for (;; has_comma = false) {
            if (r->depth == 0) return item;
            if (!has_comma) {
                has_comma = fo_py_read_mark(r, ',');
                may_close = !has_comma || r->is_python;
            }
            item = r->open[r->depth - 1];
            if (!may_close || !fo_py_read_mark(r, item.tag == FO_PY_LIST ? ']' : '}')) break;
            r->depth--;
        }
        if (!has_comma) return fo_py_missing();
    }
}

FO_INLINE void fo_py_start_reader(fo_py_reader *r, fo_row *row, fo_object text, bool is_python) {
    r->row = row;
    r->s.text = fo_py_text(text);
    r->s.at = r->depth = 0;
    r->is_python = is_python;
    fo_row_spend(row, text.size / 64);
}

FO_INLINE fo_object fo_py_json_loads(fo_row *row, fo_object text) {
    fo_py_reader r;
    fo_py_start_reader(&r, row, text, false);
    fo_object value = fo_py_read_value(&r);
    if (fo_py_gave_up(row) || (value.tag != FO_PY_MISSING && fo_py_read_space(&r) < 0))
        return value;
    return fo_py_raise(row, FO_PY_JSONDecodeError);
}

/* What follows a parenthesis, which around a lone value makes no tuple. */
FO_INLINE fo_object fo_py_read_tuple(fo_py_reader *r) {
    fo_object items = fo_py_new_list(r->row, 0);
    bool has_comma = true;
    while (!fo_py_gave_up(r->row) && !fo_py_read_mark(r, ')')) {
        fo_object item = has_comma ? fo_py_read_value(r) : fo_py_missing();
        if (item.tag == FO_PY_MISSING) return item;
        fo_py_append(r->row, items, item);
        has_comma = fo_py_read_mark(r, ',');
    }
    if (fo_py_gave_up(r->row)) return items;
    if (fo_py_count(items) == 1 && !has_comma) return fo_py_items(items)[0];
    return fo_py_pointer(FO_PY_TUPLE, fo_py_items(items), fo_py_count(items), 0);
}

FO_INLINE fo_object fo_py_literal_eval(fo_row *row, fo_object text) {
    fo_py_reader r;
    fo_py_start_reader(&r, row, text, true);
    fo_object value = fo_py_read_mark(&r, '(') ? fo_py_read_tuple(&r) : fo_py_read_value(&r);
    if (fo_py_gave_up(row) || (value.tag != FO_PY_MISSING && fo_py_read_space(&r) < 0))
        return value;
    return fo_py_defer(row);
}

#endif
