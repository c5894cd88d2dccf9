/* nest.h: builds arrays, maps and structs from their leaves, as the bytes of Spark's unsafe
 * formats.
 *
 * It works up from the leaves, a field at a time, so no kernel recurses. Each level of nesting
 * copies the bytes once. */
#ifndef FO_FORMATS_PARQUET_NEST_H
#define FO_FORMATS_PARQUET_NEST_H

#include "formats/parquet/field.h"
#include "formats/parquet/leaf_kernels.h"

/* The field's `count` values in a batch, given all of the batch's leaves. What the column does not
 * share with those goes in `region`. */
fo_status fo_nest(fo_stream *stream, const fo_field *field, const fo_leaf *leaves, int64_t count,
                  fo_region *region, fo_column *out, fo_error *err);

#endif
