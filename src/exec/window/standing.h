/* standing.h: a window's PARTITION BY and ORDER BY, applied to rows that are sorted by them.
 * Results are device memory in `region`, and take linear time. */
#ifndef FO_EXEC_WINDOW_STANDING_H
#define FO_EXEC_WINDOW_STANDING_H

#include "exec/order.h"
#include "runtime/window.h"

typedef struct fo_window_keys {
    fo_order order;
    size_t partition_keys; /* so many of the first keys */
} fo_window_keys;

/* From (keys ORDER...) and (partition-keys COUNT). */
fo_status fo_window_keys_parse(fo_operator *op, const fo_schema *schema, const fo_node *description,
                               fo_window_keys *out, fo_error *err);
/* From `rank`, `(ntile 4)` and their like; false for anything else. */
bool fo_ranking_parse(const fo_node *node, fo_ranking *out);

fo_standing fo_standing_find(const fo_window_keys *keys, fo_stream *stream, fo_region *region,
                             const fo_batch *batch);
int64_t fo_standing_partitions(const fo_standing *standing, fo_stream *stream);
fo_column fo_standing_rank(const fo_standing *standing, fo_stream *stream, fo_region *region,
                           fo_ranking ranking, int64_t tiles);

/* The row at which the batch's last partition starts, or -1 if that is the partition of `earlier`:
 * the one row before the batch, or NULL. */
int64_t fo_last_partition(const fo_window_keys *keys, fo_stream *stream, const fo_batch *earlier,
                          const fo_batch *batch);

#endif
