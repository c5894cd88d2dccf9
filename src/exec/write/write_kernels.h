/* write_kernels.h: finds the rows that belong to another folder or bucket than the one before. */
#ifndef FO_EXEC_WRITE_WRITE_KERNELS_H
#define FO_EXEC_WRITE_WRITE_KERNELS_H

#include "runtime/cell.h"
#include "runtime/grid.h"

typedef struct fo_mark_changes_args {
    fo_column key;
    fo_column before; /* the row before the first; without values, there is none */
    int64_t rows;
    uint8_t *marks;
} fo_mark_changes_args;

FO_KERNEL(fo_mark_changes) {
    FO_EACH (row, args.rows) {
        const fo_column *earlier = row ? &args.key : &args.before;
        if (!earlier->values || !fo_cell_equal(&args.key, row, earlier, row ? row - 1 : 0))
            args.marks[row] = true;
    }
}

#endif
