/* accounts.h: divides the time of a history's tasks among operators and kinds of work.
 *
 * Flashover's operators time themselves. Spark fuses its own, so their stage's time is divided by
 * the rows that each handled. docs/qualify.md has the rules. */
#ifndef FO_INSIGHT_ACCOUNTS_H
#define FO_INSIGHT_ACCOUNTS_H

#include "insight/support.h"

typedef struct fo_account {
    double task_ms[FO_WORK_COUNT];
    double native_task_ms, unknown_task_ms, small_task_ms, gpu_task_ms;
    double tasks, failed_tasks, tallies[FO_TALLY_COUNT];
    /* By the clock: all the time, and the parts that Flashover would take, or might. */
    double wall_ms, native_ms[FO_WORK_COUNT], unknown_ms[FO_WORK_COUNT];
    double rated_ms[FO_WORK_COUNT]; /* the native part again, by the weights of its rows */
    double native_stages;
    double gpu_ms; /* an upper bound on the time in which a card had work */
} fo_account;

typedef struct fo_query_account {
    fo_account account;
    fo_verdict *verdicts;             /* for each node */
    double (*gauges)[FO_GAUGE_COUNT]; /* for each node, over all stages */
    double input_bytes;
    bool is_small; /* so that the planner would leave it to Spark */
} fo_query_account;

/* The arrays follow the history's, and live in the judge's arena. */
typedef struct fo_accounts {
    fo_account application; /* whose `wall_ms` is the time in which a query or stage ran */
    fo_query_account *queries;
    fo_account *stages;
} fo_accounts;

/* False if memory runs out. */
bool fo_accounts_make(const fo_history *history, fo_judge *judge, fo_accounts *out);

#endif
