/* rewrite.h: what a rewrite in C or CUDA is compiled against; see docs/rewrites.md.
 *
 * Users store such code, so what is declared here stays, and so do FO_TABLE, fo_text, fo_text_of,
 * fo_column, FO_VALUES, FO_KERNEL and FO_EACH. */
#ifndef FO_RUNTIME_REWRITE_H
#define FO_RUNTIME_REWRITE_H

#include "runtime/libm.h"
#include "runtime/nested.h"
#include "runtime/segment.h"

#define FO_REWRITE_VERSION 1

/* Every function starts with this, so that a card can run it too. */
#define FO_FUNCTION FO_INLINE

/* The first argument of `rewrite`. */
typedef struct fo_call {
    fo_row *row;
    bool is_null;
} fo_call;

/* Each of these decides the row, and the value that `rewrite` then returns is ignored. */
FO_FUNCTION void fo_defer(fo_call *call) { fo_row_defer(call->row); }
FO_FUNCTION void fo_null(fo_call *call) { call->is_null = true; }

/* Memory for this row, on an 8-byte boundary. If it is NULL, return at once: the row is tried again
 * with more. */
FO_FUNCTION uint8_t *fo_alloc(fo_call *call, int64_t size) {
    if (size >= 0 && size <= INT32_MAX) return fo_row_alloc(call->row, size);
    fo_defer(call);
    return NULL;
}

/* An argument that is an array. Items count from 0, and are not checked. */
typedef fo_text fo_array;

FO_FUNCTION int32_t fo_length(fo_array array) { return array.size ? fo_array_count(array) : 0; }
FO_FUNCTION bool fo_is_null(fo_array array, int32_t i) { return !fo_item_is_valid(array, i); }
FO_FUNCTION int32_t fo_int_at(fo_array array, int32_t i) {
    return (int32_t)fo_item_word(array, 4, i);
}
FO_FUNCTION int64_t fo_long_at(fo_array array, int32_t i) { return fo_item_word(array, 8, i); }
FO_FUNCTION float fo_float_at(fo_array array, int32_t i) {
    return fo_word_to_f32(fo_int_at(array, i));
}
FO_FUNCTION double fo_double_at(fo_array array, int32_t i) {
    return fo_word_to_f64(fo_long_at(array, i));
}
FO_FUNCTION fo_text fo_text_at(fo_array array, int32_t i) {
    return fo_located_text(array, fo_long_at(array, i));
}

/* The `args` of a CUDA rewrite's FO_KERNEL(rewrite). The result starts as valid zeros. */
typedef struct rewrite_args {
    int64_t rows;
    const fo_column *arguments;
    fo_column result;
    uint8_t *deferred; /* set a row's byte to leave it to the original */
} rewrite_args;

/* A card has these built in. */
#if !FO_GPU && !defined(FO_LIBRARY)
double acos(double), asin(double), atan(double), atan2(double, double), cbrt(double), ceil(double),
    copysign(double, double), cos(double), cosh(double), erf(double), erfc(double), exp(double),
    expm1(double), fabs(double), floor(double), fmax(double, double), fmin(double, double),
    fmod(double, double), hypot(double, double), lgamma(double), log(double), log10(double),
    log1p(double), log2(double), pow(double, double), rint(double), round(double), sin(double),
    sinh(double), sqrt(double), tan(double), tanh(double), tgamma(double), trunc(double);
#define isnan __builtin_isnan
#define isinf __builtin_isinf
#define isfinite __builtin_isfinite
#endif

/* The rest is for the loop that calls `rewrite`. */

FO_INLINE bool fo_call_has_arguments(const fo_column *arguments, int32_t count, int64_t row) {
    for (int32_t c = 0; c < count; c++)
        if (!fo_is_valid(&arguments[c], row)) return false;
    return true;
}

FO_INLINE bool fo_call_has_value(const fo_call *call) {
    return !call->is_null && call->row->verdict == FO_ROW_KEPT;
}

/* The text may lie in the rewrite's own tables, which are unloaded with it. */
FO_INLINE fo_text fo_call_keep_text(const fo_segment_args *args, fo_call *call, fo_text text) {
    uint8_t *copy = fo_call_has_value(call) ? fo_alloc(call, text.size) : NULL;
    if (!copy) return fo_text_of(NULL, 0);
    fo_copy(copy, text.data, text.size);
    return fo_row_keep_text(args, call->row, fo_text_of(copy, text.size));
}

#endif
