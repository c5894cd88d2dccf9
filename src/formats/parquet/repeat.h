/* repeat.h: the columns of a scan that are one value, or null, in every row. */
#ifndef FO_FORMATS_PARQUET_REPEAT_H
#define FO_FORMATS_PARQUET_REPEAT_H

#include "formats/parquet/field.h"

/* The values of a field that is not read. `rows` is at least 1. */
fo_column fo_field_repeat(const fo_field *field, fo_stream *stream, fo_region *region,
                          int64_t rows);
/* Fills those of the batch's `columns` whose fields are not read. Their values are kept in
 * `*repeated`, which starts as NULL, for later batches to share. */
void fo_fields_repeat(const fo_field_tree *tree, fo_batch **repeated, const fo_batch *batch,
                      fo_column *columns);

#endif
