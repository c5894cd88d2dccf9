/* parse_decimal.h: Spark's cast from a string to a decimal, which follows Java's syntax.
 */
#ifndef FO_RUNTIME_PARSE_DECIMAL_H
#define FO_RUNTIME_PARSE_DECIMAL_H

#include "runtime/decimal.h"
#include "runtime/scanner.h"

/* Its value is digits / 10^scale. */
typedef struct fo_numeral {
    fo_u128 digits;
    int32_t scale;
    bool is_whole; /* false if the syntax is wrong, or something follows it */
    bool is_long;  /* it has more digits, or a larger exponent, than these hold */
} fo_numeral;

FO_INLINE fo_numeral fo_scan_numeral(fo_scanner *s) {
    fo_numeral n = {0, 0, false, false};
    for (bool point = false;;) {
        int32_t digit = fo_scan_digit(s);
        if (digit < 0 && (point || !fo_scan_byte(s, '.'))) break;
        point |= digit < 0;
        if (digit < 0) continue;
        n.is_long |= n.digits >= fo_power_of_ten(FO_MOST_DIGITS - 1);
        n.digits = n.digits * 10 + (uint32_t)digit;
        n.scale += point;
        n.is_whole = true;
    }
    n.is_long |= n.scale > 999;
    if (fo_scan_byte(s, 'e') || fo_scan_byte(s, 'E')) {
        bool negative = fo_scan_minus(s);
        int32_t exponent = fo_scan_number(s, 1, 3);
        n.is_whole &= exponent >= 0;
        n.is_long |= fo_scan_digit(s) >= 0;
        if (!n.is_long) n.scale += negative ? exponent : -exponent;
    }
    n.is_whole &= fo_scan_ended(s);
    return n;
}

FO_ROUTINE fo_i128 fo_parse_decimal(fo_row *row, fo_text text, fo_decimal_type to) {
    fo_scanner s = fo_scan_trimmed(text, false);
    bool negative = fo_scan_minus(&s);
    fo_numeral n = fo_scan_numeral(&s);
    /* Java reads the digits of every script, and Spark counts 0e50 as too large. */
    if (n.is_long || fo_scan_peek(&s) >= 0x80 || (n.is_whole && n.digits == 0 && n.scale < 0))
        fo_row_defer(row);
    else if (!n.is_whole)
        fo_row_fail(row);
    else
        return fo_decimal_fit(row, n.digits, negative, n.scale, to);
    return 0;
}

#endif
