/* lambda.c: higher-order functions. A lambda is the body of a loop, where its variables are
 * expressions whose values are known. */
#include "front/sql/form.h"
#include "front/sql/items.h"

#define SORTER_FILE "runtime/sorter.h"

enum { BODY = 4 }; /* (call LambdaFunction TYPE OPTIONS BODY VARIABLE...) */

#define APPLY(call, arg, ...)                                                                      \
    apply(call, arg, sizeof((fo_sql_value[]){__VA_ARGS__}) / sizeof(fo_sql_value),                 \
          (fo_sql_value[]){__VA_ARGS__})

/* The lambda may have fewer variables than there are values. */
static fo_sql_value apply(const fo_sql_call *call, size_t arg, size_t count,
                          const fo_sql_value *values) {
    fo_sql_lowering *sql = call->sql;
    const fo_node *lambda = &call->args[arg];
    struct fo_sql_known *before = sql->known;
    for (size_t i = 0; i < count && BODY + 1 + i < lambda->count; i++) {
        const fo_node *variable = &lambda->items[BODY + 1 + i];
        /* What is known of the outer variable would pass for the inner one. */
        if (fo_sql_is_known(sql, variable)) fo_sql_refuse(sql, "a lambda lies within itself");
        fo_sql_value value = values[i];
        value.type = fo_sql_type_of(sql, variable);
        fo_sql_bind(sql, variable, value);
    }
    fo_sql_value result = fo_sql_lower(sql, fo_node_at(lambda, BODY));
    sql->known = before;
    return result;
}

static fo_sql_items side_of(const fo_sql_call *call, size_t arg, size_t side) {
    return fo_sql_items_of(call->sql, call->values[arg], side);
}

static fo_reg count_of(const fo_sql_call *call) {
    return fo_sql_count(call->sql, side_of(call, 0, 0));
}

/* The second argument, applied to an item and its index, or to a key and its value. */
static fo_sql_value apply_at(const fo_sql_call *call, fo_reg index) {
    fo_sql_value first = fo_sql_at(call->sql, side_of(call, 0, 0), index);
    if (fo_sql_shape_of(call->values[0].type) != FO_MAP)
        return APPLY(call, 1, first, {.value = index});
    return APPLY(call, 1, first, fo_sql_at(call->sql, side_of(call, 0, 1), index));
}

/* A loop that gathers the results of the last argument. */
static fo_sql_mapping start_results(const fo_sql_call *call, fo_reg count) {
    fo_sql_type type = fo_sql_type_of(call->sql, &call->args[call->arg_count - 1]);
    return fo_sql_mapping_start(call->sql, type, count);
}

static fo_sql_items results(const fo_sql_call *call) {
    fo_sql_mapping each = start_results(call, count_of(call));
    return fo_sql_mapping_end(call->sql, each, apply_at(call, each.loop.index));
}

static fo_sql_value lower_transform(const fo_sql_call *call) {
    return fo_sql_as_array(call, results(call));
}

static fo_sql_value lower_keys(const fo_sql_call *call) {
    fo_sql_items keys = results(call);
    return fo_sql_build_map(call, keys, side_of(call, 0, 1));
}

static fo_sql_value lower_values(const fo_sql_call *call) {
    fo_sql_items values = results(call);
    return fo_sql_as_map(call, side_of(call, 0, 0), values);
}

static fo_sql_value lower_filter(const fo_sql_call *call) {
    fo_sql_lowering *sql = call->sql;
    fo_sql_picking each = fo_sql_picking_start(sql, count_of(call));
    fo_reg wanted = fo_sql_is(sql, apply_at(call, each.loop.index), true);
    fo_reg picks = fo_sql_picking_end(sql, each, wanted);
    fo_sql_items kept = fo_sql_pick(sql, side_of(call, 0, 0), picks);
    if (fo_sql_shape_of(call->type) != FO_MAP) return fo_sql_as_array(call, kept);
    return fo_sql_as_map(call, kept, fo_sql_pick(sql, side_of(call, 0, 1), picks));
}

/* `decisive` is the value that ends the search: true for exists, and false for forall. */
static fo_sql_value lower_search(const fo_sql_call *call, bool decisive, bool may_be_null) {
    fo_sql_lowering *sql = call->sql;
    fo_ir *ir = call->ir;
    fo_reg decided = fo_ir_const(ir, FO_BOOL, false), all_valid = fo_ir_const(ir, FO_BOOL, true);
    fo_sql_loop loop = fo_sql_loop_start(sql, count_of(call));
    fo_sql_value answer = apply_at(call, loop.index);
    fo_ir_move(ir, decided, fo_sql_is(sql, answer, decisive));
    fo_ir_jump_if(ir, decided, loop.end);
    fo_ir_move(ir, all_valid, fo_sql_both(sql, all_valid, answer.valid));
    fo_sql_turn_end(sql, loop);
    fo_reg valid = may_be_null ? fo_ir_test(ir, FO_IR_OR, decided, all_valid) : 0;
    return (fo_sql_value){call->type, decisive ? decided : fo_ir_not(ir, decided), valid};
}

static fo_sql_value lower_exists(const fo_sql_call *call) {
    return lower_search(call, true,
                        fo_node_int(fo_node_value(call->options, "followThreeValuedLogic"), 1));
}

static fo_sql_value lower_forall(const fo_sql_call *call) {
    return lower_search(call, false, true);
}

static fo_sql_value lower_aggregate(const fo_sql_call *call) {
    fo_sql_lowering *sql = call->sql;
    fo_sql_value start = fo_sql_arg(call, 1), total = fo_sql_variable(sql, start.type);
    fo_sql_assign(sql, total, start);
    fo_sql_loop loop = fo_sql_loop_start(sql, count_of(call));
    fo_sql_value item = fo_sql_at(sql, side_of(call, 0, 0), loop.index);
    fo_sql_assign(sql, total, APPLY(call, 2, total, item));
    fo_sql_turn_end(sql, loop);
    return APPLY(call, 3, total);
}

static fo_sql_value lower_zip(const fo_sql_call *call) {
    fo_sql_lowering *sql = call->sql;
    fo_sql_items left = side_of(call, 0, 0), right = side_of(call, 1, 0);
    fo_sql_mapping each = start_results(call, fo_sql_longer(sql, count_of(call), right));
    fo_sql_value a = fo_sql_at_any(sql, left, each.loop.index);
    fo_sql_value b = fo_sql_at_any(sql, right, each.loop.index);
    return fo_sql_as_array(call, fo_sql_mapping_end(sql, each, APPLY(call, 2, a, b)));
}

static fo_sql_value lower_map_zip(const fo_sql_call *call) {
    fo_sql_lowering *sql = call->sql;
    fo_sql_items all = fo_sql_concat(call, 2, 0);
    fo_reg yes = fo_ir_const(call->ir, FO_BOOL, true), no = fo_ir_const(call->ir, FO_BOOL, false);
    fo_reg partners = FO_SQL_MAKE(sql, FO_SETS_FILE, fo_key_partners, all.array,
                                  fo_sql_form_param(sql, all.type), count_of(call), no);
    fo_reg picks = FO_SQL_MAKE(sql, FO_SETS_FILE, fo_pick_distinct, partners,
                               fo_sql_count(sql, all), yes, yes);
    fo_sql_items keys = fo_sql_pick(sql, all, picks);
    fo_sql_mapping each = start_results(call, fo_sql_count(sql, keys));
    fo_reg at = FO_SQL_CALL(sql, FO_ARRAYS_FILE, fo_pick_at, FO_I32, picks, each.loop.index);
    fo_reg partner = FO_SQL_CALL(sql, FO_ARRAYS_FILE, fo_pick_at, FO_I32, partners, at);
    fo_sql_value key = fo_sql_at(sql, all, at), a = fo_sql_at_any(sql, side_of(call, 0, 1), at);
    fo_sql_value b = fo_sql_at_any(sql, side_of(call, 1, 1), partner);
    return fo_sql_as_map(call, keys, fo_sql_mapping_end(sql, each, APPLY(call, 2, key, a, b)));
}

static fo_sql_value lower_sort(const fo_sql_call *call) {
    fo_sql_lowering *sql = call->sql;
    fo_ir *ir = call->ir;
    fo_sql_items items = side_of(call, 0, 0);
    if (items.type.kind == FO_SQL_VOID) return call->values[0];
    fo_reg picks = FO_SQL_MAKE(sql, SORTER_FILE, fo_picks_by_step, fo_ir_const(ir, FO_I32, 0),
                               count_of(call), fo_ir_const(ir, FO_I32, 1));
    fo_reg sorter = FO_SQL_MAKE(sql, SORTER_FILE, fo_sorter_start, picks);
    fo_reg order = fo_ir_const(ir, FO_I32, 0);
    fo_sql_loop loop = fo_sql_loop_start(sql, fo_ir_const(ir, FO_I32, INT32_MAX));
    fo_routine asks = {SORTER_FILE, "fo_sorter_asks", FO_FALLIBLE};
    fo_ir_jump_unless(ir, fo_ir_call(ir, asks, FO_BOOL, 0, FO_REGS(sorter, order)), loop.end);
    fo_reg left = FO_SQL_CALL(sql, SORTER_FILE, fo_sorter_left, FO_I32, sorter);
    fo_reg right = FO_SQL_CALL(sql, SORTER_FILE, fo_sorter_right, FO_I32, sorter);
    fo_sql_value a = fo_sql_at(sql, items, left), b = fo_sql_at(sql, items, right);
    fo_sql_value answer = APPLY(call, 1, a, b);
    fo_sql_defer_unless(sql, fo_sql_is_valid(sql, answer));
    fo_ir_move(ir, order, answer.value);
    fo_sql_turn_end(sql, loop);
    return fo_sql_as_array(call, fo_sql_pick(sql, items, picks));
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_LOWERS("ArrayTransform",  "transform",        T_ARRAY,   (T_ARRAY, T_LAMBDA),                  lower_transform, FO_STRICT,       "The lambda may take an index."),
    FO_LOWERS("ArrayFilter",     "filter",           T_ARRAY,   (T_ARRAY, T_LAMBDA),                  lower_filter,    FO_STRICT,       "The lambda may take an index; also array_compact."),
    FO_LOWERS("ArrayExists",     "exists",           T_BOOLEAN, (T_ARRAY, T_LAMBDA),                  lower_exists,    FO_STRICT,       "Stops at the first true."),
    FO_LOWERS("ArrayForAll",     "forall",           T_BOOLEAN, (T_ARRAY, T_LAMBDA),                  lower_forall,    FO_STRICT,       "Stops at the first false."),
    FO_LOWERS("ArrayAggregate",  "aggregate",        T_ANY,     (T_ARRAY, T_ANY, T_LAMBDA, T_LAMBDA), lower_aggregate, FO_STRICT_FIRST, "Also reduce."),
    FO_LOWERS("ZipWith",         "zip_with",         T_ARRAY,   (T_ARRAY, T_ARRAY, T_LAMBDA),         lower_zip,       FO_STRICT,       "Pads with nulls."),
    FO_LOWERS("ArraySort",       "array_sort",       T_ARRAY,   (T_ARRAY, T_LAMBDA),                  lower_sort,      FO_STRICT,       "Compares the pairs that Java does, so any comparator gives Spark's order."),
    FO_LOWERS("MapFilter",       "map_filter",       T_MAP,     (T_MAP, T_LAMBDA),                    lower_filter,    FO_STRICT,       "Keeps the order."),
    FO_LOWERS("TransformKeys",   "transform_keys",   T_MAP,     (T_MAP, T_LAMBDA),                    lower_keys,      FO_STRICT,       "Follows spark.sql.mapKeyDedupPolicy."),
    FO_LOWERS("TransformValues", "transform_values", T_MAP,     (T_MAP, T_LAMBDA),                    lower_values,    FO_STRICT,       "Keeps the keys."),
    FO_LOWERS("MapZipWith",      "map_zip_with",     T_MAP,     (T_MAP, T_MAP, T_LAMBDA),             lower_map_zip,   FO_STRICT,       "Has the keys of either."),
};
// clang-format on

FO_FAMILY(lambda, "Higher-order functions", NULL, functions);
