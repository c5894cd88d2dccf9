/* escapes.h: what follows a backslash in JSON's strings, and in those that look much like them. */
#ifndef FO_RUNTIME_ESCAPES_H
#define FO_RUNTIME_ESCAPES_H

#include "runtime/scanner.h"
#include "runtime/utf8.h"

/* Four hex digits, or -1. */
FO_ROUTINE int32_t fo_scan_code_unit(fo_scanner *s) {
    int32_t unit = 0;
    for (int32_t i = 0; i < 4; i++, s->at++) {
        uint32_t digit = fo_digit_value(fo_scan_peek(s));
        if (digit > 15) return -1;
        unit = unit << 4 | (int32_t)digit;
    }
    return unit;
}

/* The code point, or -1. Each of `plain` stands for itself. */
FO_INLINE int32_t fo_scan_escape(fo_row *row, fo_scanner *s, const char *plain, bool joins_pairs) {
    int32_t c = fo_scan_peek(s);
    s->at += c >= 0;
    if (fo_is_one_of(c, plain)) return c;
    for (int32_t i = 0; i < 5; i++)
        if (c == "bfnrt"[i]) return "\b\f\n\r\t"[i];
    int32_t high = c == 'u' ? fo_scan_code_unit(s) : -1;
    if (high < 0xd800 || high > 0xdfff) return high;
    bool is_paired = high < 0xdc00 && joins_pairs && fo_scan_word(s, "\\u");
    int32_t low = is_paired ? fo_scan_code_unit(s) : -1;
    if (low >= 0xdc00 && low <= 0xdfff) return fo_join_surrogates(high, low);
    fo_row_defer(row); /* UTF-8 cannot hold half of a pair */
    return -1;
}

#endif
