/* listing_kernels.h: lists the members of frames, one frame after another. */
#ifndef FO_EXEC_WINDOW_LISTING_KERNELS_H
#define FO_EXEC_WINDOW_LISTING_KERNELS_H

#include "runtime/grid.h"
#include "runtime/window.h"

typedef struct fo_measure_frames_args {
    fo_frames frames;
    int64_t *starts; /* each frame's size, and then where its members start in the list */
    int64_t first, rows;

    int64_t most_members, *fitting;
    uint32_t *members, *groups;
} fo_measure_frames_args, fo_fit_frames_args, fo_list_members_args;

FO_KERNEL(fo_measure_frames) {
    FO_EACH (row, args.frames.rows)
        args.starts[row] = args.frames.end[row] - args.frames.first[row];
}

/* One row always fits. */
FO_KERNEL(fo_fit_frames) {
    if (fo_thread() != 0) return;
    int64_t rows = args.rows;
    while (rows > 1 && args.starts[args.first + rows] - args.starts[args.first] > args.most_members)
        rows /= 2;
    *args.fitting = rows;
}

FO_KERNEL(fo_list_members) {
    FO_EACH_WARP (group, args.rows) {
        int64_t row = args.first + group, at = args.starts[row] - args.starts[args.first];
        for (int64_t i = fo_lane(); i < args.starts[row + 1] - args.starts[row]; i += FO_WARP) {
            args.members[at + i] = args.frames.first[row] + (uint32_t)i;
            args.groups[at + i] = (uint32_t)group;
        }
    }
}

#endif
