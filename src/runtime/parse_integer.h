/* parse_integer.h: Spark's casts from a string to an integer or a boolean. */
#ifndef FO_RUNTIME_PARSE_INTEGER_H
#define FO_RUNTIME_PARSE_INTEGER_H

#include "runtime/scanner.h"

FO_INLINE int64_t fo_parse_integer_with(fo_row *row, fo_text text, int32_t bits, bool fraction) {
    fo_scanner s = fo_scan_trimmed(text, true);
    bool negative = fo_scan_minus(&s), empty = fo_scan_ended(&s);
    uint64_t magnitude = fo_scan_unsigned(&s);
    if (fraction && fo_scan_byte(&s, '.')) fo_scan_unsigned(&s);
    if (empty || !fo_scan_ended(&s) || magnitude >= (1ULL << (bits - 1)) + negative)
        fo_row_fail(row);
    return (int64_t)(negative ? -magnitude : magnitude);
}

FO_INLINE int64_t fo_parse_integer(fo_row *row, fo_text text, int32_t bits) {
    return fo_parse_integer_with(row, text, bits, false);
}

/* Drops a fraction, and takes a point alone for zero. */
FO_INLINE int64_t fo_parse_integer_legacy(fo_row *row, fo_text text, int32_t bits) {
    return fo_parse_integer_with(row, text, bits, true);
}

FO_INLINE bool fo_parse_boolean(fo_row *row, fo_text text) {
    fo_scanner s = fo_scan_trimmed(text, true);
    bool yes = fo_scan_rest_is(&s, "true") || fo_scan_rest_is(&s, "t") ||
               fo_scan_rest_is(&s, "yes") || fo_scan_rest_is(&s, "y") || fo_scan_rest_is(&s, "1");
    bool no = fo_scan_rest_is(&s, "false") || fo_scan_rest_is(&s, "f") ||
              fo_scan_rest_is(&s, "no") || fo_scan_rest_is(&s, "n") || fo_scan_rest_is(&s, "0");
    if (!yes && !no) fo_row_fail(row);
    return yes;
}

#endif
