/* layout.h: how values lie in a device's memory.
 *
 * Every column has values of one width. A string is a view of bytes that lie elsewhere, often in
 * the page that it was read from, so that filtering, sorting and substrings copy no text. */
#ifndef FO_RUNTIME_LAYOUT_H
#define FO_RUNTIME_LAYOUT_H

#include "runtime/platform.h"

/* A value's representation; many SQL types share one.
 *    name  C type    in print */
#define FO_REPS(REP)                                                                               \
    REP(BOOL, bool, "bool")                                                                        \
    REP(I8, int8_t, "i8")                                                                          \
    REP(I16, int16_t, "i16")                                                                       \
    REP(I32, int32_t, "i32")                                                                       \
    REP(I64, int64_t, "i64")                                                                       \
    REP(I128, fo_i128, "i128")                                                                     \
    REP(F32, float, "f32")                                                                         \
    REP(F64, double, "f64")                                                                        \
    REP(TEXT, fo_text, "text")                                                                     \
    REP(OBJECT, fo_object, "object")

typedef enum fo_rep {
#define FO_REP_NAME(name, type, label) FO_##name,
    FO_REPS(FO_REP_NAME)
#undef FO_REP_NAME
} fo_rep;

/* `data` may be NULL when `size` is 0. */
typedef struct __attribute__((aligned(16))) fo_text {
    const uint8_t *data;
    int32_t size;
} fo_text;

/* A UDF's value, whose type may be known only at run time. No column holds one; see
 * python/value.h. */
typedef struct __attribute__((aligned(16))) fo_object {
    int64_t word;
    int32_t size;
    int16_t extra;
    uint16_t tag;
} fo_object;

/* The value in a null row is all zeros. */
typedef struct fo_column {
    fo_rep rep;
    void *values;
    uint8_t *valid; /* a byte for each row, 0 for null and 1 otherwise; NULL if none is null */
} fo_column;

FO_INLINE fo_text fo_text_of(const uint8_t *data, int32_t size) {
    fo_text text = {data, size};
    return text;
}

FO_INLINE fo_object fo_object_of(int32_t tag, int64_t word, int32_t size, int32_t extra) {
    fo_object object = {word, size, (int16_t)extra, (uint16_t)tag};
    return object;
}

FO_INLINE int32_t fo_rep_width(fo_rep rep) {
#define FO_REP_WIDTH(name, type, label) rep == FO_##name ? (int32_t)sizeof(type):
    return FO_REPS(FO_REP_WIDTH) 0;
#undef FO_REP_WIDTH
}

FO_INLINE bool fo_is_valid(const fo_column *column, int64_t row) {
    return !column->valid || column->valid[row];
}

#define FO_VALUES(type, column) ((type *)(column).values)

#endif
