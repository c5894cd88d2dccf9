/* ufuncs.h: arithmetic as NumPy does it, which never raises: a float becomes infinite or NaN, and
 * an integer wraps around. */
#ifndef FO_RUNTIME_PYTHON_UFUNCS_H
#define FO_RUNTIME_PYTHON_UFUNCS_H

#include "runtime/python/powers.h"

// clang-format off
#define FO_IEEE_FUNCTIONS(F)                                                                       \
    F(sqrt) F(cbrt) F(exp) F(exp2) F(expm1) F(log) F(log1p) F(floor) F(ceil) F(trunc) F(rint)      \
    F(sin) F(cos) F(tan) F(asin) F(acos) F(atan) F(sinh) F(cosh) F(tanh) F(asinh) F(acosh) F(atanh)
// clang-format on

#define FO_IEEE_UNARY(name)                                                                        \
    FO_INLINE fo_object fo_ieee_##name(fo_row *row, fo_object x) {                                 \
        return fo_py_float(FO_LIBM(name)(fo_py_real(x)));                                          \
    }
FO_IEEE_FUNCTIONS(FO_IEEE_UNARY)

/* The nearest float32. An int is rounded only once. */
FO_INLINE fo_object fo_ieee_single(fo_row *row, fo_object x) {
    return fo_py_float(x.tag == FO_PY_FLOAT ? (float)fo_py_f64(x) : (float)x.word);
}

FO_INLINE fo_object fo_ieee_divide(fo_row *row, fo_object x, fo_object y) {
    return fo_py_float(fo_py_real(x) / fo_py_real(y));
}
FO_INLINE fo_object fo_ieee_fmod(fo_row *row, fo_object x, fo_object y) {
    return fo_py_float(FO_LIBM(fmod)(fo_py_real(x), fo_py_real(y)));
}
FO_INLINE fo_object fo_ieee_pow(fo_row *row, fo_object x, fo_object y) {
    return fo_py_float(fo_py_libm_pow(fo_py_real(x), fo_py_real(y)));
}
FO_INLINE fo_object fo_ieee_hypot(fo_row *row, fo_object x, fo_object y) {
    return fo_py_float(FO_LIBM(hypot)(fo_py_real(x), fo_py_real(y)));
}
FO_INLINE fo_object fo_ieee_fma(fo_row *row, fo_object x, fo_object y, fo_object z) {
    return fo_py_float(FO_LIBM(fma)(fo_py_f64(x), fo_py_f64(y), fo_py_f64(z)));
}

/* Tells 0.0 from -0.0, and no NaN from another. */
FO_INLINE fo_object fo_ieee_is_same(fo_row *row, fo_object x, fo_object y) {
    return fo_py_bool(x.word == y.word || (fo_py_is_nan(x) && fo_py_is_nan(y)));
}

FO_INLINE fo_object fo_wrapping_add(fo_row *row, fo_object a, fo_object b) {
    return fo_py_int(fo_add_wrapping(a.word, b.word));
}
FO_INLINE fo_object fo_wrapping_sub(fo_row *row, fo_object a, fo_object b) {
    return fo_py_int(fo_subtract_wrapping(a.word, b.word));
}
FO_INLINE fo_object fo_wrapping_mul(fo_row *row, fo_object a, fo_object b) {
    return fo_py_int(fo_multiply_wrapping(a.word, b.word));
}
FO_INLINE fo_object fo_wrapping_narrow(fo_row *row, fo_object x, fo_object bits) {
    return fo_py_int(fo_wrap(x.word, (int32_t)bits.word));
}

#endif
