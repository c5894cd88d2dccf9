/* totals_kernels.h: what totals of every kind share. */
#ifndef FO_EXEC_TOTALS_KERNELS_H
#define FO_EXEC_TOTALS_KERNELS_H

#include "runtime/grid.h"

typedef struct fo_number_rows_args {
    uint32_t *numbers;
    int64_t rows;
} fo_number_rows_args;

FO_KERNEL(fo_number_rows) {
    FO_EACH (row, args.rows) args.numbers[row] = (uint32_t)row;
}

#endif
