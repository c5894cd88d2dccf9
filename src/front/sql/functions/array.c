/* array.c: functions that search, rearrange and join arrays. */
#include "front/sql/compare.h"
#include "front/sql/form.h"
#include "front/sql/items.h"
#include "runtime/calendar.h"

static fo_sql_items first_items(const fo_sql_call *call) {
    return fo_sql_items_of(call->sql, call->values[0], 0);
}

static fo_sql_type result_item(const fo_sql_call *call) {
    return fo_sql_member_of(call->sql, call->type, 0).type;
}

/* The row's routine, applied to `args` and the width of the result's items. */
static fo_sql_value make(const fo_sql_call *call, size_t count, const fo_reg *args) {
    fo_reg all[FO_MOST_LISTED_ARGS];
    for (size_t i = 0; i < count; i++) all[i] = args[i];
    all[count] = fo_sql_width(call->sql, result_item(call));
    return fo_sql_apply(call, fo_sql_routine(call, call->function->routine), 0, count + 1, all);
}

static fo_sql_value lower_plain(const fo_sql_call *call) {
    fo_reg args[FO_MOST_LISTED_ARGS] = {0};
    for (size_t i = 0; i < call->arg_count; i++) args[i] = call->values[i].value;
    return make(call, call->arg_count, args);
}

static fo_sql_value lower_repeat(const fo_sql_call *call) {
    fo_sql_value item = fo_sql_arg(call, 0), count = fo_sql_arg(call, 1);
    fo_reg single = fo_sql_list(call->sql, item.type, &item, 1, 1).array;
    return fo_sql_apply(call, fo_sql_routine(call, "fo_array_repeat"), count.valid,
                        FO_REGS(single, count.value, fo_sql_width(call->sql, item.type)));
}

static fo_sql_value lower_insert(const fo_sql_call *call) {
    fo_sql_value position = fo_sql_arg(call, 1), item = fo_sql_arg(call, 2);
    fo_reg single = fo_sql_list(call->sql, item.type, &item, 1, 1).array;
    return fo_sql_apply(call, fo_sql_routine(call, "fo_array_insert"), position.valid,
                        FO_REGS(call->values[0].value, position.value, single,
                                fo_sql_switch(call, "legacyNegativeIndex"),
                                fo_sql_width(call->sql, item.type)));
}

static fo_sql_value lower_concat(const fo_sql_call *call) {
    return fo_sql_as_array(call, fo_sql_concat(call, call->arg_count, 0));
}

static fo_sql_value lower_zip(const fo_sql_call *call) {
    fo_sql_items *sides = fo_sql_alloc(call, call->arg_count * sizeof *sides);
    if (!sides) return fo_sql_variable(call->sql, call->type);
    for (size_t i = 0; i < call->arg_count; i++)
        sides[i] = fo_sql_items_of(call->sql, call->values[i], 0);
    return fo_sql_as_array(call, fo_sql_zip(call, sides, call->arg_count));
}

static fo_sql_value lower_contains(const fo_sql_call *call) {
    fo_ir *ir = call->ir;
    fo_sql_items items = first_items(call);
    fo_reg at = fo_sql_find(call, items, call->values[1]);
    fo_reg found = fo_ir_test(ir, FO_IR_AT_MOST, fo_ir_const(ir, FO_I32, 0), at);
    fo_reg has_null = FO_SQL_CALL(call->sql, call->file, fo_array_has_null, FO_BOOL, items.array);
    return (fo_sql_value){call->type, found,
                          fo_ir_test(ir, FO_IR_OR, found, fo_ir_not(ir, has_null))};
}

static fo_sql_value lower_position(const fo_sql_call *call) {
    fo_reg at = fo_sql_find(call, first_items(call), call->values[1]);
    fo_reg position = fo_sql_nested_call(call->sql, "fo_next_index", FO_I64, FO_REGS(at));
    return (fo_sql_value){call->type, position, 0};
}

static fo_sql_value lower_remove(const fo_sql_call *call) {
    fo_sql_lowering *sql = call->sql;
    fo_sql_items items = first_items(call);
    fo_sql_picking each = fo_sql_picking_start(sql, fo_sql_count(sql, items));
    fo_sql_value item = fo_sql_at(sql, items, each.loop.index);
    fo_reg equal = fo_sql_compare(call, FO_IR_EQUAL, item, call->values[1]);
    fo_reg stays = fo_ir_not(call->ir, fo_sql_both(sql, item.valid, equal));
    return fo_sql_as_array(call, fo_sql_pick(sql, items, fo_sql_picking_end(sql, each, stays)));
}

static fo_sql_value lower_extreme(const fo_sql_call *call, bool greatest) {
    fo_sql_items items = first_items(call);
    fo_sql_value best = fo_sql_variable(call->sql, call->type);
    fo_sql_loop loop = fo_sql_loop_start(call->sql, fo_sql_count(call->sql, items));
    fo_sql_keep_extreme(call, greatest, best, fo_sql_at(call->sql, items, loop.index));
    fo_sql_loop_end(call->sql, loop);
    return best;
}

static fo_sql_value lower_min(const fo_sql_call *call) { return lower_extreme(call, false); }
static fo_sql_value lower_max(const fo_sql_call *call) { return lower_extreme(call, true); }

static fo_reg join(const fo_sql_call *call, fo_reg array, fo_sql_joints joints) {
    return fo_sql_join(call->sql, FO_SQL_MAKE(call->sql, call->file, fo_array_views, array),
                       joints);
}

static fo_sql_value lower_join(const fo_sql_call *call) {
    const fo_sql_value *args = call->values;
    fo_sql_joints joints = {.separator = args[1].value,
                            .for_null = call->arg_count > 2 ? args[2].value : 0};
    return (fo_sql_value){call->type, join(call, args[0].value, joints), 0};
}

/* An array is one part, which is null if it has nothing else. */
static fo_sql_value joined_part(const fo_sql_call *call, fo_sql_value array, fo_sql_joints joints) {
    fo_sql_value part = fo_sql_variable(call->sql, call->type);
    fo_label end = fo_ir_label(call->ir);
    fo_ir_jump_unless(call->ir, fo_sql_is_valid(call->sql, array), end);
    fo_ir_move(call->ir, part.value, join(call, array.value, joints));
    fo_ir_move(call->ir, part.valid,
               FO_SQL_CALL(call->sql, call->file, fo_array_has_value, FO_BOOL, array.value));
    fo_ir_place(call->ir, end);
    return part;
}

static fo_sql_value lower_concat_ws(const fo_sql_call *call) {
    fo_sql_value separator = fo_sql_arg(call, 0);
    fo_sql_joints joints = {.separator = separator.value};
    fo_sql_draft parts = fo_sql_draft_start(
        call->sql, call->type, fo_ir_const(call->ir, FO_I32, (int64_t)call->arg_count - 1));
    for (size_t i = 1; i < call->arg_count; i++) {
        fo_sql_value part = fo_sql_arg(call, i);
        if (part.type.kind == FO_SQL_NESTED) part = joined_part(call, part, joints);
        fo_sql_draft_set(call->sql, parts, fo_ir_const(call->ir, FO_I32, (int64_t)i - 1), part);
    }
    return (fo_sql_value){call->type, fo_sql_join(call->sql, parts.bytes, joints), separator.valid};
}

static fo_sql_value lower_sort(const fo_sql_call *call) {
    fo_reg form = fo_sql_form_param(call->sql, result_item(call));
    return fo_sql_apply(call, fo_sql_routine(call, "fo_array_sort"), 0,
                        FO_REGS(call->values[0].value, call->values[1].value, form));
}

static fo_sql_value lower_overlap(const fo_sql_call *call) {
    fo_sql_items both = fo_sql_concat(call, 2, 0);
    return fo_sql_apply(call, fo_sql_routine(call, "fo_arrays_overlap"), 0,
                        FO_REGS(both.array, fo_sql_count(call->sql, first_items(call)),
                                fo_sql_form_param(call->sql, both.type)));
}

/* The distinct items that the second array has too, or lacks; with both, those of either array. */
static fo_sql_value lower_set(const fo_sql_call *call, bool shared, bool own) {
    fo_sql_lowering *sql = call->sql;
    fo_sql_items all = call->arg_count > 1 ? fo_sql_concat(call, 2, 0) : first_items(call);
    fo_reg split = fo_sql_count(sql, shared && own ? all : first_items(call));
    fo_reg partners =
        FO_SQL_MAKE(sql, FO_SETS_FILE, fo_partners, all.array, fo_sql_form_param(sql, all.type),
                    split, fo_ir_const(call->ir, FO_BOOL, false));
    fo_reg picks =
        FO_SQL_MAKE(sql, FO_SETS_FILE, fo_pick_distinct, partners, split,
                    fo_ir_const(call->ir, FO_BOOL, shared), fo_ir_const(call->ir, FO_BOOL, own));
    return fo_sql_as_array(call, fo_sql_pick(sql, all, picks));
}

static fo_sql_value lower_union(const fo_sql_call *call) { return lower_set(call, true, true); }
static fo_sql_value lower_shared(const fo_sql_call *call) { return lower_set(call, true, false); }
static fo_sql_value lower_except(const fo_sql_call *call) { return lower_set(call, false, true); }

/* Without a step, it goes by `unit` toward its end. */
static fo_reg step_of(const fo_sql_call *call, int64_t unit) {
    const fo_sql_value *args = call->values;
    if (call->arg_count > 2) return args[2].value;
    return FO_SQL_CALL(call->sql, call->file, fo_step_toward, FO_I64, args[0].value, args[1].value,
                       fo_ir_const(call->ir, FO_I64, unit));
}

static fo_sql_value lower_sequence(const fo_sql_call *call) {
    return make(call, FO_REGS(call->values[0].value, call->values[1].value, step_of(call, 1)));
}

static fo_sql_value lower_times(const fo_sql_call *call) {
    const fo_sql_value *args = call->values;
    bool by_months = args[call->arg_count - 1].type.kind == FO_SQL_YEAR_MONTH;
    return make(call, FO_REGS(args[0].value, args[1].value, step_of(call, FO_DAY),
                              fo_ir_const(call->ir, FO_BOOL, by_months), fo_sql_zone(call)));
}

enum {
    MAKES = FO_STRICT | FO_ALLOCATES,
    MAY_BE_NULL = MAKES | FO_NULL_ON_FAILURE,
    OF_MANY = FO_STRICT | FO_VARIADIC,
    T_MOMENT = T_DATE | T_TIMESTAMP | T_TIMESTAMP_NTZ,
};

// clang-format off
static const fo_sql_function functions[] = {
    FO_LOWERS("ArrayContains", "array_contains", T_BOOLEAN, (T_ARRAY, T_ANY),               lower_contains,  FO_STRICT,                      "Null if only a null could match; also map_contains_key."),
    FO_LOWERS("ArrayPosition", "array_position", T_BIGINT,  (T_ARRAY, T_ANY),               lower_position,  FO_STRICT,                      "From 1, or 0."),
    FO_LOWERS("ArrayMin",      "array_min",      T_ANY,     (T_ARRAY),                      lower_min,       FO_STRICT,                      "Skips nulls."),
    FO_LOWERS("ArrayMax",      "array_max",      T_ANY,     (T_ARRAY),                      lower_max,       FO_STRICT,                      "Skips nulls."),
    FO_LOWERS("ArrayRemove",   "array_remove",   T_ARRAY,   (T_ARRAY, T_ANY),               lower_remove,    FO_STRICT,                      "Drops the equal items."),
    FO_LOWERS("ArrayInsert",   "array_insert",   T_ARRAY,   (T_ARRAY, T_INT, T_ANY),        lower_insert,    FO_STRICT_FIRST | FO_ALLOCATES, "Pads with nulls; also array_append and array_prepend."),
    FO_LOWERS("ArrayRepeat",   "array_repeat",   T_ARRAY,   (T_ANY, T_INT),                 lower_repeat,    FO_ALLOCATES,                   "Copies of one item."),
    FO_LOWERS("ArraysZip",     "arrays_zip",     T_ARRAY,   (T_ARRAY),                      lower_zip,       OF_MANY,                        "Pads with nulls."),
    FO_LOWERS("Concat",        "concat",         T_ARRAY,   (T_ARRAY, T_ARRAY),             lower_concat,    OF_MANY,                        "Null if any array is."),
    FO_LOWERS("ArrayJoin",     "array_join",     T_STRING,  (T_ARRAY, T_STRING),            lower_join,      FO_STRICT,                      "Skips or replaces nulls."),
    FO_LOWERS("ArrayJoin",     "array_join",     T_STRING,  (T_ARRAY, T_STRING, T_STRING),  lower_join,      FO_STRICT,                      ""),
    FO_LOWERS("ConcatWs",      "concat_ws",      T_STRING,  (T_STRING, T_STRING | T_ARRAY), lower_concat_ws, FO_VARIADIC,                    "Skips nulls."),
    FO_ADAPTS("Flatten",       "flatten",        T_ARRAY,   (T_ARRAY),                      lower_plain,     fo_array_flatten, MAY_BE_NULL,  "Null if any array is."),
    FO_ADAPTS("Reverse",       "reverse",        T_ARRAY,   (T_ARRAY),                      lower_plain,     fo_array_reverse, MAKES,        "The last item first."),
    FO_ADAPTS("Slice",         "slice",          T_ARRAY,   (T_ARRAY, T_INT, T_INT),        lower_plain,     fo_array_slice,   MAKES,        "From 1 or from the end."),
};

static const fo_sql_function sets[] = {
    FO_LOWERS("SortArray",      "sort_array",      T_ARRAY,   (T_ARRAY, T_BOOLEAN), lower_sort,    MAKES,       "Null is the least. Spark answers if 0.0 meets -0.0, here and in the sets below."),
    FO_LOWERS("ArrayDistinct",  "array_distinct",  T_ARRAY,   (T_ARRAY),            lower_union,   FO_STRICT,   "Keeps the first of equal items."),
    FO_LOWERS("ArrayUnion",     "array_union",     T_ARRAY,   (T_ARRAY, T_ARRAY),   lower_union,   FO_STRICT,   "The distinct items of either."),
    FO_LOWERS("ArrayIntersect", "array_intersect", T_ARRAY,   (T_ARRAY, T_ARRAY),   lower_shared,  FO_STRICT,   "The distinct items of both."),
    FO_LOWERS("ArrayExcept",    "array_except",    T_ARRAY,   (T_ARRAY, T_ARRAY),   lower_except,  FO_STRICT,   "The distinct items of the first alone."),
    FO_LOWERS("ArraysOverlap",  "arrays_overlap",  T_BOOLEAN, (T_ARRAY, T_ARRAY),   lower_overlap, MAY_BE_NULL, "Null if only a null could match."),
};

static const fo_sql_function sequences[] = {
    FO_ADAPTS("Sequence", "sequence", T_ARRAY, (T_INTEGRAL, T_INTEGRAL),             lower_sequence, fo_sequence,      MAKES, "Has both ends, and steps by one or one day unless told."),
    FO_ADAPTS("Sequence", "sequence", T_ARRAY, (T_INTEGRAL, T_INTEGRAL, T_INTEGRAL), lower_sequence, fo_sequence,      MAKES, ""),
    FO_ADAPTS("Sequence", "sequence", T_ARRAY, (T_MOMENT, T_MOMENT),                 lower_times,    fo_time_sequence, MAKES, ""),
    FO_ADAPTS("Sequence", "sequence", T_ARRAY, (T_MOMENT, T_MOMENT, T_INTERVAL),     lower_times,    fo_time_sequence, MAKES, ""),
};
// clang-format on

FO_FAMILY(array, "Arrays, maps and structs", FO_ARRAYS_FILE, functions);
FO_FAMILY(array_set, "Arrays, maps and structs", FO_SETS_FILE, sets);
FO_FAMILY(sequence, "Arrays, maps and structs", "runtime/sequence.h", sequences);
