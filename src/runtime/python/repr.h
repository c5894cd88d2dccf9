/* repr.h: str(), repr() and ascii(), and hex(), oct() and bin(). */
#ifndef FO_RUNTIME_PYTHON_REPR_H
#define FO_RUNTIME_PYTHON_REPR_H

#include "runtime/python/dict.h"
#include "runtime/python/real_text.h"
#include "runtime/python/str.h"

FO_INLINE const char *fo_py_constant_name(fo_object x) {
    return x.tag == FO_PY_NONE ? "None" : x.word ? "True" : "False";
}

FO_INLINE fo_object fo_py_same_str(fo_row *row, fo_object s) { return s; }
FO_INLINE fo_object fo_py_empty_str(fo_row *row) { return fo_py_str(fo_no_text(), true); }
FO_INLINE fo_object fo_py_unknown_str(fo_row *row, fo_object x) { return fo_py_defer(row); }

/* Of None, a bool or an int. */
FO_ROUTINE fo_object fo_py_int_repr(fo_row *row, fo_object x) {
    fo_builder out = fo_builder_of(row);
    if (x.tag == FO_PY_INT)
        fo_put_integer(&out, x.word);
    else
        fo_put_literal(&out, fo_py_constant_name(x));
    return fo_py_built_str(&out, true);
}

FO_ROUTINE fo_object fo_py_float_repr(fo_row *row, fo_object x) {
    fo_builder out = fo_builder_of(row);
    fo_py_put_float(&out, fo_py_f64(x));
    return fo_py_built_str(&out, true);
}

FO_ROUTINE fo_object fo_py_int_in_base(fo_row *row, fo_object x, const char *prefix, int32_t bits) {
    fo_builder out = fo_builder_of(row);
    if (x.word < 0) fo_put_byte(&out, '-');
    fo_put_literal(&out, prefix);
    fo_put_bits(&out, (uint64_t)fo_magnitude(x.word), bits, 1);
    return fo_py_built_str(&out, true);
}

FO_INLINE fo_object fo_py_hex(fo_row *row, fo_object x) {
    return fo_py_int_in_base(row, x, "0x", 4);
}
FO_INLINE fo_object fo_py_oct(fo_row *row, fo_object x) {
    return fo_py_int_in_base(row, x, "0o", 3);
}
FO_INLINE fo_object fo_py_bin(fo_row *row, fo_object x) {
    return fo_py_int_in_base(row, x, "0b", 1);
}

/* Latin, Cyrillic and the common ideographs fill their blocks. The rest would need a table in every
 * UDF that calls str(). */
FO_INLINE bool fo_py_is_surely_printable(int32_t point) {
    return (point > 0xa0 && point < 0x378 && point != 0xad) || (point >= 0x400 && point < 0x530) ||
           (point >= 0x4e00 && point < 0x9fa6);
}

/* Of a str or bytes. */
FO_ROUTINE void fo_py_put_quoted(fo_builder *out, fo_object s, bool only_ascii) {
    bool has_single = false, has_double = false;
    for (int32_t at = 0; at < s.size; at++)
        has_single |= fo_py_data(s)[at] == '\'', has_double |= fo_py_data(s)[at] == '"';
    int32_t quote = has_single && !has_double ? '"' : '\'';
    if (s.tag == FO_PY_BYTES) fo_put_byte(out, 'b'), only_ascii = true;
    fo_put_byte(out, quote);
    for (int32_t at = 0; at < s.size; at += fo_py_width_at(s, at)) {
        int32_t c = fo_py_is_narrow(s) ? fo_py_data(s)[at] : fo_py_code_point_at(fo_py_text(s), at);
        int32_t letter = c == '\n' ? 'n' : c == '\t' ? 't' : c == '\r' ? 'r' : 0;
        if (letter || c == quote || c == '\\') {
            fo_put_byte(out, '\\');
            fo_put_byte(out, letter ? letter : c);
        } else if (c >= ' ' && (c < 0x7f || (c > 0xa0 && !only_ascii))) {
            if (c > 0x7f && !fo_py_is_surely_printable(c)) fo_row_defer(out->row);
            fo_put_code_point(out, c);
        } else {
            fo_put_literal(out, c < 0x100 ? "\\x" : c < 0x10000 ? "\\u" : "\\U");
            fo_put_bits(out, (uint64_t)c, 4, c < 0x100 ? 2 : c < 0x10000 ? 4 : 8);
        }
    }
    fo_put_byte(out, quote);
}

FO_ROUTINE fo_object fo_py_text_repr(fo_row *row, fo_object s) {
    fo_builder out = fo_builder_of(row);
    fo_py_put_quoted(&out, s, false);
    return fo_py_built_str(&out, fo_py_is_narrow(s));
}

/* Writes all of a scalar, and gives false; or a container's opening bracket. */
FO_INLINE bool fo_py_open_repr(fo_builder *out, fo_object x, bool only_ascii) {
    if (x.tag == FO_PY_LIST || x.tag == FO_PY_TUPLE || (x.tag == FO_PY_DICT && !x.extra)) {
        fo_put_byte(out, x.tag == FO_PY_LIST ? '[' : x.tag == FO_PY_TUPLE ? '(' : '{');
        return true;
    }
    switch (x.tag) {
    case FO_PY_NONE:
    case FO_PY_BOOL: fo_put_literal(out, fo_py_constant_name(x)); break;
    case FO_PY_INT: fo_put_integer(out, x.word); break;
    case FO_PY_FLOAT: fo_py_put_float(out, fo_py_f64(x)); break;
    case FO_PY_STR:
    case FO_PY_BYTES: fo_py_put_quoted(out, x, only_ascii); break;
    default: fo_row_defer(out->row);
    }
    return false;
}

/* Writes what leads to a container's next item and gives that; or its closing bracket, and NULL.
 * A dict's positions count both keys and values. */
FO_INLINE const fo_object *fo_py_continue_repr(fo_builder *out, fo_object x, int32_t *position) {
    int32_t at = (*position)++;
    const fo_object *item = NULL;
    if (x.tag == FO_PY_DICT) {
        const fo_py_pair *entry = fo_py_entry_from(fo_py_table(x), at / 2);
        if (entry) item = at & 1 ? &entry->value : &entry->key;
        if (entry) *position = 2 * (int32_t)(entry - fo_py_table(x)->entries) + (at & 1) + 1;
    } else if (at < fo_py_count(x)) {
        item = fo_py_items(x) + at;
    }
    if (!item)
        fo_put_literal(out, x.tag == FO_PY_LIST   ? "]"
                            : x.tag == FO_PY_DICT ? "}"
                            : at == 1             ? ",)"
                                                  : ")");
    else if (at > 0)
        fo_put_literal(out, x.tag == FO_PY_DICT && at & 1 ? ": " : ", ");
    return item;
}

/* A container that holds itself reaches the limit of depth, and defers. */
FO_ROUTINE fo_object fo_py_write_repr(fo_row *row, fo_object x, bool only_ascii) {
    fo_builder out = fo_builder_of(row);
    fo_object open[FO_PY_MAX_DEPTH];
    int32_t positions[FO_PY_MAX_DEPTH], top = -1;
    for (const fo_object *item = &x; item && !fo_py_gave_up(row) && fo_row_spend(row, 1);) {
        if (fo_py_open_repr(&out, *item, only_ascii)) {
            if (++top == FO_PY_MAX_DEPTH) return fo_py_defer(row);
            open[top] = *item, positions[top] = 0;
        }
        item = NULL;
        while (top >= 0 && !(item = fo_py_continue_repr(&out, open[top], positions + top))) top--;
    }
    return fo_py_built_str(&out, only_ascii);
}

FO_INLINE fo_object fo_py_repr(fo_row *row, fo_object x) { return fo_py_write_repr(row, x, false); }
FO_INLINE fo_object fo_py_ascii(fo_row *row, fo_object x) { return fo_py_write_repr(row, x, true); }

#endif
