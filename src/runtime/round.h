/* round.h: Spark's rounding to `scale` digits after the point; a negative one rounds before it. */
#ifndef FO_RUNTIME_ROUND_H
#define FO_RUNTIME_ROUND_H

#include "runtime/arithmetic.h"
#include "runtime/decimal_real.h"

enum { FO_ROUND_HALF_UP, FO_ROUND_HALF_EVEN, FO_ROUND_FLOOR, FO_ROUND_CEILING };

/* The magnitude without its last `count` digits, which is from 0 to FO_MOST_DIGITS. */
FO_INLINE fo_u128 fo_drop_digits(fo_u128 magnitude, bool negative, int32_t count, int32_t rule) {
    fo_u128 unit = fo_power_of_ten(count), kept = fo_quotient(magnitude, unit);
    fo_u128 rest = magnitude - kept * unit;
    if (rule >= FO_ROUND_FLOOR) return kept + (rest != 0 && negative == (rule == FO_ROUND_FLOOR));
    if (rule == FO_ROUND_HALF_EVEN && rest == unit - rest) return kept + (kept & 1);
    return fo_half_up(kept, rest, unit);
}

FO_INLINE fo_i128 fo_round_whole(int64_t x, int32_t scale, int32_t rule) {
    if (scale >= 0) return x;
    fo_u128 kept = fo_drop_digits((uint64_t)fo_abs_wrapping(x), x < 0, -scale, rule);
    return fo_with_sign(kept * fo_power_of_ten(-scale), x < 0);
}

FO_INLINE int64_t fo_round_whole_exact(fo_row *row, int64_t x, int32_t scale, int32_t rule,
                                       int32_t bits) {
    fo_i128 rounded = fo_round_whole(x, scale, rule);
    if (rounded != fo_wrap((int64_t)rounded, bits)) fo_row_fail(row);
    return (int64_t)rounded;
}

FO_INLINE fo_i128 fo_round_decimal(fo_row *row, fo_i128 x, int32_t scale, int32_t rule,
                                   fo_decimal_type from, fo_decimal_type to) {
    int32_t count = FO_MAX(FO_SCALE(from) - scale, 0);
    if (count > FO_MOST_DIGITS) {
        fo_row_defer(row);
        return 0;
    }
    fo_u128 kept = fo_drop_digits(fo_decimal_magnitude(x, from), x < 0, count, rule);
    return fo_decimal_fit(row, kept, x < 0, FO_SCALE(from) - count, to);
}

/* Rounds the digits that Java prints for the double. Negative if they are not known. */
FO_ROUTINE double fo_round_digits(double x, int32_t scale, int32_t rule, int32_t bits) {
    fo_digits digits = fo_shortest_digits(x, 64);
    int32_t count = FO_MAX(digits.scale - scale, 0), left = digits.scale - count;
    if (digits.scale < 0 || count > FO_MOST_DIGITS) return -1;
    fo_u128 kept = fo_drop_digits(digits.value, false, count, rule);
    return fo_digits_to_real(kept * fo_power_of_ten(FO_MAX(-left, 0)), FO_MAX(left, 0), bits);
}

FO_INLINE double fo_round_real(fo_row *row, double x, int32_t scale, int32_t rule, int32_t bits) {
    if (!(FO_LIBM(fabs)(x) < (scale >= 0 ? 0x1p52 : FO_INFINITY))) return x;
    double whole = fo_clearly_rounded(x, scale);
    double rounded = whole >= 0 ? fo_digits_to_real((uint64_t)whole, scale, bits)
                                : fo_round_digits(x, scale, rule, bits);
    if (rounded < 0) fo_row_defer(row);
    return x < 0 && rounded != 0 ? -rounded : rounded;
}

FO_INLINE int64_t fo_floor_real(double x) { return fo_real_to_integer(FO_LIBM(floor)(x), 64); }
FO_INLINE int64_t fo_ceil_real(double x) { return fo_real_to_integer(FO_LIBM(ceil)(x), 64); }

#endif
