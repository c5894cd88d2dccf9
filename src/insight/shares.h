/* shares.h: divides the time of one stage among the operators that ran in it. */
#ifndef FO_INSIGHT_SHARES_H
#define FO_INSIGHT_SHARES_H

#include "insight/accounts.h"

/* A plan falls into fragments at its exchanges, subqueries and caches. A stage runs the fragments
 * whose accumulators it updates. */
typedef struct fo_fragments {
    const fo_history *history;
    const fo_query *query;
    fo_query_account *account;
    fo_index gauges;  /* by accumulator: its node's position * FO_GAUGE_COUNT + its fo_gauge */
    size_t *heads;    /* for each node, the position of the first of its fragment */
    size_t *readers;  /* for each such head, that of the fragment above */
    size_t *last_run; /* for each such head, the position of a stage plus one */
    fo_buf shares;
} fo_fragments;

/* These give false if memory runs out. Set the first three members before this one. */
bool fo_fragments_find(fo_fragments *self, fo_arena *arena);
/* Adds to the verdicts' times and to `out`, whose times by the clock are left as task times. */
bool fo_fragments_share(fo_fragments *self, size_t stage, fo_account *out);
void fo_fragments_release(fo_fragments *self);

#endif
