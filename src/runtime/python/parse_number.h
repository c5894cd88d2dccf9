/* parse_number.h: int() and float() of a str or bytes. */
#ifndef FO_RUNTIME_PYTHON_PARSE_NUMBER_H
#define FO_RUNTIME_PYTHON_PARSE_NUMBER_H

#include "runtime/parse_real.h"
#include "runtime/python/str.h"

FO_INLINE bool fo_py_is_ascii_space(uint8_t byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

FO_INLINE fo_scanner fo_py_number_scanner(fo_object text) {
    fo_scanner s = {fo_py_text(text), 0};
    while (s.at < s.text.size && fo_py_is_ascii_space(s.text.data[s.at])) s.at++;
    while (s.at < s.text.size && fo_py_is_ascii_space(s.text.data[s.text.size - 1])) s.text.size--;
    return s;
}

/* For a text that is no number in ASCII. Python also reads other scripts' digits and spaces; no
 * digit lies among the alphabets before Arabic, or the symbols and ideographs from U+2000 on. */
FO_ROUTINE fo_object fo_py_reject_number(fo_row *row, fo_object text) {
    for (int32_t at = 0; !fo_py_is_narrow(text) && at < text.size; at++) {
        if (fo_py_data(text)[at] < 0xc2) continue;
        int32_t point = fo_py_code_point_at(fo_py_text(text), at);
        if (fo_py_is_wide_space(point) || (point >= 0x600 && point < 0x2000) || point >= 0xa000)
            return fo_py_defer(row);
    }
    return fo_py_raise(row, FO_PY_ValueError);
}

/* Passes 0x, 0o or 0b if it suits `base`, and gives the base. */
FO_INLINE int64_t fo_py_scan_base(fo_scanner *s, int64_t base) {
    fo_scanner after = *s;
    int32_t letter = fo_scan_byte(&after, '0') ? fo_scan_peek(&after) | 0x20 : 0;
    int64_t named = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
    if (!named || (base && base != named)) return base;
    s->at += 2;
    fo_scan_byte(s, '_');
    return named;
}

/* The number, or what is left of it after dividing by `modulus` if that is not 0. */
FO_ROUTINE fo_object fo_py_read_int(fo_row *row, fo_object text, int64_t base, uint64_t modulus) {
    /* The user may limit Python to as few as 640 digits. */
    if (base < 0 || base == 1 || base > 36 || text.size > 640) return fo_py_defer(row);
    fo_scanner s = fo_py_number_scanner(text);
    bool is_negative = fo_scan_minus(&s), is_too_large = false;
    base = fo_py_scan_base(&s, base);
    if (base == 0 && fo_scan_peek(&s) == '0' && s.at + 1 < s.text.size) return fo_py_defer(row);
    uint64_t value = 0, radix = base ? (uint64_t)base : 10;
    do {
        uint32_t digit = fo_digit_value(fo_scan_peek(&s));
        if (digit >= radix) return fo_py_reject_number(row, text);
        s.at++;
        fo_u128 next = (fo_u128)value * radix + digit;
        if (modulus && next >> 64) next -= fo_long_quotient(next, modulus) * modulus;
        is_too_large |= next >> 64 != 0;
        value = (uint64_t)next;
    } while (fo_scan_byte(&s, '_') || !fo_scan_ended(&s));
    if (modulus) value %= modulus;
    if (is_too_large || value > (uint64_t)INT64_MAX + is_negative) return fo_py_defer(row);
    return fo_py_int((int64_t)(is_negative && value ? modulus - value : value));
}

FO_INLINE fo_object fo_py_parse_int(fo_row *row, fo_object text, fo_object base) {
    bool is_short = base.tag == FO_PY_MISSING && text.size >= 1 && text.size <= 8;
    int64_t value = is_short ? fo_eight_digits(fo_py_data(text), text.size) : -1;
    if (value >= 0) return fo_py_int(value);
    return fo_py_read_int(row, text, base.tag == FO_PY_MISSING ? 10 : base.word, 0);
}

/* int(text, base) % modulus, where the int, such as a digest, may be far longer than 64 bits. */
FO_INLINE fo_object fo_py_parse_int_modulo(fo_row *row, fo_object text, fo_object base,
                                           fo_object modulus) {
    if (modulus.word <= 0) return fo_py_defer(row);
    return fo_py_read_int(row, text, base.word, (uint64_t)modulus.word);
}

FO_ROUTINE fo_object fo_py_parse_float(fo_row *row, fo_object text) {
    fo_scanner s = fo_py_number_scanner(text);
    uint64_t sign = (uint64_t)fo_scan_minus(&s) << 63;
    double x = fo_scan_real(row, &s);
    if (fo_py_gave_up(row) || (x >= 0 && fo_scan_peek(&s) == '_')) return fo_py_defer(row);
    if (x >= 0 && !fo_scan_ended(&s)) return fo_py_reject_number(row, text);
    if (x < 0) {
        bool is_infinite = fo_scan_rest_is(&s, "inf") || fo_scan_rest_is(&s, "infinity");
        if (!is_infinite && !fo_scan_rest_is(&s, "nan")) return fo_py_reject_number(row, text);
        x = is_infinite ? FO_INFINITY : FO_NAN;
    }
    return fo_py_float(fo_f64_of(fo_f64_bits(x) | sign));
}

#endif
