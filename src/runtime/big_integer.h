/* big_integer.h: a wide decimal as the bytes of Java's BigInteger, the form in which Spark stores
 * and hashes it: big-endian two's complement, as short as it can be. */
#ifndef FO_RUNTIME_BIG_INTEGER_H
#define FO_RUNTIME_BIG_INTEGER_H

#include "runtime/platform.h"

/* Writes at most 16 bytes, and returns how many. */
FO_INLINE int32_t fo_big_integer_write(fo_i128 value, uint8_t *to) {
    int32_t size = 1;
    for (fo_i128 rest = value >> 7; rest != 0 && rest != -1; rest >>= 8) size++;
    for (int32_t i = size - 1; i >= 0; i--, value >>= 8) to[i] = (uint8_t)value;
    return size;
}

FO_INLINE fo_i128 fo_big_integer_read(const uint8_t *from, int32_t size) {
    fo_u128 value = size > 0 && from[0] >= 0x80 ? ~(fo_u128)0 : 0;
    for (int32_t i = 0; i < size; i++) value = value << 8 | from[i];
    return (fo_i128)value;
}

#endif
