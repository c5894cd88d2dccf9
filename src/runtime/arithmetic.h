/* arithmetic.h: Spark's operators and casts on integers and floats.
 *
 * A float is computed as a double and narrowed by the caller, which for these operators gives the
 * same bits as computing in floats. */
#ifndef FO_RUNTIME_ARITHMETIC_H
#define FO_RUNTIME_ARITHMETIC_H

#include "runtime/integer.h"
#include "runtime/libm.h"

FO_INLINE double fo_add_real(double a, double b) { return a + b; }
FO_INLINE double fo_subtract_real(double a, double b) { return a - b; }
FO_INLINE double fo_multiply_real(double a, double b) { return a * b; }
FO_INLINE double fo_negate_real(double x) { return -x; }
FO_INLINE double fo_abs_real(double x) { return FO_LIBM(fabs)(x); }

FO_INLINE double fo_divide_real(fo_row *row, double a, double b) {
    if (b == 0) fo_row_fail(row);
    return a / b;
}

FO_INLINE double fo_remainder_real(fo_row *row, double a, double b) {
    if (b == 0) fo_row_fail(row);
    return FO_LIBM(fmod)(a, b);
}

FO_INLINE double fo_pmod_real(fo_row *row, double a, double b, int32_t bits) {
    double rest = fo_remainder_real(row, a, b);
    return rest < 0 ? FO_LIBM(fmod)(bits == 32 ? (float)(rest + b) : rest + b, b) : rest;
}

/* With a negative divisor Spark's sum can wrap, and the answer shows it. */
FO_INLINE int64_t fo_pmod(fo_row *row, int64_t a, int64_t b, int32_t bits) {
    int64_t rest = fo_remainder(row, a, b, bits);
    if (rest >= 0) return rest;
    if (b > 0) return rest + b;
    return fo_remainder(row, fo_wrap(fo_add_wrapping(rest, b), FO_MAX(bits, 32)), b, bits);
}

/* Java's cast: NaN is zero, and the rest saturate as an int or a long. */
FO_INLINE int64_t fo_real_to_integer(double x, int32_t bits) {
    int64_t least = bits == 64 ? INT64_MIN : INT32_MIN;
    if (x != x) return 0;
    if (x >= -(double)least) return ~least;
    return x <= (double)least ? least : (int64_t)x;
}

/* Spark compares as doubles, so 2^63 passes for the largest long. */
FO_INLINE int64_t fo_real_to_integer_exact(fo_row *row, double x, int32_t bits) {
    int64_t least = INT64_MIN >> (64 - bits);
    double whole = FO_LIBM(trunc)(x);
    if (!(whole >= (double)least && whole <= (double)~least)) fo_row_fail(row);
    return fo_real_to_integer(x, bits);
}

#endif
