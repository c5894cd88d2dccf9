/* history.h: what an event log says of one application.
 *
 * Tasks are added to their stage's totals and forgotten, so memory grows with the stages and plans
 * alone. Times are in milliseconds, and moments since 1970; 0 is a moment that the log lacks. */
#ifndef FO_INSIGHT_HISTORY_H
#define FO_INSIGHT_HISTORY_H

#include "insight/index.h"
#include "insight/value.h"

/* The SQL metrics that we read, by the start of the name that Spark's UI shows. */
#define FO_GAUGES(GAUGE)                                                                           \
    GAUGE(ROWS_OUT, "number of output rows")                                                       \
    GAUGE(ROWS_IN, "number of input rows")                                                         \
    GAUGE(SHUFFLED_OUT, "shuffle records written")                                                 \
    GAUGE(SHUFFLED_IN, "records read")                                                             \
    GAUGE(FILE_BYTES, "size of files read")                                                        \
    GAUGE(SPILLED_BYTES, "spill size")                                                             \
    GAUGE(SCAN_MS, "scan time")                                                                    \
    GAUGE(REPLAYED_ROWS, "rows answered by Spark")                                                 \
    GAUGE(GPU_BATCHES, "batches on the GPU")                                                       \
    GAUGE(READ_NANOS, "read time")                                                                 \
    GAUGE(COPY_NANOS, "copy time")                                                                 \
    GAUGE(COMPILE_NANOS, "compile time")                                                           \
    GAUGE(WORK_NANOS, "work time")                                                                 \
    GAUGE(GATE_NANOS, "time waiting for the GPU")                                                  \
    GAUGE(REPLAY_NANOS, "time of Spark's answers")

typedef enum fo_gauge {
#define FO_GAUGE_NAME(name, label) FO_GAUGE_##name,
    FO_GAUGES(FO_GAUGE_NAME)
#undef FO_GAUGE_NAME
        FO_GAUGE_COUNT,
} fo_gauge;

/* The sums over a stage's tasks: a name for reports, where it is in "Task Metrics", and a unit. */
#define FO_TALLIES(TALLY)                                                                          \
    TALLY(RUN, "executor_run_time_ms", "", "Executor Run Time", 1)                                 \
    TALLY(CPU, "cpu_time_ms", "", "Executor CPU Time", 1e-6)                                       \
    TALLY(GC, "gc_time_ms", "", "JVM GC Time", 1)                                                  \
    TALLY(INPUT, "input_bytes", "Input Metrics", "Bytes Read", 1)                                  \
    TALLY(INPUT_ROWS, "input_rows", "Input Metrics", "Records Read", 1)                            \
    TALLY(OUTPUT, "output_bytes", "Output Metrics", "Bytes Written", 1)                            \
    TALLY(SHUFFLE, "shuffle_bytes", "Shuffle Write Metrics", "Shuffle Bytes Written", 1)           \
    TALLY(SPILL, "spilled_bytes", "", "Disk Bytes Spilled", 1)

typedef enum fo_tally {
#define FO_TALLY_NAME(name, label, group, key, unit) FO_TALLY_##name,
    FO_TALLIES(FO_TALLY_NAME)
#undef FO_TALLY_NAME
        FO_TALLY_COUNT,
} fo_tally;

typedef struct fo_pair {
    fo_str name, value;
} fo_pair;

typedef struct fo_pairs {
    fo_pair *items;
    size_t count;
} fo_pairs;

/* A plan is its nodes with each before its descendants. */
typedef struct fo_plan_node {
    fo_str name, text, schema;
    size_t size;                    /* the nodes from this one to its last descendant */
    int64_t gauges[FO_GAUGE_COUNT]; /* each one's accumulator, or -1 */
    bool is_repeat;                 /* reused from elsewhere in the plan, where its children are */
    fo_str reason;                  /* this and the rest are from the plugin's record */
    fo_pairs answered, replays, signatures, rewrites;
} fo_plan_node;

typedef struct fo_query {
    int64_t id, start, end;
    fo_str description;
    bool has_failed, is_streaming, has_record;
    fo_arena arena; /* of its latest plan and record */
    fo_plan_node *nodes;
    size_t node_count;
    fo_str device;
    fo_pairs kernels;
} fo_query;

typedef struct fo_stage {
    int64_t id, query_id, start, end; /* the query's is -1 for work outside SQL */
    fo_str name;
    double tasks, failed_tasks, task_ms, longest_task_ms, tallies[FO_TALLY_COUNT];
    size_t last_reading;
} fo_stage;

/* What one stage, or the driver, added to one accumulator. */
typedef struct fo_reading {
    int64_t accumulator;
    double sum;
    size_t earlier; /* the stage's reading before this one, or FO_NOWHERE */
} fo_reading;

#define FO_DRIVER FO_NOWHERE /* in place of a stage's position */

/* Zero is an empty history. Its texts have been redacted. */
typedef struct fo_history {
    fo_arena arena;
    bool is_out_of_memory, has_newer_records, is_local;
    int64_t events, applications, query_starts;
    fo_str name, id, spark_version;
    int64_t start, end, last_moment;
    double cores, most_cores;
    fo_pairs settings, versions;
    fo_query *queries;
    fo_stage *stages;
    fo_reading *readings;
    size_t query_count, stage_count, reading_count;
    fo_index query_index, stage_index, reading_index, executor_cores;
} fo_history;

/* False if it is no event of Spark's. Events that we have no use for are skipped. */
bool fo_history_take(fo_history *history, const fo_value *event);
void fo_history_release(fo_history *history);

double fo_history_reading(const fo_history *history, size_t stage, int64_t accumulator);

/* What events.c builds on. When memory runs out these note it, and give NULL or nothing. */

fo_query *fo_history_query(fo_history *history, int64_t id); /* which is added if it is new */
fo_stage *fo_history_stage(fo_history *history, int64_t id);
void fo_history_add(fo_history *history, size_t stage, int64_t accumulator, double amount);
fo_str fo_history_keep(fo_history *history, fo_arena *arena, fo_str text);
/* The members of an object. With `are_settings`, a name may show that its value is a secret. */
fo_pairs fo_history_pairs(fo_history *history, fo_arena *arena, const fo_value *object,
                          bool are_settings);
/* FO_GAUGE_COUNT for a metric that we do not read. */
fo_gauge fo_gauge_named(fo_str name);
/* Replaces the query's plan by this SparkPlanInfo. */
void fo_history_plan(fo_history *history, fo_query *query, const fo_value *info);

#endif
