/* series_kernels.h: marks that hold for a whole run of `size` rows if they hold for one of them. */
#ifndef FO_EXEC_SERIES_KERNELS_H
#define FO_EXEC_SERIES_KERNELS_H

#include "runtime/grid.h"

typedef struct fo_mark_runs_args {
    const uint8_t *marks;
    uint32_t wanted, size, rows;
    uint32_t *runs; /* start as zero */
} fo_mark_runs_args;

FO_KERNEL(fo_mark_runs) {
    FO_EACH (row, args.rows)
        if (args.marks[row] == args.wanted)
            fo_atomic_max32(&args.runs[(uint32_t)row / args.size], 1);
}

typedef struct fo_spread_runs_args {
    const uint32_t *runs;
    uint32_t size, rows;
    uint8_t *marks;
} fo_spread_runs_args;

FO_KERNEL(fo_spread_runs) {
    FO_EACH (row, args.rows) args.marks[row] = (uint8_t)args.runs[(uint32_t)row / args.size];
}

#endif
