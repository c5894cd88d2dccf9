/* decimal_text.h: Decimals to and from text and floats. */
#ifndef FO_RUNTIME_PYTHON_DECIMAL_TEXT_H
#define FO_RUNTIME_PYTHON_DECIMAL_TEXT_H

#include "runtime/python/decimal.h"
#include "runtime/python/format.h"
#include "runtime/python/parse_number.h"

/* For a text that is no plain number. Python also reads other scripts, underscores, and the names
 * of infinity and NaN; `s` is after the sign. */
FO_INLINE fo_object fo_py_reject_decimal(fo_row *row, fo_scanner s) {
    for (int32_t at = 0; at < s.text.size; at++)
        if (s.text.data[at] < ' ' || s.text.data[at] > '~' || s.text.data[at] == '_')
            return fo_py_defer(row);
    s.text.size = FO_MIN(s.text.size, s.at + 3);
    if (fo_scan_rest_is(&s, "inf") || fo_scan_rest_is(&s, "nan") || fo_scan_rest_is(&s, "sna"))
        return fo_py_defer(row);
    return fo_py_raise(row, FO_PY_InvalidOperation);
}

FO_ROUTINE fo_object fo_py_parse_decimal(fo_row *row, fo_object text) {
    fo_scanner s = fo_py_number_scanner(text);
    fo_py_dec d = {0, 0, fo_scan_minus(&s)};
    fo_scanner start = s;
    bool has_point = false;
    for (;;) {
        int32_t digit = fo_scan_digit(&s);
        if (digit < 0 && (has_point || !fo_scan_byte(&s, '.'))) break;
        if (d.digits >> 100) return fo_py_defer(row);
        if (digit >= 0) d.digits = d.digits * 10 + (uint32_t)digit, d.exponent -= has_point;
        has_point |= digit < 0;
    }
    bool has_digits = s.at > start.at + has_point;
    int64_t exponent = d.exponent + fo_scan_exponent(&s);
    if (!has_digits || !fo_scan_ended(&s)) return fo_py_reject_decimal(row, start);
    d.exponent = (int32_t)exponent;
    return d.exponent == exponent ? fo_py_decimal(row, d) : fo_py_defer(row);
}

/* Exactly, so most fractions are too long. */
FO_ROUTINE fo_object fo_py_float_to_decimal(fo_row *row, fo_object x) {
    if (!fo_is_finite(fo_py_f64(x))) return fo_py_defer(row);
    int32_t twos;
    fo_py_dec d = {fo_real_parts(fo_py_f64(x), &twos), 0, x.word < 0};
    for (; twos < 0 && !(d.digits & 1); twos++) d.digits >>= 1;
    for (; twos > 0 && !(d.digits >> 100); twos--) d.digits *= 2;
    for (; twos < 0 && !(d.digits >> 100); twos++, d.exponent--) d.digits *= 5;
    return fo_py_decimal(row, d);
}

FO_ROUTINE fo_object fo_py_decimal_to_float(fo_row *row, fo_object x) {
    fo_py_dec d = fo_py_dec_of(x);
    bool is_cut = d.digits > INT64_MAX;
    if (is_cut)
        d = fo_py_rescale(row, d, d.exponent + fo_py_digit_count(d.digits) - 19, FO_PY_DOWN);
    double nearest = fo_nearest_real((uint64_t)d.digits, d.exponent);
    if (is_cut && fo_nearest_real((uint64_t)d.digits + 1, d.exponent) != nearest) fo_row_defer(row);
    return fo_py_float(d.is_negative ? -nearest : nearest);
}

/* Of a Decimal and a float, either way round. Rounding keeps an order, but may hide it. */
FO_ROUTINE int32_t fo_py_order_with_float(fo_row *row, fo_object a, fo_object b) {
    bool is_first = a.tag == FO_PY_DECIMAL;
    fo_object rounded = fo_py_decimal_to_float(row, is_first ? a : b);
    int32_t order = fo_py_order_numbers(is_first ? rounded : a, is_first ? b : rounded);
    if (order == FO_PY_UNORDERED) fo_row_defer(row); /* a NaN is an error here */
    if (order != FO_PY_EQUAL) return order;
    fo_object exact = fo_py_float_to_decimal(row, is_first ? b : a);
    return fo_py_order_decimals(row, is_first ? a : exact, is_first ? exact : b);
}

FO_PY_TESTS_BY_ORDER(with_float)

FO_INLINE void fo_py_put_coefficient(fo_builder *out, fo_py_dec d, int32_t places) {
    fo_rounded digits = {d.digits, 0, false};
    fo_py_put_digits(out, digits, places);
}

FO_ROUTINE fo_object fo_py_write_decimal(fo_row *row, fo_object x, const char *before,
                                         const char *after) {
    fo_py_dec d = fo_py_dec_of(x);
    int32_t more = FO_MAX(fo_py_digit_count(d.digits) - 1, 0), leading = d.exponent + more;
    bool is_plain = d.exponent <= 0 && leading >= -6;
    fo_builder out = fo_builder_of(row);
    fo_put_literal(&out, before);
    if (d.is_negative) fo_put_byte(&out, '-');
    fo_py_put_coefficient(&out, d, is_plain ? -d.exponent : more);
    if (!is_plain) {
        fo_put_literal(&out, leading < 0 ? "E" : "E+");
        fo_put_integer(&out, leading);
    }
    fo_put_literal(&out, after);
    return fo_py_built_str(&out, true);
}

FO_INLINE fo_object fo_py_decimal_str(fo_row *row, fo_object x) {
    return fo_py_write_decimal(row, x, "", "");
}
FO_INLINE fo_object fo_py_decimal_repr(fo_row *row, fo_object x) {
    return fo_py_write_decimal(row, x, "Decimal('", "')");
}

/* For the types f and %. Decimal reads the rarer options in its own way. */
FO_ROUTINE fo_object fo_py_format_decimal(fo_row *row, fo_object x, fo_object text) {
    fo_py_spec spec = fo_py_read_spec(fo_py_text(text));
    if (spec.is_empty) return fo_py_decimal_str(row, x);
    if (spec.is_unknown || !fo_py_is_fixed_type(spec.type) || spec.alternate || spec.fill == 0 ||
        spec.grouping == '_' || (spec.zero && (spec.align || !spec.width)) ||
        (spec.fill == '0' && spec.grouping))
        return fo_py_defer(row);
    fo_py_dec d = fo_py_dec_of(x);
    if (spec.type == '%') d.exponent += 2;
    int32_t places = spec.precision < 0 ? FO_MAX(-d.exponent, 0) : spec.precision;
    fo_builder out = fo_builder_of(row);
    fo_py_put_coefficient(&out, fo_py_rescale(row, d, -places, FO_PY_HALF_EVEN), places);
    return fo_py_lay_out_real(&out, &spec, d.is_negative ? -1 : 1);
}

#endif
