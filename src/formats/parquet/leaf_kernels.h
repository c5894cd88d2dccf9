/* leaf_kernels.h: some rows of a stored column, decoded. It has an entry for each value, and for
 * each null or empty thing above where a value would be. */
#ifndef FO_FORMATS_PARQUET_LEAF_KERNELS_H
#define FO_FORMATS_PARQUET_LEAF_KERNELS_H

#include "runtime/layout.h"

/* The leaf of a flat field is that field's column. */
typedef struct fo_leaf {
    fo_column column;       /* `valid` has the definition levels; NULL if every entry is a value */
    const uint8_t *repeats; /* the repetition levels; NULL if each entry is a row */
    int64_t entries;
} fo_leaf;

#endif
