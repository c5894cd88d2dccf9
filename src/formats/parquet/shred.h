/* shred.h: takes arrays, maps and structs apart into their leaves: the reverse of nest.h.
 *
 * It works down from the column a field at a time, so no kernel recurses. Strings stay put. */
#ifndef FO_FORMATS_PARQUET_SHRED_H
#define FO_FORMATS_PARQUET_SHRED_H

#include "formats/parquet/field.h"
#include "formats/parquet/leaf_kernels.h"

/* Fills the field's own among `leaves`. What they do not share with `column` goes in `region`. */
void fo_shred(fo_region *region, const fo_field *field, fo_column column, int64_t rows,
              fo_leaf *leaves);

#endif
