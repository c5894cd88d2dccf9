/* zstd_card.h: decompresses many zstd streams at once on a card. */
#ifndef FO_FORMATS_PARQUET_ZSTD_CARD_H
#define FO_FORMATS_PARQUET_ZSTD_CARD_H

#include "formats/parquet/snappy.h"
#include "formats/parquet/zstd_frame.h"

/* Queues the work, which sets `*damaged`, on the card, unless every stream is sound and gives
 * exactly its `out_size` bytes. `blocks` is from fo_zstd_list_blocks, for each job in turn. */
void fo_zstd_decompress(fo_stream *stream, const fo_inflation *jobs, size_t count, fo_buf *blocks,
                        bool *damaged);

#endif
