/* udf_decimal.h: decimals on their way to and from a UDF. See udf.h. */
#ifndef FO_RUNTIME_PYTHON_UDF_DECIMAL_H
#define FO_RUNTIME_PYTHON_UDF_DECIMAL_H

#include "runtime/decimal.h"
#include "runtime/python/udf.h"

/* Its exponent is the type's, whatever its last digits are. */
FO_INLINE fo_object fo_udf_from_decimal(fo_row *row, fo_i128 x, fo_decimal_type type) {
    fo_u128 magnitude = fo_decimal_magnitude(x, type);
    if (magnitude > INT64_MAX) return fo_py_defer(row);
    return fo_object_of(FO_PY_DECIMAL, (int64_t)magnitude, -FO_SCALE(type), x < 0);
}

/* The JVM rounds half up, and Arrow half to even. Too many digits are an error in both. */
FO_INLINE fo_i128 fo_udf_to_decimal(fo_row *row, fo_object x, fo_decimal_type type, bool is_arrow) {
    if (x.tag != FO_PY_DECIMAL) return fo_udf_mismatch(row, x, is_arrow);
    fo_u128 magnitude = (uint64_t)x.word;
    int64_t dropped = -(int64_t)x.size - FO_SCALE(type);
    if (dropped > FO_MOST_DIGITS || dropped < -FO_MOST_DIGITS) return fo_py_defer(row).word;
    if (is_arrow && dropped > 0) {
        fo_u128 unit = fo_power_of_ten((int32_t)dropped), kept = fo_quotient(magnitude, unit);
        magnitude -= !(kept & 1) && 2 * (magnitude - kept * unit) == unit;
    }
    fo_i128 value = fo_decimal_fit(row, magnitude, x.extra, -x.size, type);
    if (fo_py_gave_up(row)) fo_row_defer(row);
    return value;
}

#endif
