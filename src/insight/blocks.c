#include "insight/blocks.h"

#include "formats/parquet/snappy.h"

#include <lz4.h>
#include <string.h>

enum { LARGEST_BLOCK = 64 << 20 };

static size_t big_endian(const uint8_t *at, size_t size) {
    size_t value = 0;
    for (size_t i = 0; i < size; i++) value = value << 8 | at[i];
    return value;
}

static size_t little_endian(const uint8_t *at) { return __builtin_bswap32(big_endian(at, 4)); }

/* The magic, a method, the stored and plain sizes and a checksum. An empty block ends a stream. */
bool fo_read_lz4_block(fo_bytes in, size_t *used, fo_buf *out) {
    enum { METHOD = 8, STORED_SIZE = 9, PLAIN_SIZE = 13, HEADER = 21, AS_IT_IS = 1 };
    if (in.len < HEADER) return true;
    size_t stored = little_endian(in.data + STORED_SIZE),
           size = little_endian(in.data + PLAIN_SIZE);
    if (memcmp(in.data, "LZ4Block", METHOD) != 0 || FO_MAX(stored, size) > LARGEST_BLOCK)
        return false;
    if (in.len < HEADER + stored) return true;
    *used = HEADER + stored;
    const char *body = (const char *)in.data + HEADER;
    if (in.data[METHOD] >> 4 == AS_IT_IS) {
        fo_buf_append(out, body, stored);
        return stored == size && !out->failed;
    }
    char *plain = fo_buf_extend(out, size);
    return plain && LZ4_decompress_safe(body, plain, (int)stored, (int)size) == (int)size;
}

/* A byte under 32 starts that many literals and one more; any other starts a copy. */
static bool expand_lzf(fo_bytes in, uint8_t *out, size_t size) {
    enum { LONG_COPY = 7, SHORTEST_COPY = 2 };
    size_t at = 0, made = 0;
    while (at < in.len) {
        size_t control = in.data[at++], length = control >> 5;
        if (length == 0) {
            length = control + 1;
            if (length > in.len - at || length > size - made) return false;
            memcpy(out + made, in.data + at, length);
            at += length;
            made += length;
            continue;
        }
        if (length == LONG_COPY && at < in.len) length += in.data[at++];
        if (at == in.len) return false;
        size_t distance = ((control & 31) << 8 | in.data[at++]) + 1;
        length += SHORTEST_COPY;
        if (distance > made || length > size - made) return false;
        for (; length > 0; length--, made++) out[made] = out[made - distance];
    }
    return made == size;
}

/* "ZV", whether it is compressed, the stored size and, if it is, the plain size. */
bool fo_read_lzf_block(fo_bytes in, size_t *used, fo_buf *out) {
    enum { KIND = 2, STORED_SIZE = 3, PLAIN_SIZE = 5 };
    if (in.len < PLAIN_SIZE) return true;
    if (memcmp(in.data, "ZV", KIND) != 0 || in.data[KIND] > 1) return false;
    size_t header = PLAIN_SIZE + 2 * in.data[KIND], stored = big_endian(in.data + STORED_SIZE, 2);
    if (in.len < header + stored) return true;
    *used = header + stored;
    if (!in.data[KIND]) {
        fo_buf_append(out, in.data + header, stored);
        return !out->failed;
    }
    size_t size = big_endian(in.data + PLAIN_SIZE, 2);
    uint8_t *plain = fo_buf_extend(out, size);
    return plain && expand_lzf((fo_bytes){in.data + header, stored}, plain, size);
}

/* A stream's header, which comes again where two are joined; or a size and raw Snappy. */
bool fo_read_snappy_block(fo_bytes in, size_t *used, fo_buf *out) {
    enum { SIZE_BYTES = 4, STREAM_HEADER = 16, LONGEST_VARINT = 5 };
    if (in.len < SIZE_BYTES) return true;
    if (memcmp(in.data, "\x82SNA", SIZE_BYTES) == 0) {
        *used = in.len < STREAM_HEADER ? 0 : STREAM_HEADER;
        return true;
    }
    fo_bytes body = {in.data + SIZE_BYTES, big_endian(in.data, SIZE_BYTES)};
    if (body.len > LARGEST_BLOCK) return false;
    if (in.len < SIZE_BYTES + body.len) return true;
    *used = SIZE_BYTES + body.len;
    size_t size = 0;
    for (size_t i = 0; i < FO_MIN(body.len, LONGEST_VARINT); i++) {
        size |= (size_t)(body.data[i] & 127) << 7 * i;
        if (body.data[i] < 128) break;
    }
    uint8_t *plain = size > LARGEST_BLOCK ? NULL : fo_buf_extend(out, size);
    return plain && fo_snappy_decompress_on_host(body, plain, size);
}
