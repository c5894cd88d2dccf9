/* real_digits.h: exact conversions between binary floats and decimal digits, over the range that
 * 128 bits can handle. `bits` is 32 for a float and 64 for a double. */
#ifndef FO_RUNTIME_REAL_DIGITS_H
#define FO_RUNTIME_REAL_DIGITS_H

#include "runtime/libm.h"
#include "runtime/wide.h"

/* Neither is zero. For a float the result is rounded to odd, so narrowing it rounds only once. */
FO_ROUTINE double fo_ratio_to_real(fo_u128 numerator, fo_u128 denominator, int32_t bits) {
    int32_t up = fo_leading_zeros128(numerator), down = fo_leading_zeros128(denominator);
    fo_u256 scaled = {numerator << up >> 65, numerator << up << 63};
    uint64_t quotient = (uint64_t)fo_wide_quotient(scaled, denominator << down);
    quotient |= quotient * (denominator << down) != scaled.low;
    if (bits == 32 && quotient & 0x7ff) quotient = (quotient | 0x800) & ~0x7ffULL;
    return (double)quotient * fo_f64_of((uint64_t)(1023 + down - up - 63) << 52);
}

/* The nearest to digits / 10^scale, where `scale` is from 0 to FO_MOST_DIGITS. */
FO_INLINE double fo_digits_to_real(fo_u128 digits, int32_t scale, int32_t bits) {
    if (digits == 0) return 0;
    /* One operation on two exact values rounds correctly. */
    if (digits >> (bits == 32 ? 24 : 53) == 0 && scale <= (bits == 32 ? 10 : 19))
        return (double)(int64_t)digits / (double)fo_powers_of_ten[scale];
    return fo_ratio_to_real(digits, fo_power_of_ten(scale), bits);
}

typedef struct fo_digits {
    uint64_t value;
    int32_t scale; /* negative if there is no answer */
} fo_digits;

/* The fewest fraction digits that read back as |x|, and of those the nearest. There is no answer
 * where algorithms are known to disagree: for large and tiny numbers, ties, and long powers of two.
 */
FO_ROUTINE fo_digits fo_shortest_digits(double x, int32_t bits) {
    fo_digits digits = {0, 0}, none = {0, -1};
    if (x == 0) return digits;
    int32_t precision = bits == 32 ? 24 : 53;
    int32_t exponent = (int32_t)(fo_f64_bits(x) >> 52 & 0x7ff) - 1023;
    uint64_t fraction = fo_f64_bits(x) << 12 >> 12;
    if (exponent >= precision || exponent < -64 || (fraction == 0 && exponent < -precision / 3))
        return none;

    /* Fixed point, with half of the gap between neighbouring values as its unit. */
    int32_t point = precision - exponent;
    fo_u128 one = (fo_u128)1 << point, margin = 1;
    fo_u128 rest = (fo_u128)((fraction | 1ULL << 52) >> (53 - precision)) << 1;
    for (;; rest *= 10, margin *= 10, digits.scale++) {
        digits.value = digits.value * 10 + (uint64_t)(rest >> point);
        rest &= one - 1;
        if (rest < margin || rest + margin > one) break;
    }
    digits.value += 2 * rest > one;
    return 2 * rest == one ? none : digits;
}

#endif
