/* rounding.h: round(), which takes the exact binary value and sends a tie to the even side. */
#ifndef FO_RUNTIME_PYTHON_ROUNDING_H
#define FO_RUNTIME_PYTHON_ROUNDING_H

#include "runtime/python/numbers.h"
#include "runtime/wide.h"

FO_INLINE fo_object fo_py_round_to_int(fo_row *row, fo_object x, fo_object ndigits) {
    return fo_py_truncate(row, FO_LIBM(rint)(fo_py_f64(x)));
}

/* To a multiple of 10^-digits; `is_more` if a fraction follows `whole`. */
FO_INLINE int64_t fo_py_round_whole(fo_row *row, uint64_t whole, bool is_more, int64_t digits) {
    if (digits < -18 || whole >> 62) return fo_py_defer(row).word;
    uint64_t unit = fo_powers_of_ten[-digits], units = whole / unit, twice = whole % unit * 2;
    return (int64_t)((units + (twice > unit || (twice == unit && (is_more || units & 1)))) * unit);
}

FO_INLINE fo_object fo_py_round_int(fo_row *row, fo_object x, fo_object ndigits) {
    if (!fo_py_has_tag(ndigits, FO_PY_INTEGERS) || ndigits.word >= 0) return fo_py_int(x.word);
    int64_t rounded = fo_py_round_whole(row, fo_py_magnitude(x.word), false, ndigits.word);
    return fo_py_int(x.word < 0 ? -rounded : rounded);
}

FO_INLINE fo_object fo_py_round_float(fo_row *row, fo_object x, fo_object ndigits) {
    double size = FO_LIBM(fabs)(fo_py_f64(x)), rounded;
    if (!fo_is_finite(size)) return x;
    if (ndigits.word > 19 || (ndigits.word < 0 && size >= 0x1p62)) return fo_py_defer(row);
    if (ndigits.word < 0) {
        bool is_more = size != FO_LIBM(floor)(size);
        rounded = (double)fo_py_round_whole(row, (uint64_t)size, is_more, ndigits.word);
    } else {
        double scale = (double)fo_powers_of_ten[ndigits.word], scaled = size * scale;
        if (scaled >= 0x1p53) return x; /* its neighbours are further apart than such digits */
        double whole = FO_LIBM(rint)(scaled);
        if (FO_LIBM(fabs)(scaled - whole) == 0.5) {
            /* What the product lost tells a true tie from one that its rounding made. */
            double lost = FO_LIBM(fma)(size, scale, -scaled);
            if (lost != 0) whole = scaled + FO_LIBM(copysign)(0.5, lost);
        }
        rounded = whole / scale;
    }
    return fo_py_float(FO_LIBM(copysign)(rounded, fo_py_f64(x)));
}

#endif
