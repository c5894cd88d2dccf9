/* digests.h: MessageDigest and CRC32, over arrays of bytes. */
#ifndef FO_RUNTIME_JVM_DIGESTS_H
#define FO_RUNTIME_JVM_DIGESTS_H

#include "runtime/digest.h"
#include "runtime/jvm/objects.h"

FO_INLINE fo_object fo_jvm_digest(fo_row *row, fo_object bytes, int32_t words) {
    if (!fo_row_spend(row, 16 + (bytes.size >> 2))) return fo_jvm_nothing();
    return fo_jvm_view(fo_digest(row, fo_jvm_bytes(bytes), words));
}

FO_INLINE int32_t fo_jvm_crc32_after(fo_row *row, fo_object bytes, int32_t earlier) {
    if (!fo_row_spend(row, bytes.size >> 4)) return 0;
    return (int32_t)fo_crc32_after(fo_jvm_bytes(bytes), (uint32_t)earlier);
}

#endif
