/* warp_copy.h: a whole warp copies bytes that may lie at any address. */
#ifndef FO_RUNTIME_WARP_COPY_H
#define FO_RUNTIME_WARP_COPY_H

#include "runtime/grid.h"

#if FO_GPU

/* Each lane has several loads under way at once, as a lone warp otherwise only waits for memory. */
FO_ROUTINE void fo_warp_copy(uint8_t *to, const uint8_t *from, int32_t size) {
    enum { AT_ONCE = 4, STRIDE = 8 * FO_WARP };
    int32_t head = FO_MIN((int32_t)((0 - (uintptr_t)to) & 7), size);
    int32_t tail = size - (size - head) % 8;
    FO_EACH_LANE (i, head) to[i] = from[i];
    int32_t at = head + 8 * fo_lane();
    for (; at + (AT_ONCE - 1) * STRIDE < tail; at += AT_ONCE * STRIDE) {
        uint64_t words[AT_ONCE];
        for (int k = 0; k < AT_ONCE; k++) words[k] = fo_load64(from + at + k * STRIDE);
        for (int k = 0; k < AT_ONCE; k++) *(uint64_t *)(to + at + k * STRIDE) = words[k];
    }
    for (; at < tail; at += STRIDE) *(uint64_t *)(to + at) = fo_load64(from + at);
    FO_EACH_LANE (i, size - tail) to[tail + i] = from[tail + i];
}

#else

FO_INLINE void fo_warp_copy(uint8_t *to, const uint8_t *from, int32_t size) {
    fo_copy(to, from, size);
}

#endif

#endif
