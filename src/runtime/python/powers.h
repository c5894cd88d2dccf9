/* powers.h: ** and pow(). */
#ifndef FO_RUNTIME_PYTHON_POWERS_H
#define FO_RUNTIME_PYTHON_POWERS_H

#include "runtime/python/numbers.h"

#if FO_GPU

/* A card's pow may miss even an exact result by a bit, so whole powers are multiplied out in twice
 * the precision. */
FO_ROUTINE double fo_py_libm_pow(double x, double y) {
    double rough = pow(x, y);
    if (y == 0.5 && x > 0) return sqrt(x);
    if (y != trunc(y) || y == 0 || fabs(y) > 4096 || !(fabs(rough) > 1e-270 && fabs(rough) < 1e270))
        return rough;
    double high = x, low = 0;
    int32_t n = (int32_t)fabs(y);
    for (int32_t bit = 62 - fo_leading_zeros(n); bit >= 0; bit--) {
        double square = high * high;
        low = fma(high, high, -square) + 2 * high * low;
        high = n >> bit & 1 ? square * x : square;
        if (n >> bit & 1) low = fma(square, x, -high) + low * x;
        double sum = high + low;
        low -= sum - high;
        high = sum;
    }
    double inverse = 1 / high;
    return y > 0 ? high : fma(fma(-high, inverse, 1.0) - low * inverse, inverse, inverse);
}

FO_INLINE bool fo_py_pow_gives_square(double x) { return true; }

#else

/* The exponent is hidden, or cc would rewrite some powers, and their last bit would change. */
FO_INLINE double fo_py_libm_pow(double x, double y) {
    volatile double hidden = y;
    return __builtin_pow(x, hidden);
}

/* libm is within 0.52 of a unit in the last place, so it agrees with x * x away from a tie. */
FO_INLINE bool fo_py_pow_gives_square(double x) {
    double square = x * x;
    return square > 1e-270 && square + 1.0625 * __builtin_fma(x, x, -square) == square;
}

#endif

FO_INLINE fo_object fo_py_pow_floats(fo_row *row, fo_object a, fo_object b) {
    double x = fo_py_real(a), y = fo_py_real(b);
    double power = y == 2 && fo_py_pow_gives_square(x) ? x * x : fo_py_libm_pow(x, y);
    if (fo_is_finite(power) || !fo_is_finite(x) || !fo_is_finite(y)) return fo_py_float(power);
    if (power != power) return fo_py_defer(row); /* a complex number */
    return fo_py_raise(row, x == 0 ? FO_PY_ZeroDivisionError : FO_PY_OverflowError);
}

FO_INLINE fo_object fo_py_math_pow(fo_row *row, fo_object a, fo_object b) {
    double x = fo_py_real(a), y = fo_py_real(b);
    if (x == 0 && y == -FO_INFINITY) return fo_py_defer(row); /* an error before 3.11 */
    bool is_complex = x < 0 && fo_is_finite(x) && y - FO_LIBM(floor)(y) > 0;
    if (is_complex || (x == 0 && y < 0)) return fo_py_raise(row, FO_PY_ValueError);
    return fo_py_pow_floats(row, a, b);
}

/* The exponent is not negative. */
FO_INLINE fo_object fo_py_natural_power(fo_row *row, fo_object base, fo_object exponent) {
    fo_object power = fo_py_int(1);
    for (int64_t left = exponent.word; left > 0; left >>= 1) {
        if (left & 1) power = fo_py_mul_ints(row, power, base);
        if (left > 1) base = fo_py_mul_ints(row, base, base);
    }
    return power;
}

FO_INLINE fo_object fo_py_pow_ints(fo_row *row, fo_object a, fo_object b) {
    return b.word < 0 ? fo_py_pow_floats(row, a, b) : fo_py_natural_power(row, a, b);
}

FO_ROUTINE fo_object fo_py_modular_power(fo_row *row, fo_object base, fo_object exponent,
                                         fo_object modulus) {
    if (exponent.word < 0 || modulus.word <= 0) return fo_py_defer(row);
    uint64_t m = (uint64_t)modulus.word;
    fo_u128 power = 1 % m, factor = (uint64_t)fo_floor_modulo(base.word, modulus.word);
    for (int64_t left = exponent.word; left > 0; left >>= 1, factor = factor * factor % m)
        if (left & 1) power = power * factor % m;
    return fo_py_int((int64_t)power);
}

#endif
