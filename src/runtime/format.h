/* format.h: writes digits and words at the end of a text that has room for them. */
#ifndef FO_RUNTIME_FORMAT_H
#define FO_RUNTIME_FORMAT_H

#include "runtime/text.h"
#include "runtime/wide.h"

FO_INLINE int32_t fo_digit_count(uint64_t value) {
    int32_t guess = (64 - fo_leading_zeros(value | 1)) * 1233 >> 12; /* 1233 / 2^12 is log10(2) */
    return guess + ((value | 1) >= fo_powers_of_ten[guess]);
}

/* With zeros in front, up to `width`. */
FO_INLINE void fo_put_digits(fo_text *out, uint64_t value, int32_t width) {
    int32_t count = fo_digit_count(value), start = out->size;
    out->size += FO_MAX(count, width);
    for (int32_t at = out->size; at-- > start; value /= 10)
        ((uint8_t *)out->data)[at] = (uint8_t)('0' + value % 10);
}

FO_INLINE void fo_put_digits128(fo_text *out, fo_u128 value, int32_t width) {
    if (value >> 64) {
        fo_u128 high = fo_quotient(value, fo_power_of_ten(19));
        fo_put_digits(out, (uint64_t)high, width - 19);
        value -= high * fo_power_of_ten(19);
        width = 19;
    }
    fo_put_digits(out, (uint64_t)value, width);
}

/* Puts a point before the last `count` bytes. */
FO_INLINE void fo_put_point(fo_text *out, int32_t count) {
    uint8_t *at = (uint8_t *)out->data + out->size++;
    for (; count > 0; count--, at--) at[0] = at[-1];
    *at = '.';
}

FO_INLINE void fo_put_word(fo_text *out, const char *word) {
    while (*word) fo_text_put(out, *word++);
}

#endif
