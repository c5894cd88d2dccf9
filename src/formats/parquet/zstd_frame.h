/* zstd_frame.h: reads the headers and code tables of a zstd frame, on the host. */
#ifndef FO_FORMATS_PARQUET_ZSTD_FRAME_H
#define FO_FORMATS_PARQUET_ZSTD_FRAME_H

#include "base/str.h"
#include "formats/parquet/zstd_layout_kernels.h"

/* Appends a fo_zstd_block for each block. False, with some appended, unless `stored` is one frame
 * without a dictionary or checksum, which looks sound and may give `size` bytes. */
bool fo_zstd_list_blocks(fo_bytes stored, int32_t size, int32_t stream, fo_buf *blocks);

#endif
