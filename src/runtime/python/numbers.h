/* numbers.h: the operators of bool, int and float. A routine named for floats takes an int as
 * either operand too. */
#ifndef FO_RUNTIME_PYTHON_NUMBERS_H
#define FO_RUNTIME_PYTHON_NUMBERS_H

#include "runtime/integer.h"
#include "runtime/libm.h"
#include "runtime/python/compare.h"

FO_INLINE fo_object fo_py_int_unless(fo_row *row, bool overflowed, int64_t x) {
    if (overflowed) fo_row_give_up(row, FO_ROW_OUTGROWN);
    return fo_py_int(x);
}

FO_INLINE uint64_t fo_py_magnitude(int64_t x) { return (uint64_t)fo_abs_wrapping(x); }

#if FO_GPU

FO_INLINE fo_object fo_py_add_ints(fo_row *row, fo_object a, fo_object b) {
    int64_t sum = fo_add_wrapping(a.word, b.word);
    return fo_py_int_unless(row, ((a.word ^ sum) & (b.word ^ sum)) < 0, sum);
}

FO_INLINE fo_object fo_py_sub_ints(fo_row *row, fo_object a, fo_object b) {
    int64_t difference = fo_subtract_wrapping(a.word, b.word);
    return fo_py_int_unless(row, ((a.word ^ b.word) & (a.word ^ difference)) < 0, difference);
}

FO_INLINE fo_object fo_py_mul_ints(fo_row *row, fo_object a, fo_object b) {
    int64_t product = fo_multiply_wrapping(a.word, b.word);
    return fo_py_int_unless(row, (fo_i128)a.word * b.word != product, product);
}

#else

/* A CPU has a flag for overflow. */
#define FO_PY_CHECKED(name)                                                                        \
    FO_INLINE fo_object fo_py_##name##_ints(fo_row *row, fo_object a, fo_object b) {               \
        int64_t result;                                                                            \
        bool overflowed = __builtin_##name##_overflow(a.word, b.word, &result);                    \
        return fo_py_int_unless(row, overflowed, result);                                          \
    }
FO_PY_CHECKED(add)
FO_PY_CHECKED(sub)
FO_PY_CHECKED(mul)

#endif

/* Where the front end knows that neither can overflow. */
FO_INLINE fo_object fo_py_add_counts(fo_object a, fo_object b) {
    return fo_py_int(a.word + b.word);
}
FO_INLINE fo_object fo_py_sub_counts(fo_object a, fo_object b) {
    return fo_py_int(a.word - b.word);
}

/* By long division to 56 bits, the last of which says whether anything was left over. */
FO_ROUTINE double fo_py_long_ratio(uint64_t a, uint64_t b) {
    if (a == 0) return 0;
    int32_t up = fo_leading_zeros(a), down = fo_leading_zeros(b);
    fo_u128 rest = a << up;
    uint64_t quotient = 0;
    for (int32_t i = 0; i < 57; i++, rest <<= 1) {
        bool fits = rest >= b << down;
        quotient = quotient << 1 | fits;
        if (fits) rest -= b << down;
    }
    return (double)(quotient | (rest != 0)) * fo_f64_of((uint64_t)(1023 + down - up - 56) << 52);
}

FO_INLINE fo_object fo_py_truediv_ints(fo_row *row, fo_object a, fo_object b) {
    if (b.word == 0) return fo_py_raise(row, FO_PY_ZeroDivisionError);
    uint64_t m = fo_py_magnitude(a.word), n = fo_py_magnitude(b.word);
    if ((m | n) >> 53 == 0) return fo_py_float((double)a.word / (double)b.word);
    double ratio = fo_py_long_ratio(m, n);
    return fo_py_float((a.word < 0) != (b.word < 0) ? -ratio : ratio);
}

FO_INLINE fo_object fo_py_floordiv_ints(fo_row *row, fo_object a, fo_object b) {
    if (b.word > 0) return fo_py_int(fo_floor_divide(a.word, b.word));
    if (b.word == 0) return fo_py_raise(row, FO_PY_ZeroDivisionError);
    if (a.word == INT64_MIN || b.word == INT64_MIN) return fo_py_defer(row);
    return fo_py_int(fo_floor_divide(-a.word, -b.word));
}

FO_INLINE fo_object fo_py_mod_ints(fo_row *row, fo_object a, fo_object b) {
    int64_t quotient = fo_py_floordiv_ints(row, a, b).word;
    return fo_py_int(fo_subtract_wrapping(a.word, fo_multiply_wrapping(quotient, b.word)));
}

FO_INLINE fo_object fo_py_lshift(fo_row *row, fo_object a, fo_object b) {
    if (b.word < 0) return fo_py_raise(row, FO_PY_ValueError);
    int64_t shifted = (int64_t)((uint64_t)a.word << (b.word & 63));
    return fo_py_int_unless(row, b.word > 63 || shifted >> b.word != a.word, shifted);
}

FO_INLINE fo_object fo_py_rshift(fo_row *row, fo_object a, fo_object b) {
    if (b.word < 0) return fo_py_raise(row, FO_PY_ValueError);
    return fo_py_int(a.word >> FO_MIN(b.word, 63));
}

#define FO_PY_BITWISE(name, operator)                                                              \
    FO_INLINE fo_object fo_py_##name(fo_row *row, fo_object a, fo_object b) {                      \
        int32_t tag = fo_py_both(a, b, 1 << FO_PY_BOOL) ? FO_PY_BOOL : FO_PY_INT;                  \
        return fo_object_of(tag, a.word operator b.word, 0, 0);                                    \
    }
FO_PY_BITWISE(bit_and, &)
FO_PY_BITWISE(bit_or, |)
FO_PY_BITWISE(bit_xor, ^)

FO_INLINE fo_object fo_py_invert(fo_row *row, fo_object x) { return fo_py_int(~x.word); }
FO_INLINE fo_object fo_py_plain_int(fo_row *row, fo_object x) { return fo_py_int(x.word); }
FO_INLINE fo_object fo_py_neg_int(fo_row *row, fo_object x) {
    return fo_py_int_unless(row, x.word == INT64_MIN, fo_negate_wrapping(x.word));
}
FO_INLINE fo_object fo_py_abs_int(fo_row *row, fo_object x) {
    return fo_py_int_unless(row, x.word == INT64_MIN, fo_abs_wrapping(x.word));
}

FO_INLINE fo_object fo_py_bit_length(fo_row *row, fo_object x) {
    return fo_py_int(x.word ? 64 - fo_leading_zeros(fo_py_magnitude(x.word)) : 0);
}

FO_INLINE fo_object fo_py_bit_count(fo_row *row, fo_object x) {
    uint64_t bits = fo_py_magnitude(x.word);
    return fo_py_int(fo_popcount((uint32_t)bits) + fo_popcount((uint32_t)(bits >> 32)));
}

FO_INLINE fo_object fo_py_add_floats(fo_row *row, fo_object a, fo_object b) {
    return fo_py_float(fo_py_real(a) + fo_py_real(b));
}
FO_INLINE fo_object fo_py_sub_floats(fo_row *row, fo_object a, fo_object b) {
    return fo_py_float(fo_py_real(a) - fo_py_real(b));
}
FO_INLINE fo_object fo_py_mul_floats(fo_row *row, fo_object a, fo_object b) {
    return fo_py_float(fo_py_real(a) * fo_py_real(b));
}

FO_INLINE fo_object fo_py_truediv_floats(fo_row *row, fo_object a, fo_object b) {
    if (fo_py_real(b) == 0) return fo_py_raise(row, FO_PY_ZeroDivisionError);
    return fo_py_float(fo_py_real(a) / fo_py_real(b));
}

/* The remainder has the divisor's sign. */
FO_INLINE fo_object fo_py_mod_floats(fo_row *row, fo_object a, fo_object b) {
    double y = fo_py_real(b);
    if (y == 0) return fo_py_raise(row, FO_PY_ZeroDivisionError);
    double rest = FO_LIBM(fmod)(fo_py_real(a), y);
    if (rest == 0) return fo_py_float(FO_LIBM(copysign)(0.0, y));
    return fo_py_float((rest < 0) != (y < 0) ? rest + y : rest);
}

/* Python divides what the remainder leaves, which is whole but for rounding. */
FO_INLINE fo_object fo_py_floordiv_floats(fo_row *row, fo_object a, fo_object b) {
    double x = fo_py_real(a), y = fo_py_real(b);
    if (y == 0) return fo_py_raise(row, FO_PY_ZeroDivisionError);
    double rest = FO_LIBM(fmod)(x, y), quotient = (x - rest) / y;
    if (rest != 0 && (rest < 0) != (y < 0)) quotient -= 1;
    if (quotient == 0) return fo_py_float(FO_LIBM(copysign)(0.0, x / y));
    double whole = FO_LIBM(floor)(quotient);
    return fo_py_float(quotient - whole > 0.5 ? whole + 1 : whole);
}

FO_INLINE fo_object fo_py_to_float(fo_row *row, fo_object x) { return fo_py_float(fo_py_real(x)); }
FO_INLINE fo_object fo_py_neg_float(fo_row *row, fo_object x) { return fo_py_float(-fo_py_f64(x)); }
FO_INLINE fo_object fo_py_abs_float(fo_row *row, fo_object x) {
    return fo_py_float(FO_LIBM(fabs)(fo_py_real(x)));
}

FO_INLINE fo_object fo_py_truncate(fo_row *row, double x) {
    if (x >= -0x1p63 && x < 0x1p63) return fo_py_int((int64_t)x);
    if (fo_is_finite(x)) return fo_py_int_unless(row, true, 0);
    return fo_py_raise(row, x != x ? FO_PY_ValueError : FO_PY_OverflowError);
}

FO_INLINE fo_object fo_py_float_to_int(fo_row *row, fo_object x) {
    return fo_py_truncate(row, fo_py_f64(x));
}

FO_INLINE fo_object fo_py_is_integer(fo_row *row, fo_object x) {
    return fo_py_bool(fo_py_f64(x) - FO_LIBM(trunc)(fo_py_f64(x)) == 0);
}

/* What sum() keeps of the rounding of total + item, from Python 3.12 on. */
FO_INLINE fo_object fo_py_sum_error(fo_row *row, fo_object total, fo_object item) {
    double x = fo_py_f64(total), y = fo_py_real(item), sum = x + y;
    return fo_py_float(FO_LIBM(fabs)(x) >= FO_LIBM(fabs)(y) ? (x - sum) + y : (y - sum) + x);
}

#endif
