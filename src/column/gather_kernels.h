/* gather_kernels.h: moves values between rows, and the bytes of strings between buffers. */
#ifndef FO_COLUMN_GATHER_KERNELS_H
#define FO_COLUMN_GATHER_KERNELS_H

#include "runtime/cell.h"
#include "runtime/grid.h"

typedef struct fo_gather_args {
    fo_column to, from;
    const uint32_t *rows;
    int64_t count;
} fo_gather_args, fo_scatter_args;

#define FO_GATHER_AS(type)                                                                         \
    FO_EACH (i, args.count) FO_VALUES(type, args.to)[i] = FO_VALUES(type, args.from)[args.rows[i]]

FO_KERNEL(fo_gather) {
    switch (fo_rep_width(args.to.rep)) {
    case 1: FO_GATHER_AS(uint8_t); break;
    case 2: FO_GATHER_AS(uint16_t); break;
    case 4: FO_GATHER_AS(uint32_t); break;
    case 8: FO_GATHER_AS(uint64_t); break;
    default: FO_GATHER_AS(fo_u128);
    }
    if (!args.to.valid) return;
    FO_EACH (i, args.count) args.to.valid[i] = fo_is_valid(&args.from, args.rows[i]);
}

FO_KERNEL(fo_scatter) {
    FO_EACH (i, args.count) fo_cell_copy(&args.to, args.rows[i], &args.from, i);
}

typedef struct fo_measure_text_args {
    fo_text *views;
    int64_t count;
    int64_t *offsets;
    uint8_t *bytes;
} fo_measure_text_args, fo_copy_short_text_args, fo_copy_long_text_args, fo_point_text_args;

FO_KERNEL(fo_measure_text) {
    FO_EACH (i, args.count) args.offsets[i] = args.views[i].size;
}

FO_KERNEL(fo_copy_short_text) {
    FO_EACH (i, args.count)
        fo_copy(args.bytes + args.offsets[i], args.views[i].data, args.views[i].size);
}

FO_KERNEL(fo_copy_long_text) {
    FO_EACH_WARP (i, args.count) {
        fo_text text = args.views[i];
        uint8_t *to = args.bytes + args.offsets[i];
        for (int64_t at = fo_lane(); at < text.size; at += FO_WARP) to[at] = text.data[at];
    }
}

FO_KERNEL(fo_point_text) {
    FO_EACH (i, args.count) {
        int32_t size = (int32_t)(args.offsets[i + 1] - args.offsets[i]);
        args.views[i] = fo_text_of(size ? args.bytes + args.offsets[i] : NULL, size);
    }
}

#endif
