/* decimal.h: finite Decimals, in the default context: 28 digits, and ties to even.
 *
 * With a coefficient below 2^63, `word` is that, `size` the exponent and `extra` 1 if negative. A
 * longer one, as a quotient has, goes on in `size` beneath FO_PY_LONG_DECIMAL, and the exponent
 * moves to `extra`, above the sign. */
#ifndef FO_RUNTIME_PYTHON_DECIMAL_H
#define FO_RUNTIME_PYTHON_DECIMAL_H

#include "runtime/python/compare.h"
#include "runtime/wide.h"

enum { FO_PY_PRECISION = 28, FO_PY_MOST_EXPONENT = 4000, FO_PY_LONG_DECIMAL = 1 << 30 };

typedef struct fo_py_dec {
    fo_u128 digits;
    int32_t exponent;
    bool is_negative;
} fo_py_dec;

/* Of a Decimal or an int. */
FO_INLINE fo_py_dec fo_py_dec_of(fo_object x) {
    fo_py_dec d = {(uint64_t)x.word, x.size, (x.extra & 1) != 0};
    if (x.tag != FO_PY_DECIMAL) {
        fo_py_dec whole = {fo_magnitude(x.word), 0, x.word < 0};
        return whole;
    }
    if (x.size < FO_PY_LONG_DECIMAL) return d;
    d.digits |= (fo_u128)(x.size - FO_PY_LONG_DECIMAL) << 64;
    d.exponent = x.extra >> 1;
    return d;
}

/* Defers one that has too many digits. */
FO_ROUTINE fo_object fo_py_decimal(fo_row *row, fo_py_dec d) {
    if (d.digits >= fo_power_of_ten(FO_PY_PRECISION) || d.exponent > FO_PY_MOST_EXPONENT ||
        d.exponent < -FO_PY_MOST_EXPONENT)
        return fo_py_defer(row);
    if (d.digits <= INT64_MAX)
        return fo_object_of(FO_PY_DECIMAL, (int64_t)d.digits, d.exponent, d.is_negative);
    return fo_object_of(FO_PY_DECIMAL, (int64_t)d.digits,
                        FO_PY_LONG_DECIMAL + (int32_t)(d.digits >> 64),
                        2 * d.exponent + d.is_negative);
}

FO_ROUTINE int32_t fo_py_digit_count(fo_u128 digits) {
    int32_t count = 0;
    while (count <= FO_MOST_DIGITS && digits >= fo_power_of_ten(count)) count++;
    return count;
}

typedef enum fo_py_rounding {
    FO_PY_HALF_EVEN,
    FO_PY_HALF_UP,
    FO_PY_HALF_DOWN,
    FO_PY_DOWN,
    FO_PY_UP,
    FO_PY_FLOOR,
    FO_PY_CEILING,
} fo_py_rounding;

/* The row defers if that would take more than FO_MOST_DIGITS. */
FO_ROUTINE fo_py_dec fo_py_rescale(fo_row *row, fo_py_dec d, int32_t exponent, int32_t rounding) {
    int32_t dropped = exponent - d.exponent;
    d.exponent = exponent;
    if (d.digits == 0 || dropped == 0) return d;
    if (dropped < 0) {
        if (-dropped > FO_MOST_DIGITS || d.digits >= fo_power_of_ten(FO_MOST_DIGITS + dropped))
            fo_row_defer(row);
        else
            d.digits *= fo_power_of_ten(-dropped);
        return d;
    }
    fo_u128 unit = dropped > FO_MOST_DIGITS ? ~(fo_u128)0 : fo_power_of_ten(dropped);
    fo_u128 kept = fo_quotient(d.digits, unit), rest = d.digits - kept * unit;
    bool is_up = rounding == FO_PY_UP || rounding == (d.is_negative ? FO_PY_FLOOR : FO_PY_CEILING);
    if (rounding <= FO_PY_HALF_DOWN)
        is_up = rest == unit - rest
                    ? rounding == FO_PY_HALF_UP || (rounding == FO_PY_HALF_EVEN && kept & 1)
                    : rest > unit - rest;
    d.digits = kept + (is_up && rest > 0);
    return d;
}

/* The result of an operation, rounded to the context. */
FO_ROUTINE fo_object fo_py_decimal_result(fo_row *row, fo_py_dec d) {
    while (d.digits >= fo_power_of_ten(FO_PY_PRECISION)) {
        int32_t excess = fo_py_digit_count(d.digits) - FO_PY_PRECISION;
        d = fo_py_rescale(row, d, d.exponent + excess, FO_PY_HALF_EVEN);
    }
    return fo_py_decimal(row, d);
}

FO_INLINE void fo_py_align_decimals(fo_row *row, fo_py_dec *x, fo_py_dec *y) {
    fo_py_dec *coarser = x->exponent > y->exponent ? x : y;
    *coarser = fo_py_rescale(row, *coarser, FO_MIN(x->exponent, y->exponent), FO_PY_DOWN);
}

FO_ROUTINE fo_object fo_py_decimal_sum(fo_row *row, fo_object a, fo_object b, bool subtracts) {
    fo_py_dec x = fo_py_dec_of(a), y = fo_py_dec_of(b);
    fo_py_align_decimals(row, &x, &y);
    if (x.is_negative == (y.is_negative != subtracts)) {
        x.digits += y.digits;
    } else {
        x.is_negative = x.digits != y.digits && x.is_negative == (x.digits > y.digits);
        x.digits = x.digits > y.digits ? x.digits - y.digits : y.digits - x.digits;
    }
    return fo_py_decimal_result(row, x);
}

FO_INLINE fo_object fo_py_add_decimals(fo_row *row, fo_object a, fo_object b) {
    return fo_py_decimal_sum(row, a, b, false);
}
FO_INLINE fo_object fo_py_sub_decimals(fo_row *row, fo_object a, fo_object b) {
    return fo_py_decimal_sum(row, a, b, true);
}

FO_ROUTINE fo_object fo_py_mul_decimals(fo_row *row, fo_object a, fo_object b) {
    fo_py_dec x = fo_py_dec_of(a), y = fo_py_dec_of(b);
    fo_u256 wide = fo_wide_product(x.digits, y.digits);
    fo_py_dec product = {wide.low, x.exponent + y.exponent, x.is_negative != y.is_negative};
    if (wide.high) { /* it keeps at least 29 digits, and one more stands for the rest */
        int32_t dropped = fo_py_digit_count(x.digits) + fo_py_digit_count(y.digits) - 30;
        fo_u128 kept = fo_wide_quotient(wide, fo_power_of_ten(dropped));
        product.digits = kept * 10 + (kept * fo_power_of_ten(dropped) != wide.low);
        product.exponent += dropped - 1;
    }
    return fo_py_decimal_result(row, product);
}

/* A zero divisor defers, since its error is of several classes. */
FO_ROUTINE fo_object fo_py_truediv_decimals(fo_row *row, fo_object a, fo_object b) {
    fo_py_dec x = fo_py_dec_of(a), y = fo_py_dec_of(b);
    if (y.digits == 0) return fo_py_defer(row);
    int32_t ideal = x.exponent - y.exponent;
    fo_py_dec q = {fo_quotient(x.digits, y.digits), ideal, x.is_negative != y.is_negative};
    fo_u128 rest = x.digits - q.digits * y.digits, step = fo_power_of_ten(9);
    for (; rest > 0 && q.digits < fo_power_of_ten(FO_PY_PRECISION); q.exponent -= 9) {
        fo_u128 next = fo_quotient(rest * step, y.digits);
        rest = rest * step - next * y.digits;
        q.digits = q.digits * step + next;
    }
    if (rest > 0) q.digits = q.digits * 10 + 1, q.exponent--; /* so that it is no tie */
    for (; q.exponent < ideal && fo_quotient(q.digits, 10) * 10 == q.digits; q.exponent++)
        q.digits = fo_quotient(q.digits, 10);
    return fo_py_decimal_result(row, q);
}

/* Unlike an int's, the quotient goes toward zero. */
FO_ROUTINE fo_object fo_py_divide_decimals(fo_row *row, fo_object a, fo_object b, bool gives_rest) {
    fo_py_dec x = fo_py_dec_of(a), y = fo_py_dec_of(b);
    if (y.digits == 0) return fo_py_defer(row);
    fo_py_align_decimals(row, &x, &y);
    fo_py_dec q = {fo_quotient(x.digits, y.digits), 0, x.is_negative != y.is_negative};
    fo_object quotient = fo_py_decimal(row, q);
    x.digits -= q.digits * y.digits;
    return gives_rest ? fo_py_decimal_result(row, x) : quotient;
}

FO_INLINE fo_object fo_py_floordiv_decimals(fo_row *row, fo_object a, fo_object b) {
    return fo_py_divide_decimals(row, a, b, false);
}
FO_INLINE fo_object fo_py_mod_decimals(fo_row *row, fo_object a, fo_object b) {
    return fo_py_divide_decimals(row, a, b, true);
}

/* Only where the power is exact. */
FO_ROUTINE fo_object fo_py_pow_decimal(fo_row *row, fo_object base, fo_object exponent) {
    fo_py_dec x = fo_py_dec_of(base), power = {1, 0, x.is_negative && exponent.word & 1};
    if (x.digits == 0 || exponent.word < 0 || exponent.word > 100) return fo_py_defer(row);
    for (int32_t i = 0; i < exponent.word; i++, power.exponent += x.exponent) {
        if (fo_wide_product(power.digits, x.digits).high) return fo_py_defer(row);
        power.digits *= x.digits;
    }
    return fo_py_decimal(row, power);
}

FO_INLINE fo_object fo_py_decimal_truth(fo_row *row, fo_object x) {
    return fo_py_bool(fo_py_dec_of(x).digits != 0);
}

FO_INLINE fo_object fo_py_abs_decimal(fo_row *row, fo_object x) {
    return fo_object_of(FO_PY_DECIMAL, x.word, x.size, x.extra & ~1);
}

FO_INLINE fo_object fo_py_neg_decimal(fo_row *row, fo_object x) {
    x.extra = (int16_t)(fo_py_dec_of(x).digits ? x.extra ^ 1 : 0);
    return x;
}

FO_INLINE fo_object fo_py_int_to_decimal(fo_row *row, fo_object x) {
    return fo_py_decimal(row, fo_py_dec_of(x));
}

/* The mode of that name; the row defers for one that is not here. */
FO_ROUTINE int32_t fo_py_rounding_named(fo_row *row, fo_object name) {
    if (name.tag != FO_PY_STR) return FO_PY_HALF_EVEN;
    const char *known = "ROUND_HALF_EVEN ROUND_HALF_UP ROUND_HALF_DOWN ROUND_DOWN ROUND_UP "
                        "ROUND_FLOOR ROUND_CEILING ";
    for (int32_t mode = 0; *known; mode++, known++) {
        int32_t size = 0;
        bool is_same = true;
        for (; *known != ' '; known++, size++)
            is_same = is_same && size < name.size && fo_py_text(name).data[size] == *known;
        if (is_same && size == name.size) return mode;
    }
    fo_row_defer(row);
    return FO_PY_HALF_EVEN;
}

FO_INLINE fo_object fo_py_quantize(fo_row *row, fo_object self, fo_object like,
                                   fo_object rounding) {
    return fo_py_decimal(row, fo_py_rescale(row, fo_py_dec_of(self), fo_py_dec_of(like).exponent,
                                            fo_py_rounding_named(row, rounding)));
}

FO_INLINE fo_object fo_py_to_integral(fo_row *row, fo_object self, fo_object rounding) {
    return fo_py_quantize(row, self, fo_py_dec_of(self).exponent > 0 ? self : fo_py_int(1),
                          rounding);
}

FO_INLINE fo_object fo_py_round_decimal(fo_row *row, fo_object x, fo_object places) {
    if (places.word > FO_PY_MOST_EXPONENT || places.word < -FO_PY_MOST_EXPONENT)
        return fo_py_defer(row);
    fo_object like = fo_object_of(FO_PY_DECIMAL, 1, (int32_t)-places.word, 0);
    return fo_py_quantize(row, x, like, fo_py_none());
}

FO_INLINE fo_object fo_py_normalize_decimal(fo_row *row, fo_object self) {
    fo_py_dec d = fo_py_dec_of(self);
    if (d.digits == 0) d.exponent = 0;
    for (; d.digits > 0 && fo_quotient(d.digits, 10) * 10 == d.digits; d.exponent++)
        d.digits = fo_quotient(d.digits, 10);
    return fo_py_decimal(row, d);
}

FO_INLINE fo_object fo_py_whole_decimal(fo_row *row, fo_object x, int32_t rounding) {
    fo_py_dec d = fo_py_rescale(row, fo_py_dec_of(x), 0, rounding);
    if (d.digits > INT64_MAX) return fo_py_defer(row);
    return fo_py_int((int64_t)fo_with_sign(d.digits, d.is_negative));
}

FO_INLINE fo_object fo_py_trunc_decimal(fo_row *row, fo_object x) {
    return fo_py_whole_decimal(row, x, FO_PY_DOWN);
}
FO_INLINE fo_object fo_py_floor_decimal(fo_row *row, fo_object x) {
    return fo_py_whole_decimal(row, x, FO_PY_FLOOR);
}
FO_INLINE fo_object fo_py_ceil_decimal(fo_row *row, fo_object x) {
    return fo_py_whole_decimal(row, x, FO_PY_CEILING);
}
FO_INLINE fo_object fo_py_nearest_int(fo_row *row, fo_object x) {
    return fo_py_whole_decimal(row, x, FO_PY_HALF_EVEN);
}

FO_ROUTINE int32_t fo_py_order_decimals(fo_row *row, fo_object a, fo_object b) {
    fo_py_dec x = fo_py_dec_of(a), y = fo_py_dec_of(b);
    fo_i128 m = fo_with_sign(x.digits > 0, x.is_negative);
    fo_i128 n = fo_with_sign(y.digits > 0, y.is_negative);
    if (m != n || m == 0) return FO_PY_ORDER_OF(m, n);
    m *= x.exponent + fo_py_digit_count(x.digits);
    n *= y.exponent + fo_py_digit_count(y.digits);
    if (m != n) return FO_PY_ORDER_OF(m, n);
    fo_py_align_decimals(row, &x, &y);
    return x.is_negative ? FO_PY_ORDER_OF(y.digits, x.digits) : FO_PY_ORDER_OF(x.digits, y.digits);
}

/* Defines fo_py_eq_KIND and the other five from fo_py_order_KIND. */
#define FO_PY_TEST_BY_ORDER(name, kind, outcomes)                                                  \
    FO_INLINE fo_object fo_py_##name##_##kind(fo_row *row, fo_object a, fo_object b) {             \
        return fo_py_bool(fo_py_order_##kind(row, a, b) & (outcomes));                             \
    }
#define FO_PY_TESTS_BY_ORDER(kind)                                                                 \
    FO_PY_TEST_BY_ORDER(eq, kind, FO_PY_EQUAL)                                                     \
    FO_PY_TEST_BY_ORDER(ne, kind, ~FO_PY_EQUAL)                                                    \
    FO_PY_TEST_BY_ORDER(lt, kind, FO_PY_LESS)                                                      \
    FO_PY_TEST_BY_ORDER(le, kind, FO_PY_LESS | FO_PY_EQUAL)                                        \
    FO_PY_TEST_BY_ORDER(gt, kind, FO_PY_GREATER)                                                   \
    FO_PY_TEST_BY_ORDER(ge, kind, FO_PY_GREATER | FO_PY_EQUAL)

FO_PY_TESTS_BY_ORDER(decimals)

#endif
