/* pairs_kernels.h: lists a join's pairs, and marks the rows that have one. */
#ifndef FO_EXEC_JOIN_PAIRS_KERNELS_H
#define FO_EXEC_JOIN_PAIRS_KERNELS_H

#include "runtime/grid.h"

typedef struct fo_count_pairs_args {
    const uint32_t *groups, *members;
    const int64_t *member_starts;
    uint32_t nobody;
    int64_t rows, skip, take;
    const uint8_t *settled;
    bool pads;
    int64_t *starts;
    int64_t first, count, share;
    uint32_t *probe_rows, *build_rows;
    const uint8_t *passed, *matched;
    uint8_t *flags;
} fo_count_pairs_args, fo_list_pairs_args, fo_list_single_pairs_args, fo_flag_kept_pairs_args,
    fo_flag_real_pairs_args;

FO_KERNEL(fo_count_pairs) {
    FO_EACH (row, args.rows) {
        const int64_t *start = &args.member_starts[args.groups[row]];
        int64_t count = FO_MIN(start[1] - start[0] - args.skip, args.take);
        args.starts[row] =
            args.settled && args.settled[row] ? 0 : FO_MAX(count, (int64_t)args.pads);
    }
}

/* A thread lists `share` pairs in a row, so one hot key is as parallel as many cold ones. */
FO_KERNEL(fo_list_pairs) {
    FO_EACH (part, (args.count + args.share - 1) / args.share) {
        int64_t pair = args.first + part * args.share, row = 0;
        int64_t end = FO_MIN(pair + args.share, args.first + args.count);
        for (int64_t after = args.rows; after - row > 1;) {
            int64_t middle = (row + after) / 2;
            *(args.starts[middle] <= pair ? &row : &after) = middle;
        }
        for (; pair < end; row++) {
            const int64_t *start = &args.member_starts[args.groups[row]];
            int64_t member = start[0] + args.skip + pair - args.starts[row], last = start[1];
            for (int64_t stop = FO_MIN(args.starts[row + 1], end); pair < stop; pair++, member++) {
                args.probe_rows[pair - args.first] = (uint32_t)row;
                args.build_rows[pair - args.first] = member >= last ? args.nobody
                                                     : args.members ? args.members[member]
                                                                    : (uint32_t)member;
            }
        }
    }
}

FO_KERNEL(fo_list_single_pairs) {
    FO_EACH (i, args.count)
        args.build_rows[i] = args.members[args.groups[args.probe_rows ? args.probe_rows[i] : i]];
}

FO_KERNEL(fo_flag_kept_pairs) {
    FO_EACH (i, args.count) {
        int64_t row = args.probe_rows ? args.probe_rows[i] : i;
        bool is_last = !args.starts || args.starts[row + 1] == args.first + i + 1;
        args.flags[i] = args.passed[i] || (is_last && !args.matched[row]);
        if (!args.passed[i]) args.build_rows[i] = args.nobody;
    }
}

FO_KERNEL(fo_flag_real_pairs) {
    FO_EACH (i, args.count) args.flags[i] = args.build_rows[i] != args.nobody;
}

typedef struct fo_set_marks_args {
    uint8_t *marks;
    const uint32_t *rows;
    const uint8_t *flags;
    int64_t count;
} fo_set_marks_args;

FO_KERNEL(fo_set_marks) {
    FO_EACH (i, args.count)
        if (args.flags[i]) args.marks[args.rows ? args.rows[i] : i] = 1;
}

#endif
