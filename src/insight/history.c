#include "insight/history.h"

#include "insight/redact.h"
#include "insight/text.h"

enum { ACCUMULATOR_BITS = 40 };

static const fo_str nothing = {"", 0};

/* Gives the array with room for an item at `count`, which the index then finds by `key`. */
static void *add_item(fo_history *history, void *items, size_t count, size_t size, fo_index *index,
                      uint64_t key) {
    void *grown = fo_arena_grow(&history->arena, items, count, size);
    if (grown && fo_index_put(index, key, count)) return grown;
    history->is_out_of_memory = true;
    return NULL;
}

fo_query *fo_history_query(fo_history *history, int64_t id) {
    size_t at = fo_index_get(&history->query_index, (uint64_t)id);
    if (at != FO_NOWHERE) return &history->queries[at];
    fo_query *queries = add_item(history, history->queries, history->query_count, sizeof *queries,
                                 &history->query_index, (uint64_t)id);
    if (!queries) return NULL;
    history->queries = queries;
    queries[history->query_count] = (fo_query){.id = id};
    return &queries[history->query_count++];
}

fo_stage *fo_history_stage(fo_history *history, int64_t id) {
    size_t at = fo_index_get(&history->stage_index, (uint64_t)id);
    if (at != FO_NOWHERE) return &history->stages[at];
    fo_stage *stages = add_item(history, history->stages, history->stage_count, sizeof *stages,
                                &history->stage_index, (uint64_t)id);
    if (!stages) return NULL;
    history->stages = stages;
    stages[history->stage_count] = (fo_stage){.id = id, .query_id = -1, .last_reading = FO_NOWHERE};
    return &stages[history->stage_count++];
}

static uint64_t reading_key(size_t stage, int64_t accumulator) {
    return (uint64_t)stage << ACCUMULATOR_BITS ^ (uint64_t)accumulator;
}

void fo_history_add(fo_history *history, size_t stage, int64_t accumulator, double amount) {
    if (accumulator < 0) return;
    uint64_t key = reading_key(stage, accumulator);
    size_t at = fo_index_get(&history->reading_index, key);
    if (at == FO_NOWHERE) {
        fo_reading *readings = add_item(history, history->readings, history->reading_count,
                                        sizeof *readings, &history->reading_index, key);
        if (!readings) return;
        history->readings = readings;
        at = history->reading_count++;
        readings[at] = (fo_reading){accumulator, 0, FO_NOWHERE};
        if (stage != FO_DRIVER) {
            readings[at].earlier = history->stages[stage].last_reading;
            history->stages[stage].last_reading = at;
        }
    }
    history->readings[at].sum += amount;
}

double fo_history_reading(const fo_history *history, size_t stage, int64_t accumulator) {
    if (accumulator < 0) return 0;
    size_t at = fo_index_get(&history->reading_index, reading_key(stage, accumulator));
    return at == FO_NOWHERE ? 0 : history->readings[at].sum;
}

static fo_str keep_redacted(fo_history *history, fo_arena *arena, fo_str name, fo_str text) {
    fo_buf redacted = {0};
    fo_redact_setting(name, text, &redacted);
    fo_str kept = {fo_arena_cstr(arena, fo_buf_str(&redacted)), redacted.len};
    history->is_out_of_memory |= !kept.data || redacted.failed;
    fo_buf_release(&redacted);
    return kept.data ? kept : nothing;
}

fo_str fo_history_keep(fo_history *history, fo_arena *arena, fo_str text) {
    return text.len ? keep_redacted(history, arena, nothing, text) : nothing;
}

fo_pairs fo_history_pairs(fo_history *history, fo_arena *arena, const fo_value *object,
                          bool are_settings) {
    if (!object || object->size == 1) return (fo_pairs){0};
    fo_pairs pairs = {FO_NEW(arena, fo_pair, object->size - 1), 0};
    history->is_out_of_memory |= !pairs.items;
    FO_EACH_VALUE (member, pairs.items ? object : NULL)
        pairs.items[pairs.count++] = (fo_pair){
            fo_history_keep(history, arena, member->key),
            keep_redacted(history, arena, are_settings ? member->key : nothing, member->text)};
    return pairs;
}

fo_gauge fo_gauge_named(fo_str name) {
#define MATCH(gauge, label)                                                                        \
    if (fo_starts_with(name, label)) return FO_GAUGE_##gauge;
    FO_GAUGES(MATCH)
#undef MATCH
    return FO_GAUGE_COUNT;
}

/* A subtree that Spark reuses is listed in full each time, with the same accumulators. */
static bool note_gauges(fo_history *history, fo_plan_node *node, const fo_value *metrics,
                        fo_index *seen) {
    bool is_repeat = false;
    for (size_t i = 0; i < FO_GAUGE_COUNT; i++) node->gauges[i] = -1;
    FO_EACH_VALUE (metric, metrics) {
        int64_t accumulator = fo_value_count(fo_value_get(metric, "accumulatorId"), -1);
        fo_gauge gauge = fo_gauge_named(fo_value_text(metric, "name"));
        if (gauge != FO_GAUGE_COUNT) node->gauges[gauge] = accumulator;
        if (metric != metrics + 1 || accumulator < 0) continue;
        is_repeat = fo_index_get(seen, (uint64_t)accumulator) != FO_NOWHERE;
        history->is_out_of_memory |= !fo_index_put(seen, (uint64_t)accumulator, 0);
    }
    return is_repeat;
}

static void add_node(fo_history *history, fo_query *query, const fo_value *info, fo_index *seen) {
    fo_arena *arena = &query->arena;
    fo_plan_node *nodes = fo_arena_grow(arena, query->nodes, query->node_count, sizeof *nodes);
    history->is_out_of_memory |= !nodes;
    if (!nodes) return;
    query->nodes = nodes;
    size_t at = query->node_count++;
    fo_str schema = fo_value_text(fo_value_get(info, "metadata"), "ReadSchema");
    nodes[at] = (fo_plan_node){
        .name = fo_history_keep(history, arena, fo_value_text(info, "nodeName")),
        .text = fo_history_keep(history, arena, fo_value_text(info, "simpleString")),
        .schema = fo_history_keep(history, arena, schema),
        .reason = fo_history_keep(history, arena, fo_value_text(info, "reason")),
        .answered = fo_history_pairs(history, arena, fo_value_get(info, "answered"), false),
        .replays = fo_history_pairs(history, arena, fo_value_get(info, "replays"), false),
        .signatures = fo_history_pairs(history, arena, fo_value_get(info, "signatures"), false),
        .rewrites = fo_history_pairs(history, arena, fo_value_get(info, "rewrites"), false),
    };
    nodes[at].is_repeat = note_gauges(history, &nodes[at], fo_value_get(info, "metrics"), seen);
    FO_EACH_VALUE (child, nodes[at].is_repeat ? NULL : fo_value_get(info, "children"))
        add_node(history, query, child, seen);
    query->nodes[at].size = query->node_count - at;
}

void fo_history_plan(fo_history *history, fo_query *query, const fo_value *info) {
    if (!info || query->has_record) return;
    fo_arena_release(&query->arena);
    query->nodes = NULL;
    query->node_count = 0;
    fo_index seen = {0};
    add_node(history, query, info, &seen);
    fo_index_release(&seen);
}

void fo_history_release(fo_history *history) {
    for (size_t i = 0; i < history->query_count; i++) fo_arena_release(&history->queries[i].arena);
    fo_index_release(&history->query_index);
    fo_index_release(&history->stage_index);
    fo_index_release(&history->reading_index);
    fo_index_release(&history->executor_cores);
    fo_arena_release(&history->arena);
}
