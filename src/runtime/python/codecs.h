/* codecs.h: between str and bytes: encodings, hex, base64, and the escapes of URLs. */
#ifndef FO_RUNTIME_PYTHON_CODECS_H
#define FO_RUNTIME_PYTHON_CODECS_H

#include "runtime/encodings.h"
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

FO_INLINE fo_object fo_py_bytes_hex(fo_row *row, fo_object bytes) {
    return fo_py_str(fo_hex_of(row, fo_py_text(bytes), 'a'), true);
}

FO_ROUTINE fo_object fo_py_bytes_fromhex(fo_row *row, fo_object s) {
    fo_builder out = fo_builder_of(row);
    for (int32_t at = 0; at < s.size; at++) {
        if (fo_py_is_ascii_space(fo_py_data(s)[at])) continue;
        int32_t byte = fo_hex_pair(fo_py_text(s), at++);
        if (byte < 0) return fo_py_raise(row, FO_PY_ValueError);
        fo_put_byte(&out, byte);
    }
    return fo_py_bytes(fo_built(&out));
}

FO_ROUTINE fo_object fo_py_percent_decode(fo_row *row, fo_object s) {
    fo_builder out = fo_builder_of(row);
    for (int32_t at = 0; at < s.size; at++) {
        int32_t byte = fo_py_data(s)[at] == '%' ? fo_hex_pair(fo_py_text(s), at + 1) : -1;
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
        bool is_safe = fo_digit_value(c) < 36 || c == '_' || c == '.' || c == '-' || c == '~';
        for (int32_t i = 0; !is_safe && c < 0x80 && i < safe.size; i++)
            is_safe = fo_py_data(safe)[i] == c;
        if (is_safe)
            fo_put_byte(&out, c);
        else
            fo_put_percent_escape(&out, (uint32_t)c);
    }
    return fo_py_built_str(&out, true);
}

FO_INLINE fo_object fo_py_base64_encode(fo_row *row, fo_object bytes, fo_object last) {
    return fo_py_bytes(fo_base64_encode(row, fo_py_text(bytes), fo_py_data(last), false));
}

FO_INLINE fo_object fo_py_base64_decode(fo_row *row, fo_object s, fo_object last) {
    return fo_py_bytes(fo_base64_decode(row, fo_py_text(s), fo_py_data(last), false));
}

#endif
