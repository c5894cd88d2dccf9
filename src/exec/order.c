#include "exec/order.h"

#include "exec/comparable.h"
#include "exec/order_kernels.h"

fo_status fo_order_parse(fo_operator *op, const fo_schema *schema, const fo_node *keys,
                         fo_order *out, fo_error *err) {
    size_t count = fo_node_arity(keys);
    *out = (fo_order){0, FO_NEW(&op->arena, size_t, count), FO_NEW(&op->arena, bool, count),
                      FO_NEW(&op->arena, bool, count), FO_NEW(&op->arena, fo_bytes, count)};
    if (!out->columns || !out->descending || !out->nulls_first || !out->forms)
        return fo_fail(err, FO_NO_MEMORY, "no memory for sort keys");
    FO_EACH_NODE (key, keys) {
        FO_TRY(fo_schema_key(schema, fo_node_at(key, 0), &out->columns[out->count], err));
        FO_TRY(fo_schema_form(schema, out->columns[out->count], &out->forms[out->count], err));
        out->descending[out->count] = fo_node_find(key, "descending") != NULL;
        out->nulls_first[out->count++] = fo_node_find(key, "nulls-first") != NULL;
    }
    return FO_OK;
}

const fo_sort_key *fo_order_keys(const fo_order *order, fo_region *region, const fo_batch *batch,
                                 const size_t *columns) {
    fo_sort_key *keys = fo_region_host(region, order->count * sizeof *keys);
    for (size_t k = 0; keys && k < order->count; k++) {
        fo_column column = batch->columns[columns ? columns[k] : k];
        if (order->forms && order->forms[k].len)
            column = fo_comparable_bytes(region, order->forms[k], column, batch->rows);
        keys[k] = (fo_sort_key){column, order->descending[k], order->nulls_first[k]};
    }
    return fo_region_upload(region, keys, order->count * sizeof *keys);
}

uint32_t *fo_order_sort(const fo_order *order, fo_stream *stream, fo_region *region,
                        const fo_batch *batch) {
    int64_t rows = batch->rows, bits = 0;
    for (size_t k = 0; k < order->count; k++)
        bits += fo_key_bits(&batch->columns[order->columns[k]]);
    fo_region *scratch = fo_region_new(stream);
    fo_merge_runs_args args = {
        .keys = fo_order_keys(order, scratch, batch, order->columns),
        .key_count = (int32_t)order->count,
        .prefix_decides = bits <= FO_PREFIX_BITS,
        .rows = rows,
        .from = FO_ALLOC(scratch, fo_u128, rows),
        .to = FO_ALLOC(scratch, fo_u128, rows),
        .order = FO_ALLOC(region, uint32_t, rows),
    };
    fo_stream_launch_builtin(stream, &fo_start_runs, rows / FO_FIRST_RUN + 1, &args);
    for (args.run = FO_FIRST_RUN; args.run < rows; args.run *= 2) {
        args.share = stream->device->is_gpu ? FO_FIRST_RUN : 2 * args.run;
        fo_stream_launch_builtin(stream, &fo_merge_runs, rows / args.share + 1, &args);
        fo_u128 *merged = args.to;
        args.to = args.from;
        args.from = merged;
    }
    fo_stream_launch_builtin(stream, &fo_take_order, rows, &args);
    fo_region_release(scratch);
    return args.order;
}

uint32_t *fo_order_find_ranges(const fo_order *order, fo_stream *stream, fo_region *region,
                               const fo_batch *batch, const fo_batch *bounds) {
    uint32_t *ranges = FO_ALLOC(region, uint32_t, batch->rows);
    FO_LAUNCH(stream, fo_find_ranges, batch->rows,
              fo_order_keys(order, region, batch, order->columns),
              fo_order_keys(order, region, bounds, NULL), (int32_t)order->count, batch->rows,
              bounds->rows, ranges);
    return ranges;
}
