/* speed_kernels.h: arithmetic on doubles and nothing else, to be timed. */
#ifndef FO_DEVICE_SPEED_KERNELS_H
#define FO_DEVICE_SPEED_KERNELS_H

#include "runtime/grid.h"

enum { FO_DOUBLES_IN_A_TURN = 4 };

typedef struct fo_churn_doubles_args {
    int64_t rows, turns;
    double factor, *results;
} fo_churn_doubles_args;

FO_KERNEL(fo_churn_doubles) {
    FO_EACH (row, args.rows) {
        double a = (double)row, b = -a;
        for (int64_t turn = 0; turn < args.turns; turn++) {
            a = a * args.factor + 1;
            b = b * args.factor + 2;
        }
        args.results[row] = a + b;
    }
}

#endif
