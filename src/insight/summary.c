#include "insight/summary.h"

#include "insight/calls.h"
#include "insight/estimate.h"
#include "insight/meter.h"
#include "insight/text.h"
#include "insight/writer.h"
#include "runtime/platform.h"

#include <math.h>

enum { LONGEST_TEXT = 1000, POWER_STEPS = 120 };

static const char *const work_names[] = {
#define FO_WORK(name, label, weight) label,
#include "insight/work.def"
#undef FO_WORK
};

static const char *const place_names[] = {
    [FO_PLACE_NONE] = NULL,
    [FO_PLACE_SPARK] = "spark",
    [FO_PLACE_UNKNOWN] = "unknown",
    [FO_PLACE_NATIVE] = "native",
    [FO_PLACE_FLASHOVER] = "flashover",
};

typedef struct summary {
    fo_writer *json;
    const fo_history *history;
    fo_accounts accounts;
    bool as_run;
} summary;

static void put_short(fo_writer *json, const char *key, fo_str text) {
    fo_put_text(json, key, (fo_str){text.data, FO_MIN(text.len, LONGEST_TEXT)});
}

static void put_optional(fo_writer *json, const char *key, fo_str text) {
    if (text.len)
        fo_put_text(json, key, text);
    else
        fo_put_word(json, key, NULL);
}

static void put_pairs(fo_writer *json, const char *key, fo_pairs pairs, bool are_counts) {
    fo_put_object(json, key);
    for (size_t i = 0; i < pairs.count; i++) {
        fo_value value = {.text = pairs.items[i].value};
        if (are_counts)
            fo_put_number(json, pairs.items[i].name.data, (double)fo_value_count(&value, 0));
        else
            fo_put_text(json, pairs.items[i].name.data, value.text);
    }
    fo_put_object_end(json);
}

static void put_work(fo_writer *json, const char *key, const double *ms) {
    fo_put_object(json, key);
    for (size_t work = 0; work < FO_WORK_COUNT; work++)
        if (ms[work] > 0) fo_put_number(json, work_names[work], ms[work]);
    fo_put_object_end(json);
}

static void put_period(fo_writer *json, int64_t start, int64_t end) {
    fo_put_number(json, "start_ms", start ? (double)start : NAN);
    fo_put_number(json, "duration_ms", start && end ? (double)(end - start) : NAN);
}

static void put_estimate(fo_writer *json, const fo_account *account) {
    static const char *const targets[] = {[FO_TARGET_CPU] = "cpu", [FO_TARGET_GPU] = "gpu"};
    fo_put_object(json, "estimate");
    for (size_t target = 0; target < FO_TARGET_COUNT; target++) {
        fo_estimate estimate = fo_estimate_of(account, (fo_target)target);
        fo_put_object(json, targets[target]);
        fo_put_number(json, "working_ms", estimate.ms);
        fo_put_number(json, "speedup", estimate.speedup);
        fo_put_number(json, "low", estimate.low);
        fo_put_number(json, "high", estimate.high);
        fo_put_object_end(json);
    }
    put_work(json, "native_ms", account->native_ms);
    put_work(json, "rated_ms", account->rated_ms);
    put_work(json, "unknown_ms", account->unknown_ms);
    fo_put_number(json, "native_stages", account->native_stages);
    fo_put_object_end(json);
}

static void put_account(const summary *self, const fo_account *account) {
    fo_writer *json = self->json;
    fo_put_number(json, "working_ms", account->wall_ms);
    fo_put_number(json, "tasks", account->tasks);
    fo_put_number(json, "failed_tasks", account->failed_tasks);
#define PUT(name, label, group, key, unit)                                                         \
    fo_put_number(json, label, account->tallies[FO_TALLY_##name]);
    FO_TALLIES(PUT)
#undef PUT
    put_work(json, "time_ms", account->task_ms);
    fo_put_number(json, "native_time_ms", account->native_task_ms);
    if (self->as_run) {
        fo_put_number(json, "gpu_busy_ms", account->gpu_ms);
    } else {
        fo_put_number(json, "unknown_time_ms", account->unknown_task_ms);
        put_estimate(json, account);
    }
}

static void put_odd_calls(fo_writer *json, const fo_verdict *verdict) {
    fo_put_array(json, "calls");
    for (size_t i = 0; i < verdict->odd_count; i++) {
        const fo_odd_call *call = &verdict->odd_calls[i];
        fo_put_object(json, NULL);
        put_short(json, "name", call->name);
        put_short(json, "arguments", call->arguments);
        fo_put_word(json, "kind",
                    call->work == FO_WORK_OTHER ? "function" : work_names[call->work]);
        fo_put_word(json, "place", place_names[call->place]);
        fo_put_number(json, "estimated_time_ms", call->ms);
        fo_put_object_end(json);
    }
    fo_put_array_end(json);
}

/* Leaves out the nodes that do no work, which a reader would only have to skip. */
static void put_operators(const summary *self, size_t position, size_t at, int depth) {
    const fo_query *query = &self->history->queries[position];
    const fo_plan_node *node = &query->nodes[at];
    const fo_verdict *verdict = &self->accounts.queries[position].verdicts[at];
    const double *gauges = self->accounts.queries[position].gauges[at];
    fo_writer *json = self->json;
    if (verdict->place != FO_PLACE_NONE) {
        fo_put_object(json, NULL);
        put_short(json, "name", node->name);
        put_short(json, "text", node->text);
        fo_put_number(json, "depth", depth++);
        fo_put_word(json, "place", place_names[verdict->place]);
        put_optional(json, "reason", verdict->reason);
        put_work(json, "time_ms", verdict->ms);
        fo_put_number(json, "rows",
                      node->gauges[FO_GAUGE_ROWS_OUT] < 0 ? NAN : gauges[FO_GAUGE_ROWS_OUT]);
        fo_put_number(json, "spilled_bytes", gauges[FO_GAUGE_SPILLED_BYTES]);
        if (node->schema.len) fo_put_text(json, "schema", node->schema);
        put_odd_calls(json, verdict);
        if (node->signatures.count) put_pairs(json, "signatures", node->signatures, false);
        if (node->rewrites.count) put_pairs(json, "rewrites", node->rewrites, false);
        if (verdict->place == FO_PLACE_FLASHOVER) {
            fo_put_number(json, "input_rows", gauges[FO_GAUGE_ROWS_IN]);
            fo_put_number(json, "gpu_batches", gauges[FO_GAUGE_GPU_BATCHES]);
            fo_put_number(json, "replayed_rows", gauges[FO_GAUGE_REPLAYED_ROWS]);
            put_pairs(json, "replays", node->replays, true);
            put_pairs(json, "answered", node->answered, false);
        }
        fo_put_object_end(json);
    }
    for (size_t child = at + 1; child < at + node->size; child += query->nodes[child].size)
        put_operators(self, position, child, depth);
}

static void put_query(const summary *self, size_t position) {
    const fo_query *query = &self->history->queries[position];
    const fo_query_account *account = &self->accounts.queries[position];
    fo_writer *json = self->json;
    fo_put_object(json, NULL);
    fo_put_number(json, "id", (double)query->id);
    put_short(json, "description", query->description);
    put_period(json, query->start, query->end);
    fo_put_truth(json, "failed", query->has_failed);
    put_account(self, &account->account);
    if (self->as_run) {
        fo_put_truth(json, "recorded", query->has_record);
        put_optional(json, "device", query->device);
        put_pairs(json, "kernels", query->kernels, false);
    } else {
        fo_put_truth(json, "too_small", account->is_small);
    }
    fo_put_array(json, "operators");
    if (query->node_count) put_operators(self, position, 0, 0);
    fo_put_array_end(json);
    fo_put_object_end(json);
}

static void put_stage(const summary *self, size_t position) {
    const fo_stage *stage = &self->history->stages[position];
    const fo_account *account = &self->accounts.stages[position];
    fo_writer *json = self->json;
    if (stage->tasks == 0) return; /* Spark skipped it */
    fo_put_object(json, NULL);
    fo_put_number(json, "id", (double)stage->id);
    fo_put_number(json, "query", stage->query_id < 0 ? NAN : (double)stage->query_id);
    put_short(json, "name", stage->name);
    put_period(json, stage->start, stage->end);
    fo_put_number(json, "longest_task_ms", stage->longest_task_ms);
    fo_put_truth(json, "io_bound",
                 account->task_ms[FO_WORK_WAIT] > stage->tallies[FO_TALLY_RUN] / 2);
    put_account(self, account);
    fo_put_object_end(json);
}

static const char *accelerator_of(const summary *self) {
    for (size_t q = 0; q < self->history->query_count; q++)
        for (size_t at = 0; at < self->history->queries[q].node_count; at++)
            if (self->accounts.queries[q].verdicts[at].accelerator)
                return self->accounts.queries[q].verdicts[at].accelerator;
    return NULL;
}

static void put_recommendation(const summary *self) {
    fo_buf reason = {0};
    fo_put_object(self->json, "recommendation");
    fo_put_word(self->json, "choice",
                fo_recommend(&self->accounts.application, accelerator_of(self), &reason));
    fo_put_text(self->json, "reason", fo_buf_str(&reason));
    fo_put_object_end(self->json);
    fo_buf_release(&reason);
}

/* A log has no meter, so this takes a core as busy while a task holds it. */
static void put_power(const summary *self) {
    const fo_history *history = self->history;
    double step =
        history->start ? (double)(history->last_moment - history->start) / POWER_STEPS : 0;
    fo_put_object(self->json, "modelled_power");
    fo_put_number(self->json, "step_ms", step);
    fo_put_array(self->json, "watts");
    for (int i = 0; step > 0 && i < POWER_STEPS; i++) {
        double from = (double)history->start + i * step, busy_ms = 0;
        for (size_t s = 0; s < history->stage_count; s++) {
            const fo_stage *stage = &history->stages[s];
            double start = (double)stage->start, end = (double)stage->end;
            double overlap = FO_MIN(end, from + step) - FO_MAX(start, from);
            if (overlap > 0) busy_ms += stage->task_ms * overlap / (end - start);
        }
        fo_put_number(
            self->json, NULL,
            fo_modelled_joules(history->most_cores, FO_MIN(busy_ms / step, history->most_cores)));
    }
    fo_put_array_end(self->json);
    fo_put_object_end(self->json);
}

static void put_warnings(const summary *self, fo_str lines) {
    const fo_history *history = self->history;
    fo_writer *json = self->json;
    fo_put_array(json, "warnings");
    for (const char *end; (end = memchr(lines.data, '\n', lines.len));) {
        fo_str line = {lines.data, (size_t)(end - lines.data)};
        fo_put_text(json, NULL, line);
        lines = fo_after(lines, line.len + 1);
    }
    if (history->applications == 0)
        fo_put_word(json, NULL, "the log lacks the start of its application");
    if (history->applications > 1)
        fo_put_word(
            json, NULL,
            "the log holds several applications, whose figures are mixed; give each its own file");
    if (!history->end)
        fo_put_word(json, NULL,
                    "the log is unfinished: its application is still running, or was killed");
    if (history->has_newer_records)
        fo_put_word(json, NULL,
                    "a later Flashover wrote the log's audit records, which were skipped");
    fo_put_array_end(json);
}

static void put_application(const summary *self, fo_str warnings) {
    const fo_history *history = self->history;
    fo_writer *json = self->json;
    put_optional(json, "app_name", history->name);
    put_optional(json, "app_id", history->id);
    put_optional(json, "spark_version", history->spark_version);
    put_period(json, history->start, history->end);
    fo_put_number(json, "sql_executions", (double)history->query_starts);
    fo_put_number(json, "cores", history->most_cores);
    fo_put_word(json, "accelerator", accelerator_of(self));
    put_account(self, &self->accounts.application);
    if (self->as_run)
        put_pairs(json, "versions", history->versions, false);
    else
        put_recommendation(self);
    put_power(self);
    put_warnings(self, warnings);
    put_pairs(json, "settings", history->settings, false);
    fo_put_array(json, "queries");
    for (size_t q = 0; q < history->query_count; q++) put_query(self, q);
    fo_put_array_end(json);
    fo_put_array(json, "stages");
    for (size_t s = 0; s < history->stage_count; s++) put_stage(self, s);
    fo_put_array_end(json);
}

fo_status fo_summarize(const fo_log *log, bool as_run, const fo_index *udfs, fo_buf *out,
                       fo_error *err) {
    fo_judge judge = {.as_run = as_run, .udfs = udfs};
    summary self = {.history = &log->history, .as_run = as_run};
    if (fo_callees_load(&judge.callees) && fo_accounts_make(&log->history, &judge, &self.accounts))
        self.json = fo_writer_open(out);
    if (self.json) {
        put_application(&self, fo_buf_str(&log->warnings));
        fo_writer_close(self.json);
    }
    fo_index_release(&judge.callees);
    fo_arena_release(&judge.arena);
    return self.json && !out->failed ? FO_OK
                                     : fo_fail(err, FO_NO_MEMORY, "no memory to sum up the log");
}
