/* bytes_kernels.h: how a warp reads untrusted bytes.
 *
 * Every lane holds the same cursor and moves it alike, so the lanes stay together on bad input. */
#ifndef FO_FORMATS_PARQUET_BYTES_KERNELS_H
#define FO_FORMATS_PARQUET_BYTES_KERNELS_H

#include "runtime/warp_copy.h"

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

#endif
