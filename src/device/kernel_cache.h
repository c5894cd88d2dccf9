/* kernel_cache.h: compiled kernels on disk, shared by processes.
 *
 * Its files are run as code, so a folder that another user could write is not used. The cache is
 * only a shortcut: a damaged file is a miss, and a file that cannot be written is left out. */
#ifndef FO_DEVICE_KERNEL_CACHE_H
#define FO_DEVICE_KERNEL_CACHE_H

#include "base/str.h"

/* Past this, the files that were used longest ago are deleted. */
#define FO_KERNEL_CACHE_BYTES ((int64_t)256 << 20)

/* `key` is everything that the image depends on: compiler, target and source. */
bool fo_kernel_cache_get(fo_str key, fo_buf *image);
void fo_kernel_cache_put(fo_str key, fo_bytes image);

#endif
