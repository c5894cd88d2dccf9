/* choices_kernels.h: a choice of any type is made in two steps. The rows of a batch contend for
 * their group by number, and then each winner alone writes its values. */
#ifndef FO_EXEC_TOTALS_CHOICES_KERNELS_H
#define FO_EXEC_TOTALS_CHOICES_KERNELS_H

#include "runtime/cell.h"
#include "runtime/grid.h"
#include "runtime/nested_order.h"

typedef struct fo_election {
    uint32_t best; /* the best row of this batch plus one, or 0 */
    bool has_chosen;
} fo_election;

typedef struct fo_nominate_args {
    fo_column inputs[2], chosen[2]; /* what decides, and what is carried along if anything is */
    int64_t rows;
    const uint32_t *groups; /* NULL when all rows are in group 0 */
    fo_election *elections;
    int32_t direction; /* -1 if the least wins, 1 if the greatest does, or else 0 */
    bool latest_wins, with_nulls, carries;
    const fo_form *form; /* of nested values that are compared */
} fo_nominate_args, fo_elect_args;

FO_INLINE bool fo_beats(const fo_nominate_args *args, const fo_column *input, int64_t row,
                        const fo_column *rivals, int64_t rival, bool rival_is_earlier) {
    int32_t order = 0;
    if (input->rep == FO_TEXT && args->form)
        order =
            fo_nested_compare(args->form, fo_cell_text(input, row), fo_cell_text(rivals, rival));
    else if (args->direction)
        order = fo_cell_compare(input, row, rivals, rival);
    return order ? (order < 0) == (args->direction < 0) : rival_is_earlier == args->latest_wins;
}

FO_INLINE void fo_nominate_row(const fo_nominate_args *args, const fo_column *input, int64_t row) {
    if (!args->with_nulls && !fo_is_valid(input, row)) return;
    uint32_t group = args->groups ? args->groups[row] : 0;
    fo_election *election = &args->elections[group];
    fo_column chosen = {input->rep, args->chosen[0].values, NULL};
    if (election->has_chosen && !fo_beats(args, input, row, &chosen, group, true)) return;
    for (uint32_t seen = election->best;
         !seen || fo_beats(args, input, row, input, seen - 1, seen <= row);) {
        uint32_t before = fo_atomic_swap_if32(&election->best, seen, (uint32_t)row + 1);
        if (before == seen) break;
        seen = before;
    }
}

/* The rows that win ties go first, so that few of the others have anything to write. */
FO_KERNEL(fo_nominate) {
    fo_column input = args.inputs[0];
    FO_FOR_REP(input, FO_EACH (i, args.rows)
                          fo_nominate_row(&args, &input, args.latest_wins ? args.rows - 1 - i : i));
}

FO_KERNEL(fo_elect) {
    FO_EACH (row, args.rows) {
        uint32_t group = args.groups ? args.groups[row] : 0;
        fo_election *election = &args.elections[group];
        if (election->best != row + 1) continue;
        election->best = 0;
        election->has_chosen = true;
        fo_cell_copy(&args.chosen[0], group, &args.inputs[0], row);
        if (args.carries) fo_cell_copy(&args.chosen[1], group, &args.inputs[1], row);
    }
}

typedef struct fo_copy_winners_args {
    const fo_text *input;
    int64_t rows;
    const uint32_t *groups;
    const fo_election *elections;
    fo_text *winners; /* the strings that are about to be chosen, and empty ones in other rows */
} fo_copy_winners_args;

FO_KERNEL(fo_copy_winners) {
    FO_EACH (row, args.rows) {
        bool wins = args.elections[args.groups ? args.groups[row] : 0].best == row + 1;
        args.winners[row] = wins ? args.input[row] : fo_text_of(NULL, 0);
    }
}

typedef struct fo_mark_chosen_args {
    const fo_election *elections;
    int64_t groups;
    bool *has_chosen;
} fo_mark_chosen_args;

FO_KERNEL(fo_mark_chosen) {
    FO_EACH (group, args.groups) args.has_chosen[group] = args.elections[group].has_chosen;
}

#endif
