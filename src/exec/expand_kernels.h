/* expand_kernels.h: constant columns, and the order that takes one row from each part in turn. */
#ifndef FO_EXEC_EXPAND_KERNELS_H
#define FO_EXEC_EXPAND_KERNELS_H

#include "runtime/cell.h"
#include "runtime/grid.h"

typedef struct fo_fill_column_args {
    fo_column column;
    int64_t rows;
    fo_u128 bits; /* of a number, or of a string's view */
} fo_fill_column_args;

FO_KERNEL(fo_fill_column) {
    FO_EACH (row, args.rows) {
        if (fo_rep_width(args.column.rep) == 16)
            FO_VALUES(fo_u128, args.column)[row] = args.bits;
        else
            fo_cell_set_bits(&args.column, row, (uint64_t)args.bits);
    }
}

typedef struct fo_take_turns_args {
    uint32_t *order;
    uint32_t parts, rows_each;
} fo_take_turns_args;

FO_KERNEL(fo_take_turns) {
    FO_EACH (i, (int64_t)args.parts * args.rows_each)
        args.order[i] = (uint32_t)i % args.parts * args.rows_each + (uint32_t)i / args.parts;
}

#endif
