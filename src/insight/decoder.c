#include "insight/decoder.h"

#include "insight/blocks.h"
#include "insight/text.h"
#include "runtime/platform.h"

#define ZLIB_CONST
#include <lz4frame.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

enum { LONGEST_MAGIC = 8, PIECE = 128 << 10 };

/* One call of a library that streams: `in` and `out` become the bytes that it took and gave. */
typedef struct step {
    const uint8_t *from;
    size_t in;
    char *to;
    size_t out;
    bool ended_frame;
} step;

typedef struct fo_log_codec {
    const char *name, *magic;
    fo_block_reader *read_block; /* or else these: */
    void *(*open)(void);
    bool (*take)(void *state, step *next);
    void (*close)(void *state);
} codec;

static void *open_zstd(void) { return ZSTD_createDStream(); }
static void close_zstd(void *state) { ZSTD_freeDStream(state); }

static bool take_zstd(void *state, step *next) {
    ZSTD_inBuffer in = {next->from, next->in, 0};
    ZSTD_outBuffer out = {next->to, next->out, 0};
    size_t hint = ZSTD_decompressStream(state, &out, &in);
    *next = (step){.in = in.pos, .out = out.pos, .ended_frame = hint == 0};
    return !ZSTD_isError(hint);
}

static void *open_gzip(void) {
    z_stream *stream = calloc(1, sizeof *stream);
    if (stream && inflateInit2(stream, MAX_WBITS + 16) == Z_OK) return stream;
    free(stream);
    return NULL;
}

static void close_gzip(void *state) {
    inflateEnd(state);
    free(state);
}

static bool take_gzip(void *state, step *next) {
    z_stream *stream = state;
    stream->next_in = next->from;
    stream->avail_in = (uInt)next->in;
    stream->next_out = (Bytef *)next->to;
    stream->avail_out = (uInt)next->out;
    int status = inflate(stream, Z_NO_FLUSH);
    next->in -= stream->avail_in;
    next->out -= stream->avail_out;
    next->ended_frame = status == Z_STREAM_END;
    if (next->ended_frame) status = inflateReset(stream);
    return status == Z_OK || status == Z_BUF_ERROR;
}

static void *open_lz4(void) {
    LZ4F_dctx *state = NULL;
    return LZ4F_isError(LZ4F_createDecompressionContext(&state, LZ4F_VERSION)) ? NULL : state;
}

static void close_lz4(void *state) { LZ4F_freeDecompressionContext(state); }

static bool take_lz4(void *state, step *next) {
    size_t hint = LZ4F_decompress(state, next->to, &next->out, next->from, &next->in, NULL);
    next->ended_frame = hint == 0;
    return !LZ4F_isError(hint);
}

static const codec codecs[] = {
    {"zstd", "\x28\xb5\x2f\xfd", NULL, open_zstd, take_zstd, close_zstd},
    {"gzip", "\x1f\x8b", NULL, open_gzip, take_gzip, close_gzip},
    {"lz4", "\x04\x22\x4d\x18", NULL, open_lz4, take_lz4, close_lz4},
    {.name = "lz4", .magic = "LZ4Block", .read_block = fo_read_lz4_block},
    {.name = "lzf", .magic = "ZV", .read_block = fo_read_lzf_block},
    {.name = "snappy", .magic = "\x82SNAPPY", .read_block = fo_read_snappy_block},
    {.name = "plain", .magic = ""},
};

static fo_status no_memory(fo_error *err) {
    return fo_fail(err, FO_NO_MEMORY, "no memory to decompress a log");
}

static fo_status damaged(const fo_decoder *decoder, fo_error *err) {
    return fo_fail(err, FO_CORRUPT, "its %s stream is damaged", decoder->codec->name);
}

static fo_status feed_library(fo_decoder *decoder, fo_bytes bytes, fo_error *err) {
    if (!decoder->state) decoder->state = decoder->codec->open();
    decoder->plain.len = 0;
    char *plain = fo_buf_extend(&decoder->plain, PIECE);
    if (!decoder->state || !plain) return no_memory(err);
    for (;;) {
        step next = {bytes.data, FO_MIN(bytes.len, PIECE), plain, PIECE, false};
        bool is_sound = decoder->codec->take(decoder->state, &next);
        FO_TRY(decoder->sink(decoder->context, (fo_bytes){(uint8_t *)plain, next.out}, err));
        if (!is_sound) return damaged(decoder, err);
        if (next.in == 0 && next.out == 0) return FO_OK;
        decoder->is_midway = !next.ended_frame;
        bytes = (fo_bytes){bytes.data + next.in, bytes.len - next.in};
    }
}

static fo_status read_blocks(fo_decoder *decoder, fo_error *err) {
    fo_bytes rest = fo_buf_bytes(&decoder->waiting);
    for (;;) {
        size_t used = 0;
        decoder->plain.len = 0;
        if (!decoder->codec->read_block(rest, &used, &decoder->plain))
            return decoder->plain.failed ? no_memory(err) : damaged(decoder, err);
        if (used == 0) break;
        FO_TRY(decoder->sink(decoder->context, fo_buf_bytes(&decoder->plain), err));
        rest = (fo_bytes){rest.data + used, rest.len - used};
    }
    if (rest.len < decoder->waiting.len) memmove(decoder->waiting.data, rest.data, rest.len);
    decoder->waiting.len = rest.len;
    decoder->is_midway = rest.len > 0;
    return FO_OK;
}

static fo_status feed_unblocked(fo_decoder *decoder, fo_bytes bytes, fo_error *err) {
    return decoder->codec->take ? feed_library(decoder, bytes, err)
                                : decoder->sink(decoder->context, bytes, err);
}

static fo_status take_waiting(fo_decoder *decoder, fo_error *err) {
    if (decoder->waiting.failed) return no_memory(err);
    for (size_t i = 0; !decoder->codec; i++)
        if (fo_starts_with(fo_buf_str(&decoder->waiting), codecs[i].magic))
            decoder->codec = &codecs[i];
    return decoder->codec->read_block
               ? read_blocks(decoder, err)
               : feed_unblocked(decoder, fo_buf_bytes(&decoder->waiting), err);
}

fo_status fo_decoder_feed(fo_decoder *decoder, fo_bytes bytes, fo_error *err) {
    if (decoder->codec && !decoder->codec->read_block) return feed_unblocked(decoder, bytes, err);
    fo_buf_append(&decoder->waiting, bytes.data, bytes.len);
    bool can_tell = decoder->codec || decoder->waiting.len >= LONGEST_MAGIC;
    return can_tell ? take_waiting(decoder, err) : FO_OK;
}

fo_status fo_decoder_end(fo_decoder *decoder, fo_error *err) {
    if (!decoder->codec) FO_TRY(take_waiting(decoder, err));
    return decoder->is_midway
               ? fo_fail(err, FO_CORRUPT, "its %s stream is cut short", decoder->codec->name)
               : FO_OK;
}

void fo_decoder_release(fo_decoder *decoder) {
    if (decoder->state) decoder->codec->close(decoder->state);
    fo_buf_release(&decoder->waiting);
    fo_buf_release(&decoder->plain);
    *decoder = (fo_decoder){.sink = decoder->sink, .context = decoder->context};
}
