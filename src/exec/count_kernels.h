/* count_kernels.h: numbers that go up by a step, and wrap around as Java's do. */
#ifndef FO_EXEC_COUNT_KERNELS_H
#define FO_EXEC_COUNT_KERNELS_H

#include "runtime/grid.h"

typedef struct fo_count_up_args {
    uint64_t first, step;
    int64_t rows;
    uint64_t *values;
} fo_count_up_args;

FO_KERNEL(fo_count_up) {
    FO_EACH (row, args.rows) args.values[row] = args.first + (uint64_t)row * args.step;
}

#endif
