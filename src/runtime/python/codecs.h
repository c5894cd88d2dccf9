/* codecs.h: between str and bytes: encodings, hex, base64, and the escapes of URLs. */
#ifndef FO_RUNTIME_PYTHON_CODECS_H
#define FO_RUNTIME_PYTHON_CODECS_H

#include "runtime/python/parse_number.h"

FO_ROUTINE bool fo_py_is_named(fo_object name, const char *in_any_case) {
    fo_scanner s = {fo_py_text(name), 0};
    return fo_scan_rest_is(&s, in_any_case);
}

FO_ROUTINE bool fo_py_is_word(fo_object s, const char *word) {
    int32_t at = 0;
    while (at < s.size && word[at] && fo_py_data(s)[at] == word[at]) at++;
    return at == s.size && !word[at];
}

enum { FO_PY_ASCII = 0x80, FO_PY_LATIN1 = 0x100, FO_PY_UTF8 = 0x110000 };

/* How many code points the encoding has; 0 if it is unknown. */
FO_ROUTINE int32_t fo_py_repertoire(fo_object name) {
    if (name.tag == FO_PY_MISSING || fo_py_is_named(name, "utf-8") ||
        fo_py_is_named(name, "utf8") || fo_py_is_named(name, "utf_8"))
        return FO_PY_UTF8;
    if (fo_py_is_named(name, "ascii") || fo_py_is_named(name, "us-ascii")) return FO_PY_ASCII;
    return fo_py_is_named(name, "latin-1") || fo_py_is_named(name, "latin1") ||
                   fo_py_is_named(name, "iso-8859-1")
               ? FO_PY_LATIN1
               : 0;
}

/* Deals with a character that has no form. A `replacement` of 0 is not known here. */
FO_ROUTINE void fo_py_handle_error(fo_builder *out, fo_object errors, uint32_t exception,
                                   int32_t replacement) {
    if (errors.tag == FO_PY_MISSING || fo_py_is_word(errors, "strict"))
        fo_py_raise(out->row, exception);
    else if (replacement && fo_py_is_word(errors, "replace"))
        fo_put_code_point(out, replacement);
    else if (!fo_py_is_word(errors, "ignore"))
        fo_row_defer(out->row);
}

FO_ROUTINE fo_object fo_py_encode_narrowly(fo_row *row, fo_object s, int32_t repertoire,
                                           fo_object errors) {
    if (!repertoire) return fo_py_defer(row);
    fo_builder out = fo_builder_of(row);
    for (int32_t at = 0; at < s.size && !fo_py_gave_up(row); at += fo_py_width_at(s, at)) {
        int32_t point = fo_py_code_point_at(fo_py_text(s), at);
        if (point < repertoire)
            fo_put_byte(&out, point);
        else
            fo_py_handle_error(&out, errors, FO_PY_UnicodeEncodeError, '?');
    }
    return fo_py_bytes(fo_built(&out));
}

FO_INLINE fo_object fo_py_str_encode(fo_row *row, fo_object s, fo_object encoding,
                                     fo_object errors) {
    if (encoding.tag == FO_PY_MISSING) return fo_py_bytes(fo_py_text(s));
    int32_t repertoire = fo_py_repertoire(encoding);
    return repertoire == FO_PY_UTF8 ? fo_py_bytes(fo_py_text(s))
                                    : fo_py_encode_narrowly(row, s, repertoire, errors);
}

FO_ROUTINE fo_object fo_py_bytes_decode(fo_row *row, fo_object bytes, fo_object encoding,
                                        fo_object errors) {
    int32_t repertoire = fo_py_repertoire(encoding);
    if (!repertoire) return fo_py_defer(row);
    fo_builder out = fo_builder_of(row);
    fo_text text = fo_py_text(bytes);
    bool is_ascii = fo_py_scan_for_ascii(text), is_utf8 = repertoire == FO_PY_UTF8;
    if (is_ascii) fo_put_text(&out, text);
    for (int32_t at = out.size; at < text.size && !fo_py_gave_up(row);) {
        int32_t point = is_utf8 ? fo_py_code_point_at(text, at) : text.data[at];
        bool is_valid = point >= 0 && point < repertoire;
        /* Python replaces a character that is cut short as a whole. */
        bool is_alone =
            !is_utf8 || at + 1 == text.size || !fo_py_is_continuation(text.data[at + 1]);
        if (is_valid)
            fo_put_code_point(&out, point);
        else
            fo_py_handle_error(&out, errors, FO_PY_UnicodeDecodeError, is_alone ? 0xfffd : 0);
        at += is_valid && is_utf8 ? fo_utf8_width(text.data[at]) : 1;
    }
    return fo_py_built_str(&out, is_ascii);
}

FO_ROUTINE fo_object fo_py_bytes_hex(fo_row *row, fo_object bytes) {
    fo_text out = fo_text_reserve(row, 2LL * bytes.size);
    if (fo_py_gave_up(row)) return fo_py_missing();
    for (int32_t at = 0; at < bytes.size; at++) {
        fo_text_put(&out, fo_digit_character(fo_py_data(bytes)[at] >> 4));
        fo_text_put(&out, fo_digit_character(fo_py_data(bytes)[at] & 15));
    }
    return fo_py_str(out, true);
}

/* The byte that two hex digits from `at` on spell, or -1. */
FO_INLINE int32_t fo_py_hex_pair(fo_object s, int32_t at) {
    if (at + 2 > s.size) return -1;
    uint32_t high = fo_py_digit_value(fo_py_data(s)[at]);
    uint32_t low = fo_py_digit_value(fo_py_data(s)[at + 1]);
    return (high | low) < 16 ? (int32_t)(high << 4 | low) : -1;
}

FO_ROUTINE fo_object fo_py_bytes_fromhex(fo_row *row, fo_object s) {
    fo_builder out = fo_builder_of(row);
    for (int32_t at = 0; at < s.size; at++) {
        if (fo_py_is_ascii_space(fo_py_data(s)[at])) continue;
        int32_t byte = fo_py_hex_pair(s, at++);
        if (byte < 0) return fo_py_raise(row, FO_PY_ValueError);
        fo_put_byte(&out, byte);
    }
    return fo_py_bytes(fo_built(&out));
}

FO_ROUTINE fo_object fo_py_percent_decode(fo_row *row, fo_object s) {
    fo_builder out = fo_builder_of(row);
    for (int32_t at = 0; at < s.size; at++) {
        int32_t byte = fo_py_data(s)[at] == '%' ? fo_py_hex_pair(s, at + 1) : -1;
        fo_put_byte(&out, byte < 0 ? fo_py_data(s)[at] : byte);
        if (byte >= 0) at += 2;
    }
    return fo_py_bytes(fo_built(&out));
}

FO_ROUTINE fo_object fo_py_percent_encode(fo_row *row, fo_object s, fo_object safe) {
    if (safe.size > 128) return fo_py_defer(row);
    fo_builder out = fo_builder_of(row);
    for (int32_t at = 0; at < s.size; at++) {
        int32_t c = fo_py_data(s)[at];
        bool is_safe = fo_py_digit_value(c) < 36 || c == '_' || c == '.' || c == '-' || c == '~';
        for (int32_t i = 0; !is_safe && c < 0x80 && i < safe.size; i++)
            is_safe = fo_py_data(safe)[i] == c;
        fo_put_byte(&out, is_safe ? c : '%');
        for (int32_t shift = 4; !is_safe && shift >= 0; shift -= 4)
            fo_put_byte(&out, "0123456789ABCDEF"[c >> shift & 15]);
    }
    return fo_py_built_str(&out, true);
}

/* In both of these, `last` has the alphabet's last two characters. */
FO_ROUTINE fo_object fo_py_base64_encode(fo_row *row, fo_object bytes, fo_object last) {
    fo_text out = fo_text_reserve(row, (bytes.size + 2LL) / 3 * 4);
    if (fo_py_gave_up(row)) return fo_py_missing();
    for (int32_t at = 0; at < bytes.size; at += 3) {
        uint64_t group = fo_reverse_bytes(fo_word_at(fo_py_text(bytes), at));
        for (int32_t i = 0; i < 4; i++, group <<= 6) {
            int32_t v = (int32_t)(group >> 58);
            int32_t c = v < 26   ? 'A' + v
                        : v < 52 ? 'a' + v - 26
                        : v < 62 ? '0' + v - 52
                                 : fo_py_data(last)[v - 62];
            fo_text_put(&out, at + i <= bytes.size ? c : '=');
        }
    }
    return fo_py_bytes(out);
}

/* Versions differ in what they forgive, so all but whole groups with their padding defer. */
FO_ROUTINE fo_object fo_py_base64_decode(fo_row *row, fo_object s, fo_object last) {
    int32_t size = s.size;
    while (size > 0 && fo_py_data(s)[size - 1] == '=') size--;
    if (size % 4 == 1 || s.size - size < (-size & 3) || (size % 4 == 0 && size != s.size))
        return fo_py_defer(row);
    fo_text out = fo_text_reserve(row, size);
    if (fo_py_gave_up(row)) return fo_py_missing();
    uint32_t group = 0;
    for (int32_t at = 0; at < size; at++) {
        uint32_t c = fo_py_data(s)[at];
        uint32_t v = c - 'A' < 26               ? c - 'A'
                     : c - 'a' < 26             ? c - 'a' + 26
                     : c - '0' < 10             ? c - '0' + 52
                     : c == fo_py_data(last)[0] ? 62
                     : c == fo_py_data(last)[1] ? 63
                                                : 64;
        if (v == 64) return fo_py_defer(row);
        group = group << 6 | v;
        if (at % 4) fo_text_put(&out, (int32_t)(group >> (6 - at % 4 * 2) & 0xff));
    }
    return fo_py_bytes(out);
}

#endif
