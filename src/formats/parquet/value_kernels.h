/* value_kernels.h: turns one value, as Parquet stores it, into Spark's.
 *
 * Each function returns false for a value outside the conversion's bounds. Spark would rebase it,
 * cut it short or fail, so the file goes to Spark's reader. */
#ifndef FO_FORMATS_PARQUET_VALUE_KERNELS_H
#define FO_FORMATS_PARQUET_VALUE_KERNELS_H

#include "formats/parquet/bytes_kernels.h"
#include "runtime/big_integer.h"
#include "runtime/layout.h"

/* Parquet's physical types. */
typedef enum fo_stored {
    FO_STORED_BOOLEAN,
    FO_STORED_INT32,
    FO_STORED_INT64,
    FO_STORED_INT96,
    FO_STORED_FLOAT,
    FO_STORED_DOUBLE,
    FO_STORED_BYTES,
    FO_STORED_FIXED,
} fo_stored;

typedef struct fo_conversion {
    fo_i128 least, most, factor; /* a stored number lies within the bounds, and is multiplied */
    fo_stored stored;
    fo_rep rep;
    int32_t width; /* of a stored value, where that is a fixed number of bytes */
    bool is_unsigned;
    bool same_bits; /* the stored bytes are the result already */
} fo_conversion;

FO_INLINE bool fo_only_widens(const fo_conversion *how) {
    return (how->stored == FO_STORED_INT32 || how->stored == FO_STORED_INT64) &&
           how->rep == FO_I64 && how->factor == 1 && !how->is_unsigned;
}

/* Runs STEP(type), with the word type of that width. */
#define FO_WITH_WORD(width, STEP)                                                                  \
    switch (width) {                                                                               \
    case 1: STEP(uint8_t); break;                                                                  \
    case 2: STEP(fo_word2); break;                                                                 \
    case 4: STEP(fo_word4); break;                                                                 \
    case 8: STEP(fo_word8); break;                                                                 \
    default: STEP(fo_word16); break;                                                               \
    }

FO_INLINE bool fo_put_number(const fo_conversion *how, void *values, int32_t row, fo_i128 number) {
    if (number < how->least || number > how->most) return false;
    if (how->rep == FO_F64) {
        ((double *)values)[row] = (double)(int64_t)number;
        return true;
    }
#define FO_STORE(word) ((word *)values)[row] = (word)(number * how->factor)
    FO_WITH_WORD(fo_rep_width(how->rep), FO_STORE)
#undef FO_STORE
    return true;
}

/* `bits` holds an INT32 in its low half, or an INT64. */
FO_INLINE fo_i128 fo_stored_integer(const fo_conversion *how, uint64_t bits) {
    if (how->stored == FO_STORED_INT32)
        return how->is_unsigned ? (fo_i128)(uint32_t)bits : (fo_i128)(int32_t)bits;
    return how->is_unsigned ? (fo_i128)bits : (fo_i128)(int64_t)bits;
}

/* Nanoseconds and a Julian day. This wraps around where Spark's fromJulianDay does. */
FO_INLINE int64_t fo_stored_int96(const uint8_t *at) {
    const uint32_t julian_day_of_1970 = 2440588;
    int64_t days = (int32_t)(fo_load32(at + 8) - julian_day_of_1970);
    return (int64_t)((uint64_t)days * 86400000000ULL + (uint64_t)((int64_t)fo_load64(at) / 1000));
}

FO_ROUTINE bool fo_put_converted(const fo_conversion *how, void *values, int32_t row,
                                 const uint8_t *at, int32_t size) {
    fo_i128 number;
    switch (how->stored) {
    case FO_STORED_FLOAT: ((double *)values)[row] = fo_f32_of(fo_load32(at)); return true;
    case FO_STORED_INT32:
    case FO_STORED_INT64: number = fo_stored_integer(how, fo_load64(at)); break;
    case FO_STORED_INT96: number = fo_stored_int96(at); break;
    default:
        if (size < 1 || size > 16) return false;
        number = fo_big_integer_read(at, size);
    }
    return fo_put_number(how, values, row, number);
}

/* Takes a value's bytes in the PLAIN encoding, without a length. Text stays where it is. */
FO_INLINE bool fo_put_stored(const fo_conversion *how, void *values, int32_t row, const uint8_t *at,
                             int32_t size) {
    if (how->rep != FO_TEXT) return fo_put_converted(how, values, row, at, size);
    ((fo_text *)values)[row] = fo_text_of(at, size);
    return true;
}

#endif
