/* parse_float.h: Spark's cast from a string to a float or a double, which follows Java's syntax. */
#ifndef FO_RUNTIME_PARSE_FLOAT_H
#define FO_RUNTIME_PARSE_FLOAT_H

#include "runtime/parse_real.h"

/* Whether narrowing the nearest double may miss the nearest float: it is a tie, or too small to
 * tell. */
FO_INLINE bool fo_rounds_twice(double x) {
    return (fo_f64_bits(x) & 0x1fffffff) == 0x10000000 || (x != 0 && x < 0x1p-126);
}

FO_ROUTINE double fo_parse_float(fo_row *row, fo_text text, int32_t bits) {
    fo_scanner s = fo_scan_trimmed(text, false);
    if (fo_scan_rest_is(&s, "nan")) return FO_NAN;
    double sign = fo_scan_minus(&s) ? -1 : 1;
    if (fo_scan_rest_is(&s, "inf") || fo_scan_rest_is(&s, "infinity")) return sign * FO_INFINITY;
    double x = fo_scan_real(row, &s);
    int32_t next = fo_scan_peek(&s) | 0x20;
    if (x < 0 ? fo_scan_rest_is(&s, "nan") : next == 'd' || next == 'f' || next == 'x')
        fo_row_defer(row);
    else if (x < 0 || !fo_scan_ended(&s))
        fo_row_fail(row);
    else if (bits == 32 && fo_rounds_twice(x))
        fo_row_defer(row);
    return sign * x;
}

#endif
