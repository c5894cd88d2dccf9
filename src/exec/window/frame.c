#include "exec/window/frame.h"

#include "exec/window/frame_kernels.h"

enum { EDGES_PER_THREAD = 64 };

static fo_status parse_edge(const fo_schema *schema, const fo_window_keys *keys,
                            const fo_node *node, fo_edge *out, fo_error *err) {
    size_t column = 0;
    fo_edge_kind kind = fo_node_is(node, "rows")    ? FO_EDGE_ROWS
                        : fo_node_is(node, "range") ? FO_EDGE_RANGE
                        : fo_node_is(node, "peers") ? FO_EDGE_PEERS
                                                    : FO_EDGE_PARTITION;
    if (kind == FO_EDGE_RANGE) {
        if (keys->order.count != keys->partition_keys + 1)
            return fo_fail(err, FO_INVALID, "a range needs exactly one key to order by");
        FO_TRY(fo_schema_key(schema, fo_node_at(node, 1), &column, err));
    }
    *out = (fo_edge){kind, fo_node_int(fo_node_at(node, 1), 0), column};
    return FO_OK;
}

fo_status fo_frame_parse(const fo_schema *schema, const fo_window_keys *keys, const fo_node *node,
                         fo_frame *out, fo_error *err) {
    FO_TRY(parse_edge(schema, keys, fo_node_at(node, 1), &out->lower, err));
    return parse_edge(schema, keys, fo_node_at(node, 2), &out->upper, err);
}

bool fo_frame_is_whole(const fo_frame *frame) {
    return frame->lower.kind == FO_EDGE_PARTITION && frame->upper.kind == FO_EDGE_PARTITION;
}

int64_t fo_frame_most_rows(const fo_frame *frame) {
    bool slides = frame->lower.kind == FO_EDGE_ROWS && frame->upper.kind == FO_EDGE_ROWS;
    return slides ? frame->upper.offset - frame->lower.offset + 1 : FO_BATCH_MAX_ROWS;
}

/* Raises each edge to the highest before it. Spark's edges never move back, though a bound can: an
 * integer wraps around, a month is short, or the clocks change. */
static void keep_rising(fo_stream *stream, fo_region *region, uint32_t *edges, int64_t count) {
    int64_t share = stream->device->is_gpu ? EDGES_PER_THREAD : count;
    int64_t parts = (count + share - 1) / share;
    uint32_t *peaks = parts > 1 ? FO_ALLOC(region, uint32_t, parts) : NULL;
    FO_LAUNCH(stream, fo_raise_edges, parts, edges, count, share, NULL, peaks);
    if (!peaks) return;
    keep_rising(stream, region, peaks, parts);
    FO_LAUNCH(stream, fo_raise_edges, parts, edges, count, share, peaks, NULL);
}

static uint32_t *find_edges(fo_edge edge, const uint32_t *ends, const fo_order *order,
                            fo_stream *stream, fo_region *region, const fo_batch *batch,
                            const fo_standing *standing) {
    fo_find_edges_args args = {.standing = *standing,
                               .edge = edge,
                               .ends = ends,
                               .edges = FO_ALLOC(region, uint32_t, batch->rows)};
    if (edge.kind == FO_EDGE_RANGE) {
        size_t last = order->count - 1;
        args.key = args.bound = (fo_sort_key){.column = batch->columns[order->columns[last]],
                                              .descending = order->descending[last],
                                              .nulls_first = order->nulls_first[last]};
        args.bound.column = batch->columns[edge.column];
    }
    fo_stream_launch_builtin(stream, &fo_find_edges, batch->rows, &args);
    if (edge.kind == FO_EDGE_RANGE) keep_rising(stream, region, args.edges, batch->rows);
    return args.edges;
}

fo_frames fo_frame_apply(const fo_frame *frame, const fo_window_keys *keys, fo_stream *stream,
                         fo_region *region, const fo_batch *batch, const fo_standing *standing) {
    uint32_t *ends = find_edges(frame->upper, NULL, &keys->order, stream, region, batch, standing);
    return (fo_frames){
        batch->rows, find_edges(frame->lower, ends, &keys->order, stream, region, batch, standing),
        ends};
}

void fo_frames_mark_used_bounds(const fo_frames *frames, fo_stream *stream, fo_region *region,
                                const fo_standing *standing, fo_column *out) {
    out[0] = fo_column_alloc(region, FO_BOOL, frames->rows, false);
    out[1] = fo_column_alloc(region, FO_BOOL, frames->rows, false);
    FO_LAUNCH(stream, fo_mark_used_bounds, frames->rows, standing->partitions, *frames,
              out[0].values, out[1].values);
}
