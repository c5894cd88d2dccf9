/* window.h: where each row of a sorted batch stands: its partition, its peers and its frame. */
#ifndef FO_RUNTIME_WINDOW_H
#define FO_RUNTIME_WINDOW_H

#include "runtime/cell.h"

/* Runs of rows with equal keys, numbered from 0. */
typedef struct fo_runs {
    uint32_t *numbers; /* for each row */
    uint32_t *starts;  /* for each run, and then the number of rows */
} fo_runs;

/* Peers are the rows of one partition that ORDER BY does not tell apart. */
typedef struct fo_standing {
    int64_t rows;
    fo_runs partitions, peers;
} fo_standing;

/* Where a frame starts or ends: with the partition, with the row's peers, so many rows away, or at
 * the value of the ORDER BY key that a column gives for the row. */
typedef enum fo_edge_kind {
    FO_EDGE_PARTITION,
    FO_EDGE_PEERS,
    FO_EDGE_ROWS,
    FO_EDGE_RANGE
} fo_edge_kind;

typedef struct fo_edge {
    fo_edge_kind kind;
    int64_t offset;
    uint64_t column;
} fo_edge;

/* A row's frame is the rows from its `first` up to, but without, its `end`. Neither ever falls from
 * one row to the next. */
typedef struct fo_frames {
    int64_t rows;
    uint32_t *first, *end;
} fo_frames;

typedef enum fo_ranking {
    FO_ROW_NUMBER,
    FO_RANK,
    FO_DENSE_RANK,
    FO_NTILE,
    FO_PERCENT_RANK,
    FO_CUME_DIST,
} fo_ranking;

FO_INLINE int64_t fo_run_start(fo_runs runs, int64_t row) { return runs.starts[runs.numbers[row]]; }

FO_INLINE int64_t fo_run_end(fo_runs runs, int64_t row) {
    return runs.starts[runs.numbers[row] + 1];
}

/* One of the first three rankings. */
FO_INLINE int64_t fo_rank_of(const fo_standing *standing, fo_ranking ranking, int64_t row) {
    int64_t first = fo_run_start(standing->partitions, row);
    if (ranking == FO_DENSE_RANK)
        return standing->peers.numbers[row] - standing->peers.numbers[first] + 1;
    return (ranking == FO_RANK ? fo_run_start(standing->peers, row) : row) - first + 1;
}

/* Gives `row` the value of row `chosen`, or null if that is negative. */
FO_INLINE void fo_take_chosen(const fo_column *to, int64_t row, const fo_column *from,
                              int64_t chosen) {
    if (chosen < 0)
        fo_cell_set_null(to, row);
    else
        fo_cell_copy(to, row, from, chosen);
}

#endif
