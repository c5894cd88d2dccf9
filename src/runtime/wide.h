/* wide.h: powers of ten, and unsigned arithmetic on 128 and 256 bits. */
#ifndef FO_RUNTIME_WIDE_H
#define FO_RUNTIME_WIDE_H

#include "runtime/bits.h"

#define FO_MOST_DIGITS 38 /* that always fit in 127 bits */

FO_TABLE uint64_t fo_powers_of_ten[] = {1ULL,
                                        10ULL,
                                        100ULL,
                                        1000ULL,
                                        10000ULL,
                                        100000ULL,
                                        1000000ULL,
                                        10000000ULL,
                                        100000000ULL,
                                        1000000000ULL,
                                        10000000000ULL,
                                        100000000000ULL,
                                        1000000000000ULL,
                                        10000000000000ULL,
                                        100000000000000ULL,
                                        1000000000000000ULL,
                                        10000000000000000ULL,
                                        100000000000000000ULL,
                                        1000000000000000000ULL,
                                        10000000000000000000ULL};

/* `n` is from 0 to FO_MOST_DIGITS. */
FO_INLINE fo_u128 fo_power_of_ten(int32_t n) {
    return n <= 19 ? fo_powers_of_ten[n] : (fo_u128)fo_powers_of_ten[19] * fo_powers_of_ten[n - 19];
}

FO_INLINE fo_u128 fo_magnitude(fo_i128 x) {
    return fo_opaque((int64_t)(x >> 64)) < 0 ? -(fo_u128)x : (fo_u128)x;
}

FO_INLINE fo_i128 fo_with_sign(fo_u128 magnitude, bool negative) {
    return (fo_i128)(negative ? -magnitude : magnitude);
}

/* `x` is not zero. */
FO_INLINE int32_t fo_leading_zeros128(fo_u128 x) {
    return x >> 64 ? fo_leading_zeros((uint64_t)(x >> 64)) : 64 + fo_leading_zeros((uint64_t)x);
}

FO_ROUTINE fo_u128 fo_long_quotient(fo_u128 a, fo_u128 b) { return a / b; }

/* Neither device divides 128 bits in hardware, and most values are small. */
FO_INLINE fo_u128 fo_quotient(fo_u128 a, fo_u128 b) {
    return (a | b) >> 64 ? fo_long_quotient(a, b) : (uint64_t)a / (uint64_t)b;
}

typedef struct fo_u256 {
    fo_u128 high, low;
} fo_u256;

FO_INLINE fo_u256 fo_wide_product(fo_u128 a, fo_u128 b) {
    fo_u128 a0 = (uint64_t)a, a1 = a >> 64, b0 = (uint64_t)b, b1 = b >> 64;
    fo_u128 first = a1 * b0 + (a0 * b0 >> 64), second = a0 * b1 + (uint64_t)first;
    fo_u256 product = {a1 * b1 + (first >> 64) + (second >> 64), a * b};
    return product;
}

/* `x.high` is less than `divisor`, so the quotient fits. This is long division in base 2^64, where
 * a guess from the leading digits is at most 2 too large. */
FO_ROUTINE fo_u128 fo_wide_quotient(fo_u256 x, fo_u128 divisor) {
    if (x.high == 0) return fo_quotient(x.low, divisor);
    int32_t shift = fo_leading_zeros128(divisor);
    fo_u128 rest = x.high << shift | x.low >> 1 >> (127 - shift), low = x.low << shift;
    fo_u128 quotient = 0;
    divisor <<= shift;
    for (int32_t step = 0; step < 2; step++, low <<= 64) {
        fo_u128 guess = fo_long_quotient(rest, divisor >> 64);
        fo_u128 left = rest - guess * (divisor >> 64), next = low >> 64;
        for (; !(left >> 64) && (guess >> 64 || guess * (uint64_t)divisor > (left << 64 | next));
             guess--)
            left += divisor >> 64;
        rest = (rest << 64 | next) - guess * divisor;
        quotient = quotient << 64 | guess;
    }
    return quotient;
}

#endif
