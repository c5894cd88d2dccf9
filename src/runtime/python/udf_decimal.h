/* udf_decimal.h: decimals on their way to and from a UDF. See udf.h. */
#ifndef FO_RUNTIME_PYTHON_UDF_DECIMAL_H
#define FO_RUNTIME_PYTHON_UDF_DECIMAL_H

#include "runtime/decimal.h"
#include "runtime/python/decimal.h"
#include "runtime/python/udf.h"

/* Its exponent is the type's, whatever its last digits are. But it is pickled in engineering
 * notation, which adds zeros to a tiny one: 1E-8 becomes 10E-9. */
FO_INLINE fo_object fo_udf_from_decimal(fo_row *row, fo_i128 x, fo_decimal_type type,
                                        bool is_arrow) {
    fo_py_dec number = {fo_decimal_magnitude(x, type), -FO_SCALE(type), x < 0};
    bool is_tiny = number.digits && number.digits < 100 && FO_SCALE(type) > 6 + (number.digits > 9);
    int32_t zeros = (3 - FO_SCALE(type) % 3) % 3;
    if (!is_arrow && is_tiny && number.digits * fo_power_of_ten(zeros) < 1000) {
        number.digits *= fo_power_of_ten(zeros);
        number.exponent -= zeros;
    }
    return fo_py_decimal(row, number);
}

/* The JVM rounds half up, and Arrow half to even. Too many digits are an error in both. */
FO_INLINE fo_i128 fo_udf_to_decimal(fo_row *row, fo_object x, fo_decimal_type type, bool is_arrow) {
    if (x.tag != FO_PY_DECIMAL) return fo_udf_mismatch(row, x, is_arrow);
    fo_py_dec number = fo_py_rescale(row, fo_py_dec_of(x), -FO_SCALE(type),
                                     is_arrow ? FO_PY_HALF_EVEN : FO_PY_HALF_UP);
    if (number.digits >= fo_power_of_ten(FO_PRECISION(type))) fo_row_defer(row);
    return fo_with_sign(number.digits, number.is_negative);
}

#endif
