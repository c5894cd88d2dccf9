/* format_spec.h: reads the format mini-language, in a kernel or, for a constant, in the compiler.
 */
#ifndef FO_RUNTIME_PYTHON_FORMAT_SPEC_H
#define FO_RUNTIME_PYTHON_FORMAT_SPEC_H

#include "runtime/python/str.h"
#include "runtime/scanner.h"

/* Each character is 0 if it was left out. */
typedef struct fo_py_spec {
    int32_t fill;
    int16_t width, precision; /* the latter is -1 if it was left out */
    uint8_t align, sign, alternate, zero, grouping, type;
    bool is_empty, is_unknown;
} fo_py_spec;

FO_INLINE bool fo_py_is_float_type(int32_t type) {
    return type == '%' || ((type | 0x20) >= 'e' && (type | 0x20) <= 'g');
}

FO_INLINE bool fo_py_is_fixed_type(int32_t type) { return type == '%' || (type | 0x20) == 'f'; }

FO_INLINE uint8_t fo_py_scan_one_of(fo_scanner *s, const char *choices) {
    for (; *choices; choices++)
        if (fo_scan_byte(s, *choices)) break;
    return (uint8_t)*choices;
}

/* Unknown are the option z, widths of five digits, and all that is malformed. */
FO_ROUTINE fo_py_spec fo_py_read_spec(fo_text text) {
    fo_py_spec spec = {0, 0, -1, 0, 0, 0, 0, 0, 0, text.size == 0, false};
    if (spec.is_empty) return spec;
    fo_scanner s = {text, fo_utf8_width(text.data[0])};
    bool has_fill = (spec.align = fo_py_scan_one_of(&s, "<>=^")) != 0;
    if (!has_fill) s.at = 0, spec.align = fo_py_scan_one_of(&s, "<>=^");
    spec.sign = fo_py_scan_one_of(&s, "+- ");
    spec.alternate = fo_py_scan_one_of(&s, "#");
    spec.zero = has_fill ? 0 : fo_py_scan_one_of(&s, "0");
    spec.fill = has_fill ? fo_py_code_point_at(text, 0) : spec.zero ? '0' : ' ';
    spec.width = (int16_t)fo_scan_number(&s, 0, 4);
    spec.grouping = fo_py_scan_one_of(&s, ",_");
    bool has_point = fo_scan_byte(&s, '.');
    if (has_point) spec.precision = (int16_t)fo_scan_number(&s, 1, 4);
    spec.type = fo_py_scan_one_of(&s, "fds%xXeEgGFboc");
    spec.is_unknown = !fo_scan_ended(&s) || (has_point && spec.precision < 0);
    return spec;
}

#endif
