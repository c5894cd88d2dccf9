/* str_pad.h: filling a str out to a width. */
#ifndef FO_RUNTIME_PYTHON_STR_PAD_H
#define FO_RUNTIME_PYTHON_STR_PAD_H

#include "runtime/python/str.h"

/* Puts `fill`, which is one character, before the offset `at` and after the end. */
FO_ROUTINE fo_object fo_py_pad(fo_row *row, fo_object s, int32_t at, int32_t fill, int64_t before,
                               int64_t after) {
    if (before + after == 0) return s;
    if (before + after > INT32_MAX) return fo_py_defer(row);
    fo_builder out = fo_builder_of(row);
    fo_put_text(&out, fo_slice(fo_py_text(s), 0, at));
    while (before-- && !fo_py_gave_up(row)) fo_put_code_point(&out, fill);
    fo_put_text(&out, fo_slice(fo_py_text(s), at, s.size));
    while (after-- && !fo_py_gave_up(row)) fo_put_code_point(&out, fill);
    return fo_py_built_str(&out, s.extra && fill < 0x80);
}

FO_INLINE int64_t fo_py_shortfall(fo_object s, int64_t width) {
    int32_t length = fo_py_length(s);
    return width > length ? width - length : 0;
}

FO_INLINE fo_object fo_py_justify(fo_row *row, fo_object s, fo_object fill, int64_t before,
                                  int64_t total) {
    fill = fill.tag == FO_PY_MISSING ? fo_py_int(' ') : fo_py_ord(row, fill);
    return fo_py_gave_up(row) ? fill
                              : fo_py_pad(row, s, 0, (int32_t)fill.word, before, total - before);
}

FO_INLINE fo_object fo_py_str_ljust(fo_row *row, fo_object s, fo_object width, fo_object fill) {
    return fo_py_justify(row, s, fill, 0, fo_py_shortfall(s, width.word));
}

FO_INLINE fo_object fo_py_str_rjust(fo_row *row, fo_object s, fo_object width, fo_object fill) {
    int64_t total = fo_py_shortfall(s, width.word);
    return fo_py_justify(row, s, fill, total, total);
}

FO_INLINE fo_object fo_py_str_center(fo_row *row, fo_object s, fo_object width, fo_object fill) {
    int64_t total = fo_py_shortfall(s, width.word);
    return fo_py_justify(row, s, fill, total / 2 + (total & width.word & 1), total);
}

FO_INLINE fo_object fo_py_str_zfill(fo_row *row, fo_object s, fo_object width) {
    bool has_sign = s.size > 0 && (fo_py_data(s)[0] == '+' || fo_py_data(s)[0] == '-');
    return fo_py_pad(row, s, has_sign, '0', fo_py_shortfall(s, width.word), 0);
}

#endif
