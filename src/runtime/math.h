/* math.h: Spark's functions of doubles.
 *
 * The device's maths library may differ from Java's in the last bits. Where Java promises an exact
 * result, such as a whole power, these give it on every device. */
#ifndef FO_RUNTIME_MATH_H
#define FO_RUNTIME_MATH_H

#include "runtime/arithmetic.h"

#define FO_FROM_LIBM(name)                                                                         \
    FO_INLINE double fo_##name(double x) { return FO_LIBM(name)(x); }
// clang-format off
FO_FROM_LIBM(sqrt) FO_FROM_LIBM(rint) FO_FROM_LIBM(exp)  FO_FROM_LIBM(expm1)
FO_FROM_LIBM(sin)  FO_FROM_LIBM(cos)  FO_FROM_LIBM(tan)
FO_FROM_LIBM(asin) FO_FROM_LIBM(acos) FO_FROM_LIBM(atan)
FO_FROM_LIBM(sinh) FO_FROM_LIBM(cosh) FO_FROM_LIBM(tanh)
#undef FO_FROM_LIBM

FO_INLINE bool fo_is_nan(double x) { return x != x; }
// clang-format on
FO_INLINE double fo_signum(double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }
FO_INLINE double fo_degrees(double x) { return x * 57.29577951308232; }
FO_INLINE double fo_radians(double x) { return x * 0.017453292519943295; }
FO_INLINE double fo_cot(double x) { return 1 / fo_tan(x); }
FO_INLINE double fo_sec(double x) { return 1 / fo_cos(x); }
FO_INLINE double fo_csc(double x) { return 1 / fo_sin(x); }
FO_INLINE double fo_hypot(double a, double b) { return FO_LIBM(hypot)(a, b); }
/* Spark makes the two zeros one. */
FO_INLINE double fo_atan2(double y, double x) { return FO_LIBM(atan2)(y + 0.0, x + 0.0); }

FO_INLINE double fo_cbrt(double x) {
    double root = FO_LIBM(cbrt)(x), whole = fo_rint(root);
    return whole * whole * whole == x ? whole : root;
}

FO_INLINE double fo_ln(fo_row *row, double x) {
    if (x <= 0) fo_row_fail(row);
    return FO_LIBM(log)(x);
}

FO_INLINE double fo_log1p(fo_row *row, double x) {
    if (x <= -1) fo_row_fail(row);
    return FO_LIBM(log1p)(x);
}

FO_INLINE double fo_log(fo_row *row, double base, double x) {
    return fo_ln(row, x) / fo_ln(row, base);
}
FO_INLINE double fo_log2(fo_row *row, double x) { return fo_ln(row, x) / 0.6931471805599453; }

/* Exact whenever the result is, since every product on the way is then exact too. */
FO_INLINE double fo_whole_power(double x, int32_t n) {
    double result = 1;
    for (; n > 0; n >>= 1, x *= x)
        if (n & 1) result *= x;
    return result;
}

FO_INLINE double fo_log10(fo_row *row, double x) {
    if (x <= 0) fo_row_fail(row);
    double result = FO_LIBM(log10)(x), whole = fo_rint(result);
    bool near = whole >= 0 && whole <= 22 && FO_LIBM(fabs)(result - whole) < 1e-9;
    return near && fo_whole_power(10, (int32_t)whole) == x ? whole : result;
}

FO_ROUTINE double fo_any_power(double x, double y) {
    if (y != y || (FO_LIBM(fabs)(x) == 1 && FO_LIBM(fabs)(y) == FO_INFINITY))
        return FO_NAN; /* C has 1 */
    if (y == 0.5 && x > 0) return fo_sqrt(x);
    if (x == fo_rint(x) && y == fo_rint(y) && FO_LIBM(fabs)(y) < 1024) {
        double power = fo_whole_power(x, (int32_t)FO_LIBM(fabs)(y));
        if (FO_LIBM(fabs)(power) < 0x1p53 || x == 2) return y < 0 ? 1 / power : power;
    }
    return FO_LIBM(pow)(x, y);
}

FO_INLINE double fo_pow(double x, double y) {
    return y == 2 ? x * x : y == 1 ? x : fo_any_power(x, y);
}

/* Spark's releases have had three formulas. The first two lose more bits than a maths library does,
 * and the first also overflows. */
enum { FO_FORMULA_PLAIN, FO_FORMULA_GUARDED, FO_FORMULA_LIBRARY };

#define FO_SQUARE_OVERFLOWS 1.3407807929942596e154

FO_INLINE double fo_log_of_twice(double x) { return FO_LIBM(log)(x) + 0.6931471805599453; }

FO_INLINE double fo_acosh(double x, int32_t formula) {
    if (formula == FO_FORMULA_LIBRARY) return FO_LIBM(acosh)(x);
    if (formula == FO_FORMULA_GUARDED && x >= FO_SQUARE_OVERFLOWS) return fo_log_of_twice(x);
    if (formula == FO_FORMULA_GUARDED && x < 1) return FO_NAN;
    return FO_LIBM(log)(x + fo_sqrt(x * x - 1));
}

FO_INLINE double fo_asinh(double x, int32_t formula) {
    if (formula == FO_FORMULA_LIBRARY) return FO_LIBM(asinh)(x);
    double size = FO_LIBM(fabs)(x);
    if (size >= (formula == FO_FORMULA_GUARDED ? FO_SQUARE_OVERFLOWS : FO_INFINITY))
        return fo_signum(x) * fo_log_of_twice(size);
    return FO_LIBM(log)(x + fo_sqrt(x * x + 1));
}

FO_INLINE double fo_atanh(double x) { return 0.5 * (FO_LIBM(log1p)(x) - FO_LIBM(log1p)(-x)); }

FO_INLINE int64_t fo_factorial(fo_row *row, int32_t n) {
    int64_t product = 1;
    if (n < 0 || n > 20) fo_row_fail(row);
    for (; n > 1 && n <= 20; n--) product *= n;
    return product;
}

FO_INLINE int64_t fo_width_bucket(fo_row *row, double x, double start, double end, int64_t count) {
    bool is_finite = fo_is_finite(start) && fo_is_finite(end);
    if (count <= 0 || count == INT64_MAX || x != x || start == end || !is_finite) {
        fo_row_fail(row);
        return 0;
    }
    if (start > end) x = -x, start = -start, end = -end;
    if (x < start || x >= end) return x < start ? 0 : count + 1;
    double before = (double)count * (x - start) / (end - start);
    return fo_add_wrapping(fo_real_to_integer(before, 64), 1);
}

#endif
