/* print_number.h: Spark's casts from a number to a string, which follow Java's toString. */
#ifndef FO_RUNTIME_PRINT_NUMBER_H
#define FO_RUNTIME_PRINT_NUMBER_H

#include "runtime/decimal.h"
#include "runtime/format.h"
#include "runtime/real_digits.h"

FO_INLINE fo_text fo_print_boolean(fo_row *row, bool x) {
    fo_text out = fo_text_reserve(row, 8);
    if (out.data) fo_put_word(&out, x ? "true" : "false");
    return out;
}

FO_ROUTINE fo_text fo_print_integer(fo_row *row, int64_t x) {
    fo_text out = fo_text_reserve(row, 24);
    if (!out.data) return out;
    if (x < 0) fo_text_put(&out, '-');
    fo_put_digits(&out, (uint64_t)fo_abs_wrapping(x), 1);
    return out;
}

FO_INLINE void fo_put_exponent(fo_text *out, int32_t exponent) {
    fo_put_word(out, exponent < 0 ? "E-" : "E");
    fo_put_digits(out, (uint64_t)fo_abs_wrapping(exponent), 1);
}

FO_ROUTINE fo_text fo_print_scaled(fo_row *row, fo_i128 x, int32_t scale, bool plain) {
    fo_text out = fo_text_reserve(row, 48);
    if (!out.data) return out;
    fo_u128 digits = fo_magnitude(x);
    bool scientific = !plain && scale > 6 && digits < fo_power_of_ten(scale - 6);
    if (x < 0) fo_text_put(&out, '-');
    fo_put_digits128(&out, digits, scientific ? 1 : scale + 1);
    int32_t after_point = scientific ? out.size - (x < 0) - 1 : scale;
    if (after_point > 0) fo_put_point(&out, after_point);
    if (scientific) fo_put_exponent(&out, after_point - scale);
    return out;
}

FO_INLINE fo_text fo_print_decimal(fo_row *row, fo_i128 x, fo_decimal_type type) {
    return fo_print_scaled(row, x, FO_SCALE(type), true);
}

/* Has an exponent below 10^-6. */
FO_INLINE fo_text fo_print_decimal_legacy(fo_row *row, fo_i128 x, fo_decimal_type type) {
    return fo_print_scaled(row, x, FO_SCALE(type), false);
}

FO_ROUTINE fo_text fo_print_real(fo_row *row, double x, int32_t bits) {
    fo_text out = fo_text_reserve(row, 32);
    if (!out.data) return out;
    if (x == x && fo_f64_bits(x) >> 63) fo_text_put(&out, '-');
    if (x != x || FO_LIBM(fabs)(x) == FO_INFINITY) {
        fo_put_word(&out, x != x ? "NaN" : "Infinity");
        return out;
    }
    fo_digits digits = fo_shortest_digits(x, bits);
    if (digits.scale < 0) return fo_defer_text(row);
    int32_t exponent = fo_digit_count(digits.value) - 1 - digits.scale;
    bool scientific = exponent < -3 || exponent >= 7;
    int32_t after_point = digits.scale + (scientific ? exponent : 0);
    for (; after_point > 1 && digits.value % 10 == 0; after_point--) digits.value /= 10;
    fo_put_digits(&out, digits.value, after_point + 1);
    fo_put_point(&out, after_point);
    if (after_point == 0) fo_text_put(&out, '0');
    if (scientific) fo_put_exponent(&out, exponent);
    return out;
}

FO_INLINE fo_text fo_print_f32(fo_row *row, float x) { return fo_print_real(row, x, 32); }
FO_INLINE fo_text fo_print_f64(fo_row *row, double x) { return fo_print_real(row, x, 64); }

#endif
