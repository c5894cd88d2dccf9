/* scale.h: multiplies by powers of two and of ten exactly, which is all that converting between a
 * double and decimal digits needs, over the double's whole range. */
#ifndef FO_RUNTIME_SCALE_H
#define FO_RUNTIME_SCALE_H

#include "runtime/wide.h"

/* Enough for 128 bits times 5^FO_MOST_TENS. */
enum { FO_MOST_TENS = 400, FO_SCALE_LIMBS = 36 };

typedef struct fo_scaled {
    fo_u128 floor;
    bool is_inexact, is_too_large;
} fo_scaled;

/* `n` is at most 27. */
FO_INLINE uint64_t fo_power_of_five(int32_t n) { return (uint64_t)(fo_power_of_ten(n) >> n); }

/* Takes as many of the twos, or else of the fives, as fit a limb. */
FO_INLINE uint32_t fo_take_factor(int32_t *twos, int32_t *fives, int32_t sign) {
    bool has_twos = *twos * sign > 0;
    int32_t count = has_twos ? FO_MIN(*twos * sign, 31) : FO_MIN(*fives * sign, 13);
    *(has_twos ? twos : fives) -= count * sign;
    return has_twos ? 1U << count : (uint32_t)fo_power_of_five(count);
}

FO_ROUTINE fo_scaled fo_scale_in_limbs(uint64_t value, int32_t twos, int32_t fives) {
    fo_scaled scaled = {0, false, true};
    uint32_t limbs[FO_SCALE_LIMBS];
    int32_t count = 2;
    limbs[0] = (uint32_t)value, limbs[1] = (uint32_t)(value >> 32);
    while (twos > 0 || fives > 0) {
        uint64_t factor = fo_take_factor(&twos, &fives, 1), carry = 0;
        for (int32_t i = 0; i < count; i++, carry >>= 32)
            limbs[i] = (uint32_t)(carry += limbs[i] * factor);
        if (count == FO_SCALE_LIMBS) return scaled;
        if (carry) limbs[count++] = (uint32_t)carry;
    }
    while (twos < 0 || fives < 0) {
        uint64_t divisor = fo_take_factor(&twos, &fives, -1), rest = 0;
        for (int32_t i = count - 1; i >= 0; i--) {
            rest = rest << 32 | limbs[i];
            limbs[i] = (uint32_t)(rest / divisor);
            rest -= limbs[i] * divisor;
        }
        scaled.is_inexact |= rest != 0;
        count -= count > 1 && limbs[count - 1] == 0;
    }
    scaled.is_too_large = count > 4;
    while (count--) scaled.floor = scaled.floor << 32 | limbs[count];
    return scaled;
}

/* value * 2^twos * 10^tens, where |tens| is at most FO_MOST_TENS. */
FO_ROUTINE fo_scaled fo_scale(uint64_t value, int32_t twos, int32_t tens) {
    int32_t down = -(twos + tens);
    if (tens < 0 || tens > 27 || down < 0 || down > 127)
        return fo_scale_in_limbs(value, -down, tens);
    fo_u128 product = (fo_u128)value * fo_power_of_five(tens);
    fo_scaled scaled = {product >> down, product >> down << down != product, false};
    return scaled;
}

/* The nearest integer to half of `twice`; the even one in a tie. */
FO_INLINE fo_u128 fo_rounded_half(fo_scaled twice) {
    return (twice.floor >> 1) + ((twice.floor & 1) && (twice.is_inexact || (twice.floor & 2)));
}

#endif
