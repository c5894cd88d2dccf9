/* real_text.h: the digits of a float, laid out as Python does. */
#ifndef FO_RUNTIME_PYTHON_REAL_TEXT_H
#define FO_RUNTIME_PYTHON_REAL_TEXT_H

#include "runtime/builder.h"
#include "runtime/libm.h"
#include "runtime/round_real.h"

FO_INLINE const char *fo_py_name_of_real(double not_finite) {
    return not_finite == not_finite ? "inf" : "nan";
}

/* Python shows no sign on a NaN. */
FO_INLINE bool fo_py_shows_minus(double x) { return fo_f64_bits(x) >> 63 && x == x; }

/* Inserts a point before the last `count` bytes. */
FO_ROUTINE void fo_py_put_point(fo_builder *out, int32_t count) {
    uint8_t *at = fo_put_room(out, 1);
    if (!at || out->row->verdict != FO_ROW_KEPT) return;
    for (; count > 0; count--, at--) at[0] = at[-1];
    *at = '.';
}

FO_ROUTINE void fo_py_put_exponent(fo_builder *out, int32_t exponent) {
    fo_put_literal(out, exponent < 0 ? "e-" : "e+");
    fo_put_unsigned(out, (uint64_t)fo_abs_wrapping(exponent), 2);
}

/* As repr() has it, without the sign. */
FO_ROUTINE void fo_py_put_magnitude(fo_builder *out, double x) {
    if (!fo_is_finite(x)) {
        fo_put_literal(out, fo_py_name_of_real(x));
        return;
    }
    fo_rounded shortest = fo_round_to_shortest(x);
    uint64_t digits = (uint64_t)shortest.digits;
    int32_t more = 0;
    while (digits >= fo_powers_of_ten[more + 1]) more++;
    int32_t exponent = shortest.tens + more;
    if (exponent < -4 || exponent >= 16) {
        fo_put_unsigned(out, digits, 1);
        if (more) fo_py_put_point(out, more);
        fo_py_put_exponent(out, exponent);
    } else {
        int32_t places = FO_MAX(-shortest.tens, 1);
        fo_put_unsigned(out, digits * fo_powers_of_ten[shortest.tens + places], places + 1);
        fo_py_put_point(out, places);
    }
}

FO_INLINE void fo_py_put_float(fo_builder *out, double x) {
    if (fo_py_shows_minus(x)) fo_put_byte(out, '-');
    fo_py_put_magnitude(out, x);
}

#endif
