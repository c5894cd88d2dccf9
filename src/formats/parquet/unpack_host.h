/* unpack_host.h: a CPU's vector instructions for bit-packed numbers. */
#ifndef FO_FORMATS_PARQUET_UNPACK_HOST_H
#define FO_FORMATS_PARQUET_UNPACK_HOST_H

#include "runtime/platform.h"

enum { FO_UNPACKED_AT_ONCE = 512 };

/* Unpacks numbers of at most 32 bits, and gives the highest. May read into FO_PADDING. */
uint32_t fo_unpack_on_host(const uint8_t *packed, int width, int32_t count,
                           uint32_t out[FO_UNPACKED_AT_ONCE]);

#endif
