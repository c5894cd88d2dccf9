/* decimal.h: Spark's arithmetic on decimals, which is the exact answer rounded half up.
 *
 * A decimal is its unscaled value. The types of the arguments and of the result follow as
 * constants, so the compiler keeps only the path that they need. Too many digits fail the row. */
#ifndef FO_RUNTIME_DECIMAL_H
#define FO_RUNTIME_DECIMAL_H

#include "runtime/integer.h"
#include "runtime/wide.h"

typedef int32_t fo_decimal_type;
#define FO_DECIMAL_TYPE(precision, scale) ((precision) << 8 | (scale))
#define FO_PRECISION(type) ((type) >> 8)
#define FO_SCALE(type) ((type) & 255)
#define FO_WHOLE_DIGITS(type) (FO_PRECISION(type) - FO_SCALE(type))

/* Tells the compiler when the upper half is zero. */
FO_INLINE fo_u128 fo_decimal_magnitude(fo_i128 x, fo_decimal_type type) {
    return FO_PRECISION(type) <= 18 ? (uint64_t)fo_abs_wrapping((int64_t)x) : fo_magnitude(x);
}

FO_INLINE fo_u128 fo_half_up(fo_u128 quotient, fo_u128 rest, fo_u128 divisor) {
    return quotient + (rest >= divisor - rest);
}

/* The value of `type` that is nearest to magnitude / 10^scale. */
FO_INLINE fo_i128 fo_decimal_fit(fo_row *row, fo_u128 magnitude, bool negative, int32_t scale,
                                 fo_decimal_type type) {
    int32_t up = FO_SCALE(type) - scale;
    if (up < 0) {
        fo_u128 unit = fo_power_of_ten(FO_MIN(-up, FO_MOST_DIGITS));
        fo_u128 kept = fo_quotient(magnitude, unit);
        magnitude = -up > FO_MOST_DIGITS ? 0 : fo_half_up(kept, magnitude - kept * unit, unit);
    }
    up = FO_MIN(FO_MAX(up, 0), FO_PRECISION(type));
    if (magnitude >= fo_power_of_ten(FO_PRECISION(type) - up)) fo_row_fail(row);
    return fo_with_sign(magnitude * fo_power_of_ten(up), negative);
}

FO_INLINE fo_i128 fo_decimal_cast(fo_row *row, fo_i128 x, fo_decimal_type from,
                                  fo_decimal_type to) {
    if (FO_SCALE(to) >= FO_SCALE(from) && FO_WHOLE_DIGITS(to) >= FO_WHOLE_DIGITS(from))
        return x * (fo_i128)fo_power_of_ten(FO_SCALE(to) - FO_SCALE(from));
    return fo_decimal_fit(row, fo_decimal_magnitude(x, from), x < 0, FO_SCALE(from), to);
}

FO_INLINE fo_i128 fo_integer_to_decimal(fo_row *row, int64_t x, fo_decimal_type to) {
    return fo_decimal_fit(row, (uint64_t)fo_abs_wrapping(x), x < 0, 0, to);
}

FO_INLINE fo_i128 fo_make_decimal(fo_row *row, int64_t unscaled, fo_decimal_type to) {
    return fo_integer_to_decimal(row, unscaled, FO_DECIMAL_TYPE(FO_PRECISION(to), 0));
}

FO_INLINE int64_t fo_decimal_unscaled(fo_row *row, fo_i128 x) {
    if (x != (int64_t)x) fo_row_defer(row);
    return (int64_t)x;
}

FO_INLINE fo_i128 fo_decimal_truncate(fo_i128 x, fo_decimal_type from) {
    return fo_with_sign(fo_quotient(fo_decimal_magnitude(x, from), fo_power_of_ten(FO_SCALE(from))),
                        x < 0);
}

FO_INLINE int64_t fo_decimal_to_integer_exact(fo_row *row, fo_i128 x, fo_decimal_type from,
                                              int32_t bits) {
    fo_i128 whole = fo_decimal_truncate(x, from);
    if (whole != fo_wrap((int64_t)whole, bits)) fo_row_fail(row);
    if (bits == 64 || FO_SCALE(from) <= 6) return (int64_t)whole;
    /* Spark takes some decimals through a double, which can round .9999999 up. */
    fo_u128 next = (fo_magnitude(whole) + 1) * fo_power_of_ten(FO_SCALE(from));
    if (next - fo_magnitude(x) < fo_power_of_ten(FO_SCALE(from) - 6)) fo_row_defer(row);
    return (int64_t)whole;
}

/* Scala rounds a negated BigDecimal to 34 digits. */
FO_INLINE fo_i128 fo_decimal_negate(fo_row *row, fo_i128 x) {
    if (fo_magnitude(x) >= fo_power_of_ten(34)) fo_row_defer(row);
    return -x;
}

FO_INLINE fo_i128 fo_decimal_abs(fo_row *row, fo_i128 x) {
    return x < 0 ? fo_decimal_negate(row, x) : x;
}

/* Two magnitudes at one scale. */
typedef struct fo_aligned {
    fo_u128 a, b;
    int32_t scale;
} fo_aligned;

/* False, with the row deferred, if one of them then has too many digits. */
FO_INLINE bool fo_decimal_align(fo_row *row, fo_i128 a, fo_i128 b, fo_decimal_type a_type,
                                fo_decimal_type b_type, fo_aligned *out) {
    out->scale = FO_MAX(FO_SCALE(a_type), FO_SCALE(b_type));
    int32_t a_up = out->scale - FO_SCALE(a_type), b_up = out->scale - FO_SCALE(b_type);
    fo_u128 x = fo_decimal_magnitude(a, a_type), y = fo_decimal_magnitude(b, b_type);
    out->a = x * fo_power_of_ten(a_up);
    out->b = y * fo_power_of_ten(b_up);
    bool fits =
        x < fo_power_of_ten(FO_MOST_DIGITS - a_up) && y < fo_power_of_ten(FO_MOST_DIGITS - b_up);
    if (!fits) fo_row_defer(row);
    return fits;
}

FO_INLINE fo_i128 fo_decimal_add(fo_row *row, fo_i128 a, fo_i128 b, fo_decimal_type a_type,
                                 fo_decimal_type b_type, fo_decimal_type to) {
    if (FO_SCALE(to) >= FO_MAX(FO_SCALE(a_type), FO_SCALE(b_type)) &&
        FO_WHOLE_DIGITS(to) > FO_MAX(FO_WHOLE_DIGITS(a_type), FO_WHOLE_DIGITS(b_type)))
        return fo_decimal_cast(row, a, a_type, to) + fo_decimal_cast(row, b, b_type, to);
    fo_aligned m;
    if (!fo_decimal_align(row, a, b, a_type, b_type, &m)) return 0;
    fo_u128 sum = (a < 0) == (b < 0) ? m.a + m.b : FO_MAX(m.a, m.b) - FO_MIN(m.a, m.b);
    return fo_decimal_fit(row, sum, m.a > m.b ? a < 0 : b < 0, m.scale, to);
}

FO_INLINE fo_i128 fo_decimal_subtract(fo_row *row, fo_i128 a, fo_i128 b, fo_decimal_type a_type,
                                      fo_decimal_type b_type, fo_decimal_type to) {
    return fo_decimal_add(row, a, -b, a_type, b_type, to);
}

/* a * b / divisor, rounded half up or else down; 2^127 stands for anything larger. */
FO_ROUTINE fo_u128 fo_scale_wide(fo_u128 a, fo_u128 b, fo_u128 divisor, bool rounded) {
    fo_u256 product = fo_wide_product(a, b);
    fo_u128 huge = (fo_u128)1 << 127;
    fo_u128 quotient = product.high < divisor ? fo_wide_quotient(product, divisor) : huge;
    if (quotient >= huge) return huge;
    return rounded ? fo_half_up(quotient, product.low - quotient * divisor, divisor) : quotient;
}

FO_INLINE fo_i128 fo_decimal_multiply(fo_row *row, fo_i128 a, fo_i128 b, fo_decimal_type a_type,
                                      fo_decimal_type b_type, fo_decimal_type to) {
    int32_t scale = FO_SCALE(a_type) + FO_SCALE(b_type), extra = scale - FO_SCALE(to);
    if (extra == 0 && FO_PRECISION(a_type) + FO_PRECISION(b_type) <= FO_PRECISION(to)) return a * b;
    fo_u128 x = fo_decimal_magnitude(a, a_type), y = fo_decimal_magnitude(b, b_type);
    bool is_wide = (x | y) >> 64 != 0;
    int32_t dropped = FO_MIN(extra, FO_MOST_DIGITS);
    fo_u128 product =
        is_wide ? fo_scale_wide(x, y, fo_power_of_ten(dropped), dropped == extra) : x * y;
    bool negative = (a < 0) != (b < 0);
    return is_wide ? fo_decimal_fit(row, product, negative, scale - dropped, to)
                   : fo_decimal_fit(row, product, negative, scale, to);
}

FO_INLINE fo_i128 fo_decimal_divide(fo_row *row, fo_i128 a, fo_i128 b, fo_decimal_type a_type,
                                    fo_decimal_type b_type, fo_decimal_type to) {
    int32_t up = FO_SCALE(to) - FO_SCALE(a_type) + FO_SCALE(b_type);
    /* Two factors carry the power of ten, where one cannot hold it. */
    int32_t early = FO_MAX(up - FO_MOST_DIGITS, 0), down = FO_MAX(-up, 0);
    fo_u128 x = fo_decimal_magnitude(a, a_type), y = fo_decimal_magnitude(b, b_type), quotient = 0;
    if (y == 0) {
        fo_row_fail(row);
    } else if (x >= fo_power_of_ten(FO_MOST_DIGITS - early) ||
               y >= fo_power_of_ten(FO_MOST_DIGITS - down)) {
        fo_row_defer(row);
    } else if (up >= 0 && up <= 19 && x < fo_power_of_ten(19 - up)) {
        x *= fo_power_of_ten(up);
        quotient = fo_quotient(x, y);
        quotient = fo_half_up(quotient, x - quotient * y, y);
    } else {
        quotient = fo_scale_wide(x * fo_power_of_ten(early), fo_power_of_ten(up - early + down),
                                 y * fo_power_of_ten(down), true);
    }
    return fo_decimal_fit(row, quotient, (a < 0) != (b < 0), FO_SCALE(to), to);
}

/* The divisor is an average's count, which Spark does not check for zero. */
FO_INLINE fo_i128 fo_decimal_average(fo_row *row, fo_i128 a, fo_i128 b, fo_decimal_type a_type,
                                     fo_decimal_type b_type, fo_decimal_type to) {
    if (b != 0) return fo_decimal_divide(row, a, b, a_type, b_type, to);
    fo_row_defer(row);
    return 0;
}

FO_INLINE int64_t fo_decimal_div(fo_row *row, fo_i128 a, fo_i128 b, fo_decimal_type a_type,
                                 fo_decimal_type b_type) {
    fo_aligned m;
    if (b == 0) fo_row_fail(row);
    if (b == 0 || !fo_decimal_align(row, a, b, a_type, b_type, &m)) return 0;
    return (int64_t)fo_with_sign(fo_quotient(m.a, m.b), (a < 0) != (b < 0));
}

FO_INLINE fo_i128 fo_decimal_rest(fo_row *row, fo_i128 a, fo_i128 b, fo_decimal_type a_type,
                                  fo_decimal_type b_type, fo_decimal_type to, bool positive) {
    fo_aligned m;
    if (b == 0) fo_row_fail(row);
    if (b == 0 || !fo_decimal_align(row, a, b, a_type, b_type, &m)) return 0;
    fo_u128 rest = m.a - fo_quotient(m.a, m.b) * m.b;
    bool turned = positive && a < 0 && b > 0 && rest != 0;
    return fo_decimal_fit(row, turned ? m.b - rest : rest, a < 0 && !turned, m.scale, to);
}

FO_INLINE fo_i128 fo_decimal_remainder(fo_row *row, fo_i128 a, fo_i128 b, fo_decimal_type a_type,
                                       fo_decimal_type b_type, fo_decimal_type to) {
    return fo_decimal_rest(row, a, b, a_type, b_type, to, false);
}

FO_INLINE fo_i128 fo_decimal_pmod(fo_row *row, fo_i128 a, fo_i128 b, fo_decimal_type a_type,
                                  fo_decimal_type b_type, fo_decimal_type to) {
    return fo_decimal_rest(row, a, b, a_type, b_type, to, true);
}

#endif
