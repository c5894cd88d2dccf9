#include "formats/parquet/codec.h"

#include "formats/parquet/bytes_kernels.h"
#include "formats/parquet/snappy.h"

#define ZLIB_CONST
#include <lz4.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum { GZIP_FRAMING = 16 };

static bool from_none(fo_bytes stored, uint8_t *to, size_t size) {
    if (stored.len == size) memcpy(to, stored.data, size);
    return stored.len == size;
}

/* A page may be several gzip members. */
static bool from_gzip(fo_bytes stored, uint8_t *to, size_t size) {
    z_stream stream = {.next_in = stored.data, .avail_in = (uInt)stored.len};
    stream.next_out = to;
    stream.avail_out = (uInt)size;
    if (inflateInit2(&stream, GZIP_FRAMING + MAX_WBITS) != Z_OK) return false;
    bool whole;
    do {
        whole = inflate(&stream, Z_FINISH) == Z_STREAM_END;
    } while (whole && stream.avail_in > 0 && inflateReset(&stream) == Z_OK);
    inflateEnd(&stream);
    return whole && stream.avail_out == 0;
}

static bool from_zstd(fo_bytes stored, uint8_t *to, size_t size) {
    return ZSTD_decompress(to, size, stored.data, stored.len) == size;
}

static int lz4_block(const uint8_t *block, size_t size, uint8_t *to, size_t room) {
    return LZ4_decompress_safe((const char *)block, (char *)to, (int)size, (int)room);
}

static size_t lz4_length(fo_cursor *in, size_t nibble) {
    size_t length = nibble;
    for (size_t more = nibble == 15 ? 255 : 0; more == 255; length += more)
        more = fo_cursor_byte(in);
    return length;
}

/* liblz4 lets a match at distance 0 pass, where Spark's decompressor reports the damage. */
static bool has_empty_distance(fo_bytes block) {
    for (fo_cursor in = fo_cursor_of(block.data, (int64_t)block.len);;) {
        uint8_t token = fo_cursor_byte(&in);
        fo_cursor_take(&in, lz4_length(&in, token >> 4));
        const uint8_t *distance = fo_cursor_take(&in, 2);
        if (!distance || (distance[0] | distance[1]) == 0) return distance != NULL;
        lz4_length(&in, token & 15);
    }
}

static bool from_lz4_raw(fo_bytes stored, uint8_t *to, size_t size) {
    return lz4_block(stored.data, stored.len, to, size) == (int)size && !has_empty_distance(stored);
}

static size_t big_endian_size(fo_cursor *in) {
    const uint8_t *at = fo_cursor_take(in, 4);
    return at ? __builtin_bswap32(fo_load32(at)) : 0;
}

/* Frames, each its decompressed size and then blocks behind their own sizes. Hadoop fails on a
 * block that is larger than its buffer. */
static bool from_lz4_hadoop(fo_bytes stored, uint8_t *to, size_t size) {
    enum { HADOOP_BUFFER = 256 << 10 };
    fo_cursor in = fo_cursor_of(stored.data, (int64_t)stored.len);
    for (size_t done = 0; done < size;) {
        size_t frame_end = done + big_endian_size(&in);
        if (frame_end == done || frame_end > size) return false;
        while (done < frame_end) {
            size_t block_size = big_endian_size(&in);
            const uint8_t *block = fo_cursor_take(&in, block_size);
            size_t room = FO_MIN(frame_end - done, HADOOP_BUFFER);
            int got = block ? lz4_block(block, block_size, to + done, room) : 0;
            if (got <= 0) return false;
            done += (size_t)got;
        }
    }
    return true;
}

/* These give the size that they wrote, or 0 if they had no memory. */

static size_t to_zstd(fo_compressor *self, fo_bytes page, uint8_t *to, size_t room) {
    if (!self->zstd && !(self->zstd = ZSTD_createCCtx())) return 0;
    size_t size = ZSTD_compressCCtx(self->zstd, to, room, page.data, page.len, self->level);
    return ZSTD_isError(size) ? 0 : size;
}

static size_t to_gzip(fo_compressor *self, fo_bytes page, uint8_t *to, size_t room) {
    enum { USUAL_MEMORY_LEVEL = 8 };
    z_stream stream = {.next_in = page.data, .avail_in = (uInt)page.len};
    stream.next_out = to;
    stream.avail_out = (uInt)room;
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_FRAMING + MAX_WBITS,
                     USUAL_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return 0;
    bool whole = deflate(&stream, Z_FINISH) == Z_STREAM_END;
    deflateEnd(&stream);
    return whole ? stream.total_out : 0;
}

static size_t to_lz4_raw(fo_compressor *self, fo_bytes page, uint8_t *to, size_t room) {
    return (size_t)LZ4_compress_default((const char *)page.data, (char *)to, (int)page.len,
                                        (int)room);
}

static const struct {
    const char *name;
    int64_t best_ratio;
    bool (*decompress)(fo_bytes stored, uint8_t *to, size_t size);
    size_t (*compress)(fo_compressor *self, fo_bytes page, uint8_t *to, size_t room);
} codecs[] = {
    [FO_CODEC_NONE] = {"UNCOMPRESSED", 1, from_none, NULL},
    [FO_CODEC_SNAPPY] = {"SNAPPY", 22, fo_snappy_decompress_on_host, NULL},
    [FO_CODEC_GZIP] = {"GZIP", 1032, from_gzip, to_gzip},
    [FO_CODEC_ZSTD] = {"ZSTD", 32768, from_zstd, to_zstd},
    [FO_CODEC_LZ4_RAW] = {"LZ4_RAW", 255, from_lz4_raw, to_lz4_raw},
    [FO_CODEC_LZ4_HADOOP] = {"LZ4", 255, from_lz4_hadoop, NULL},
};

fo_status fo_codec_parse(const char *name, fo_codec *out, fo_error *err) {
    for (size_t i = 0; i < FO_COUNT(codecs); i++) {
        if (strcmp(name, codecs[i].name) != 0) continue;
        *out = (fo_codec)i;
        return FO_OK;
    }
    return fo_fail(err, FO_UNSUPPORTED, "the codec %s is not supported", name);
}

int64_t fo_codec_best_ratio(fo_codec codec) { return codecs[codec].best_ratio; }

fo_status fo_codec_decompress(fo_codec codec, fo_bytes stored, uint8_t *to, size_t size,
                              fo_error *err) {
    if (codecs[codec].decompress(stored, to, size)) return FO_OK;
    return fo_fail(err, FO_CORRUPT, "a page's %s data is damaged", codecs[codec].name);
}

fo_status fo_compressor_open(fo_compressor *compressor, const char *codec, int level,
                             fo_error *err) {
    *compressor = (fo_compressor){.level = level};
    FO_TRY(fo_codec_parse(codec, &compressor->codec, err));
    if (compressor->codec != FO_CODEC_LZ4_HADOOP) return FO_OK;
    return fo_fail(err, FO_UNSUPPORTED, "Hadoop's LZ4 is not written; use lz4_raw");
}

void fo_compressor_release(fo_compressor *compressor) { ZSTD_freeCCtx(compressor->zstd); }

void fo_codec_compress(fo_compressor *compressor, fo_bytes page, fo_buf *out) {
    if (!codecs[compressor->codec].compress) {
        fo_buf_append(out, page.data, page.len);
        return;
    }
    size_t room = page.len + page.len / 64 + 1024; /* more than any of them needs */
    uint8_t *to = fo_buf_extend(out, room);
    if (!to) return;
    size_t size = codecs[compressor->codec].compress(compressor, page, to, room);
    out->len -= room - size;
    out->failed = size == 0;
}
