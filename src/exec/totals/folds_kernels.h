/* folds_kernels.h: folds each group's rows.
 *
 * A CPU takes the rows as they come, and so has Spark's very bits. A card first brings each group's
 * rows together and cuts them into pieces. A thread folds each piece, and a group's pieces are then
 * joined in order, as Spark merges the buffers of its tasks. */
#ifndef FO_EXEC_TOTALS_FOLDS_KERNELS_H
#define FO_EXEC_TOTALS_FOLDS_KERNELS_H

#include "runtime/fold.h"
#include "runtime/grid.h"

typedef struct fo_fold_pieces_args {
    fo_folding how;
    int64_t rows;
    const uint32_t *groups; /* NULL when all rows are in group 0 */
    const uint32_t *order;  /* NULL to take the rows as they come */
    int64_t piece_rows;     /* a power of two */
    fo_fold *state;
    fo_fold *pieces; /* for each multiple of `piece_rows` that falls within a group, what follows */
} fo_fold_pieces_args, fo_merge_pieces_args;

FO_INLINE int64_t fo_row_at(const fo_fold_pieces_args *args, int64_t at) {
    return args->order ? args->order[at] : at;
}

/* UINT32_MAX outside the rows. */
FO_INLINE uint32_t fo_group_at(const fo_fold_pieces_args *args, int64_t at) {
    if (at < 0 || at >= args->rows) return UINT32_MAX;
    return args->groups ? args->groups[fo_row_at(args, at)] : 0;
}

FO_INLINE bool fo_opens_group(const fo_fold_pieces_args *args, int64_t at) {
    return fo_group_at(args, at - 1) != fo_group_at(args, at);
}

#if FO_GPU

FO_INLINE void fo_fold_piece(const fo_fold_pieces_args *args, fo_fold *into, int64_t at) {
    uint32_t group = fo_group_at(args, at);
    fo_fold fold = *into;
    do fo_fold_row(&args->how, &fold, fo_row_at(args, at++));
    while (at & (args->piece_rows - 1) && fo_group_at(args, at) == group);
    *into = fold;
}

/* The pieces within groups are numbered on their own, so that they go to different threads. */
FO_KERNEL(fo_fold_pieces) {
    int64_t pieces = (args.rows + args.piece_rows - 1) / args.piece_rows;
    FO_EACH (i, pieces + args.rows) {
        int64_t at = i < pieces ? i * args.piece_rows : i - pieces;
        if (fo_opens_group(&args, at) == (i < pieces)) continue;
        fo_fold_piece(&args, i < pieces ? &args.pieces[i] : &args.state[fo_group_at(&args, at)],
                      at);
    }
}

#else

FO_KERNEL(fo_fold_pieces) {
    FO_EACH (row, args.rows) fo_fold_row(&args.how, &args.state[fo_group_at(&args, row)], row);
}

#endif

FO_KERNEL(fo_merge_pieces) {
    FO_EACH (i, (args.rows + args.piece_rows - 1) / args.piece_rows) {
        int64_t at = i * args.piece_rows;
        uint32_t group = fo_group_at(&args, at);
        if (fo_opens_group(&args, at) || fo_group_at(&args, at - args.piece_rows - 1) == group)
            continue;
        fo_fold fold = args.state[group];
        for (const fo_fold *piece = &args.pieces[i]; fo_group_at(&args, at) == group;
             at += args.piece_rows, piece++)
            fo_fold_join(&args.how, &fold, piece);
        args.state[group] = fold;
    }
}

typedef struct fo_finish_folds_args {
    const fo_fold *state;
    int64_t groups;
    int32_t word;
    fo_column values; /* nullable for a single value */
    bool empty_is_zero;
} fo_finish_folds_args;

FO_KERNEL(fo_finish_folds) {
    FO_EACH (group, args.groups) {
        int64_t fate = args.state[group].single.fate;
        bool valid = !args.values.valid || fate == FO_FOLD_HAS_VALUE ||
                     (fate == FO_FOLD_EMPTY && args.empty_is_zero);
        fo_cell_set_bits(&args.values, group, valid ? args.state[group].words[args.word] : 0);
        if (args.values.valid) args.values.valid[group] = valid;
    }
}

#endif
