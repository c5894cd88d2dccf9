/* bitwise.h: Java's operators on the bits of an integer that is `bits` wide. */
#ifndef FO_RUNTIME_BITWISE_H
#define FO_RUNTIME_BITWISE_H

#include "runtime/text.h"

FO_INLINE int64_t fo_bit_and(int64_t a, int64_t b) { return a & b; }
FO_INLINE int64_t fo_bit_or(int64_t a, int64_t b) { return a | b; }
FO_INLINE int64_t fo_bit_xor(int64_t a, int64_t b) { return a ^ b; }
FO_INLINE int64_t fo_bit_not(int64_t x) { return ~x; }

/* Spark widens to a long first, so a negative number gains bits. */
FO_INLINE int32_t fo_bit_count(int64_t x) {
    return fo_popcount((uint32_t)x) + fo_popcount((uint32_t)(x >> 32));
}

FO_INLINE int64_t fo_shift_left(int64_t x, int32_t by, int32_t bits) {
    return (int64_t)((uint64_t)x << (by & (bits - 1)));
}
FO_INLINE int64_t fo_shift_right(int64_t x, int32_t by, int32_t bits) {
    return x >> (by & (bits - 1));
}

FO_INLINE int64_t fo_shift_right_unsigned(int64_t x, int32_t by, int32_t bits) {
    return (int64_t)(((uint64_t)x & UINT64_MAX >> (64 - bits)) >> (by & (bits - 1)));
}

FO_INLINE int64_t fo_bit_get(fo_row *row, int64_t x, int32_t position, int32_t bits) {
    if (position < 0 || position >= bits) fo_row_fail(row);
    return x >> (position & 63) & 1;
}

/* Positive numbers fill the bitmaps from 1 on, and the others those from 0 down. */
enum { FO_BITS_IN_BITMAP = 32768 };

FO_INLINE int64_t fo_bitmap_number(int64_t x) {
    return x > 0 ? 1 + (x - 1) / FO_BITS_IN_BITMAP : x / FO_BITS_IN_BITMAP;
}

FO_INLINE int64_t fo_bitmap_position(int64_t x) {
    return x > 0 ? (x - 1) % FO_BITS_IN_BITMAP : -(x % FO_BITS_IN_BITMAP);
}

FO_INLINE int64_t fo_bitmap_count(fo_text bitmap) {
    int64_t count = 0;
    for (int64_t at = 0; at < bitmap.size; at += 8)
        count += fo_bit_count((int64_t)fo_word_at(bitmap, at));
    return count;
}

#endif
