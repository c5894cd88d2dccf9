/* group_limit_kernels.h: which rows are, or may yet be, among the first of their partition. */
#ifndef FO_EXEC_WINDOW_GROUP_LIMIT_KERNELS_H
#define FO_EXEC_WINDOW_GROUP_LIMIT_KERNELS_H

#include "runtime/grid.h"
#include "runtime/sort_key.h"
#include "runtime/window.h"

typedef struct fo_mark_leaders_args {
    fo_standing standing;
    fo_ranking ranking;
    int64_t limit;
    uint8_t *leads;    /* whether the row is within the limit */
    uint8_t *cuts_off; /* whether it is the one that fills its partition */
} fo_mark_leaders_args;

FO_KERNEL(fo_mark_leaders) {
    FO_EACH (row, args.standing.rows) {
        int64_t rank = fo_rank_of(&args.standing, args.ranking, row);
        args.leads[row] = rank <= args.limit;
        args.cuts_off[row] =
            args.ranking == FO_DENSE_RANK
                ? rank == args.limit && row == fo_run_start(args.standing.peers, row)
                : fo_rank_of(&args.standing, FO_ROW_NUMBER, row) == args.limit;
    }
}

typedef struct fo_mark_contenders_args {
    const fo_sort_key *keys, *cutoffs;
    int32_t first_key, key_count;
    int64_t rows, cutoff_count;
    const uint32_t *groups; /* NULL if all rows are in group 0 */
    bool ties_contend;
    uint8_t *contends;
} fo_mark_contenders_args;

FO_KERNEL(fo_mark_contenders) {
    FO_EACH (row, args.rows) {
        uint32_t group = args.groups ? args.groups[row] : 0;
        args.contends[row] =
            group >= args.cutoff_count ||
            fo_compare_rows(args.keys + args.first_key, row, args.cutoffs + args.first_key, group,
                            args.key_count - args.first_key) < (int32_t)args.ties_contend;
    }
}

#endif
