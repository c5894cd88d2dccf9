/* bytes_kernels.h: how a warp reads and copies untrusted bytes.
 *
 * Every lane holds the same cursor and moves it alike, so the lanes stay together on bad input. */
#ifndef FO_FORMATS_PARQUET_BYTES_KERNELS_H
#define FO_FORMATS_PARQUET_BYTES_KERNELS_H

#include "runtime/grid.h"

/* For memory of any type. */
typedef uint16_t __attribute__((may_alias)) fo_word2;
typedef uint32_t __attribute__((may_alias)) fo_word4;
typedef uint64_t __attribute__((may_alias)) fo_word8;
typedef fo_u128 __attribute__((may_alias)) fo_word16;

/* A read past `end` sets `failed` for good, and gives NULL or zero. */
typedef struct fo_cursor {
    const uint8_t *at, *end;
    bool failed;
} fo_cursor;

FO_INLINE fo_cursor fo_cursor_of(const uint8_t *data, int64_t size) {
    fo_cursor cursor = {data, data + size, false};
    return cursor;
}

FO_INLINE const uint8_t *fo_cursor_take(fo_cursor *in, uint64_t size) {
    if (size > (uint64_t)(in->end - in->at)) in->failed = true;
    if (in->failed) return NULL;
    in->at += size;
    return in->at - size;
}

FO_INLINE uint8_t fo_cursor_byte(fo_cursor *in) {
    const uint8_t *byte = fo_cursor_take(in, 1);
    return byte ? *byte : 0;
}

/* The next `size` bytes, as a cursor of their own. */
FO_INLINE fo_cursor fo_cursor_split(fo_cursor *in, uint64_t size) {
    fo_cursor part = *in;
    fo_cursor_take(in, size);
    part.end = in->at;
    part.failed = in->failed;
    return part;
}

/* The same, where four bytes give the size. */
FO_INLINE fo_cursor fo_cursor_split_sized(fo_cursor *in) {
    const uint8_t *size = fo_cursor_take(in, 4);
    return fo_cursor_split(in, size ? fo_load32(size) : 0);
}

/* A number of at most `bits` bits, seven to a byte. */
FO_INLINE uint64_t fo_cursor_varint(fo_cursor *in, int bits) {
    uint64_t value = 0;
    for (int shift = 0; shift < bits; shift += 7) {
        uint64_t byte = fo_cursor_byte(in);
        if (bits - shift < 7 && byte >> (bits - shift)) break;
        value |= (byte & 127) << shift;
        if (byte < 128) return value;
    }
    in->failed = true;
    return 0;
}

FO_INLINE int64_t fo_cursor_zigzag(fo_cursor *in, int bits) {
    uint64_t value = fo_cursor_varint(in, bits);
    return (int64_t)(value >> 1 ^ (0 - (value & 1)));
}

#if FO_GPU

/* Each lane has several loads under way at once, as a lone warp otherwise only waits for memory. */
FO_ROUTINE void fo_warp_copy(uint8_t *to, const uint8_t *from, int32_t size) {
    enum { AT_ONCE = 4, STRIDE = 8 * FO_WARP };
    int32_t head = FO_MIN((int32_t)((0 - (uintptr_t)to) & 7), size);
    int32_t tail = size - (size - head) % 8;
    FO_EACH_LANE (i, head) to[i] = from[i];
    int32_t at = head + 8 * fo_lane();
    for (; at + (AT_ONCE - 1) * STRIDE < tail; at += AT_ONCE * STRIDE) {
        uint64_t words[AT_ONCE];
        for (int k = 0; k < AT_ONCE; k++) words[k] = fo_load64(from + at + k * STRIDE);
        for (int k = 0; k < AT_ONCE; k++) *(uint64_t *)(to + at + k * STRIDE) = words[k];
    }
    for (; at < tail; at += STRIDE) *(uint64_t *)(to + at) = fo_load64(from + at);
    FO_EACH_LANE (i, size - tail) to[tail + i] = from[tail + i];
}

#else

FO_INLINE void fo_warp_copy(uint8_t *to, const uint8_t *from, int32_t size) {
    fo_copy(to, from, size);
}

#endif

#endif
