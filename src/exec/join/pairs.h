/* pairs.h: lists the pairs of a probe row and a build row whose keys are equal, in the probe side's
 * order and a bounded number at a time, however many there are. */
#ifndef FO_EXEC_JOIN_PAIRS_H
#define FO_EXEC_JOIN_PAIRS_H

#include "exec/join/table.h"

/* Which of each probe row's pairs to list. */
typedef struct fo_pair_choice {
    int64_t skip, take;
    const uint8_t *settled; /* none for these rows; may be NULL */
    bool pads; /* a row with no pair gets one with the build row `table->rows`, which is nobody */
} fo_pair_choice;

typedef struct fo_pair_list {
    const fo_join_table *table;
    fo_join_lookup lookup;
    int64_t rows, skip;
    const int64_t *starts;  /* of each probe row's pairs, if keys repeat */
    const uint32_t *chosen; /* otherwise the probe rows, unless that is all of them */
    int64_t count, listed;
} fo_pair_list;

typedef struct fo_pairs {
    fo_region *region;
    int64_t first, count;
    const uint32_t *probe_rows; /* NULL if they are all the rows, in order */
    uint32_t *build_rows;
} fo_pairs;

/* The list lives in `region`. If keys do not repeat, only `pads` is heeded. */
fo_pair_list fo_pair_list_start(const fo_join_table *table, fo_stream *stream, fo_region *region,
                                fo_join_lookup lookup, int64_t rows, fo_pair_choice choice);
/* The caller releases the region. */
fo_pairs fo_pair_list_next(fo_pair_list *list, fo_stream *stream);

/* Keeps the pairs that `passed`. With `matched`, a probe row that has ended without a match keeps a
 * pair with nobody. */
void fo_pairs_filter(fo_pairs *pairs, const fo_pair_list *list, fo_stream *stream,
                     const uint8_t *passed, const uint8_t *matched);

/* Sets marks[rows[i]] wherever flags[i] is set. NULL `rows` are all rows, in order. */
void fo_mark_rows(fo_stream *stream, uint8_t *marks, const uint32_t *rows, const uint8_t *flags,
                  int64_t count);
/* For each pair, whether its build row is somebody. */
uint8_t *fo_pairs_real(const fo_pairs *pairs, const fo_join_table *table, fo_stream *stream);

#endif
