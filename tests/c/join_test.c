#include "drive.h"

#include <stdlib.h>
#include <string.h>

/* Both sides are (key, id). The condition reads the ids, and holds if their sum is a multiple of
 * 5; it fails if that sum is FAILING_SUM. */
enum { NULL_KEY = -1, FAILING_SUM = 100003 };

typedef struct side {
    int count, keys[700], ids[700];
} side;

typedef struct join_case {
    const char *probe_role, *build_role, *key_type;
    int64_t key_step; /* how far apart the keys lie */
    bool has_condition, reversed, spills;
    side probe, build;
} join_case;

static void print_key(const join_case *c, int key, fo_buf *out) {
    if (key == NULL_KEY)
        fo_buf_printf(out, "null,");
    else if (strcmp(c->key_type, "string") == 0)
        fo_buf_printf(out, "'key %d',", key);
    else
        fo_buf_printf(out, "%lld,", ((long long)key - 9) * c->key_step);
}

static void give_part(fo_operator *op, const join_case *c, const side *from, int *next) {
    fo_buf rows = {0}, types = {0};
    for (int end = FO_MIN(*next + 250, from->count); *next < end; ++*next) {
        print_key(c, from->keys[*next], &rows);
        fo_buf_printf(&rows, "%d;", from->ids[*next]);
    }
    fo_buf_printf(&types, "%s int", c->key_type);
    if (rows.len)
        give_rows(op, fo_buf_str(&types).data, fo_buf_str(&rows).data);
    else
        fo_operator_end_input(op);
    fo_buf_release(&rows);
    fo_buf_release(&types);
}

/* Answers as the JVM does: the verdicts before a failure, and then no batch. */
static void judge(fo_operator *op, bool *owes_failure) {
    fo_buf pairs = {0}, verdicts = {0};
    if (op->out.batch) print_batch(op->stream, op->out.batch, &pairs);
    for (const char *at = fo_buf_str(&pairs).data; pairs.len && *at; at = strchr(at, ';') + 1) {
        char *comma;
        long sum = strtol(at, &comma, 10);
        bool is_real = comma[1] != 'n';
        sum += strtol(comma + 1, NULL, 10);
        *owes_failure = is_real && sum == FAILING_SUM;
        if (*owes_failure) break;
        fo_buf_printf(&verdicts, "%d;", is_real && sum % 5 == 0);
    }
    if (verdicts.len) {
        give_rows(op, "tinyint", fo_buf_str(&verdicts).data);
    } else {
        assert_true(*owes_failure);
        fo_operator_give(op, (fo_parcel){0});
    }
    fo_buf_release(&pairs);
    fo_buf_release(&verdicts);
}

static bool is(const char *role, const char *name) { return strcmp(role, name) == 0; }

static void run(fo_stream *stream, const join_case *c, fo_buf *out) {
    fo_buf details = {0};
    const char *roles[] = {c->probe_role, c->build_role};
    for (int s = 0; s < 2; s++)
        fo_buf_printf(&details, "(%s %s (types %s int) (keys 0) (tested 1) (given%s))",
                      s ? "build" : "probe", roles[s], c->key_type,
                      is(roles[s], "unseen") ? "" : " 1");
    fo_buf_printf(&details, "%s%s%s", c->has_condition ? "(condition)" : "",
                  c->reversed ? "(reversed)" : "", c->spills ? "(may-reorder)" : "");
    fo_operator *op = open_operator(stream, "join", "", fo_buf_str(&details).data);
    int next[2] = {0};
    bool owes_failure = false;
    for (fo_event event; (event = step(op)) != FO_EVENT_DONE;) {
        if (event == FO_EVENT_RAISE) {
            fo_buf_printf(out, "error");
            break;
        }
        if (event == FO_EVENT_OUTPUT) print_batch(stream, op->out.batch, out);
        if (event == FO_EVENT_REPLAY) judge(op, &owes_failure);
        if (event == FO_EVENT_INPUT)
            give_part(op, c, op->out.tag ? &c->probe : &c->build, &next[op->out.tag]);
    }
    if (c->build.count >= 60) assert_int_equal(op->metrics[FO_METRIC_SPILLED_BYTES] > 0, c->spills);
    fo_operator_close(op);
    fo_buf_release(&details);
}

static void print_alone(const char *role, int id, bool matched, const char *outer, fo_buf *out) {
    if (is(role, "exists")) fo_buf_printf(out, "%d,%d;", id, matched);
    if (is(role, matched ? "semi" : "anti")) fo_buf_printf(out, "%d;", id);
    if (is(role, "outer") && !matched) fo_buf_printf(out, outer, id);
}

static void join_by_loops(const join_case *c, fo_buf *out) {
    bool pairs_up = is(c->probe_role, "inner") || is(c->probe_role, "outer");
    bool build_matched[FO_COUNT(c->build.keys)] = {0};
    for (int p = 0; p < c->probe.count; p++) {
        bool matched = false;
        for (int i = 0; i < c->build.count && !(matched && is(c->build_role, "unseen")); i++) {
            int b = c->reversed ? c->build.count - 1 - i : i,
                sum = c->probe.ids[p] + c->build.ids[b];
            if (c->probe.keys[p] == NULL_KEY || c->probe.keys[p] != c->build.keys[b]) continue;
            if (c->has_condition && sum == FAILING_SUM) {
                fo_buf_printf(out, "error");
                return;
            }
            if (c->has_condition && sum % 5) continue;
            matched = build_matched[b] = true;
            if (pairs_up) fo_buf_printf(out, "%d,%d;", c->probe.ids[p], c->build.ids[b]);
        }
        print_alone(c->probe_role, c->probe.ids[p], matched, "%d,null;", out);
    }
    for (int b = 0; b < c->build.count; b++)
        print_alone(c->build_role, c->build.ids[b], build_matched[b], "null,%d;", out);
}

/* With `distinct` of 0, keys do not repeat. */
static side random_side(uint64_t *seed, int count, int distinct, int first_id) {
    side made = {.count = count};
    for (int i = 0; i < count; i++) {
        int key = distinct ? (int)(next_random(seed) % (uint64_t)distinct) : 2 * i;
        made.keys[i] = next_random(seed) % 16 ? key : NULL_KEY;
        made.ids[i] = first_id + (int)(next_random(seed) % 4000);
    }
    return made;
}

static void joins_as_nested_loops_do(void **state) {
    static const char *const roles[][2] = {
        {"inner", "inner"}, {"outer", "inner"},   {"inner", "outer"},   {"outer", "outer"},
        {"semi", "unseen"}, {"anti", "unseen"},   {"exists", "unseen"}, {"unseen", "semi"},
        {"unseen", "anti"}, {"unseen", "exists"},
    };
    static const struct {
        const char *type;
        int64_t step;
    } keys[] = {{"int", 1}, {"bigint", 3}, {"bigint", 1LL << 40}, {"string", 1}};
    fo_stream *stream = *state;
    int64_t batch_rows = stream->device->batch_rows;
    stream->device->batch_rows = 301; /* so that one row's pairs span batches */
    spill_beyond(stream->device, 3000);
    uint64_t seed = 1;
    for (size_t round = 0; round < FO_COUNT(roles) * (stream->device->is_gpu ? 6 : 60); round++) {
        size_t key = next_random(&seed) % FO_COUNT(keys), role = round % FO_COUNT(roles);
        int distinct = (int[]){0, 0, 3, 40}[next_random(&seed) % 4];
        int build_rows = (int[]){0, 1, 60, 60, 270}[next_random(&seed) % 5];
        int probe_rows = (int[]){0, 20, 20, 270}[next_random(&seed) % 4];
        join_case c = {
            roles[role][0],
            roles[role][1],
            keys[key].type,
            keys[key].step,
            .has_condition = round / FO_COUNT(roles) % 3,
            .reversed = next_random(&seed) % 2,
            .probe = random_side(&seed, probe_rows, distinct ? distinct + 2 : 100, 0),
            .build = random_side(&seed, build_rows, distinct, next_random(&seed) % 2 ? 0 : 96000),
        };
        /* Which rows come before an error depends on their order. */
        c.spills =
            c.build.ids[0] < 96000 && next_random(&seed) % (stream->device->is_gpu ? 4 : 2) == 0;
        annex_up_to(stream->device, (int64_t[]){0, 4000, 1 << 20}[round % 3]);
        fo_buf want = {0}, got = {0};
        join_by_loops(&c, &want);
        run(stream, &c, &got);
        if (c.spills) sort_printed(&want);
        if (c.spills) sort_printed(&got);
        if (want.len != got.len || (want.len && memcmp(want.data, got.data, want.len) != 0))
            fail_msg("round %zu: want %.300s, got %.300s", round, fo_buf_str(&want).data,
                     fo_buf_str(&got).data);
        fo_buf_release(&want);
        fo_buf_release(&got);
    }
    stream->device->batch_rows = batch_rows;
    spill_beyond(stream->device, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {ON_BOTH_DEVICES(joins_as_nested_loops_do)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
