/* json_writer.h: json.dumps. A value that JSON has no form for defers. */
#ifndef FO_RUNTIME_PYTHON_JSON_WRITER_H
#define FO_RUNTIME_PYTHON_JSON_WRITER_H

#include "runtime/python/dict.h"
#include "runtime/python/real_text.h"
#include "runtime/python/sorting.h"
#include "runtime/utf8.h"

/* More deeply nested values defer, and so does one that holds itself. */
#define FO_PY_JSON_WRITE_DEPTH 24

typedef struct fo_py_writer {
    fo_builder out;
    bool escapes_all, sorts_keys;
    fo_object indent, separators;
} fo_py_writer;

FO_ROUTINE void fo_py_write_code_unit(fo_builder *out, int32_t unit) {
    fo_put_byte(out, '\\');
    for (int32_t i = 0; i < 7; i++) {
        if (unit != "\"\\\b\f\n\r\t"[i]) continue;
        fo_put_byte(out, "\"\\bfnrt"[i]);
        return;
    }
    fo_put_byte(out, 'u');
    fo_put_bits(out, (uint64_t)unit, 4, 4);
}

FO_INLINE void fo_py_write_characters(fo_py_writer *w, fo_text text) {
    int32_t from = 0;
    for (int32_t at = 0; at < text.size;) {
        int32_t c = text.data[at];
        if (c >= ' ' && c != '"' && c != '\\' && (c < 0x7f || !w->escapes_all)) {
            at++;
            continue;
        }
        fo_put_text(&w->out, fo_slice(text, from, at));
        int32_t point = fo_utf8_decode(text, at);
        if (point >= 0x10000) fo_py_write_code_unit(&w->out, 0xd800 + ((point - 0x10000) >> 10));
        fo_py_write_code_unit(&w->out, point >= 0x10000 ? 0xdc00 + (point & 0x3ff) : point);
        from = at += fo_utf8_width((uint8_t)c);
    }
    fo_put_text(&w->out, fo_slice(text, from, text.size));
}

/* Any scalar may be a key, in quotes. */
FO_ROUTINE void fo_py_write_scalar(fo_py_writer *w, fo_object x, bool is_key) {
    fo_builder *out = &w->out;
    if (is_key || x.tag == FO_PY_STR) fo_put_byte(out, '"');
    if (x.tag == FO_PY_STR)
        fo_py_write_characters(w, fo_py_text(x));
    else if (x.tag == FO_PY_INT)
        fo_put_integer(out, x.word);
    else if (x.tag == FO_PY_NONE || x.tag == FO_PY_BOOL)
        fo_put_literal(out, x.tag == FO_PY_NONE ? "null" : x.word ? "true" : "false");
    else if (x.tag != FO_PY_FLOAT)
        fo_row_defer(out->row);
    else if (fo_is_finite(fo_py_f64(x)))
        fo_py_put_float(out, fo_py_f64(x));
    else
        fo_put_literal(out, fo_py_is_nan(x) ? "NaN" : x.word < 0 ? "-Infinity" : "Infinity");
    if (is_key || x.tag == FO_PY_STR) fo_put_byte(out, '"');
}

FO_ROUTINE void fo_py_write_separator(fo_py_writer *w, bool follows_key) {
    if (fo_py_has_tag(w->separators, FO_PY_SEQUENCES))
        fo_put_text(&w->out, fo_py_text(fo_py_items(w->separators)[follows_key]));
    else
        fo_put_literal(&w->out, follows_key ? ": " : w->indent.tag == FO_PY_NONE ? ", " : ",");
}

FO_ROUTINE void fo_py_write_line(fo_py_writer *w, int32_t depth) {
    if (w->indent.tag == FO_PY_NONE) return;
    fo_put_byte(&w->out, '\n');
    for (int32_t i = 0; i < depth; i++) {
        if (w->indent.tag == FO_PY_STR)
            fo_put_text(&w->out, fo_py_text(w->indent));
        else
            fo_put_repeated(&w->out, ' ', w->indent.word);
    }
}

/* A list of a dict's entries, in the order of writing. */
FO_INLINE fo_object fo_py_entries_to_write(fo_py_writer *w, const fo_py_dict *table) {
    fo_row *row = w->out.row;
    fo_object entries = fo_py_new_list(row, table->count);
    fo_object keys = w->sorts_keys ? fo_py_new_list(row, table->count) : entries;
    if (fo_py_gave_up(row)) return entries;
    int32_t at = 0;
    FO_PY_EACH_ENTRY (entry, table) {
        fo_py_items(keys)[at] = entry->key;
        fo_py_items(entries)[at++] = fo_py_pointer(FO_PY_TUPLE, entry, 2, 0);
    }
    if (w->sorts_keys) fo_py_sort_by_keys(row, entries, keys, fo_py_bool(false));
    return entries;
}

FO_ROUTINE void fo_py_write_value(fo_py_writer *w, fo_object x) {
    struct {
        const fo_object *items;
        int32_t at, count;
        bool is_dict;
    } stack[FO_PY_JSON_WRITE_DEPTH], *top;
    fo_row *row = w->out.row;
    for (int32_t depth = 0;;) {
        if (fo_py_has_tag(x, FO_PY_SEQUENCES | 1 << FO_PY_DICT)) {
            fo_object items = x.tag == FO_PY_DICT ? fo_py_entries_to_write(w, fo_py_table(x)) : x;
            if (depth == FO_PY_JSON_WRITE_DEPTH) fo_row_defer(row);
            if (fo_py_gave_up(row)) return;
            top = stack + depth++;
            top->items = fo_py_items(items);
            top->at = 0;
            top->count = fo_py_count(items);
            top->is_dict = x.tag == FO_PY_DICT;
            fo_put_byte(&w->out, top->is_dict ? '{' : '[');
        } else {
            fo_py_write_scalar(w, x, false);
        }
        for (; depth > 0; depth--) {
            top = stack + depth - 1;
            if (top->at < top->count) break;
            if (top->count > 0) fo_py_write_line(w, depth - 1);
            fo_put_byte(&w->out, top->is_dict ? '}' : ']');
        }
        if (depth == 0 || fo_py_gave_up(row)) return;
        if (top->at > 0) fo_py_write_separator(w, false);
        fo_py_write_line(w, depth);
        x = top->items[top->at++];
        if (!top->is_dict) continue;
        fo_py_write_scalar(w, fo_py_items(x)[0], true);
        fo_py_write_separator(w, true);
        x = fo_py_items(x)[1];
    }
}

/* Python would call `fallback` only for a value that defers here. */
FO_INLINE fo_object fo_py_json_dumps(fo_row *row, fo_object x, fo_object ensure_ascii,
                                     fo_object indent, fo_object separators, fo_object fallback,
                                     fo_object sort_keys) {
    if (fo_py_has_tag(separators, FO_PY_SEQUENCES) &&
        (fo_py_count(separators) != 2 ||
         !fo_py_both(fo_py_items(separators)[0], fo_py_items(separators)[1], 1 << FO_PY_STR)))
        return fo_py_defer(row);
    fo_py_writer w = {fo_builder_of(row), ensure_ascii.tag == FO_PY_MISSING || ensure_ascii.word,
                      sort_keys.word != 0, indent.tag == FO_PY_MISSING ? fo_py_none() : indent,
                      separators};
    fo_py_write_value(&w, x);
    return fo_py_str(fo_built(&w.out), false);
}

#endif
