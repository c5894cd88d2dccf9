/* tree_kernels.h: totals of every row's frame that cannot be differences: sums of doubles, whose
 * infinities and small terms would be lost, moments, bits, and the least and greatest values.
 *
 * A tree has the total of each aligned run of 2^level rows, and a frame is a few of those, from
 * left to right. A node lies at its run's midpoint, which no other run has. */
#ifndef FO_EXEC_WINDOW_TREE_KERNELS_H
#define FO_EXEC_WINDOW_TREE_KERNELS_H

#include "runtime/fold.h"
#include "runtime/grid.h"
#include "runtime/sort_key.h"
#include "runtime/window.h"

#define FO_LOWEST_LEVEL 3

/* A frame of so few rows is added up in their order, so its sum has Spark's very bits. */
#define FO_SHORT_FRAME 32

typedef struct fo_tree_args {
    fo_column values;         /* that are summed */
    const fo_sort_key *order; /* of the values of which one is chosen */
    bool latest_wins;         /* among equal ones */
    fo_folding folding;

    fo_frames frames;
    int32_t height; /* the tree's highest level so far */
    void *tree, *totals;
} fo_tree_args;

FO_INLINE int64_t fo_tree_node(int64_t first, int32_t level) {
    return (2 * first + (1LL << level)) >> FO_LOWEST_LEVEL;
}

/* The highest level that has a run which starts at `first` and does not pass `end`. */
FO_INLINE int32_t fo_tree_level(int64_t first, int64_t end, int32_t height) {
    int32_t aligned = fo_trailing_zeros((uint64_t)first | 1ULL << height);
    int32_t fits = 63 - fo_leading_zeros((uint64_t)(end - first));
    return FO_MIN(aligned, fits);
}

/* Makes the kernels NAME_level, which adds a level, and NAME_frames, of a STATE that is all zeros
 * for no rows, NAME_add(args, state, row) and NAME_merge(args, earlier, later).
 *
 * A CPU has one thread, which carries a total on while the frame only grows. A card does not, since
 * equal frames would then be rounded differently from one thread to the next. */
#define FO_TREE(name, state)                                                                       \
    typedef fo_tree_args name##_level_args, name##_frames_args;                                    \
    FO_INLINE state name##_over(const fo_tree_args *args, state total, int64_t row, int64_t end,   \
                                int32_t height) {                                                  \
        while (row < end) {                                                                        \
            int32_t level = height ? fo_tree_level(row, end, height) : 0;                          \
            if (level < FO_LOWEST_LEVEL) {                                                         \
                total = name##_add(args, total, row++);                                            \
            } else {                                                                               \
                state node = ((const state *)args->tree)[fo_tree_node(row, level)];                \
                total = name##_merge(args, total, node);                                           \
                row += 1LL << level;                                                               \
            }                                                                                      \
        }                                                                                          \
        return total;                                                                              \
    }                                                                                              \
    FO_KERNEL(name##_level) {                                                                      \
        const state none = {0};                                                                    \
        int32_t level = FO_MAX(args.height + 1, FO_LOWEST_LEVEL);                                  \
        FO_EACH (run, args.frames.rows >> level)                                                   \
            ((state *)args.tree)[fo_tree_node(run << level, level)] =                              \
                name##_over(&args, none, run << level, (run + 1) << level, args.height);           \
    }                                                                                              \
    FO_KERNEL(name##_frames) {                                                                     \
        const state none = {0};                                                                    \
        state total = none;                                                                        \
        FO_EACH (row, args.frames.rows) {                                                          \
            int64_t first = args.frames.first[row], end = args.frames.end[row];                    \
            if (!FO_GPU && row > 0 && first == args.frames.first[row - 1])                         \
                total = name##_over(&args, total, args.frames.end[row - 1], end, 0);               \
            else                                                                                   \
                total = name##_over(&args, none, first, end,                                       \
                                    end - first > FO_SHORT_FRAME ? args.height : 0);               \
            ((state *)args.totals)[row] = total;                                                   \
        }                                                                                          \
    }

/* A null is zero. */
FO_INLINE double fo_tree_sum_add(const fo_tree_args *args, double sum, int64_t row) {
    return sum + FO_VALUES(double, args->values)[row];
}

FO_INLINE double fo_tree_sum_merge(const fo_tree_args *args, double earlier, double later) {
    return earlier + later;
}

FO_TREE(fo_tree_sum, double)

FO_INLINE fo_fold fo_tree_fold_add(const fo_tree_args *args, fo_fold fold, int64_t row) {
    fo_fold_row(&args->folding, &fold, row);
    return fold;
}

FO_INLINE fo_fold fo_tree_fold_merge(const fo_tree_args *args, fo_fold earlier, fo_fold later) {
    fo_fold_join(&args->folding, &earlier, &later);
    return earlier;
}

FO_TREE(fo_tree_fold, fo_fold)

/* The row that comes first in the order, plus one. */
FO_INLINE uint32_t fo_tree_best_merge(const fo_tree_args *args, uint32_t earlier, uint32_t later) {
    if (!earlier || !later) return earlier | later;
    int32_t order = fo_compare_rows(args->order, later - 1, args->order, earlier - 1, 1);
    return order < (int32_t)args->latest_wins ? later : earlier;
}

FO_INLINE uint32_t fo_tree_best_add(const fo_tree_args *args, uint32_t best, int64_t row) {
    return fo_is_valid(&args->order->column, row)
               ? fo_tree_best_merge(args, best, (uint32_t)row + 1)
               : best;
}

FO_TREE(fo_tree_best, uint32_t)

typedef struct fo_take_best_args {
    fo_column to, from;
    const uint32_t *best;
    int64_t rows;
} fo_take_best_args;

FO_KERNEL(fo_take_best) {
    FO_EACH (row, args.rows) fo_take_chosen(&args.to, row, &args.from, args.best[row] - 1LL);
}

#endif
