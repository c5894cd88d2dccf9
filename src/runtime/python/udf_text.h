/* udf_text.h: a number that a UDF returns as a string, which is the default type. See udf.h. */
#ifndef FO_RUNTIME_PYTHON_UDF_TEXT_H
#define FO_RUNTIME_PYTHON_UDF_TEXT_H

#include "runtime/python/real_text.h"
#include "runtime/python/udf.h"

/* Java 17 may print other digits than the shortest for a double that needs more than 15. */
#define FO_UDF_SURE_DIGITS 15

/* Where Java's Double.toString has no exponent, and so is laid out as Python's repr. */
FO_INLINE bool fo_udf_prints_alike(double x) {
    double size = x < 0 ? -x : x;
    return size == 0 || (size >= 1e-3 && size < 1e7);
}

FO_ROUTINE fo_text fo_udf_float_text(fo_row *row, double x, int32_t java, bool is_arrow) {
    fo_builder out = fo_builder_of(row);
    fo_py_put_float(&out, x);
    bool is_sure = java >= 19 || out.size <= FO_UDF_SURE_DIGITS + 1;
    return is_arrow || (fo_udf_prints_alike(x) && is_sure) ? fo_built(&out) : fo_defer_text(row);
}

FO_INLINE fo_text fo_udf_to_text(fo_row *row, fo_object x, int32_t java, bool is_arrow) {
    if (x.tag == FO_PY_FLOAT) return fo_udf_float_text(row, fo_py_f64(x), java, is_arrow);
    if (x.tag != FO_PY_BOOL && x.tag != FO_PY_INT) return fo_udf_to_string(row, x, 0, is_arrow);
    fo_builder out = fo_builder_of(row);
    if (x.tag == FO_PY_BOOL)
        fo_put_literal(&out, x.word ? "true" : "false");
    else
        fo_put_integer(&out, x.word);
    return fo_built(&out);
}

#endif
