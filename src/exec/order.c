#include "exec/order.h"

#include "column/gather.h"
#include "exec/comparable.h"
#include "exec/groups.h"
#include "exec/order_kernels.h"

/* Fewer rows are sorted sooner than their keys are studied. */
enum { FEWEST_TO_PACK = 256, SAMPLE_ROWS = 4096, ROWS_PER_THREAD = 64 };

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

static fo_sort_key *keys_on_host(const fo_order *order, fo_region *region, const fo_batch *batch,
                                 const size_t *columns) {
    fo_sort_key *keys = fo_region_host(region, order->count * sizeof *keys);
    for (size_t k = 0; keys && k < order->count; k++) {
        fo_column column = batch->columns[columns ? columns[k] : k];
        if (order->forms && order->forms[k].len)
            column = fo_comparable_bytes(region, order->forms[k], column, batch->rows);
        keys[k] = (fo_sort_key){column, order->descending[k], order->nulls_first[k]};
    }
    return keys;
}

const fo_sort_key *fo_order_keys(const fo_order *order, fo_region *region, const fo_batch *batch,
                                 const size_t *columns) {
    return fo_region_upload(region, keys_on_host(order, region, batch, columns),
                            order->count * sizeof(fo_sort_key));
}

/* Numbers the rows' strings, unless hardly any repeat among the first. */
static uint32_t *number_text(fo_groups *distinct, fo_stream *stream, fo_region *region,
                             fo_column text, int64_t rows) {
    uint32_t *numbers = FO_ALLOC(region, uint32_t, rows);
    for (int64_t first = 0, count; numbers && first < rows; first += count) {
        count = FO_MIN(rows - first, first ? stream->device->batch_rows : SAMPLE_ROWS);
        fo_batch *piece = fo_batch_new(stream, 1, count);
        if (!piece) return NULL;
        piece->columns[0] = fo_column_from(text, first);
        fo_stream_copy(stream, numbers + first,
                       fo_groups_find(distinct, stream, piece->region, piece),
                       (size_t)count * sizeof *numbers);
        fo_batch_release(piece);
        if (first == 0 && distinct->count > count - count / 16 - 1) return NULL;
    }
    return numbers;
}

/* Equal strings tie in any prefix, and leave no room in it for later keys. So strings that repeat
 * are replaced by their places among the distinct ones. */
static fo_column ranks_of_text(fo_stream *stream, fo_region *region, fo_column text, int64_t rows) {
    fo_groups distinct = {0};
    fo_region *scratch = fo_region_new(stream);
    const uint32_t *numbers = number_text(&distinct, stream, scratch, text, rows);
    if (numbers && distinct.keys) {
        /* A null comes first, so that its value is zero. */
        int64_t count = distinct.count;
        const uint32_t *sorted =
            fo_order_sort_column(stream, scratch, distinct.keys->columns[0], count, false);
        fo_column places = {FO_I32, fo_groups_of_one(stream, scratch, count), NULL};
        fo_column ranks = fo_column_alloc(scratch, FO_I32, count, false);
        fo_column_scatter(stream, ranks, places, sorted, count);
        fo_column ranked = fo_column_alloc(region, FO_I32, rows, false);
        fo_column_gather(stream, ranked, ranks, numbers, rows);
        text = (fo_column){FO_I32, ranked.values, text.valid};
    }
    fo_groups_release(&distinct);
    fo_region_release(scratch);
    return text;
}

fo_key_range fo_order_range(fo_stream *stream, fo_region *region, fo_column column, int64_t rows) {
    fo_key_extent extent, *found = FO_ZEROS(region, fo_key_extent, 1);
    FO_LAUNCH(stream, fo_measure_key, rows / ROWS_PER_THREAD + 1, column, rows, found);
    fo_stream_download(stream, &extent, found, sizeof extent);
    return (fo_key_range){extent.count ? ~extent.inverted_least : 0, extent.greatest,
                          (int64_t)extent.count};
}

static fo_key_packing packing_of(fo_stream *stream, fo_region *region, fo_column column,
                                 int64_t rows) {
    fo_key_range range = fo_order_range(stream, region, column, rows);
    int32_t unused = fo_leading_zeros((range.greatest - range.least) | 1);
    return (fo_key_packing){range.least, FO_MIN(unused, 8 * fo_rep_width(column.rep))};
}

/* Narrows the keys that reach the prefix, unless they fit it already. Says if they now do. */
static bool pack_keys(fo_stream *stream, fo_region *region, fo_sort_key *keys,
                      fo_key_packing *packings, size_t count, int64_t rows) {
    int64_t bits = 0;
    for (size_t k = 0; k < count; k++) bits += fo_key_bits(&keys[k].column);
    if (bits <= FO_PREFIX_BITS || rows < FEWEST_TO_PACK) return bits <= FO_PREFIX_BITS;
    bits = 0;
    for (size_t k = 0; k < count && bits <= FO_PREFIX_BITS; k++) {
        fo_column *column = &keys[k].column;
        if (column->rep == FO_TEXT) *column = ranks_of_text(stream, region, *column, rows);
        if (column->rep != FO_TEXT) packings[k] = packing_of(stream, region, *column, rows);
        bits += fo_key_bits(column) - packings[k].unused;
    }
    return bits <= FO_PREFIX_BITS;
}

uint32_t *fo_order_sort(const fo_order *order, fo_stream *stream, fo_region *region,
                        const fo_batch *batch) {
    int64_t rows = batch->rows;
    fo_region *scratch = fo_region_new(stream);
    fo_sort_key *keys = keys_on_host(order, scratch, batch, order->columns);
    fo_key_packing *packings = fo_region_host(scratch, order->count * sizeof *packings);
    bool fits = keys && packings && pack_keys(stream, scratch, keys, packings, order->count, rows);
    fo_merge_runs_args args = {
        .keys = fo_region_upload(scratch, keys, order->count * sizeof *keys),
        .packings = fo_region_upload(scratch, packings, order->count * sizeof *packings),
        .key_count = (int32_t)order->count,
        .prefix_decides = fits,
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

uint32_t *fo_order_sort_column(fo_stream *stream, fo_region *region, fo_column column, int64_t rows,
                               bool descending) {
    fo_batch *batch = fo_batch_new(stream, 1, rows);
    if (!batch) return NULL;
    batch->columns[0] = column;
    fo_order order = {1, (size_t[]){0}, &descending, (bool[]){true}, NULL};
    uint32_t *sorted = fo_order_sort(&order, stream, region, batch);
    fo_batch_release(batch);
    return sorted;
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
