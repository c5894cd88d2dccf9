#include "insight/support.h"

#include "exec/operator.h"
#include "insight/calls.h"
#include "insight/text.h"

static const struct row {
    const char *name, *mention;
    fo_work work;
    const char *opens, *refusal; /* neither, if it does no work */
} rows[] = {
#define FO_IDLE(name) {name, "", FO_WORK_OTHER, NULL, NULL},
#define FO_NATIVE(name, mention, work, opens) {name, mention, FO_WORK_##work, opens, NULL},
#define FO_REFUSED(name, mention, work, why) {name, mention, FO_WORK_##work, NULL, why},
#include "insight/operators.def"
};

static const char *accelerator_of(fo_str name) {
    if (fo_starts_with(name, "Flashover")) return "Flashover";
    if (fo_starts_with(name, "Gpu") || fo_starts_with(name, "Execute Gpu"))
        return "NVIDIA's plugin";
    if (fo_starts_with(name, "Comet")) return "Comet";
    if (fo_starts_with(name, "Photon")) return "Photon";
    return fo_mentions(name, "Transformer") ? "Gluten" : NULL;
}

static const struct row *row_of(const fo_query *query, const fo_plan_node *node) {
    static const struct row idle = {0};
    const struct row *row = rows;
    fo_str above = node > query->nodes ? node[-1].name : (fo_str){0};
    fo_str below = node->size > 1 ? node[1].name : (fo_str){0};
    /* From Spark 3.4 a command only commits what its WriteFiles writes, but names the format. */
    if (fo_mentions(below, "WriteFiles")) return &idle;
    if (above.len && fo_str_is(node->name, "WriteFiles")) node--;
    /* A typed map is compiled together with the conversions around it. */
    if (fo_starts_with(node->name, "Serialize") && fo_str_is(below, "MapElements")) node++;
    if (fo_starts_with(node->name, "Deserialize") && fo_str_is(above, "MapElements")) node--;
    while (!fo_starts_with(node->name, row->name) ||
           (*row->mention && !fo_mentions(node->text, row->mention)))
        row++;
    return row;
}

typedef struct hearing {
    fo_judge *judge;
    fo_verdict verdict;
    bool takes_no_help; /* its functions span rows, so Spark cannot answer just one of them */
} hearing;

/* The first reason stands. */
static void refuse(hearing *self, const char *before, fo_str name, const char *after) {
    if (self->verdict.place == FO_PLACE_SPARK) return;
    fo_buf reason = {0};
    fo_buf_printf(&reason, "%s%.*s%s", before, FO_STR_ARGS(name), after);
    const char *kept = fo_arena_cstr(&self->judge->arena, fo_buf_str(&reason));
    fo_buf_release(&reason);
    self->judge->is_out_of_memory |= !kept;
    self->verdict.place = FO_PLACE_SPARK;
    self->verdict.reason = fo_str_of(kept ? kept : "");
}

static void add_odd_call(hearing *self, const fo_found_call *call, fo_work work) {
    fo_verdict *verdict = &self->verdict;
    fo_odd_call *calls =
        fo_arena_grow(&self->judge->arena, verdict->odd_calls, verdict->odd_count, sizeof *calls);
    self->judge->is_out_of_memory |= !calls;
    if (!calls) return;
    size_t seen = fo_index_get(self->judge->udfs, fo_index_key(call->name));
    fo_place place = work == FO_WORK_OTHER ? FO_PLACE_SPARK
                     : seen == FO_NOWHERE  ? FO_PLACE_UNKNOWN
                                           : (fo_place)seen;
    calls[verdict->odd_count++] = (fo_odd_call){call->name, call->arguments, work, place, 0};
    verdict->odd_calls = calls;
}

static void hear_call(void *context, const fo_found_call *call) {
    hearing *self = context;
    bool is_users = call->callee == FO_CALLEE_USERS;
    if (self->verdict.work == FO_WORK_PYTHON && (call->has_id || is_users)) {
        add_odd_call(self, call, FO_WORK_PYTHON);
    } else if (call->callee == FO_CALLEE_PLAIN) {
        self->verdict.calls++;
    } else if (call->callee == FO_CALLEE_PATTERN) {
        self->verdict.patterns++;
    } else if (call->callee == FO_CALLEE_STATEFUL) {
        refuse(self, "the function ", call->name, " is not deterministic");
    } else if (!call->has_id) {
        add_odd_call(self, call, is_users ? FO_WORK_JVM : FO_WORK_OTHER);
        if (self->takes_no_help && !fo_starts_with(call->name, "UDF"))
            refuse(self, "the function ", call->name, " is not supported");
    }
}

/* An operator that is nothing but its UDFs runs where the best placed of them does. */
static void follow_udfs(hearing *self) {
    fo_verdict *verdict = &self->verdict;
    fo_place best = verdict->odd_count ? FO_PLACE_SPARK : FO_PLACE_UNKNOWN;
    for (size_t i = 0; i < verdict->odd_count; i++)
        best = FO_MAX(best, verdict->odd_calls[i].place);
    if (best == FO_PLACE_SPARK)
        refuse(self, "the UDF ", verdict->odd_calls[0].name, " does not compile");
    else if (verdict->place != FO_PLACE_SPARK)
        verdict->place = best;
}

fo_verdict fo_judge_node(fo_judge *judge, const fo_query *query, const fo_plan_node *node) {
    const struct row *row = row_of(query, node);
    const char *accelerator = accelerator_of(node->name);
    if (accelerator && fo_starts_with(node->name, "Flashover"))
        return (fo_verdict){
            .place = FO_PLACE_FLASHOVER, .work = FO_WORK_OTHER, .accelerator = accelerator};
    bool is_command = query->node_count == 1 && !fo_mentions(node->name, "Scan") && !row->opens;
    if (!(row->opens || row->refusal) || is_command) return (fo_verdict){.place = FO_PLACE_NONE};

    hearing self = {judge,
                    {.place = FO_PLACE_NATIVE, .work = row->work, .accelerator = accelerator},
                    row->work == FO_WORK_AGGREGATE || row->work == FO_WORK_WINDOW ||
                        fo_str_is(node->name, "Generate")};
    if (judge->as_run && (node->reason.len || !row->refusal)) refuse(&self, "", node->reason, "");
    if (accelerator) refuse(&self, "it already runs in ", fo_str_of(accelerator), "");
    if (query->is_streaming)
        refuse(&self, "streaming queries are not supported", fo_str_of(""), "");
    if (row->refusal) refuse(&self, "", fo_str_of(row->refusal), "");
    if (row->opens && !fo_operator_exists(row->opens))
        refuse(&self, "this version has no operator for ", fo_str_of(row->opens), "");
    /* A scan lists the filters above it, and an unknown operator's line cannot be read. */
    if (node->size > 1 && row->work != FO_WORK_OTHER && row->work != FO_WORK_WRITE &&
        row->work != FO_WORK_JVM)
        fo_calls_visit(&judge->callees, fo_after(node->text, node->name.len), hear_call, &self);
    if (row->work == FO_WORK_PYTHON || row->work == FO_WORK_JVM) follow_udfs(&self);
    for (size_t i = 0; self.verdict.place == FO_PLACE_SPARK && i < self.verdict.odd_count; i++)
        self.verdict.odd_calls[i].place = FO_PLACE_SPARK;
    return self.verdict;
}
