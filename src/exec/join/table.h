/* table.h: finds the rows of a join's build side that have a key.
 *
 * Rows with equal keys are a group. One integer key whose values lie close together is looked up in
 * a bitmap, where its rank is its group; any other keys are hashed. Without keys, all rows are one
 * group. A null equals nothing. Building is linear, but n log n on a card if keys repeat. */
#ifndef FO_EXEC_JOIN_TABLE_H
#define FO_EXEC_JOIN_TABLE_H

#include "exec/groups.h"

/* Zero is a table that can be released. */
typedef struct fo_join_table {
    fo_region *region;
    int64_t rows;
    uint32_t group_count;   /* also the number of an empty group, for keys that are not there */
    const uint32_t *groups; /* of each row; at most `group_count + 1` */
    /* The rows of each group, from its start to the next one's. If there are no `starts`, each
     * group has one member, and that of the empty group is `rows`. If there are no `members`, the
     * rows themselves have been put in that order. */
    const uint32_t *members;
    const int64_t *starts;

    const uint64_t *bitmap;
    uint64_t least, span;
    fo_groups hashed;
} fo_join_table;

typedef struct fo_join_lookup {
    uint32_t *groups;
    uint8_t *found;
    int64_t found_count;
} fo_join_lookup;

/* A group's members are in the order of `keys`, or in reverse. */
void fo_join_table_build(fo_join_table *table, fo_stream *stream, const fo_batch *keys,
                         bool reversed);
/* Results are in `region`. With `finds_nulls`, a null key counts as found, in the empty group. */
fo_join_lookup fo_join_table_find(const fo_join_table *table, fo_stream *stream, fo_region *region,
                                  const fo_batch *keys, bool finds_nulls);
/* A copy of the build side with each group's rows together, which the table numbers from then on;
 * it has no `groups` or `members` left. Rows past the table's keep their places. Needs `starts`. */
fo_batch *fo_join_table_arrange(fo_join_table *table, fo_stream *stream, const fo_batch *build);
void fo_join_table_release(fo_join_table *table);

#endif
