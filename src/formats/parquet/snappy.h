/* snappy.h: decompresses Snappy, one stream on the host or many at once on a card, and compresses
 * it on either. */
#ifndef FO_FORMATS_PARQUET_SNAPPY_H
#define FO_FORMATS_PARQUET_SNAPPY_H

#include "device/region.h"
#include "runtime/layout.h"

/* False unless the stream is sound and gives exactly `size` bytes. */
bool fo_snappy_decompress_on_host(fo_bytes stored, uint8_t *to, size_t size);

/* A stream to decompress, in device memory. Neither size is 0 or over 1 GiB. */
typedef struct fo_inflation {
    const uint8_t *in;
    uint8_t *out;
    int32_t in_size, out_size;
} fo_inflation;

/* Queues the work, which sets `*damaged`, on the card, unless every stream is sound and gives
 * exactly its `out_size` bytes. */
void fo_snappy_decompress(fo_stream *stream, const fo_inflation *jobs, size_t count, bool *damaged);

/* A stream is compressed in this many pieces, which lie apart. */
size_t fo_snappy_piece_count(int32_t size);
/* Gives the pieces of all the streams in order, on the device. `inputs` is on the host, and points
 * into the device. */
fo_text *fo_snappy_compress(fo_region *region, const fo_text *inputs, size_t count,
                            size_t *piece_count);

#endif
