/* crc32.h: the checksum that zlib and Hadoop use. */
#ifndef FO_BASE_CRC32_H
#define FO_BASE_CRC32_H

#include "base/str.h"

/* zlib's own takes longer than reading the bytes does, where the JVM's takes almost no time. */
uint32_t fo_crc32_of(fo_bytes bytes);

#endif
