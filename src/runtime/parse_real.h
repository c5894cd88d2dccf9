/* parse_real.h: decimal text to the nearest double. */
#ifndef FO_RUNTIME_PARSE_REAL_H
#define FO_RUNTIME_PARSE_REAL_H

#include "runtime/libm.h"
#include "runtime/scale.h"
#include "runtime/scanner.h"

/* The nearest to digits * 10^tens. */
FO_ROUTINE double fo_nearest_real(uint64_t digits, int64_t tens) {
    if (digits == 0 || tens < -FO_MOST_TENS) return 0;
    if (tens > FO_MOST_TENS) return FO_INFINITY;
    /* One operation on two exact values rounds correctly. */
    if (digits >> 53 == 0 && tens >= -19 && tens <= 19)
        return tens < 0 ? (double)(int64_t)digits / (double)fo_powers_of_ten[-tens]
                        : (double)(int64_t)digits * (double)fo_powers_of_ten[tens];

    /* Scales to some 57 bits, and drops all but 53 and one to round by. 217706 / 2^16 is log2(10).
     */
    int32_t exponent = 63 - fo_leading_zeros(digits) + (int32_t)(tens * 217706 >> 16) - 56;
    exponent = FO_MAX(exponent, -1075);
    fo_scaled twice = fo_scale(digits, -exponent, (int32_t)tens);
    for (; twice.floor >> 54; twice.floor >>= 1, exponent++) twice.is_inexact |= twice.floor & 1;
    if (exponent > 970) return FO_INFINITY;
    return fo_f64_of(((uint64_t)(exponent + 1075) << 52) + (uint64_t)fo_rounded_half(twice));
}

/* Passes an exponent such as e-7, if a whole one is there. */
FO_INLINE int64_t fo_scan_exponent(fo_scanner *s) {
    fo_scanner after = *s;
    if (!fo_scan_byte(&after, 'e') && !fo_scan_byte(&after, 'E')) return 0;
    bool is_negative = fo_scan_minus(&after);
    int32_t start = after.at;
    uint64_t magnitude = fo_scan_unsigned(&after);
    if (after.at == start) return 0;
    *s = after;
    return (is_negative ? -1 : 1) * (int64_t)FO_MIN(magnitude, 1ULL << 40);
}

/* Passes a number without a sign, such as 12, 1., .5 or 1.5e-3; gives -1 if none is there. The row
 * defers in the rare case that digits after the 19th decide the answer. */
FO_ROUTINE double fo_scan_real(fo_row *row, fo_scanner *scanner) {
    fo_scanner s = *scanner;
    uint64_t digits = 0;
    int64_t tens = 0;
    bool has_point = false, is_cut = false;
    for (;;) {
        int32_t digit = fo_scan_digit(&s);
        if (digit < 0) {
            if (has_point || !fo_scan_byte(&s, '.')) break;
            has_point = true;
        } else if (digits < 1000000000000000000ULL) {
            digits = digits * 10 + (uint32_t)digit;
            tens -= has_point;
        } else {
            is_cut |= digit != 0;
            tens += !has_point;
        }
    }
    if (s.at == scanner->at + has_point) return -1;
    tens += fo_scan_exponent(&s);
    *scanner = s;
    double nearest = fo_nearest_real(digits, tens);
    if (is_cut && fo_nearest_real(digits + 1, tens) != nearest) fo_row_defer(row);
    return nearest;
}

#endif
