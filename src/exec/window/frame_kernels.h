/* frame_kernels.h: finds where each row's frame starts and ends. */
#ifndef FO_EXEC_WINDOW_FRAME_KERNELS_H
#define FO_EXEC_WINDOW_FRAME_KERNELS_H

#include "runtime/grid.h"
#include "runtime/sort_key.h"
#include "runtime/window.h"

typedef struct fo_find_edges_args {
    fo_standing standing;
    fo_edge edge;
    fo_sort_key key, bound;
    const uint32_t *ends; /* NULL while the ends themselves are being found */
    uint32_t *edges;
} fo_find_edges_args;

/* Whether `other` comes before the edge of the frame of `row`. */
FO_INLINE bool fo_precedes_edge(const fo_find_edges_args *args, int64_t other, int64_t row) {
    return fo_compare_rows(&args->key, other, &args->bound, row, 1) < (args->ends ? 0 : 1);
}

/* Steps away from the row in strides that double, so the cost depends on the frame's size and not
 * on the partition's. */
FO_INLINE int64_t fo_search_edge(const fo_find_edges_args *args, int64_t row, int64_t low,
                                 int64_t high) {
    for (int64_t probe = row, stride = 1; low < high; stride *= 2) {
        if (fo_precedes_edge(args, probe, row)) {
            low = probe + 1;
            probe += FO_MIN(stride, (high - probe + 1) / 2);
        } else {
            high = probe;
            probe -= FO_MIN(stride, (probe - low + 1) / 2);
        }
        stride = FO_MIN(stride, INT32_MAX);
    }
    return low;
}

FO_KERNEL(fo_find_edges) {
    bool is_end = !args.ends;
    FO_EACH (row, args.standing.rows) {
        int64_t first = fo_run_start(args.standing.partitions, row);
        int64_t end = fo_run_end(args.standing.partitions, row), edge = is_end ? end : first;
        if (args.edge.kind == FO_EDGE_ROWS)
            edge = FO_MAX(row + args.edge.offset + is_end, first);
        else if (args.edge.kind == FO_EDGE_RANGE)
            edge = fo_search_edge(&args, row, first, end);
        else if (args.edge.kind == FO_EDGE_PEERS)
            edge = args.standing.peers.starts[args.standing.peers.numbers[row] + is_end];
        if (!is_end) end = args.ends[row];
        args.edges[row] = (uint32_t)FO_MIN(edge, end);
    }
}

typedef struct fo_raise_edges_args {
    uint32_t *edges;
    int64_t count, share;
    const uint32_t *reached; /* the highest edge up to the end of each share, once that is known */
    uint32_t *peaks;         /* takes the highest edge of each share, until then */
} fo_raise_edges_args;

FO_KERNEL(fo_raise_edges) {
    FO_EACH (part, (args.count + args.share - 1) / args.share) {
        uint32_t highest = args.reached && part > 0 ? args.reached[part - 1] : 0;
        int64_t end = FO_MIN((part + 1) * args.share, args.count);
        for (int64_t i = part * args.share; i < end; i++)
            args.edges[i] = highest = FO_MAX(highest, args.edges[i]);
        if (args.peaks) args.peaks[part] = highest;
    }
}

typedef struct fo_mark_used_bounds_args {
    fo_runs partitions;
    fo_frames frames;
    bool *lower, *upper;
} fo_mark_used_bounds_args;

/* Spark computes the upper bound while rows are left to take in, and the lower one if it has a row
 * to compare with: one in the frame before, or one that it takes in. */
FO_KERNEL(fo_mark_used_bounds) {
    FO_EACH (row, args.frames.rows) {
        bool is_first = row == fo_run_start(args.partitions, row);
        args.lower[row] = (is_first ? row : args.frames.first[row - 1]) < args.frames.end[row];
        args.upper[row] = is_first || args.frames.end[row - 1] < fo_run_end(args.partitions, row);
    }
}

#endif
