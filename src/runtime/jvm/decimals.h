/* decimals.h: java.math.BigDecimal, up to 38 digits. The word points to its unscaled value, and the
 * size is its scale. A longer one defers, and so does a scale beyond FO_JVM_MOST_SCALE.
 *
 * A `mode` is the ordinal of a RoundingMode. A `precision` of 0 asks for the exact result. */
#ifndef FO_RUNTIME_JVM_DECIMALS_H
#define FO_RUNTIME_JVM_DECIMALS_H

#include "runtime/jvm/numerals.h"

enum { FO_JVM_MOST_SCALE = 300 };

enum {
    FO_JVM_UP,
    FO_JVM_DOWN,
    FO_JVM_CEILING,
    FO_JVM_FLOOR,
    FO_JVM_HALF_UP,
    FO_JVM_HALF_DOWN,
    FO_JVM_HALF_EVEN,
    FO_JVM_UNNECESSARY,
};

typedef fo_i128 __attribute__((may_alias)) fo_jvm_digits;

/* Zero for null, and for the result of a routine that gave its row up. */
FO_INLINE fo_i128 fo_jvm_unscaled(fo_object x) {
    return x.word ? *FO_JVM_TARGET(const fo_jvm_digits, x) : 0;
}

FO_ROUTINE fo_object fo_jvm_decimal(fo_row *row, fo_i128 unscaled, int64_t scale) {
    if (row->verdict != FO_ROW_KEPT) return fo_jvm_nothing();
    if (fo_magnitude(unscaled) >= fo_power_of_ten(FO_MOST_DIGITS) ||
        fo_abs_wrapping(scale) > FO_JVM_MOST_SCALE)
        return fo_jvm_defer(row);
    fo_jvm_digits *memory = (fo_jvm_digits *)fo_row_alloc_aligned(row, sizeof *memory);
    if (memory) *memory = unscaled;
    return fo_jvm_pointer(memory, (int32_t)scale, 0);
}

FO_ROUTINE int32_t fo_jvm_count_digits(fo_u128 x) {
    int32_t count = 1;
    while (count <= FO_MOST_DIGITS && x >= fo_power_of_ten(count)) count++;
    return count;
}

FO_INLINE int32_t fo_jvm_precision(fo_object x) {
    return fo_jvm_count_digits(fo_magnitude(fo_jvm_unscaled(x)));
}

FO_INLINE int32_t fo_jvm_signum(fo_object x) {
    return fo_jvm_unscaled(x) < 0 ? -1 : fo_jvm_unscaled(x) > 0;
}

/* a * b * 10^tens / divisor, rounded. None has more than 38 digits, and the divisor is not 0. */
FO_ROUTINE fo_i128 fo_jvm_ratio(fo_row *row, fo_i128 a, fo_i128 b, int64_t tens, fo_i128 divisor,
                                int32_t mode) {
    bool negative = (a < 0) ^ (b < 0) ^ (divisor < 0);
    fo_u128 most = fo_power_of_ten(FO_MOST_DIGITS - 1);
    fo_u128 x = fo_magnitude(a), y = fo_magnitude(b), d = fo_magnitude(divisor);
    if (x == 0 || y == 0 || row->verdict != FO_ROW_KEPT) return 0;
    for (; tens > 0 && y < most; tens--) y *= 10;
    for (; tens > 0 && x < most; tens--) x *= 10;
    for (; tens < 0 && d < most; tens++) d *= 10;
    fo_u256 product = fo_wide_product(x, y);
    fo_u128 quotient = tens || product.high >= d ? 10 * most : fo_wide_quotient(product, d);
    if (quotient >= 10 * most) return fo_jvm_defer(row).word;
    fo_u128 rest = product.low - quotient * d;
    if (rest == 0 || !fo_jvm_require(row, mode != FO_JVM_UNNECESSARY))
        return fo_with_sign(quotient, negative);
    bool tie_goes_up = mode == FO_JVM_HALF_UP || (mode == FO_JVM_HALF_EVEN && quotient & 1);
    bool goes_up = mode >= FO_JVM_HALF_UP
                       ? rest > d - rest || (rest == d - rest && tie_goes_up)
                       : mode == FO_JVM_UP || mode == (negative ? FO_JVM_FLOOR : FO_JVM_CEILING);
    return fo_with_sign(quotient + goes_up, negative);
}

FO_INLINE fo_i128 fo_jvm_at_scale(fo_row *row, fo_object x, int32_t scale, int32_t mode) {
    if (scale == x.size) return fo_jvm_unscaled(x);
    return fo_jvm_ratio(row, fo_jvm_unscaled(x), 1, (int64_t)scale - x.size, 1, mode);
}

FO_ROUTINE fo_object fo_jvm_set_scale(fo_row *row, fo_object x, int32_t scale, int32_t mode) {
    return fo_jvm_decimal(row, fo_jvm_at_scale(row, x, scale, mode), scale);
}

/* The value of a column. Spark decides what becomes of one with too many digits. */
FO_ROUTINE fo_i128 fo_jvm_to_column(fo_row *row, fo_object x, fo_decimal_type type) {
    fo_i128 unscaled = fo_jvm_at_scale(row, x, FO_SCALE(type), FO_JVM_HALF_UP);
    if (x.size < 0 || fo_magnitude(unscaled) >= fo_power_of_ten(FO_PRECISION(type)))
        fo_row_defer(row);
    return unscaled;
}

/* a * b / divisor / 10^scale, to at most `precision` digits. */
FO_ROUTINE fo_object fo_jvm_rounded(fo_row *row, fo_i128 a, fo_i128 b, fo_i128 divisor,
                                    int32_t scale, int32_t precision, int32_t mode) {
    if (precision > FO_MOST_DIGITS - 3) return fo_jvm_defer(row);
    int32_t tens = precision + 2 - fo_jvm_count_digits(fo_magnitude(a)) -
                   fo_jvm_count_digits(fo_magnitude(b)) +
                   fo_jvm_count_digits(fo_magnitude(divisor));
    fo_i128 longer = fo_jvm_ratio(row, a, b, tens, divisor, FO_JVM_DOWN);
    tens -= fo_jvm_count_digits(fo_magnitude(longer)) - precision;
    fo_i128 result = fo_jvm_ratio(row, a, b, tens, divisor, mode);
    bool carried = fo_magnitude(result) == fo_power_of_ten(precision);
    return fo_jvm_decimal(row, carried ? result / 10 : result, scale + tens - carried);
}

/* Drops zeros at the end, down to a scale. */
FO_ROUTINE fo_object fo_jvm_strip_zeros(fo_row *row, fo_object x, int32_t least_scale) {
    fo_u128 digits = fo_magnitude(fo_jvm_unscaled(x));
    int32_t scale = x.size;
    for (; digits && scale > least_scale && fo_quotient(digits, 10) * 10 == digits; scale--)
        digits = fo_quotient(digits, 10);
    return fo_jvm_decimal(row, fo_with_sign(digits, fo_jvm_unscaled(x) < 0), scale);
}

FO_ROUTINE fo_object fo_jvm_multiply(fo_row *row, fo_object a, fo_object b, int32_t precision,
                                     int32_t mode) {
    fo_i128 x = fo_jvm_unscaled(a), y = fo_jvm_unscaled(b);
    fo_u256 product = fo_wide_product(fo_magnitude(x), fo_magnitude(y));
    int32_t most = precision ? FO_MIN(precision, FO_MOST_DIGITS) : FO_MOST_DIGITS;
    if (!product.high && product.low < fo_power_of_ten(most))
        return fo_jvm_decimal(row, x * y, a.size + b.size);
    return precision ? fo_jvm_rounded(row, x, y, 1, a.size + b.size, precision, mode)
                     : fo_jvm_defer(row);
}

FO_ROUTINE fo_object fo_jvm_add(fo_row *row, fo_object a, fo_object b, int32_t sign) {
    int32_t scale = FO_MAX(a.size, b.size);
    fo_i128 x = fo_jvm_at_scale(row, a, scale, FO_JVM_DOWN), sum;
    fo_i128 y = sign * fo_jvm_at_scale(row, b, scale, FO_JVM_DOWN);
    sum = (fo_i128)((fo_u128)x + (fo_u128)y); /* one that wraps still has too many digits */
    return fo_jvm_decimal(row, sum, scale);
}

FO_ROUTINE int32_t fo_jvm_compare_decimals(fo_row *row, fo_object a, fo_object b) {
    int32_t sign = fo_jvm_signum(a), other = fo_jvm_signum(b);
    if (sign != other || sign == 0) return sign < other ? -1 : sign > other;
    int32_t longer = fo_jvm_precision(a) - a.size - (fo_jvm_precision(b) - b.size);
    if (longer) return longer > 0 ? sign : -sign;
    fo_i128 x = fo_jvm_at_scale(row, a, FO_MAX(a.size, b.size), FO_JVM_DOWN);
    fo_i128 y = fo_jvm_at_scale(row, b, FO_MAX(a.size, b.size), FO_JVM_DOWN);
    return x < y ? -1 : x > y;
}

FO_ROUTINE fo_object fo_jvm_divide_to_scale(fo_row *row, fo_object a, fo_object b, int32_t scale,
                                            int32_t mode) {
    if (fo_jvm_signum(b) == 0) return fo_jvm_throw(row);
    int64_t tens = (int64_t)scale + b.size - a.size;
    return fo_jvm_decimal(
        row, fo_jvm_ratio(row, fo_jvm_unscaled(a), 1, tens, fo_jvm_unscaled(b), mode), scale);
}

FO_ROUTINE fo_object fo_jvm_divide(fo_row *row, fo_object a, fo_object b, int32_t precision,
                                   int32_t mode) {
    if (fo_jvm_signum(b) == 0) return fo_jvm_throw(row);
    int32_t scale = a.size - b.size;
    if (fo_jvm_signum(a) == 0) return fo_jvm_decimal(row, 0, scale);
    fo_object quotient = fo_jvm_rounded(row, fo_jvm_unscaled(a), 1, fo_jvm_unscaled(b), scale,
                                        precision ? precision : FO_MOST_DIGITS - 3,
                                        precision ? mode : FO_JVM_UNNECESSARY);
    if (row->verdict == FO_ROW_FAILED && !precision)
        return fo_jvm_defer(row); /* it may end later */
    if (row->verdict != FO_ROW_KEPT) return quotient;
    if (quotient.size < scale && !precision)
        return fo_jvm_set_scale(row, quotient, scale, FO_JVM_DOWN);
    /* Only an exact quotient loses its zeros. The JDK's paths disagree on any other that has them.
     */
    fo_object stripped = fo_jvm_strip_zeros(row, quotient, scale);
    if (stripped.size == quotient.size || row->verdict != FO_ROW_KEPT) return stripped;
    fo_jvm_divide_to_scale(row, a, b, quotient.size, FO_JVM_UNNECESSARY);
    return row->verdict == FO_ROW_FAILED ? fo_jvm_defer(row) : stripped;
}

/* The same digits at another scale. */
FO_INLINE fo_object fo_jvm_with_scale(fo_row *row, fo_object x, int64_t scale) {
    return fo_jvm_decimal(row, fo_jvm_unscaled(x), scale);
}

FO_INLINE int64_t fo_jvm_low_bits(fo_row *row, fo_object x) {
    return (int64_t)fo_jvm_at_scale(row, x, 0, FO_JVM_DOWN);
}

FO_ROUTINE fo_object fo_jvm_print_digits(fo_row *row, fo_object x) {
    return fo_jvm_ascii(fo_print_scaled(row, (fo_i128)fo_magnitude(fo_jvm_unscaled(x)), 0, true));
}

FO_ROUTINE double fo_jvm_decimal_to_real(fo_row *row, fo_object x, int32_t bits) {
    int32_t scale = FO_MAX(x.size, 0);
    if (scale > FO_MOST_DIGITS) return (double)fo_jvm_defer(row).word;
    fo_i128 digits = fo_jvm_at_scale(row, x, scale, FO_JVM_DOWN);
    double magnitude = fo_digits_to_real(fo_magnitude(digits), scale, bits);
    return digits < 0 ? -magnitude : magnitude;
}

FO_ROUTINE fo_object fo_jvm_parse_decimal(fo_row *row, fo_object string) {
    fo_scanner s = {fo_jvm_encode(row, string), 0};
    if (row->verdict != FO_ROW_KEPT || !fo_jvm_pay_for(row, string)) return fo_jvm_nothing();
    if (!fo_is_ascii(s.text)) return fo_jvm_defer(row);
    bool negative = fo_scan_minus(&s), has_point = false;
    fo_u128 digits = 0;
    int64_t scale = 0, count = 0;
    for (;;) {
        int32_t digit = fo_scan_digit(&s);
        if (digit < 0) {
            if (has_point || !fo_scan_byte(&s, '.')) break;
            has_point = true;
        } else {
            if (digits >= fo_power_of_ten(FO_MOST_DIGITS - 1)) return fo_jvm_defer(row);
            digits = digits * 10 + (uint32_t)digit;
            scale += has_point, count++;
        }
    }
    scale -= fo_scan_exponent(&s);
    if (count == 0 || !fo_scan_ended(&s)) return fo_jvm_throw(row);
    return fo_jvm_decimal(row, fo_with_sign(digits, negative), scale);
}

#endif
