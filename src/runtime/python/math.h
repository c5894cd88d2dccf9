/* math.h: the math module. */
#ifndef FO_RUNTIME_PYTHON_MATH_H
#define FO_RUNTIME_PYTHON_MATH_H

#include "runtime/python/numbers.h"
#include "runtime/wide.h"

#define FO_PY_PI 3.141592653589793

/* A new NaN is a domain error, and a new infinity raises `at_infinity`. */
FO_INLINE fo_object fo_py_checked(fo_row *row, double x, double y, uint32_t at_infinity) {
    if (fo_is_finite(y) || x != x || (y == y && !fo_is_finite(x))) return fo_py_float(y);
    return fo_py_raise(row, y != y ? (uint32_t)FO_PY_ValueError : at_infinity);
}

/*      name   what an infinite result raises */
#define FO_PY_LIBM_FUNCTIONS(FUNCTION)                                                             \
    FUNCTION(sqrt, ValueError)                                                                     \
    FUNCTION(cbrt, ValueError)                                                                     \
    FUNCTION(exp, OverflowError)                                                                   \
    FUNCTION(expm1, OverflowError)                                                                 \
    FUNCTION(log1p, ValueError)                                                                    \
    FUNCTION(sin, ValueError)                                                                      \
    FUNCTION(cos, ValueError)                                                                      \
    FUNCTION(tan, ValueError)                                                                      \
    FUNCTION(asin, ValueError)                                                                     \
    FUNCTION(acos, ValueError)                                                                     \
    FUNCTION(atan, ValueError)                                                                     \
    FUNCTION(sinh, OverflowError)                                                                  \
    FUNCTION(cosh, OverflowError)                                                                  \
    FUNCTION(tanh, ValueError)                                                                     \
    FUNCTION(asinh, ValueError)                                                                    \
    FUNCTION(acosh, ValueError)                                                                    \
    FUNCTION(atanh, ValueError)                                                                    \
    FUNCTION(erf, ValueError)                                                                      \
    FUNCTION(erfc, ValueError)

#define FO_PY_LIBM_ROUTINE(name, error)                                                            \
    FO_INLINE fo_object fo_py_##name(fo_row *row, fo_object x) {                                   \
        return fo_py_checked(row, fo_py_real(x), FO_LIBM(name)(fo_py_real(x)), FO_PY_##error);     \
    }
FO_PY_LIBM_FUNCTIONS(FO_PY_LIBM_ROUTINE)
FO_PY_LIBM_ROUTINE(log, ValueError)

/* UDFs count digits by truncating a logarithm, so near a whole number its last bit matters, and a
 * card's may differ. */
FO_INLINE fo_object fo_py_logarithm(fo_row *row, double x, double y, double base) {
#if FO_GPU
    double whole = FO_LIBM(rint)(y);
    if (whole != 0 && FO_LIBM(fabs)(y - whole) < 1e-12) {
        bool is_exact = base == 2 ? fo_f64_bits(x) << 12 == 0
                                  : base == 10 && whole > 0 && whole <= 19 &&
                                        x == (double)fo_powers_of_ten[(int32_t)whole];
        return is_exact ? fo_py_float(whole) : fo_py_defer(row);
    }
#endif
    return fo_py_checked(row, x, y, FO_PY_ValueError);
}

FO_INLINE fo_object fo_py_log2(fo_row *row, fo_object x) {
    return fo_py_logarithm(row, fo_py_real(x), FO_LIBM(log2)(fo_py_real(x)), 2);
}
FO_INLINE fo_object fo_py_log10(fo_row *row, fo_object x) {
    return fo_py_logarithm(row, fo_py_real(x), FO_LIBM(log10)(fo_py_real(x)), 10);
}

FO_INLINE fo_object fo_py_log_in_base(fo_row *row, fo_object x, fo_object base) {
    fo_object above = fo_py_log(row, x), below = fo_py_log(row, base);
    if (fo_py_gave_up(row)) return above;
    fo_object ratio = fo_py_truediv_floats(row, above, below);
    if (!fo_is_finite(fo_py_f64(ratio)) || above.word == below.word) return ratio;
    return fo_py_logarithm(row, fo_py_real(x), fo_py_f64(ratio), 0);
}

FO_INLINE fo_object fo_py_atan2(fo_row *row, fo_object y, fo_object x) {
    return fo_py_float(FO_LIBM(atan2)(fo_py_real(y), fo_py_real(x)));
}

/* Python's is correctly rounded, which one step of Newton's method in twice the precision gives. */
FO_INLINE fo_object fo_py_hypot(fo_row *row, fo_object a, fo_object b) {
    double x = fo_py_real(a), y = fo_py_real(b), xx = x * x, yy = y * y, sum = xx + yy;
    if (x == 0 && y == 0) return fo_py_float(0);
    if (!(sum > 1e-250 && sum < 1e250)) return fo_py_defer(row);
    double lost = FO_MIN(xx, yy) - (sum - FO_MAX(xx, yy)), root = FO_LIBM(sqrt)(sum);
    lost += FO_LIBM(fma)(x, x, -xx) + FO_LIBM(fma)(y, y, -yy) + FO_LIBM(fma)(-root, root, sum);
    return fo_py_float(root + lost / (2 * root));
}

FO_INLINE fo_object fo_py_fmod(fo_row *row, fo_object a, fo_object b) {
    double x = fo_py_real(a), y = fo_py_real(b), rest = FO_LIBM(fmod)(x, y);
    return rest != rest && x == x && y == y ? fo_py_raise(row, FO_PY_ValueError)
                                            : fo_py_float(rest);
}

/* The devices give a NaN different signs. */
FO_INLINE fo_object fo_py_copysign(fo_row *row, fo_object x, fo_object sign) {
    if (fo_py_is_nan(sign)) return fo_py_defer(row);
    return fo_py_float(FO_LIBM(copysign)(fo_py_real(x), fo_py_real(sign)));
}

FO_INLINE fo_object fo_py_radians(fo_row *row, fo_object x) {
    return fo_py_float(fo_py_real(x) * (FO_PY_PI / 180));
}
FO_INLINE fo_object fo_py_degrees(fo_row *row, fo_object x) {
    return fo_py_float(fo_py_real(x) * (180 / FO_PY_PI));
}

FO_INLINE fo_object fo_py_floor(fo_row *row, fo_object x) {
    return fo_py_truncate(row, FO_LIBM(floor)(fo_py_f64(x)));
}
FO_INLINE fo_object fo_py_ceil(fo_row *row, fo_object x) {
    return fo_py_truncate(row, FO_LIBM(ceil)(fo_py_f64(x)));
}

FO_INLINE fo_object fo_py_isnan(fo_row *row, fo_object x) { return fo_py_bool(fo_py_is_nan(x)); }
FO_INLINE fo_object fo_py_isinf(fo_row *row, fo_object x) {
    return fo_py_bool(FO_LIBM(fabs)(fo_py_real(x)) == FO_INFINITY);
}
FO_INLINE fo_object fo_py_isfinite(fo_row *row, fo_object x) {
    return fo_py_bool(fo_is_finite(fo_py_real(x)));
}

FO_INLINE fo_object fo_py_isclose(fo_row *row, fo_object a, fo_object b, fo_object rel_tol,
                                  fo_object abs_tol) {
    double relative = rel_tol.tag == FO_PY_MISSING ? 1e-9 : fo_py_real(rel_tol);
    double absolute = abs_tol.tag == FO_PY_MISSING ? 0 : fo_py_real(abs_tol);
    if (relative < 0 || absolute < 0) return fo_py_raise(row, FO_PY_ValueError);
    double x = fo_py_real(a), y = fo_py_real(b), gap = FO_LIBM(fabs)(x - y);
    if (x == y || !fo_is_finite(x) || !fo_is_finite(y)) return fo_py_bool(x == y);
    return fo_py_bool(gap <= FO_LIBM(fabs)(relative * x) || gap <= FO_LIBM(fabs)(relative * y) ||
                      gap <= absolute);
}

FO_INLINE fo_object fo_py_gcd(fo_row *row, fo_object a, fo_object b) {
    uint64_t m = fo_py_magnitude(a.word), n = fo_py_magnitude(b.word);
    while (n) {
        uint64_t rest = m % n;
        m = n;
        n = rest;
    }
    return fo_py_int_unless(row, m >> 63, (int64_t)m);
}

FO_INLINE fo_object fo_py_isqrt(fo_row *row, fo_object n) {
    if (n.word < 0) return fo_py_raise(row, FO_PY_ValueError);
    uint64_t root = (uint64_t)FO_LIBM(sqrt)((double)n.word) + 1;
    while (root * root > (uint64_t)n.word) root--;
    return fo_py_int((int64_t)root);
}

FO_INLINE fo_object fo_py_factorial(fo_row *row, fo_object n) {
    if (n.word < 0) return fo_py_raise(row, FO_PY_ValueError);
    fo_object product = fo_py_int(1);
    for (int64_t i = 2; i <= n.word && !fo_py_gave_up(row); i++)
        product = fo_py_mul_ints(row, product, fo_py_int(i));
    return product;
}

#endif
