/* round_real.h: a finite double's magnitude as decimal digits, exactly. Ties go to the even digit.
 */
#ifndef FO_RUNTIME_ROUND_REAL_H
#define FO_RUNTIME_ROUND_REAL_H

#include "runtime/scale.h"

/* digits * 10^tens */
typedef struct fo_rounded {
    fo_u128 digits;
    int32_t tens;
    bool is_too_long; /* there is no answer, as it has more than about 38 digits */
} fo_rounded;

/* The magnitude is the result times 2^twos. */
FO_INLINE uint64_t fo_real_parts(double x, int32_t *twos) {
    int32_t field = (int32_t)(fo_f64_bits(x) >> 52 & 0x7ff);
    *twos = FO_MAX(field, 1) - 1075;
    return fo_f64_bits(x) << 12 >> 12 | (uint64_t)(field > 0) << 52;
}

/* Rounded down. 78913 / 2^18 is log10(2). */
FO_INLINE int32_t fo_log10_of_twos(int32_t twos) { return twos * 78913 >> 18; }

/* To so many places after the point, or before it if negative. */
FO_ROUTINE fo_rounded fo_round_to_places(double x, int32_t places) {
    fo_rounded rounded = {0, -places, true};
    if (places < -FO_MOST_TENS || places > FO_MOST_TENS) return rounded;
    int32_t twos;
    uint64_t whole = fo_real_parts(x, &twos);
    fo_scaled twice = fo_scale(whole, whole ? twos + 1 : -places, places);
    rounded.digits = fo_rounded_half(twice);
    rounded.is_too_long = twice.is_too_large;
    return rounded;
}

/* To exactly `count` digits, which is at least 1; zero has none. */
FO_ROUTINE fo_rounded fo_round_to_digits(double x, int32_t count) {
    fo_rounded rounded = {0, 1 - count, count >= FO_MOST_DIGITS};
    if (x == 0 || rounded.is_too_long) return rounded;
    int32_t twos;
    uint64_t whole = fo_real_parts(x, &twos);
    int32_t places = count - 1 - fo_log10_of_twos(twos + 63 - fo_leading_zeros(whole));
    do rounded = fo_round_to_places(x, places--);
    while (rounded.digits >= fo_power_of_ten(count));
    return rounded;
}

/* To the fewest digits that read back as x, and of those the nearest. They fit 64 bits. */
FO_ROUTINE fo_rounded fo_round_to_shortest(double x) {
    fo_rounded rounded = {0, 0, false};
    if (x == 0) return rounded;
    int32_t twos;
    uint64_t whole = fo_real_parts(x, &twos), unit = 1;
    /* In quarters of the gap to the next double, each scaled to between 10 and 100. */
    int32_t tens = 1 - fo_log10_of_twos(twos - 2);
    bool is_odd = whole & 1, has_near_neighbour = whole == 1ULL << 52 && twos > -1074;
    fo_scaled below = fo_scale(4 * whole - 2 + has_near_neighbour, twos - 2, tens);
    fo_scaled above = fo_scale(4 * whole + 2, twos - 2, tens);
    uint64_t low = (uint64_t)below.floor + (below.is_inexact || is_odd);
    uint64_t high = (uint64_t)above.floor - (!above.is_inexact && is_odd);
    for (rounded.tens = -tens; (low + 9) / 10 <= high / 10; rounded.tens++)
        low = (low + 9) / 10, high /= 10, unit *= 10;

    fo_scaled twice = fo_scale(8 * whole, twos - 2, tens);
    twice.is_inexact |= (uint64_t)twice.floor % unit != 0;
    twice.floor = (uint64_t)twice.floor / unit;
    uint64_t nearest = (uint64_t)fo_rounded_half(twice);
    rounded.digits = FO_MAX(FO_MIN(nearest, high), low);
    return rounded;
}

#endif
