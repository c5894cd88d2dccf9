/* udf.h: Spark's values as a UDF's arguments, and its result as one of Spark's.
 *
 * A routine takes the value, a detail of its type such as its width, and whether Arrow carries it.
 * A result's fails the row to give a null, which is what a pickled result of the wrong type
 * becomes. Arrow raises an error for one, or casts its whole batch, so there the row defers. */
#ifndef FO_RUNTIME_PYTHON_UDF_H
#define FO_RUNTIME_PYTHON_UDF_H

#include "runtime/ascii.h"
#include "runtime/python/value.h"
#include "runtime/utf8.h"

/* What the JVM surely unpickles, as an object that is not an array. */
#define FO_UDF_PLAIN (1 << FO_PY_BOOL | 1 << FO_PY_INT | 1 << FO_PY_FLOAT | 1 << FO_PY_STR)

FO_INLINE fo_object fo_udf_from_boolean(fo_row *row, bool x, int32_t bits, bool is_arrow) {
    return fo_py_bool(x);
}

FO_INLINE fo_object fo_udf_from_integer(fo_row *row, int64_t x, int32_t bits, bool is_arrow) {
    return fo_py_int(x);
}

FO_INLINE fo_object fo_udf_from_real(fo_row *row, double x, int32_t bits, bool is_arrow) {
    return fo_py_float(x);
}

FO_INLINE fo_object fo_udf_from_binary(fo_row *row, fo_text x, int32_t bits, bool is_arrow) {
    return fo_py_bytes(x);
}

FO_INLINE fo_object fo_udf_from_string(fo_row *row, fo_text x, int32_t bits, bool is_arrow) {
    bool is_ascii = fo_is_ascii(x);
    return is_ascii || fo_utf8_is_valid(x) ? fo_py_str(x, is_ascii) : fo_py_defer(row);
}

FO_INLINE int32_t fo_udf_mismatch(fo_row *row, fo_object x, bool is_arrow) {
    if (x.tag == FO_PY_NONE || (!is_arrow && fo_py_has_tag(x, FO_UDF_PLAIN)))
        fo_row_fail(row);
    else
        fo_row_defer(row);
    return 0;
}

/* For a type that Python converts first, with a method that other objects lack. */
FO_INLINE int32_t fo_udf_only_none(fo_row *row, fo_object x) {
    return fo_udf_mismatch(row, x, true);
}

FO_INLINE bool fo_udf_to_void(fo_row *row, fo_object x, int32_t bits, bool is_arrow) {
    return fo_udf_mismatch(row, x, is_arrow);
}

FO_INLINE bool fo_udf_to_boolean(fo_row *row, fo_object x, int32_t bits, bool is_arrow) {
    return x.tag == FO_PY_BOOL ? x.word : fo_udf_mismatch(row, x, is_arrow);
}

/* The JVM keeps the low bits. */
FO_INLINE int64_t fo_udf_to_integer(fo_row *row, fo_object x, int32_t bits, bool is_arrow) {
    if (x.tag != FO_PY_INT) return fo_udf_mismatch(row, x, is_arrow);
    int64_t low = (int64_t)((uint64_t)x.word << (64 - bits)) >> (64 - bits);
    if (is_arrow && low != x.word) fo_row_defer(row);
    return low;
}

/* Arrow takes an int that the type holds exactly. */
FO_INLINE double fo_udf_to_real(fo_row *row, fo_object x, int32_t bits, bool is_arrow) {
    int64_t most = 1LL << (bits == 32 ? 24 : 53);
    if (is_arrow && x.tag == FO_PY_INT && x.word >= -most && x.word <= most) return (double)x.word;
    return x.tag == FO_PY_FLOAT ? fo_py_f64(x) : fo_udf_mismatch(row, x, is_arrow);
}

FO_INLINE fo_text fo_udf_to_binary(fo_row *row, fo_object x, int32_t bits, bool is_arrow) {
    if (x.tag == FO_PY_BYTES || (x.tag == FO_PY_STR && !is_arrow)) return fo_py_text(x);
    return fo_text_of(NULL, fo_udf_mismatch(row, x, is_arrow));
}

/* See udf_text.h for a result that may be a number. */
FO_INLINE fo_text fo_udf_to_string(fo_row *row, fo_object x, int32_t bits, bool is_arrow) {
    return x.tag == FO_PY_STR ? fo_py_text(x) : fo_text_of(NULL, fo_udf_only_none(row, x));
}

/* Containers. */

FO_INLINE fo_object fo_udf_set_item(fo_object self, int32_t index, fo_object item) {
    fo_py_items(self)[index] = item;
    return self;
}

FO_INLINE fo_object fo_udf_item(fo_object self, int32_t index) { return fo_py_items(self)[index]; }

/* How many items a result has, which must have one of `tags`. */
FO_INLINE int32_t fo_udf_count(fo_row *row, fo_object x, int32_t tags) {
    return fo_py_has_tag(x, tags) ? fo_py_count(x) : fo_udf_only_none(row, x);
}

FO_INLINE fo_object fo_udf_fields(fo_row *row, fo_object x, int32_t tags, int32_t count) {
    if (fo_udf_count(row, x, tags) != count && !fo_py_gave_up(row)) fo_row_defer(row);
    return x;
}

#endif
