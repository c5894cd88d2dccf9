/* folds.h: for an operator that fills the state of a fold's groups itself. */
#ifndef FO_EXEC_TOTALS_FOLDS_H
#define FO_EXEC_TOTALS_FOLDS_H

#include "exec/totals.h"
#include "runtime/fold.h"

/* How a total whose state is a fo_fold takes the rows of `batch`. */
fo_folding fo_total_folding(const fo_total *total, fo_region *region, const fo_batch *batch);

#endif
