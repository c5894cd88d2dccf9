/* format.h: format() of a str, an int or a float. */
#ifndef FO_RUNTIME_PYTHON_FORMAT_H
#define FO_RUNTIME_PYTHON_FORMAT_H

#include "runtime/python/format_spec.h"
#include "runtime/python/repr.h"
#include "runtime/python/str_pad.h"

/* A spec reaches the routines as a text of its fo_py_spec's bytes. */
FO_INLINE const fo_py_spec *fo_py_spec_in(fo_text bytes) { return (const fo_py_spec *)bytes.data; }

FO_INLINE fo_text fo_py_spec_of(fo_row *row, fo_object text) {
    fo_py_spec *spec = (fo_py_spec *)fo_row_alloc(row, sizeof *spec);
    if (!spec) return fo_no_text();
    *spec = fo_py_read_spec(fo_py_text(text));
    return spec->is_unknown ? fo_defer_text(row) : fo_text_of((const uint8_t *)spec, sizeof *spec);
}

/* The alignment = fills at the offset `digits`. */
FO_ROUTINE fo_object fo_py_align(fo_row *row, fo_object s, const fo_py_spec *spec, int32_t align,
                                 int32_t digits) {
    if (fo_py_gave_up(row) || spec->width == 0) return s;
    int64_t total = fo_py_shortfall(s, spec->width);
    int64_t before = align == '<' ? 0 : align == '^' ? total / 2 : total;
    return fo_py_pad(row, s, align == '=' ? digits : 0, spec->fill, before, total - before);
}

FO_ROUTINE fo_object fo_py_format_str(fo_row *row, fo_object s, fo_text spec_bytes) {
    const fo_py_spec *spec = fo_py_spec_in(spec_bytes);
    if ((spec->type && spec->type != 's') || spec->sign || spec->alternate || spec->grouping ||
        spec->align == '=')
        return fo_py_raise(row, FO_PY_ValueError);
    if (spec->precision >= 0)
        s.size = (int32_t)fo_py_clamped_offset(s, fo_py_int(spec->precision), 0);
    return fo_py_align(row, s, spec, spec->align ? spec->align : '<', 0);
}

/* Adds the sign, the base's prefix, separators and filling to a magnitude, whose first `whole`
 * bytes are the digits to group. */
FO_ROUTINE fo_object fo_py_lay_out_number(fo_row *row, const fo_py_spec *spec, bool is_negative,
                                          fo_text magnitude, int32_t whole, int32_t group) {
    fo_builder out = fo_builder_of(row);
    if (is_negative || (spec->sign && spec->sign != '-'))
        fo_put_byte(&out, is_negative ? '-' : spec->sign);
    if (spec->alternate && group == 4) fo_put_byte(&out, '0'), fo_put_byte(&out, spec->type);
    int32_t digits = out.size, zeros = 0;
    int32_t align = spec->align ? spec->align : spec->zero ? '=' : '>';
    if (spec->grouping && whole > 0 && align == '=' && spec->fill == '0')
        while (digits + magnitude.size + zeros + (whole + zeros - 1) / group < spec->width) zeros++;
    bool is_capital = spec->type >= 'A' && spec->type <= 'Z';
    for (int32_t at = -zeros; at < magnitude.size; at++) {
        int32_t byte = at < 0 ? '0' : magnitude.data[at];
        fo_put_byte(&out, is_capital && byte >= 'a' ? byte - ('a' - 'A') : byte);
        if (spec->grouping && at + 1 < whole && (whole - at - 1) % group == 0)
            fo_put_byte(&out, spec->grouping);
    }
    return fo_py_align(row, fo_py_built_str(&out, true), spec, align, digits);
}

/* The type is not one of a float's. */
FO_ROUTINE fo_object fo_py_format_int(fo_row *row, fo_object x, fo_text spec_bytes) {
    const fo_py_spec *spec = fo_py_spec_in(spec_bytes);
    if (spec->is_empty) return fo_py_int_repr(row, x);
    int32_t bits = (spec->type | 0x20) == 'x' ? 4 : spec->type == 'o' ? 3 : spec->type == 'b';
    if (spec->type == 's' || spec->precision >= 0 || (bits && spec->grouping == ','))
        return fo_py_raise(row, FO_PY_ValueError);
    if (spec->type == 'c') return fo_py_defer(row);
    fo_builder out = fo_builder_of(row);
    if (bits)
        fo_put_bits(&out, (uint64_t)fo_magnitude(x.word), bits, 1);
    else
        fo_put_unsigned(&out, (uint64_t)fo_magnitude(x.word), 1);
    return fo_py_lay_out_number(row, spec, x.word < 0, fo_built(&out), out.size, bits ? 4 : 3);
}

/* With a point before the last `places` of them. */
FO_ROUTINE void fo_py_put_digits(fo_builder *out, fo_rounded x, int32_t places) {
    if (x.is_too_long) fo_row_defer(out->row);
    uint64_t high = x.digits >> 64 ? (uint64_t)fo_long_quotient(x.digits, fo_powers_of_ten[19]) : 0;
    if (high) fo_put_unsigned(out, high, places + 1 - 19);
    fo_put_unsigned(out, (uint64_t)x.digits - high * fo_powers_of_ten[19], high ? 19 : places + 1);
    if (places > 0) fo_py_put_point(out, places);
}

/* For the types e and g, and for a precision without a type. */
FO_ROUTINE void fo_py_put_significant(fo_builder *out, double x, int32_t type, int32_t precision) {
    int32_t count = type == 'e' ? precision + 1 : FO_MAX(precision, 1);
    fo_rounded rounded = fo_round_to_digits(x, count);
    int32_t exponent = rounded.tens + count - 1;
    bool is_plain = type != 'e' && exponent >= -4 && exponent < count - (type != 'g');
    int32_t places = is_plain ? -rounded.tens : count - 1;
    fo_py_put_digits(out, rounded, places);
    if (fo_py_gave_up(out->row)) return;
    if (type != 'e' && places > 0) {
        int32_t least = is_plain && type != 'g';
        for (; places > least && out->data[out->size - 1] == '0'; places--) out->size--;
        out->size -= places == 0;
    }
    if (!is_plain) fo_py_put_exponent(out, exponent);
}

FO_INLINE fo_object fo_py_lay_out_real(fo_builder *out, const fo_py_spec *spec, double x) {
    if (spec->type == '%') fo_put_byte(out, '%');
    int32_t whole = 0;
    while (whole < out->size && (uint32_t)out->data[whole] - '0' < 10) whole++;
    return fo_py_lay_out_number(out->row, spec, fo_py_shows_minus(x), fo_built(out), whole, 3);
}

/* For the types f and %. */
FO_ROUTINE fo_object fo_py_format_fixed(fo_row *row, fo_object number, fo_text spec_bytes) {
    const fo_py_spec *spec = fo_py_spec_in(spec_bytes);
    int32_t places = spec->precision < 0 ? 6 : spec->precision;
    if (spec->alternate && places == 0) return fo_py_defer(row);
    double x = fo_py_real(number) * (spec->type == '%' ? 100 : 1);
    fo_builder out = fo_builder_of(row);
    if (fo_is_finite(x))
        fo_py_put_digits(&out, fo_round_to_places(x, places), places);
    else
        fo_put_literal(&out, fo_py_name_of_real(x));
    return fo_py_lay_out_real(&out, spec, x);
}

FO_ROUTINE fo_object fo_py_format_float(fo_row *row, fo_object number, fo_text spec_bytes) {
    const fo_py_spec *spec = fo_py_spec_in(spec_bytes);
    if (fo_py_is_fixed_type(spec->type)) return fo_py_format_fixed(row, number, spec_bytes);
    if (spec->type && !fo_py_is_float_type(spec->type)) return fo_py_raise(row, FO_PY_ValueError);
    if (spec->alternate) return fo_py_defer(row);
    double x = fo_py_real(number);
    fo_builder out = fo_builder_of(row);
    if (!fo_is_finite(x) || (!spec->type && spec->precision < 0))
        fo_py_put_magnitude(&out, x);
    else
        fo_py_put_significant(&out, x, spec->type | 0x20,
                              spec->precision < 0 ? 6 : spec->precision);
    return fo_py_lay_out_real(&out, spec, x);
}

/* For a spec that is not a constant. */
FO_INLINE fo_object fo_py_format_any_int(fo_row *row, fo_object x, fo_text spec_bytes) {
    return fo_py_is_float_type(fo_py_spec_in(spec_bytes)->type)
               ? fo_py_format_float(row, x, spec_bytes)
               : fo_py_format_int(row, x, spec_bytes);
}

/* One of the `count` values that % takes from its right side. */
FO_INLINE fo_object fo_py_format_argument(fo_row *row, fo_object values, int32_t index,
                                          int32_t count) {
    bool is_tuple = fo_py_has_tag(values, FO_PY_TUPLES);
    if (count != (is_tuple ? values.size : 1)) return fo_py_defer(row);
    return is_tuple && index < count ? fo_py_items(values)[index] : values;
}

/* Of None or a container, which takes no spec but the empty one. */
FO_INLINE fo_object fo_py_format_other(fo_row *row, fo_object x, fo_object spec) {
    return spec.size ? fo_py_raise(row, FO_PY_TypeError) : fo_py_defer(row);
}

#endif
