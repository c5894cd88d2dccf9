/* prefix_kernels.h: each warp takes one tile of the rows. A first kernel totals each tile, and once
 * those totals are summed a second one knows where its tile's results start. */
#ifndef FO_COLUMN_PREFIX_KERNELS_H
#define FO_COLUMN_PREFIX_KERNELS_H

#include "runtime/grid.h"

typedef struct fo_tiles {
    int64_t rows, count, rows_each;
} fo_tiles;

/* Every lane takes each turn, as warp primitives need; `inside` says whether it has a row. */
#define FO_EACH_IN_TILE(row, inside, tiles, tile)                                                  \
    for (int64_t row = (tile) * (tiles).rows_each + fo_lane(), inside,                             \
                 end = FO_MIN(((tile) + 1) * (tiles).rows_each, (tiles).rows);                     \
         (inside) = (row) < end, (row) - fo_lane() < end; (row) += FO_WARP)

typedef struct fo_sum_tiles_args {
    fo_tiles tiles;
    const int64_t *values;
    int64_t *totals;
} fo_sum_tiles_args;

FO_KERNEL(fo_sum_tiles) {
    FO_EACH_WARP (tile, args.tiles.count) {
        uint64_t sum = 0;
        FO_EACH_IN_TILE (row, inside, args.tiles, tile) sum += inside ? args.values[row] : 0;
        sum = fo_warp_sum(sum);
        if (fo_lane() == 0) args.totals[tile] = (int64_t)sum;
    }
}

typedef struct fo_scan_tiles_args {
    fo_tiles tiles;
    const int64_t *starts; /* NULL for a single tile */
    int64_t *values;
} fo_scan_tiles_args;

FO_KERNEL(fo_scan_tiles) {
    FO_EACH_WARP (tile, args.tiles.count) {
        uint64_t before = args.starts ? args.starts[tile] : 0;
        FO_EACH_IN_TILE (row, inside, args.tiles, tile) {
            uint64_t value = inside ? args.values[row] : 0, through = fo_warp_running_sum(value);
            if (inside) args.values[row] = (int64_t)(before + through - value);
            before += fo_shuffle64(through, FO_WARP - 1);
        }
        if (tile == args.tiles.count - 1 && fo_lane() == 0)
            args.values[args.tiles.rows] = (int64_t)before;
    }
}

typedef struct fo_count_marks_args {
    fo_tiles tiles;
    const uint8_t *marks;
    uint8_t wanted;
    int64_t *starts; /* for each tile; NULL for a single one */
    uint32_t *selected;
} fo_count_marks_args, fo_select_marks_args;

FO_KERNEL(fo_count_marks) {
    FO_EACH_WARP (tile, args.tiles.count) {
        uint64_t count = 0;
        FO_EACH_IN_TILE (row, inside, args.tiles, tile)
            count += inside && args.marks[row] == args.wanted;
        count = fo_warp_sum(count);
        if (fo_lane() == 0) args.starts[tile] = (int64_t)count;
    }
}

FO_KERNEL(fo_select_marks) {
    FO_EACH_WARP (tile, args.tiles.count) {
        int64_t next = args.starts ? args.starts[tile] : 0;
        FO_EACH_IN_TILE (row, inside, args.tiles, tile) {
            bool chosen = inside && args.marks[row] == args.wanted;
            uint32_t lanes = fo_ballot(chosen);
            /* A CPU writes regardless, which spares it a branch that it cannot predict. */
            if (!FO_GPU || chosen) args.selected[next + fo_lanes_before(lanes)] = (uint32_t)row;
            next += FO_GPU ? fo_popcount(lanes) : chosen;
        }
    }
}

typedef struct fo_count_buckets_args {
    fo_tiles tiles;
    const uint32_t *buckets;
    int64_t *places; /* for each bucket, for each tile */
    uint32_t *order; /* NULL while counting */
} fo_count_buckets_args;

FO_KERNEL(fo_count_buckets) {
    FO_EACH_WARP (tile, args.tiles.count) {
        FO_EACH_IN_TILE (row, inside, args.tiles, tile) {
            uint32_t bucket = inside ? args.buckets[row] : UINT32_MAX, peers = fo_match(bucket);
            int64_t *place = args.places + (inside ? bucket * args.tiles.count + tile : 0);
            if (inside && args.order) args.order[*place + fo_lanes_before(peers)] = (uint32_t)row;
            fo_warp_sync();
            if (inside && fo_lanes_before(peers) == 0) *place += FO_GPU ? fo_popcount(peers) : 1;
            fo_warp_sync();
        }
    }
}

typedef struct fo_bucket_ends_args {
    const int64_t *places;
    int64_t buckets, tiles;
    int64_t *ends;
} fo_bucket_ends_args;

FO_KERNEL(fo_bucket_ends) {
    FO_EACH (bucket, args.buckets) args.ends[bucket] = args.places[(bucket + 1) * args.tiles - 1];
}

#endif
