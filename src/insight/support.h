/* support.h: where an operator of a logged plan would run, or did. */
#ifndef FO_INSIGHT_SUPPORT_H
#define FO_INSIGHT_SUPPORT_H

#include "insight/history.h"

typedef enum fo_work {
#define FO_WORK(name, label, weight) FO_WORK_##name,
#include "insight/work.def"
#undef FO_WORK
    FO_WORK_COUNT,
} fo_work;

typedef enum fo_place {
    FO_PLACE_NONE, /* it does no work of its own */
    FO_PLACE_SPARK,
    FO_PLACE_UNKNOWN,   /* native if a UDF compiles */
    FO_PLACE_NATIVE,    /* it would be */
    FO_PLACE_FLASHOVER, /* it was */
} fo_place;

/* A UDF, or with FO_WORK_OTHER a function that Spark would answer inside a native operator. */
typedef struct fo_odd_call {
    fo_str name, arguments;
    fo_work work;
    fo_place place;
    double ms;
} fo_odd_call;

typedef struct fo_verdict {
    fo_place place;
    fo_work work;
    fo_str reason;           /* for FO_PLACE_SPARK */
    const char *accelerator; /* that ran it, if any */
    double calls, patterns;  /* that compile */
    fo_odd_call *odd_calls;
    size_t odd_count;
    double ms[FO_WORK_COUNT]; /* left for accounts.h to fill */
} fo_verdict;

typedef struct fo_judge {
    bool as_run;          /* where operators ran, and not where they would */
    const fo_index *udfs; /* the fo_place of each UDF whose code has been seen */
    fo_index callees;
    fo_arena arena;
    bool is_out_of_memory;
} fo_judge;

/* Lives in the judge's arena. */
fo_verdict fo_judge_node(fo_judge *judge, const fo_query *query, const fo_plan_node *node);

#endif
