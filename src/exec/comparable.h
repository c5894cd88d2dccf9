/* comparable.h: arrays, maps and structs as bytes that compare in Spark's order of the values, so
 * that sorts treat them as strings. */
#ifndef FO_EXEC_COMPARABLE_H
#define FO_EXEC_COMPARABLE_H

#include "column/batch.h"

/* `form` is the column's fo_forms, on the host. The result is in `region`, and shares the column's
 * nulls. */
fo_column fo_comparable_bytes(fo_region *region, fo_bytes form, fo_column column, int64_t rows);

#endif
