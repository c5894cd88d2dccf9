/* codec.h: decompresses and compresses a page on the host, with the codec's own library, but for
 * Snappy. */
#ifndef FO_FORMATS_PARQUET_CODEC_H
#define FO_FORMATS_PARQUET_CODEC_H

#include "base/status.h"
#include "base/str.h"

typedef enum fo_codec {
    FO_CODEC_NONE,
    FO_CODEC_SNAPPY,
    FO_CODEC_GZIP,
    FO_CODEC_ZSTD,
    FO_CODEC_LZ4_RAW,
    FO_CODEC_LZ4_HADOOP,
} fo_codec;

/* Takes Parquet's name for the codec. */
fo_status fo_codec_parse(const char *name, fo_codec *out, fo_error *err);
/* The most bytes that one stored byte can give. */
int64_t fo_codec_best_ratio(fo_codec codec);
/* FO_CORRUPT unless `stored` gives exactly `size` bytes. Neither is over FO_PAGE_MAX_BYTES. */
fo_status fo_codec_decompress(fo_codec codec, fo_bytes stored, uint8_t *to, size_t size,
                              fo_error *err);

/* Zero may be released. */
typedef struct fo_compressor {
    fo_codec codec;
    int level; /* zstd's */
    struct ZSTD_CCtx_s *zstd;
} fo_compressor;

fo_status fo_compressor_open(fo_compressor *compressor, const char *codec, int level,
                             fo_error *err);
void fo_compressor_release(fo_compressor *compressor);
/* Appends to `out`, or makes it fail. Snappy is for snappy.h. */
void fo_codec_compress(fo_compressor *compressor, fo_bytes page, fo_buf *out);

#endif
