#include "insight/shares.h"

#include "insight/text.h"
#include "runtime/platform.h"

/* A task that computes still waits for a core, so only time past this multiple is a wait for I/O.
 * In local mode it shares the cores with the driver. */
static const double slack_on_cluster = 1.25, slack_in_local_mode = 2;
static const double most_in_scans = 0.95, columns_in_a_string = 4;
static const double nanos_per_ms = 1e6;

static const double weights[] = {
#define FO_WORK(name, label, weight) weight,
#include "insight/work.def"
#undef FO_WORK
};

static const struct {
    fo_gauge gauge;
    fo_work work;
} timers[] = {
    {FO_GAUGE_READ_NANOS, FO_WORK_READ},       {FO_GAUGE_COPY_NANOS, FO_WORK_COPY},
    {FO_GAUGE_COMPILE_NANOS, FO_WORK_COMPILE}, {FO_GAUGE_WORK_NANOS, FO_WORK_COMPUTE},
    {FO_GAUGE_GATE_NANOS, FO_WORK_GATE},       {FO_GAUGE_REPLAY_NANOS, FO_WORK_REPLAY},
};

/* A claim on a stage's time: by what was measured, or else by weight. */
typedef struct share {
    fo_verdict *verdict;
    fo_odd_call *call;
    fo_work work;
    double ms, weight;
} share;

static bool is_exchange(const fo_plan_node *node) {
    bool is_broadcast = fo_str_is(node->name, "FlashoverBroadcast");
    return is_broadcast ||
           (fo_mentions(node->name, "Exchange") && !fo_starts_with(node->name, "Reused"));
}

static void mark_sort_for_join(fo_fragments *self, size_t input) {
    fo_verdict *verdicts = self->account->verdicts;
    while (verdicts[input].place == FO_PLACE_NONE && self->query->nodes[input].size > 1) input++;
    if (verdicts[input].work == FO_WORK_SORT) verdicts[input].work = FO_WORK_JOIN_SORT;
}

bool fo_fragments_find(fo_fragments *self, fo_arena *arena) {
    const fo_plan_node *nodes = self->query->nodes;
    self->heads = FO_NEW(arena, size_t, self->query->node_count + 1);
    self->last_run = FO_NEW(arena, size_t, self->query->node_count + 1);
    self->readers = FO_NEW(arena, size_t, self->query->node_count + 1);
    if (!self->heads || !self->last_run || !self->readers) return false;
    for (size_t at = 0; at < self->query->node_count; at++) {
        bool is_cache =
            fo_mentions(nodes[at].name, "InMemory") || fo_mentions(nodes[at].name, "In-memory");
        for (size_t child = at + 1; child < at + nodes[at].size; child += nodes[child].size) {
            bool is_head = is_cache || is_exchange(&nodes[child]) ||
                           fo_mentions(nodes[child].name, "Subquery");
            self->heads[child] = is_head ? child : self->heads[at];
            self->readers[child] = self->heads[at];
            if (fo_starts_with(nodes[at].name, "SortMergeJoin")) mark_sort_for_join(self, child);
        }
        for (size_t gauge = 0; !nodes[at].is_repeat && gauge < FO_GAUGE_COUNT; gauge++)
            if (nodes[at].gauges[gauge] >= 0 &&
                !fo_index_put(&self->gauges, (uint64_t)nodes[at].gauges[gauge],
                              at * FO_GAUGE_COUNT + gauge))
                return false;
    }
    return true;
}

static double reading(const fo_fragments *self, size_t stage, size_t node, fo_gauge gauge) {
    return fo_history_reading(self->history, stage, self->query->nodes[node].gauges[gauge]);
}

static void claim(fo_fragments *self, share claimed) {
    if (claimed.ms > 0 || claimed.weight > 0)
        fo_buf_append(&self->shares, &claimed, sizeof claimed);
}

/* A scan's weight is for one column of numbers. */
static double columns_of(fo_str schema) {
    double columns = 0;
    for (size_t at = 0; at < schema.len; at++)
        if (schema.data[at] == ':')
            columns += fo_starts_with(fo_after(schema, at), ":string") ? columns_in_a_string : 1;
    return FO_MAX(columns, 1);
}

static void claim_for_rows(fo_fragments *self, size_t node, double rows, double scan_ms) {
    fo_verdict *verdict = &self->account->verdicts[node];
    if (verdict->place == FO_PLACE_NONE || verdict->place == FO_PLACE_FLASHOVER) return;
    double own = verdict->work == FO_WORK_PYTHON && verdict->odd_count ? 0 : weights[verdict->work];
    if (verdict->work == FO_WORK_SCAN) own *= columns_of(self->query->nodes[node].schema);
    own += weights[FO_WORK_ROWS] * verdict->calls;
    claim(self, (share){verdict, NULL, verdict->work, scan_ms, rows * own});
    claim(self, (share){verdict, NULL, FO_WORK_PATTERN, 0,
                        rows * verdict->patterns * weights[FO_WORK_PATTERN]});
    for (size_t i = 0; i < verdict->odd_count; i++) {
        fo_odd_call *call = &verdict->odd_calls[i];
        claim(self, (share){verdict, call, call->work, 0, rows * weights[call->work]});
    }
}

/* Claims for a node and those below it in its fragment, and gives the rows that it put out. */
static double visit(fo_fragments *self, size_t stage, size_t at) {
    const fo_plan_node *nodes = self->query->nodes;
    fo_verdict *verdicts = self->account->verdicts;
    double rows_in = 0, rows_out = reading(self, stage, at, FO_GAUGE_ROWS_OUT);
    for (size_t child = at + 1; child < at + nodes[at].size; child += nodes[child].size) {
        if (self->heads[child] != child) {
            rows_in += visit(self, stage, child);
            continue;
        }
        double read = reading(self, stage, child, FO_GAUGE_SHUFFLED_IN);
        claim(self, (share){&verdicts[child], NULL, FO_WORK_SHUFFLE, 0,
                            read * weights[FO_WORK_SHUFFLE] / 2});
        rows_in += read;
    }
    if (verdicts[at].place == FO_PLACE_FLASHOVER && is_exchange(&nodes[at]))
        claim(self, (share){&verdicts[at], NULL, FO_WORK_SHUFFLE, 0, 1});
    claim_for_rows(self, at, FO_MAX(rows_in, rows_out), reading(self, stage, at, FO_GAUGE_SCAN_MS));
    return nodes[at].gauges[FO_GAUGE_ROWS_OUT] >= 0 ? rows_out : rows_in;
}

static void claim_timed(fo_fragments *self, size_t stage, size_t node, fo_gauge gauge, double nanos,
                        fo_account *out) {
    for (size_t i = 0; i < FO_COUNT(timers); i++) {
        if (timers[i].gauge != gauge) continue;
        fo_str name = self->query->nodes[node].name;
        bool converts = fo_mentions(name, "ToRow") || fo_mentions(name, "RowTo");
        fo_work work =
            converts && timers[i].work == FO_WORK_COMPUTE ? FO_WORK_COPY : timers[i].work;
        claim(self, (share){&self->account->verdicts[node], NULL, work, nanos / nanos_per_ms, 0});
        if ((work == FO_WORK_COMPUTE || work == FO_WORK_COPY) &&
            reading(self, stage, node, FO_GAUGE_GPU_BATCHES) > 0)
            out->gpu_task_ms += nanos / nanos_per_ms;
    }
}

static void gather_claims(fo_fragments *self, size_t stage, fo_account *out) {
    const fo_history *history = self->history;
    size_t reader = FO_NOWHERE;
    self->shares.len = 0;
    for (size_t r = history->stages[stage].last_reading; r != FO_NOWHERE;
         r = history->readings[r].earlier) {
        const fo_reading *update = &history->readings[r];
        size_t found = fo_index_get(&self->gauges, (uint64_t)update->accumulator);
        if (found == FO_NOWHERE) continue;
        size_t node = found / FO_GAUGE_COUNT, head = self->heads[node];
        fo_gauge gauge = (fo_gauge)(found % FO_GAUGE_COUNT);
        self->account->gauges[node][gauge] += update->sum;
        if (self->account->verdicts[node].place == FO_PLACE_FLASHOVER) {
            claim_timed(self, stage, node, gauge, update->sum, out);
            if (gauge == FO_GAUGE_SPILLED_BYTES) out->tallies[FO_TALLY_SPILL] += update->sum;
        }
        if (gauge == FO_GAUGE_SHUFFLED_IN && head == node) reader = self->readers[node];
        bool is_run_here =
            gauge == FO_GAUGE_SHUFFLED_OUT ||
            (gauge != FO_GAUGE_SHUFFLED_IN && !is_exchange(&self->query->nodes[node]));
        if (!is_run_here || self->last_run[head] == stage + 1) continue;
        self->last_run[head] = stage + 1;
        visit(self, stage, head);
    }
    /* A stage that only writes out what it reads from a shuffle updates nothing else. */
    if (self->shares.len == 0 && reader != FO_NOWHERE && self->last_run[reader] != stage + 1)
        visit(self, stage, reader);
}

static void pay(const fo_fragments *self, const share *claimed, double ms, fo_account *out) {
    fo_place place = claimed->call ? claimed->call->place : claimed->verdict->place;
    claimed->verdict->ms[claimed->work] += ms;
    if (claimed->call) claimed->call->ms += ms;
    out->task_ms[claimed->work] += ms;
    if (place == FO_PLACE_FLASHOVER && claimed->work != FO_WORK_REPLAY) out->native_task_ms += ms;
    if (self->account->is_small) {
        out->small_task_ms += ms;
    } else if (place == FO_PLACE_NATIVE) {
        out->native_ms[claimed->work] += ms;
        out->rated_ms[claimed->work] += claimed->weight / nanos_per_ms;
        out->native_task_ms += ms;
    } else if (place == FO_PLACE_UNKNOWN) {
        out->unknown_ms[claimed->work] += ms;
        out->unknown_task_ms += ms;
    }
}

bool fo_fragments_share(fo_fragments *self, size_t stage, fo_account *out) {
    gather_claims(self, stage, out);
    const share *shares = (const share *)(const void *)self->shares.data;
    size_t count = self->shares.len / sizeof *shares;
    double timed = 0, scanning = 0, weight = 0, python_weight = 0;
    for (size_t i = 0; i < count; i++) {
        *(shares[i].verdict->place == FO_PLACE_FLASHOVER ? &timed : &scanning) += shares[i].ms;
        if (shares[i].ms > 0) continue;
        weight += shares[i].weight;
        if (shares[i].work == FO_WORK_PYTHON) python_weight += shares[i].weight;
    }

    /* While a task's thread is off the processor, it waits for Python or for input and output. */
    const double *tallies = self->history->stages[stage].tallies;
    double left = FO_MAX(tallies[FO_TALLY_RUN] - timed, 0);
    double slack = self->history->is_local ? slack_in_local_mode : slack_on_cluster;
    double busy = tallies[FO_TALLY_CPU] * (python_weight > 0 ? 1 : slack) + tallies[FO_TALLY_GC];
    double away = tallies[FO_TALLY_CPU] > 0 ? FO_MAX(left - busy, 0) : 0;
    double waiting = python_weight > 0 ? 0 : away;
    left -= away;
    double in_scans = FO_MIN(FO_MAX(scanning - waiting, 0), left * most_in_scans);
    left -= in_scans;

    out->task_ms[FO_WORK_WAIT] += waiting;
    if (weight == 0) out->task_ms[FO_WORK_OTHER] += left;
    for (size_t i = 0; i < count; i++) {
        double ms = shares[i].ms;
        if (ms == 0)
            ms = shares[i].weight *
                 (left / weight + (shares[i].work == FO_WORK_PYTHON ? away / python_weight : 0));
        else if (shares[i].verdict->place != FO_PLACE_FLASHOVER)
            ms *= in_scans / scanning;
        pay(self, &shares[i], ms, out);
    }
    return !self->shares.failed;
}

void fo_fragments_release(fo_fragments *self) {
    fo_index_release(&self->gauges);
    fo_buf_release(&self->shares);
}
