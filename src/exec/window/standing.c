#include "exec/window/standing.h"

#include "column/prefix.h"
#include "exec/window/standing_kernels.h"

fo_status fo_window_keys_parse(fo_operator *op, const fo_schema *schema, const fo_node *description,
                               fo_window_keys *out, fo_error *err) {
    FO_TRY(fo_order_parse(op, schema, fo_node_find(description, "keys"), &out->order, err));
    out->partition_keys = (size_t)fo_node_int(fo_node_value(description, "partition-keys"), 0);
    if (out->partition_keys <= out->order.count) return FO_OK;
    return fo_fail(err, FO_INVALID, "a window has more partition keys than keys");
}

bool fo_ranking_parse(const fo_node *node, fo_ranking *out) {
    static const char *const names[] = {
        [FO_ROW_NUMBER] = "row_number",     [FO_RANK] = "rank",
        [FO_DENSE_RANK] = "dense_rank",     [FO_NTILE] = "ntile",
        [FO_PERCENT_RANK] = "percent_rank", [FO_CUME_DIST] = "cume_dist",
    };
    for (size_t i = 0; i < FO_COUNT(names); i++) {
        if (!fo_node_is(node, names[i])) continue;
        *out = (fo_ranking)i;
        return true;
    }
    return false;
}

static fo_runs allocate_runs(fo_region *region, int64_t rows) {
    return (fo_runs){FO_ALLOC(region, uint32_t, rows), FO_ALLOC(region, uint32_t, rows + 1)};
}

fo_standing fo_standing_find(const fo_window_keys *keys, fo_stream *stream, fo_region *region,
                             const fo_batch *batch) {
    int64_t rows = batch->rows;
    fo_region *scratch = fo_region_new(stream);
    fo_mark_runs_args args = {
        .keys = fo_order_keys(&keys->order, scratch, batch, keys->order.columns),
        .partition_keys = (int32_t)keys->partition_keys,
        .order_keys = (int32_t)(keys->order.count - keys->partition_keys),
        .marks = FO_ALLOC(scratch, int64_t, rows + 1),
        .standing = {rows, allocate_runs(region, rows), allocate_runs(region, rows)},
    };
    fo_stream_launch_builtin(stream, &fo_mark_runs, rows, &args);
    fo_prefix_sum(stream, args.marks, rows);
    fo_stream_launch_builtin(stream, &fo_number_runs, rows, &args);
    fo_region_release(scratch);
    return args.standing;
}

int64_t fo_standing_partitions(const fo_standing *standing, fo_stream *stream) {
    uint32_t last = 0, *numbers = standing->partitions.numbers;
    if (numbers) fo_stream_download(stream, &last, numbers + standing->rows - 1, sizeof last);
    return (int64_t)last + 1;
}

fo_column fo_standing_rank(const fo_standing *standing, fo_stream *stream, fo_region *region,
                           fo_ranking ranking, int64_t tiles) {
    bool is_share = ranking == FO_PERCENT_RANK || ranking == FO_CUME_DIST;
    fo_column ranks = fo_column_alloc(region, is_share ? FO_F64 : FO_I32, standing->rows, false);
    FO_LAUNCH(stream, fo_rank_rows, standing->rows, *standing, ranking, (uint32_t)tiles, ranks);
    return ranks;
}

int64_t fo_last_partition(const fo_window_keys *keys, fo_stream *stream, const fo_batch *earlier,
                          const fo_batch *batch) {
    const fo_order *order = &keys->order;
    fo_region *scratch = fo_region_new(stream);
    int64_t start, *found = FO_ALLOC(scratch, int64_t, 1);
    FO_LAUNCH(stream, fo_find_last_partition, 1,
              fo_order_keys(order, scratch, batch, order->columns),
              earlier ? fo_order_keys(order, scratch, earlier, order->columns) : NULL,
              (int32_t)keys->partition_keys, batch->rows, found);
    fo_stream_download(stream, &start, found, sizeof start);
    fo_region_release(scratch);
    return start;
}
