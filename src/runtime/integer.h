/* integer.h: integer arithmetic without undefined behaviour.
 *
 * One routine serves every width. Its operands fit in `bits`, a constant that the compiler folds,
 * and the caller narrows its result. The exact ones fail the row on overflow. */
#ifndef FO_RUNTIME_INTEGER_H
#define FO_RUNTIME_INTEGER_H

#include "runtime/row.h"

FO_INLINE int64_t fo_wrap(int64_t x, int32_t bits) {
    return (int64_t)((uint64_t)x << (64 - bits)) >> (64 - bits);
}

FO_INLINE int64_t fo_narrow_exact(fo_row *row, int64_t x, int32_t bits) {
    if (fo_wrap(x, bits) != x) fo_row_fail(row);
    return x;
}

FO_INLINE int64_t fo_add_wrapping(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a + (uint64_t)b);
}
FO_INLINE int64_t fo_subtract_wrapping(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a - (uint64_t)b);
}
FO_INLINE int64_t fo_multiply_wrapping(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a * (uint64_t)b);
}
FO_INLINE int64_t fo_negate_wrapping(int64_t x) { return fo_opaque(fo_subtract_wrapping(0, x)); }
FO_INLINE int64_t fo_abs_wrapping(int64_t x) { return x < 0 ? fo_negate_wrapping(x) : x; }

FO_INLINE int64_t fo_add_exact(fo_row *row, int64_t a, int64_t b, int32_t bits) {
    int64_t sum = fo_add_wrapping(a, b);
    if (bits == 64 && ((a ^ sum) & (b ^ sum)) < 0) fo_row_fail(row);
    return fo_narrow_exact(row, sum, bits);
}

FO_INLINE int64_t fo_subtract_exact(fo_row *row, int64_t a, int64_t b, int32_t bits) {
    int64_t difference = fo_subtract_wrapping(a, b);
    if (bits == 64 && ((a ^ b) & (a ^ difference)) < 0) fo_row_fail(row);
    return fo_narrow_exact(row, difference, bits);
}

FO_INLINE int64_t fo_multiply_exact(fo_row *row, int64_t a, int64_t b, int32_t bits) {
    int64_t product = fo_multiply_wrapping(a, b);
    if (bits == 64 && (fo_i128)a * b != product) fo_row_fail(row);
    return fo_narrow_exact(row, product, bits);
}

FO_INLINE int64_t fo_negate_exact(fo_row *row, int64_t x, int32_t bits) {
    if (x == INT64_MIN) fo_row_fail(row);
    return fo_narrow_exact(row, fo_negate_wrapping(x), bits);
}

FO_INLINE int64_t fo_abs_exact(fo_row *row, int64_t x, int32_t bits) {
    return x < 0 ? fo_negate_exact(row, x, bits) : x;
}

/* These three round toward zero, and fail on a divisor of zero. */
FO_INLINE int64_t fo_divide_wrapping(fo_row *row, int64_t a, int64_t b) {
    if (b == 0) fo_row_fail(row);
    return b == 0 || b == -1 ? fo_negate_wrapping(a) : a / b;
}

FO_INLINE int64_t fo_divide_exact(fo_row *row, int64_t a, int64_t b) {
    if (a == INT64_MIN && b == -1) fo_row_fail(row);
    return fo_divide_wrapping(row, a, b);
}

FO_INLINE int64_t fo_remainder(fo_row *row, int64_t a, int64_t b, int32_t bits) {
    if (b == 0) fo_row_fail(row);
    if (b == 0 || b == -1) return 0;
    return bits <= 32 ? (int32_t)a % (int32_t)b : a % b;
}

/* `b` is positive. */
FO_INLINE int64_t fo_floor_divide(int64_t a, int64_t b) { return a < 0 ? ~(~a / b) : a / b; }
FO_INLINE int64_t fo_floor_modulo(int64_t a, int64_t b) { return a < 0 ? b + ~(~a % b) : a % b; }

#endif
