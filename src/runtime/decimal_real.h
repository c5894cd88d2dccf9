/* decimal_real.h: Spark's casts between decimals and floats. A double stands for the digits that
 * Java prints for it, and not for its binary value. */
#ifndef FO_RUNTIME_DECIMAL_REAL_H
#define FO_RUNTIME_DECIMAL_REAL_H

#include "runtime/decimal.h"
#include "runtime/real_digits.h"

FO_INLINE double fo_decimal_to_real(fo_i128 x, fo_decimal_type from, int32_t bits) {
    double magnitude = fo_digits_to_real(fo_decimal_magnitude(x, from), FO_SCALE(from), bits);
    return x < 0 ? -magnitude : magnitude;
}

/* |x| * 10^scale as the nearest integer, if that is so far from a tie that x's digits do not
 * matter; otherwise negative. */
FO_INLINE double fo_clearly_rounded(double x, int32_t scale) {
    if (scale < 0 || scale > 19) return -1;
    double scaled = FO_LIBM(fabs)(x) * (double)fo_powers_of_ten[scale],
           nearest = FO_LIBM(rint)(scaled);
    return scaled < 1e12 && FO_LIBM(fabs)(scaled - nearest) < 0.499 ? nearest : -1;
}

FO_INLINE fo_i128 fo_real_to_decimal(fo_row *row, double x, fo_decimal_type to) {
    double rounded = fo_clearly_rounded(x, FO_SCALE(to));
    if (rounded >= 0) return fo_decimal_fit(row, (uint64_t)rounded, x < 0, FO_SCALE(to), to);
    fo_digits digits = fo_shortest_digits(x, 64);
    if (digits.scale >= 0) return fo_decimal_fit(row, digits.value, x < 0, digits.scale, to);
    fo_row_defer(row);
    return 0;
}

#endif
