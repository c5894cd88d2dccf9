/* index_kernels.h: a warp looks up its share of a page's indices in the dictionary. */
#ifndef FO_FORMATS_PARQUET_INDEX_KERNELS_H
#define FO_FORMATS_PARQUET_INDEX_KERNELS_H

#include "formats/parquet/packing_kernels.h"
#include "formats/parquet/page_layout_kernels.h"
#include "runtime/cell.h"

/* These write `count` values from `at` on, and give false if the dictionary lacks one. */
FO_INLINE bool fo_look_up_repeated(const fo_page *page, uint32_t index, int32_t at, int32_t count) {
    if (index >= (uint32_t)page->dictionary_size) return false;
#define FO_REPEAT_ENTRY(word)                                                                      \
    {                                                                                              \
        word value = ((const word *)page->dictionary)[index], *to = (word *)page->values + at;     \
        FO_EACH_LANE (i, count) to[i] = value;                                                     \
    }
    FO_WITH_WORD(fo_rep_width(page->how.rep), FO_REPEAT_ENTRY)
#undef FO_REPEAT_ENTRY
    return true;
}

#if FO_GPU

FO_INLINE bool fo_look_up_packed(const fo_page *page, const uint8_t *packed, int width, int32_t at,
                                 int32_t count) {
    uint32_t entries = (uint32_t)page->dictionary_size;
    const void *dictionary = page->dictionary;
    void *values = page->values;
#define FO_LOOK_UP(word)                                                                           \
    FO_EACH_LANE (i, count) {                                                                      \
        uint32_t index = fo_unpack32(packed, i, width);                                            \
        if (index >= entries) return false;                                                        \
        ((word *)values)[at + i] = ((const word *)dictionary)[index];                              \
    }
    FO_WITH_WORD(fo_rep_width(page->how.rep), FO_LOOK_UP)
#undef FO_LOOK_UP
    return true;
}

#else

#include <formats/parquet/unpack_host.h> /* so that a card's source leaves it out */

FO_INLINE bool fo_look_up_packed(const fo_page *page, const uint8_t *packed, int width, int32_t at,
                                 int32_t count) {
    const void *dictionary = page->dictionary;
    void *values = page->values;
    for (int32_t end = at + count; at < end; at += FO_UNPACKED_AT_ONCE) {
        uint32_t indices[FO_UNPACKED_AT_ONCE];
        int32_t taken = FO_MIN(end - at, FO_UNPACKED_AT_ONCE);
        if (fo_unpack_on_host(packed, width, taken, indices) >= (uint32_t)page->dictionary_size)
            return false;
#define FO_LOOK_UP(word)                                                                           \
    _Pragma("GCC unroll 4") for (int64_t i = 0; i < taken; i++)((word *)values)[at + i] =          \
        ((const word *)dictionary)[indices[i]];
        FO_WITH_WORD(fo_rep_width(page->how.rep), FO_LOOK_UP)
#undef FO_LOOK_UP
        packed += (size_t)width * FO_UNPACKED_AT_ONCE / 8;
    }
    return true;
}

#endif

/* Passes over the runs before `first`. A packed run is joined at a whole byte, so up to 7 values of
 * the share before are written twice, alike. */
FO_ROUTINE bool fo_decode_indices(const fo_page *page, fo_cursor in, int32_t first, int32_t end) {
    int width = in.at < in.end ? fo_cursor_byte(&in) : 0;
    bool sound = width <= 32;
    for (int32_t done = 0; width <= 32 && done < end && !in.failed;) {
        const fo_run run = fo_run_read(&in, width, end - done);
        int32_t groups = FO_MAX(first - done, 0) / 8, at = done + 8 * groups;
        done += run.count;
        if (done <= first || run.count == 0) continue;
        sound &= run.packed ? fo_look_up_packed(page, run.packed + (int64_t)groups * width, width,
                                                at, done - at)
                            : fo_look_up_repeated(page, run.value, at, done - at);
    }
    return sound && !in.failed;
}

#endif
