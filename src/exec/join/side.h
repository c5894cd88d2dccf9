/* side.h: one input of a join, and the part that it has in the result. */
#ifndef FO_EXEC_JOIN_SIDE_H
#define FO_EXEC_JOIN_SIDE_H

#include "exec/buckets.h"

/* Which of a side's rows are in the result. */
typedef enum fo_join_role {
    FO_JOIN_INNER,  /* each with each of its matches */
    FO_JOIN_OUTER,  /* those, and the others with nulls */
    FO_JOIN_SEMI,   /* those that have a match */
    FO_JOIN_ANTI,   /* those that have none */
    FO_JOIN_EXISTS, /* all, with one more column: whether they have a match */
    FO_JOIN_UNSEEN, /* none */
} fo_join_role;

typedef struct fo_join_columns {
    size_t *positions, count;
} fo_join_columns;

typedef struct fo_join_side {
    fo_join_role role;
    fo_schema schema;
    fo_join_columns keys, tested, given; /* the condition reads the tested ones */
    fo_batch *rows;                      /* the build side, or one batch of the probe side */
    fo_region *region;                   /* of what goes with those rows */
    uint8_t *matched;                    /* NULL unless the role asks */
} fo_join_side;

fo_status fo_join_side_parse(fo_operator *op, const fo_node *description, fo_join_side *out,
                             fo_error *err);
/* Lets go of the rows. */
void fo_join_side_clear(fo_join_side *side);

fo_buckets fo_join_side_buckets(const fo_join_side *side);
bool fo_join_side_pairs_up(const fo_join_side *side);
fo_batch *fo_join_side_keys(const fo_join_side *side, fo_stream *stream, int64_t rows);
fo_batch *fo_join_side_nulls(const fo_join_side *side, fo_stream *stream, int64_t rows);

/* Fills the columns of `to`, from `first` on, with `columns` of these rows; NULL is the first. */
void fo_join_side_gather(const fo_join_side *side, fo_stream *stream, fo_join_columns columns,
                         const uint32_t *rows, fo_batch *to, size_t first);

/* Of the first `rows` rows, those that are in the result by themselves, now that `matched` is
 * final. The side's columns follow null ones for the `other`. NULL if there are none. */
fo_batch *fo_join_side_alone(const fo_join_side *side, const fo_join_side *other, fo_stream *stream,
                             int64_t rows);

#endif
