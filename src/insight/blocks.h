/* blocks.h: the compressed streams that Spark's Java libraries write, a block at a time. */
#ifndef FO_INSIGHT_BLOCKS_H
#define FO_INSIGHT_BLOCKS_H

#include "base/str.h"

/* Appends the block at the start of `in` to `out`, and sets `*used` to its size, or leaves that 0
 * if it has not all arrived. False if it is damaged, claims more than 64 MB, or memory runs out. */
typedef bool fo_block_reader(fo_bytes in, size_t *used, fo_buf *out);

fo_block_reader fo_read_lz4_block;    /* lz4-java's LZ4BlockOutputStream */
fo_block_reader fo_read_lzf_block;    /* compress-lzf's LZFOutputStream */
fo_block_reader fo_read_snappy_block; /* snappy-java's SnappyOutputStream */

#endif
