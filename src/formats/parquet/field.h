/* field.h: one column of a scan's output, and how to get it from what the file stores.
 * docs/parquet.md has the notation. */
#ifndef FO_FORMATS_PARQUET_FIELD_H
#define FO_FORMATS_PARQUET_FIELD_H

#include "base/node.h"
#include "column/batch.h"
#include "formats/parquet/value_kernels.h"

typedef struct fo_field {
    fo_conversion how; /* only `rep` is set, unless the column is stored */
    bool is_stored, is_optional;
    const fo_node *constant; /* of a column that is not stored; NULL for nulls */
} fo_field;

fo_status fo_field_parse(const fo_node *node, fo_field *out, fo_error *err);
/* The values of a column that is not stored. `rows` is at least 1. */
fo_column fo_field_repeat(const fo_field *field, fo_stream *stream, fo_region *region,
                          int64_t rows);

#endif
