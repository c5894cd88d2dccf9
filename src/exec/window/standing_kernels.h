/* standing_kernels.h: finds the partitions and peers of sorted rows, and ranks the rows. */
#ifndef FO_EXEC_WINDOW_STANDING_KERNELS_H
#define FO_EXEC_WINDOW_STANDING_KERNELS_H

#include "runtime/grid.h"
#include "runtime/sort_key.h"
#include "runtime/window.h"

/* One running sum counts both kinds of run: partitions in the upper half of a word. */
#define FO_NEW_PEERS 1LL
#define FO_NEW_PARTITION (1LL << 32 | FO_NEW_PEERS)

typedef struct fo_mark_runs_args {
    const fo_sort_key *keys;
    int32_t partition_keys, order_keys;
    int64_t *marks;
    fo_standing standing;
} fo_mark_runs_args, fo_number_runs_args;

FO_KERNEL(fo_mark_runs) {
    const fo_sort_key *order = args.keys + args.partition_keys;
    FO_EACH (row, args.standing.rows) {
        if (row == 0 || fo_compare_rows(args.keys, row - 1, args.keys, row, args.partition_keys))
            args.marks[row] = FO_NEW_PARTITION;
        else
            args.marks[row] =
                fo_compare_rows(order, row - 1, order, row, args.order_keys) ? FO_NEW_PEERS : 0;
    }
}

/* `before` and `through` count the runs that have started, without this row and with it. */
FO_INLINE void fo_join_run(fo_runs runs, int64_t row, int64_t rows, uint32_t before,
                           uint32_t through) {
    runs.numbers[row] = through - 1;
    if (through != before) runs.starts[before] = (uint32_t)row;
    if (row == rows - 1) runs.starts[through] = (uint32_t)rows;
}

FO_KERNEL(fo_number_runs) {
    int64_t rows = args.standing.rows;
    FO_EACH (row, rows) {
        int64_t before = args.marks[row], through = args.marks[row + 1];
        fo_join_run(args.standing.partitions, row, rows, (uint32_t)(before >> 32),
                    (uint32_t)(through >> 32));
        fo_join_run(args.standing.peers, row, rows, (uint32_t)before, (uint32_t)through);
    }
}

typedef struct fo_find_last_partition_args {
    const fo_sort_key *keys, *earlier; /* the latter has the row before the first, or is NULL */
    int32_t key_count;
    int64_t rows, *start;
} fo_find_last_partition_args;

FO_KERNEL(fo_find_last_partition) {
    if (fo_thread() != 0) return;
    int64_t last = args.rows - 1, low = 0;
    for (int64_t high = last; low < high;) {
        int64_t probe = low + (high - low) / 2;
        if (fo_compare_rows(args.keys, probe, args.keys, last, args.key_count))
            low = probe + 1;
        else
            high = probe;
    }
    bool goes_on =
        args.earlier && !fo_compare_rows(args.earlier, 0, args.keys, last, args.key_count);
    *args.start = goes_on ? -1 : low;
}

typedef struct fo_rank_rows_args {
    fo_standing standing;
    fo_ranking ranking;
    uint32_t tiles;
    fo_column ranks;
} fo_rank_rows_args;

/* The first tiles take the rows that are left over, one each. */
FO_INLINE int32_t fo_tile_of(uint32_t position, uint32_t size, uint32_t tiles) {
    uint32_t each = size / tiles, larger = size % tiles;
    if (position < larger * (each + 1)) return (int32_t)(position / (each + 1) + 1);
    return (int32_t)((position - larger) / each + 1);
}

FO_KERNEL(fo_rank_rows) {
    const fo_standing *standing = &args.standing;
    double *shares = FO_VALUES(double, args.ranks);
    int32_t *ranks = FO_VALUES(int32_t, args.ranks);
    FO_EACH (row, standing->rows) {
        int64_t first = fo_run_start(standing->partitions, row);
        int64_t size = fo_run_end(standing->partitions, row) - first;
        if (args.ranking == FO_CUME_DIST)
            shares[row] = (double)(fo_run_end(standing->peers, row) - first) / (double)size;
        else if (args.ranking == FO_PERCENT_RANK)
            shares[row] =
                (double)(fo_run_start(standing->peers, row) - first) / (double)FO_MAX(size - 1, 1);
        else if (args.ranking == FO_NTILE)
            ranks[row] = fo_tile_of((uint32_t)(row - first), (uint32_t)size, args.tiles);
        else
            ranks[row] = (int32_t)fo_rank_of(standing, args.ranking, row);
    }
}

#endif
