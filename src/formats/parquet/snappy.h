/* snappy.h: decompresses Snappy: one stream on the host, or many at once on a card. */
#ifndef FO_FORMATS_PARQUET_SNAPPY_H
#define FO_FORMATS_PARQUET_SNAPPY_H

#include "device/region.h"

/* False unless the stream is sound and gives exactly `size` bytes. */
bool fo_snappy_decompress_on_host(fo_bytes stored, uint8_t *to, size_t size);

/* Device memory. Neither size is 0 or over 1 GiB. */
typedef struct fo_snappy_job {
    const uint8_t *in;
    uint8_t *out;
    int32_t in_size, out_size;
} fo_snappy_job;

/* Queues the work, which sets `*damaged`, on the card, unless every stream is sound and gives
 * exactly its `out_size` bytes. */
void fo_snappy_decompress(fo_stream *stream, const fo_snappy_job *jobs, size_t count,
                          bool *damaged);

#endif
