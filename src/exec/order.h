/* order.h: an ORDER BY, applied to batches. Results are device memory in `region`. */
#ifndef FO_EXEC_ORDER_H
#define FO_EXEC_ORDER_H

#include "exec/schema.h"
#include "runtime/sort_key.h"

typedef struct fo_order {
    size_t count, *columns;
    bool *descending, *nulls_first;
    fo_bytes *forms; /* as fo_schema_form gives them; may be NULL if no key is nested */
} fo_order;

/* From (keys ORDER...). */
fo_status fo_order_parse(fo_operator *op, const fo_schema *schema, const fo_node *keys,
                         fo_order *out, fo_error *err);

/* The keys as kernels read them, from these `columns`; NULL picks the batch's first. A nested key
 * is rewritten as bytes that compare in its order. */
const fo_sort_key *fo_order_keys(const fo_order *order, fo_region *region, const fo_batch *batch,
                                 const size_t *columns);

/* The numbers of the batch's rows, in order. Takes n log n time and 36 bytes a row. */
uint32_t *fo_order_sort(const fo_order *order, fo_stream *stream, fo_region *region,
                        const fo_batch *batch);

/* The same by one column. Nulls come first. */
uint32_t *fo_order_sort_column(fo_stream *stream, fo_region *region, fo_column column, int64_t rows,
                               bool descending);

/* Of the `count` values that are not null: the highest 64 bits of each, in a form that compares as
 * an unsigned number. An integer has its sign bit flipped. */
typedef struct fo_key_range {
    uint64_t least, greatest;
    int64_t count;
} fo_key_range;

fo_key_range fo_order_range(fo_stream *stream, fo_region *region, fo_column column, int64_t rows);

/* For each row, how many of `bounds` come before it. Those are sorted, and have only the keys. */
uint32_t *fo_order_find_ranges(const fo_order *order, fo_stream *stream, fo_region *region,
                               const fo_batch *batch, const fo_batch *bounds);

#endif
