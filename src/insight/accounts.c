#include "insight/accounts.h"

#include "insight/shares.h"
#include "insight/text.h"
#include "runtime/platform.h"

#include <stdlib.h>

/* The default of spark.flashover.minInputBytes, and how much less a Python UDF needs. */
enum { LEAST_INPUT = 32 << 20, UDF_ADVANTAGE = 32, BYTES_PER_ROW = 8 };
/* Wide rows weigh more in a shuffle. */
enum { SHUFFLED_BYTES_PER_MS = 100000 };

/* A time in which a stage ran or, with no stage, a query. */
typedef struct period {
    int64_t start, end;
    const fo_account *stage;
} period;

static double task_time(const fo_account *account) {
    double ms = 0;
    for (size_t work = 0; work < FO_WORK_COUNT; work++) ms += account->task_ms[work];
    return ms;
}

/* Adds a stage that accounts for `wall_ms` of the total's time. */
static void add_stage(fo_account *total, const fo_account *stage, double wall_ms) {
    double part = stage->wall_ms > 0 ? FO_MIN(wall_ms / stage->wall_ms, 1) : 0;
    double scale = stage->wall_ms > 0 ? wall_ms / stage->wall_ms : 0;
    for (size_t work = 0; work < FO_WORK_COUNT; work++) {
        total->task_ms[work] += stage->task_ms[work];
        total->native_ms[work] += stage->native_ms[work] * scale;
        total->rated_ms[work] += stage->rated_ms[work] * scale;
        total->unknown_ms[work] += stage->unknown_ms[work] * scale;
    }
    for (size_t i = 0; i < FO_TALLY_COUNT; i++) total->tallies[i] += stage->tallies[i];
    total->native_task_ms += stage->native_task_ms;
    total->unknown_task_ms += stage->unknown_task_ms;
    total->small_task_ms += stage->small_task_ms;
    total->gpu_task_ms += stage->gpu_task_ms;
    total->tasks += stage->tasks;
    total->failed_tasks += stage->failed_tasks;
    total->native_stages += stage->native_stages * part;
    total->gpu_ms += FO_MIN(stage->gpu_task_ms, wall_ms);
}

static int by_start(const void *a, const void *b) {
    int64_t first = ((const period *)a)->start, second = ((const period *)b)->start;
    return (first > second) - (first < second);
}

/* Gives the time that the periods cover. With a `total`, adds their stages to it: those that
 * overlap divide their time by the time of their tasks. */
static double cover(period *periods, size_t count, fo_account *total) {
    double covered = 0;
    qsort(periods, count, sizeof *periods, by_start);
    for (size_t first = 0, next = 0; first < count; first = next) {
        int64_t end = periods[first].end;
        double task_ms = 0;
        for (; next < count && periods[next].start <= end; next++) {
            end = FO_MAX(end, periods[next].end);
            if (total) task_ms += task_time(periods[next].stage);
        }
        double ms = (double)(end - periods[first].start);
        covered += ms;
        for (size_t i = first; total && i < next; i++)
            add_stage(total, periods[i].stage,
                      task_ms > 0 ? ms * task_time(periods[i].stage) / task_ms : 0);
    }
    return covered;
}

static period period_of(int64_t start, int64_t end, const fo_account *stage) {
    return (period){start, start ? FO_MAX(start, end) : 0, stage};
}

static period query_period(const fo_history *history, const fo_query *query) {
    return period_of(query->start, query->end ? query->end : history->last_moment, NULL);
}

/* Completes an account in which the tasks' running time has been divided. */
static period close_stage(const fo_stage *stage, fo_account *account) {
    period ran = period_of(stage->start, stage->end, account);
    account->tasks = stage->tasks;
    account->failed_tasks = stage->failed_tasks;
    for (size_t i = 0; i < FO_TALLY_COUNT; i++) account->tallies[i] += stage->tallies[i];
    account->wall_ms = (double)(ran.end - ran.start);
    double running = task_time(account);
    double overhead = FO_MAX(stage->task_ms - stage->tallies[FO_TALLY_RUN], 0);
    double native = 0;
    for (size_t work = 0; work < FO_WORK_COUNT; work++) native += account->native_ms[work];
    account->task_ms[FO_WORK_TASKS] = overhead;
    account->native_stages = native > 0;
    if (running <= 0) return ran;
    if (account->native_ms[FO_WORK_SHUFFLE] > 0)
        account->rated_ms[FO_WORK_SHUFFLE] +=
            stage->tallies[FO_TALLY_SHUFFLE] / SHUFFLED_BYTES_PER_MS;
    account->native_ms[FO_WORK_TASKS] = overhead * native / running;
    for (size_t work = 0; work < FO_WORK_COUNT; work++) {
        account->native_ms[work] *= account->wall_ms / (running + overhead);
        account->rated_ms[work] *= account->wall_ms / (running + overhead);
        account->unknown_ms[work] *= account->wall_ms / (running + overhead);
    }
    return ran;
}

typedef struct ledger {
    const fo_history *history;
    fo_judge *judge;
    fo_accounts *out;
    size_t *first_stage, *next_stage; /* a list for each query, of positions plus one */
    period *periods;                  /* room for every stage and query */
} ledger;

/* Sources of unknown size count by what they shuffle, as they do once AQE has run them. */
static void weigh_input(const ledger *self, size_t position) {
    const fo_query *query = &self->history->queries[position];
    fo_query_account *account = &self->out->queries[position];
    double listed = 0, read = 0, least = LEAST_INPUT;
    bool has_range = false;
    for (size_t at = 0; at < query->node_count; at++) {
        const fo_plan_node *node = &query->nodes[at];
        listed += fo_history_reading(self->history, FO_DRIVER, node->gauges[FO_GAUGE_FILE_BYTES]);
        if (account->verdicts[at].work == FO_WORK_PYTHON)
            least = (double)LEAST_INPUT / UDF_ADVANTAGE;
        has_range |= fo_str_is(node->name, "Range");
    }
    for (size_t s = self->first_stage[position]; s; s = self->next_stage[s - 1]) {
        const double *tallies = self->history->stages[s - 1].tallies;
        double made = has_range ? tallies[FO_TALLY_INPUT_ROWS] * BYTES_PER_ROW : 0;
        read += FO_MAX(FO_MAX(tallies[FO_TALLY_INPUT], tallies[FO_TALLY_SHUFFLE]), made);
    }
    account->input_bytes = FO_MAX(listed, read);
    account->is_small = !self->judge->as_run && account->input_bytes < least;
}

static bool account_for_query(const ledger *self, size_t position) {
    const fo_query *query = &self->history->queries[position];
    fo_query_account *account = &self->out->queries[position];
    fo_arena *arena = &self->judge->arena;
    account->verdicts = FO_NEW(arena, fo_verdict, query->node_count + 1);
    account->gauges = fo_arena_array(arena, query->node_count + 1, sizeof *account->gauges);
    if (!account->verdicts || !account->gauges) return false;
    for (size_t at = 0; at < query->node_count; at++)
        account->verdicts[at] = fo_judge_node(self->judge, query, &query->nodes[at]);
    weigh_input(self, position);

    fo_fragments fragments = {.history = self->history, .query = query, .account = account};
    bool has_memory = fo_fragments_find(&fragments, arena);
    size_t count = 0;
    for (size_t s = self->first_stage[position]; s && has_memory; s = self->next_stage[s - 1]) {
        has_memory = fo_fragments_share(&fragments, s - 1, &self->out->stages[s - 1]);
        self->periods[count++] =
            close_stage(&self->history->stages[s - 1], &self->out->stages[s - 1]);
    }
    fo_fragments_release(&fragments);
    period ran = query_period(self->history, query);
    double in_stages = cover(self->periods, count, &account->account);
    account->account.wall_ms = FO_MAX((double)(ran.end - ran.start), in_stages);
    return has_memory;
}

static void account_for_application(const ledger *self) {
    const fo_history *history = self->history;
    size_t count = 0;
    for (size_t s = 0; s < history->stage_count; s++)
        self->periods[count++] =
            period_of(history->stages[s].start, history->stages[s].end, &self->out->stages[s]);
    cover(self->periods, count, &self->out->application);
    for (size_t q = 0; q < history->query_count; q++)
        self->periods[count++] = query_period(history, &history->queries[q]);
    self->out->application.wall_ms = cover(self->periods, count, NULL);
}

bool fo_accounts_make(const fo_history *history, fo_judge *judge, fo_accounts *out) {
    size_t queries = history->query_count, stages = history->stage_count;
    fo_arena *arena = &judge->arena;
    *out = (fo_accounts){.queries = FO_NEW(arena, fo_query_account, queries + 1),
                         .stages = FO_NEW(arena, fo_account, stages + 1)};
    ledger self = {history,
                   judge,
                   out,
                   FO_NEW(arena, size_t, queries + 1),
                   FO_NEW(arena, size_t, stages + 1),
                   FO_NEW(arena, period, queries + stages + 1)};
    if (!out->queries || !out->stages || !self.first_stage || !self.next_stage || !self.periods)
        return false;
    for (size_t s = 0; s < stages; s++) {
        const fo_stage *stage = &history->stages[s];
        size_t query = fo_index_get(&history->query_index, (uint64_t)stage->query_id);
        if (query != FO_NOWHERE) {
            self.next_stage[s] = self.first_stage[query];
            self.first_stage[query] = s + 1;
        } else {
            out->stages[s].task_ms[stage->query_id < 0 ? FO_WORK_RDD : FO_WORK_OTHER] =
                stage->tallies[FO_TALLY_RUN];
            close_stage(stage, &out->stages[s]);
        }
    }
    for (size_t q = 0; q < queries; q++)
        if (!account_for_query(&self, q)) return false;
    account_for_application(&self);
    return !judge->is_out_of_memory;
}
