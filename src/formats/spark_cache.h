/* spark_cache.h: the batches in which Spark keeps a cached DataFrame.
 *
 * A column is its number of nulls and their positions, then, unless its type is complex, the number
 * of a compression scheme, and then the values that are not null. A batch may have come back from
 * disk, so damage gives FO_CORRUPT. */
#ifndef FO_FORMATS_SPARK_CACHE_H
#define FO_FORMATS_SPARK_CACHE_H

#include "base/node.h"

/* Replaces `out` by a block (column/block.h) of the `rows` in `columns`. Those lie one after
 * another, each behind its size as 4 bytes, and `types` is their (types TYPE...). */
fo_status fo_spark_cache_to_block(const fo_node *types, fo_bytes columns, int64_t rows, fo_buf *out,
                                  fo_error *err);

#endif
