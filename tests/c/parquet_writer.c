#include "parquet_writer.h"

#define ZLIB_CONST
#include <lz4.h>
#include <snappy-c.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum { NEXT_I32 = 0x15, STRUCT = 12 };

const char *const codec_names[] = {"UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD", "LZ4_RAW", "LZ4"};

static void write_byte(fo_buf *out, unsigned byte) { fo_buf_append(out, &(uint8_t){byte}, 1); }

static void write_varint(fo_buf *out, uint64_t number) {
    for (; number > 127; number >>= 7) write_byte(out, (number & 127) | 128);
    write_byte(out, (unsigned)number);
}

static void write_fields(fo_buf *out, const size_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        write_byte(out, NEXT_I32);
        write_varint(out, 2 * numbers[i]);
    }
}

#define WRITE_FIELDS(out, ...)                                                                     \
    write_fields(out, (size_t[]){__VA_ARGS__}, FO_COUNT(((size_t[]){__VA_ARGS__})))

static size_t gzip(fo_str from, char *to, size_t room) {
    z_stream stream = {.next_in = (const uint8_t *)from.data, .avail_in = (uInt)from.len};
    stream.next_out = (uint8_t *)to;
    stream.avail_out = (uInt)room;
    deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return stream.total_out;
}

static size_t lz4(fo_str from, char *to, size_t room) {
    return (size_t)LZ4_compress_default(from.data, to, (int)from.len, (int)room);
}

static size_t hadoop_lz4(fo_str from, char *to, size_t room) {
    uint32_t sizes[2];
    size_t size = lz4(from, to + sizeof sizes, room - sizeof sizes);
    sizes[0] = __builtin_bswap32((uint32_t)from.len);
    sizes[1] = __builtin_bswap32((uint32_t)size);
    memcpy(to, sizes, sizeof sizes);
    return size + sizeof sizes;
}

static void compress_into(fo_buf *out, fo_codec codec, fo_str from) {
    size_t start = out->len, room = 2 * from.len + 100, size = room;
    char *to = fo_buf_extend(out, room);
    switch (codec) {
    case FO_CODEC_NONE: memcpy(to, from.data, size = from.len); break;
    case FO_CODEC_SNAPPY: snappy_compress(from.data, from.len, to, &size); break;
    case FO_CODEC_GZIP: size = gzip(from, to, room); break;
    case FO_CODEC_ZSTD: size = ZSTD_compress(to, room, from.data, from.len, 1); break;
    case FO_CODEC_LZ4_RAW: size = lz4(from, to, room); break;
    case FO_CODEC_LZ4_HADOOP: size = hadoop_lz4(from, to, room); break;
    }
    out->len = start + size;
}

static void write_header(fo_buf *out, test_page page, size_t size, size_t stored_size) {
    size_t rows = (size_t)page.rows, encoding = (size_t)page.encoding;
    WRITE_FIELDS(out, page.kind, size, stored_size);
    write_byte(out, (page.kind + 2) << 4 | STRUCT);
    if (page.kind == FO_PAGE_V1)
        WRITE_FIELDS(out, rows, encoding, FO_ENCODING_RLE, FO_ENCODING_RLE);
    if (page.kind == FO_PAGE_V2)
        WRITE_FIELDS(out, rows, 0, rows, encoding, page.levels.len, page.repeats.len);
    if (page.kind == FO_PAGE_DICTIONARY) WRITE_FIELDS(out, rows, encoding);
    fo_buf_append(out, "\0", 2);
}

void write_page(fo_buf *chunk, fo_codec codec, test_page page) {
    fo_buf data = {0}, body = {0};
    bool levels_apart = page.kind == FO_PAGE_V2;
    for (int kind = 0; kind < 2; kind++) {
        fo_bytes levels = kind ? page.levels : page.repeats;
        if (levels.len && !levels_apart) fo_buf_append(&data, &levels.len, 4);
        fo_buf_append(levels_apart ? &body : &data, levels.data, levels.len);
    }
    fo_buf_append(&data, page.values.data, page.values.len);
    size_t size = body.len + data.len;
    compress_into(&body, codec, fo_buf_str(&data));
    write_header(chunk, page, size, body.len);
    fo_buf_append(chunk, body.data, body.len);
    fo_buf_release(&data);
    fo_buf_release(&body);
}
