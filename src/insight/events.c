/* events.c: what each of Spark's events adds to a history. Their fields are those of JsonProtocol
 * and SQLListener in Spark, and of docs/profile.md for the plugin's records. */
#include "insight/history.h"
#include "insight/text.h"
#include "runtime/platform.h"

enum { RECORD_FORMAT = 1 };

static int64_t count(const fo_value *object, const char *key) {
    return fo_value_count(fo_value_get(object, key), 0);
}

static int64_t id(const fo_value *object, const char *key) {
    return fo_value_count(fo_value_get(object, key), -1);
}

static int64_t moment(fo_history *history, const fo_value *object, const char *key) {
    int64_t time = count(object, key);
    history->last_moment = FO_MAX(history->last_moment, time);
    return time;
}

static fo_str text(fo_history *history, const fo_value *object, const char *key) {
    return fo_history_keep(history, &history->arena, fo_value_text(object, key));
}

static void start_application(fo_history *history, const fo_value *event) {
    if (history->applications++ > 0) return;
    history->name = text(history, event, "App Name");
    history->id = text(history, event, "App ID");
    history->start = moment(history, event, "Timestamp");
}

static void end_application(fo_history *history, const fo_value *event) {
    history->end = moment(history, event, "Timestamp");
}

static void update_environment(fo_history *history, const fo_value *event) {
    const fo_value *settings = fo_value_get(event, "Spark Properties");
    history->is_local = fo_starts_with(fo_value_text(settings, "spark.master"), "local");
    if (history->settings.count == 0)
        history->settings = fo_history_pairs(history, &history->arena, settings, true);
}

/* An executor that is removed has no "Executor Info", and so no cores. */
static void change_executor(fo_history *history, const fo_value *event) {
    uint64_t key = fo_index_key(fo_value_text(event, "Executor ID"));
    size_t before = fo_index_get(&history->executor_cores, key);
    size_t cores = (size_t)count(fo_value_get(event, "Executor Info"), "Total Cores");
    history->is_out_of_memory |= !fo_index_put(&history->executor_cores, key, cores);
    history->cores += (double)cores - (before == FO_NOWHERE ? 0 : (double)before);
    history->most_cores = FO_MAX(history->most_cores, history->cores);
}

static void join_query(fo_history *history, fo_stage *stage, const fo_value *event) {
    const fo_value *properties = fo_value_get(event, "Properties");
    if (!stage || stage->query_id >= 0) return;
    stage->query_id = id(properties, "spark.sql.execution.id");
    size_t query = fo_index_get(&history->query_index, (uint64_t)stage->query_id);
    if (query != FO_NOWHERE && fo_value_get(properties, "sql.streaming.queryId"))
        history->queries[query].is_streaming = true;
}

static void start_job(fo_history *history, const fo_value *event) {
    FO_EACH_VALUE (stage, fo_value_get(event, "Stage IDs"))
        join_query(history, fo_history_stage(history, fo_value_count(stage, -1)), event);
}

/* A stage lasts from the start of its first attempt to the end of its last. */
static void stretch(fo_stage *stage, int64_t start, int64_t end) {
    if (start && (!stage->start || start < stage->start)) stage->start = start;
    stage->end = FO_MAX(stage->end, end);
}

static void change_stage(fo_history *history, const fo_value *event) {
    const fo_value *info = fo_value_get(event, "Stage Info");
    fo_stage *stage = fo_history_stage(history, id(info, "Stage ID"));
    if (!stage) return;
    if (!stage->name.len) stage->name = text(history, info, "Stage Name");
    stretch(stage, moment(history, info, "Submission Time"),
            moment(history, info, "Completion Time"));
    join_query(history, stage, event);
}

static void end_task(fo_history *history, const fo_value *event) {
    fo_stage *stage = fo_history_stage(history, id(event, "Stage ID"));
    if (!stage) return;
    const fo_value *info = fo_value_get(event, "Task Info");
    const fo_value *metrics = fo_value_get(event, "Task Metrics");
    int64_t launch = count(info, "Launch Time"), finish = moment(history, info, "Finish Time");
    double ms = launch && finish > launch ? (double)(finish - launch) : 0;
    stretch(stage, launch, finish);
    stage->tasks++;
    stage->failed_tasks +=
        !fo_str_is(fo_value_text(fo_value_get(event, "Task End Reason"), "Reason"), "Success");
    stage->task_ms += ms;
    stage->longest_task_ms = FO_MAX(stage->longest_task_ms, ms);
#define ADD(name, label, group, key, unit)                                                         \
    stage->tallies[FO_TALLY_##name] +=                                                             \
        (unit) * (double)count(*(group) ? fo_value_get(metrics, group) : metrics, key);
    FO_TALLIES(ADD)
#undef ADD
    FO_EACH_VALUE (update, fo_value_get(info, "Accumulables"))
        if (fo_gauge_named(fo_value_text(update, "Name")) != FO_GAUGE_COUNT)
            fo_history_add(history, (size_t)(stage - history->stages), id(update, "ID"),
                           (double)count(update, "Update"));
}

/* Each update is a pair of an accumulator and its value. */
static void update_on_driver(fo_history *history, const fo_value *event) {
    FO_EACH_VALUE (update, fo_value_get(event, "accumUpdates"))
        if (update->size == 3)
            fo_history_add(history, FO_DRIVER, fo_value_count(update + 1, -1),
                           (double)fo_value_count(update + 2, 0));
}

static fo_query *known_query(const fo_history *history, const fo_value *event) {
    size_t at = fo_index_get(&history->query_index, (uint64_t)id(event, "executionId"));
    return at == FO_NOWHERE ? NULL : &history->queries[at];
}

static void start_query(fo_history *history, const fo_value *event) {
    fo_query *query = fo_history_query(history, count(event, "executionId"));
    history->query_starts++;
    if (!query) return;
    query->description = text(history, event, "description");
    query->start = moment(history, event, "time");
    fo_history_plan(history, query, fo_value_get(event, "sparkPlanInfo"));
}

static void replan_query(fo_history *history, const fo_value *event) {
    fo_query *query = known_query(history, event);
    if (query) fo_history_plan(history, query, fo_value_get(event, "sparkPlanInfo"));
}

static void end_query(fo_history *history, const fo_value *event) {
    fo_query *query = known_query(history, event);
    if (!query) return;
    query->end = moment(history, event, "time");
    query->has_failed = fo_value_text(event, "errorMessage").len > 0;
}

static bool can_read_record(fo_history *history, const fo_value *event) {
    bool is_known = count(event, "format") == RECORD_FORMAT;
    history->has_newer_records |= !is_known;
    return is_known;
}

static void record_application(fo_history *history, const fo_value *event) {
    if (can_read_record(history, event) && history->versions.count == 0)
        history->versions =
            fo_history_pairs(history, &history->arena, fo_value_get(event, "versions"), false);
}

static void record_query(fo_history *history, const fo_value *event) {
    fo_query *query = known_query(history, event);
    if (!can_read_record(history, event) || !query || query->has_record) return;
    fo_history_plan(history, query, fo_value_get(event, "plan"));
    query->has_record = true;
    query->device = fo_history_keep(history, &query->arena, fo_value_text(event, "device"));
    query->kernels =
        fo_history_pairs(history, &query->arena, fo_value_get(event, "kernels"), false);
}

#define SQL "org.apache.spark.sql.execution.ui.SparkListener"

static const struct {
    const char *name;
    void (*take)(fo_history *history, const fo_value *event);
} takers[] = {
    {"SparkListenerTaskEnd", end_task},
    {"SparkListenerStageSubmitted", change_stage},
    {"SparkListenerStageCompleted", change_stage},
    {"SparkListenerJobStart", start_job},
    {"SparkListenerExecutorAdded", change_executor},
    {"SparkListenerExecutorRemoved", change_executor},
    {"SparkListenerEnvironmentUpdate", update_environment},
    {"SparkListenerApplicationStart", start_application},
    {"SparkListenerApplicationEnd", end_application},
    {SQL "SQLExecutionStart", start_query},
    {SQL "SQLAdaptiveExecutionUpdate", replan_query},
    {SQL "SQLExecutionEnd", end_query},
    {SQL "DriverAccumUpdates", update_on_driver},
    {"dev.flashover.audit.ApplicationRecord", record_application},
    {"dev.flashover.audit.QueryRecord", record_query},
};

bool fo_history_take(fo_history *history, const fo_value *event) {
    fo_str name = fo_value_text(event, "Event");
    if (!name.len) return false;
    history->events += fo_mentions(name, "Listener"); /* other programs have "Event"s too */
    if (!history->spark_version.len) history->spark_version = text(history, event, "Spark Version");
    for (size_t i = 0; i < FO_COUNT(takers); i++) {
        if (!fo_str_is(name, takers[i].name)) continue;
        takers[i].take(history, event);
        break;
    }
    return true;
}
