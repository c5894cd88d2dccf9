/* packing_kernels.h: Parquet's two packings of integers, RLE with bit-packing and deltas.
 * A whole warp calls these. They are at least as strict as Spark's readers. */
#ifndef FO_FORMATS_PARQUET_PACKING_KERNELS_H
#define FO_FORMATS_PARQUET_PACKING_KERNELS_H

#include "formats/parquet/bytes_kernels.h"

typedef struct fo_run {
    const uint8_t *packed; /* NULL if the run repeats `value` */
    uint32_t value;
    int32_t count;
} fo_run;

/* Number `index` of those packed in `width` bits each, where `width` is at most 32. */
FO_INLINE uint32_t fo_unpack32(const uint8_t *packed, int32_t index, int width) {
    uint64_t bit = (uint64_t)index * (uint64_t)width;
    return (uint32_t)(fo_load64(packed + bit / 8) >> bit % 8 & ((1ULL << width) - 1));
}

FO_INLINE uint64_t fo_unpack64(const uint8_t *packed, int32_t index, int width) {
    uint64_t bit = (uint64_t)index * (uint64_t)width;
    uint64_t bits = fo_load64(packed + bit / 8) >> bit % 8;
    if (width > 56) bits |= (uint64_t)packed[bit / 8 + 8] << 1 << (63 - bit % 8);
    return width == 64 ? bits : bits & ((1ULL << width) - 1);
}

/* Reads a run, cut to `wanted` values. Its count is 0 once the cursor has failed. */
FO_INLINE fo_run fo_run_read(fo_cursor *in, int width, int32_t wanted) {
    fo_run run = {NULL, 0, wanted};
    if (width == 0) return run; /* Spark reads no bytes for these */
    uint64_t header = fo_cursor_varint(in, 28), count = header >> 1;
    if (header & 1) {
        run.packed = fo_cursor_take(in, count * (uint64_t)width);
        count *= 8;
    } else {
        for (int bit = 0; bit < width; bit += 8) run.value |= (uint32_t)fo_cursor_byte(in) << bit;
    }
    run.count = in->failed ? 0 : (int32_t)FO_MIN(count, (uint64_t)wanted);
    return run;
}

/* One thread turns each bit of some bytes into a byte. Gives how many are `sought`. */
FO_INLINE uint32_t fo_expand_bits(const uint8_t *packed, int32_t size, uint8_t sought,
                                  uint8_t *out) {
    const uint64_t ones = 0x0101010101010101ULL;
    uint32_t set = 0;
    for (int64_t i = 0; !FO_GPU && i < size; i++) {
        uint64_t bytes = ((packed[i] * ones & 0x8040201008040201ULL) + 0x7f * ones) >> 7 & ones;
        fo_copy(out + 8 * i, (const uint8_t *)&bytes, 8);
        set += (uint32_t)(bytes * ones >> 56);
    }
    return sought ? set : 8 * (uint32_t)size - set;
}

/* Levels run out if they end, between two runs, before the entries do. */
enum { FO_LEVELS_DAMAGED = -1, FO_LEVELS_RUN_OUT = -2 };

/* Expands runs of levels from 0 to `top`, which is not 0, to a byte each. Gives how many are
 * `sought`, or one of the above. */
FO_ROUTINE int32_t fo_expand_levels(fo_cursor in, uint8_t top, uint8_t sought, uint8_t *out,
                                    int32_t count) {
    int width = 64 - fo_leading_zeros(top);
    uint32_t found = 0, highest = 0;
    for (int32_t done = 0; done < count && !in.failed;) {
        if (in.at == in.end) return FO_LEVELS_RUN_OUT;
        const fo_run run = fo_run_read(&in, width, count - done);
        uint8_t *to = out + done;
        if (run.packed) {
            int32_t first = !FO_GPU && width == 1 ? run.count / 8 * 8 : 0;
            found += fo_expand_bits(run.packed, first / 8, sought, to);
            for (int32_t i = first + fo_lane(); i < run.count; i += FO_WARP) {
                uint32_t level = fo_unpack32(run.packed, i, width);
                highest = FO_MAX(highest, level);
                found += level == sought;
                to[i] = (uint8_t)level;
            }
        } else {
            FO_EACH_LANE (i, run.count) to[i] = (uint8_t)run.value;
            highest = FO_MAX(highest, run.value);
            if (fo_lane() == 0 && run.value == sought) found += (uint32_t)run.count;
        }
        done += run.count;
    }
    fo_warp_sync();
    return in.failed || fo_ballot(highest > top) ? FO_LEVELS_DAMAGED : (int32_t)fo_warp_sum(found);
}

/* Adds up one miniblock from `last` on, and gives its last value. */
FO_INLINE uint64_t fo_sum_miniblock(const uint8_t *packed, int width, uint64_t least, uint64_t last,
                                    int64_t *out, int32_t count) {
    for (int32_t first = 0; first < count; first += FO_WARP) {
        int32_t i = first + fo_lane();
        uint64_t delta = i < count ? least + fo_unpack64(packed, i, width) : 0;
        uint64_t value = last + fo_warp_running_sum(delta);
        if (i < count) out[i] = (int64_t)value;
        last = fo_shuffle64(value, FO_WARP - 1);
    }
    return last;
}

/* Reads exactly `count` numbers in DELTA_BINARY_PACKED, and gives the cursor that follows them. */
FO_ROUTINE fo_cursor fo_expand_deltas(fo_cursor in, int64_t *out, int32_t count) {
    int32_t block = (int32_t)fo_cursor_varint(&in, 20);
    int32_t miniblocks = (int32_t)fo_cursor_varint(&in, 20);
    int32_t total = (int32_t)fo_cursor_varint(&in, 31);
    uint64_t last = (uint64_t)fo_cursor_zigzag(&in, 64);
    if (total != count || !block || !miniblocks || block % (8 * miniblocks)) in.failed = true;
    if (in.failed || count == 0) return in;
    if (fo_lane() == 0) out[0] = (int64_t)last;
    int32_t each = block / miniblocks;
    for (int32_t done = 1; done < count && !in.failed;) {
        uint64_t least = (uint64_t)fo_cursor_zigzag(&in, 64);
        const uint8_t *widths = fo_cursor_take(&in, (uint64_t)miniblocks);
        for (int32_t m = 0; widths && m < miniblocks && done < count; m++) {
            if (widths[m] > 64) in.failed = true;
            const uint8_t *packed = fo_cursor_take(&in, (uint64_t)each / 8 * widths[m]);
            if (!packed) break;
            int32_t taken = FO_MIN(each, count - done);
            last = fo_sum_miniblock(packed, widths[m], least, last, out + done, taken);
            done += taken;
        }
    }
    fo_warp_sync();
    return in;
}

#endif
