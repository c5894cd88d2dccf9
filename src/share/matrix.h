/* matrix.h: joins numbers, arrays and ML vectors into the rows of one matrix of floats.
 *
 * A null number is NaN. A null array or vector, or one of another length than the first, fails the
 * stream with a message that names its column. */
#ifndef FO_SHARE_MATRIX_H
#define FO_SHARE_MATRIX_H

#include "exec/schema.h"

typedef struct fo_matrix {
    fo_rep rep;
    struct fo_feature *features;
    size_t count;
    int64_t width;   /* once there has been a batch */
    uint64_t widths; /* a hash of each feature's */
} fo_matrix;

/* From (matrix float|double (N "name")...). */
fo_status fo_matrix_parse(const fo_schema *schema, const fo_node *node, fo_matrix *out,
                          fo_error *err);
/* The values, row by row. */
fo_column fo_matrix_fill(fo_matrix *matrix, fo_region *region, const fo_batch *batch);

#endif
