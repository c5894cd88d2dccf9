/* groups.h: numbers the distinct keys that it meets, from 0, and keeps a copy of each. */
#ifndef FO_EXEC_GROUPS_H
#define FO_EXEC_GROUPS_H

#include "column/batch.h"

/* Zero is an empty table. */
typedef struct fo_groups {
    int64_t count;
    fo_batch *keys;  /* has room for `keys->rows` */
    fo_region *text; /* what their strings point into */
    fo_region *index;
    uint64_t *slots;
    int64_t slot_count;
    /* Only a CPU keeps these. */
    int64_t returns; /* rows whose group an earlier batch began */
    bool has_nulls;
} fo_groups;

/* Each row's group, in `region`. Null equals null, NaN equals NaN, and the two zeros are equal. */
uint32_t *fo_groups_find(fo_groups *groups, fo_stream *stream, fo_region *region,
                         const fo_batch *keys);
/* The same without adding any: a key that the table does not have gets the group `count`. */
uint32_t *fo_groups_look_up(const fo_groups *groups, fo_stream *stream, fo_region *region,
                            const fo_batch *keys);
/* For each row, whether the table has its key. */
uint8_t *fo_groups_know(const fo_groups *groups, fo_stream *stream, fo_region *region,
                        const fo_batch *keys);
int64_t fo_groups_bytes(const fo_groups *groups);
void fo_groups_release(fo_groups *groups);

/* A number of `bits` bits for each row, the same for equal keys. Each `round` shares them anew. */
uint32_t *fo_groups_share(fo_stream *stream, fo_region *region, const fo_batch *keys, int round,
                          int bits);

/* Groups that put each row on its own. */
uint32_t *fo_groups_of_one(fo_stream *stream, fo_region *region, int64_t rows);

#endif
