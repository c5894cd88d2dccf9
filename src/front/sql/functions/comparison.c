/* comparison.c: Spark has cast both sides to one type, and NaN is a number like any other. */
#include "front/sql/compare.h"

#include <stdlib.h>
#include <string.h>

/* From this length on, a list of literals is a sorted table to search, and not code. */
enum { LONG_LIST = 12 };

static fo_sql_value lower_order(const fo_sql_call *call, fo_ir_op op, bool swapped) {
    fo_sql_value a = fo_sql_arg(call, 0), b = fo_sql_arg(call, 1);
    fo_reg holds = swapped ? fo_sql_compare(call, op, b, a) : fo_sql_compare(call, op, a, b);
    return (fo_sql_value){call->type, holds, fo_sql_both(call->sql, a.valid, b.valid)};
}

static fo_sql_value lower_eq(const fo_sql_call *call) {
    return lower_order(call, FO_IR_EQUAL, false);
}
static fo_sql_value lower_lt(const fo_sql_call *call) {
    return lower_order(call, FO_IR_LESS, false);
}
static fo_sql_value lower_le(const fo_sql_call *call) {
    return lower_order(call, FO_IR_AT_MOST, false);
}
static fo_sql_value lower_gt(const fo_sql_call *call) {
    return lower_order(call, FO_IR_LESS, true);
}
static fo_sql_value lower_ge(const fo_sql_call *call) {
    return lower_order(call, FO_IR_AT_MOST, true);
}

static fo_sql_value lower_same(const fo_sql_call *call) {
    fo_sql_value a = fo_sql_arg(call, 0), b = fo_sql_arg(call, 1);
    fo_reg a_valid = fo_sql_is_valid(call->sql, a), b_valid = fo_sql_is_valid(call->sql, b);
    fo_reg given_a = fo_sql_both(call->sql, b_valid, fo_sql_compare(call, FO_IR_EQUAL, a, b));
    fo_reg same = fo_ir_select(call->ir, a_valid, given_a, fo_ir_not(call->ir, b_valid));
    return (fo_sql_value){call->type, same, 0};
}

static fo_sql_value lower_extreme(const fo_sql_call *call, bool greatest) {
    fo_sql_value best = fo_sql_variable(call->sql, call->type);
    for (size_t i = 0; i < call->arg_count; i++)
        fo_sql_keep_extreme(call, greatest, best, fo_sql_arg(call, i));
    return best;
}

static fo_sql_value lower_least(const fo_sql_call *call) { return lower_extreme(call, false); }
static fo_sql_value lower_greatest(const fo_sql_call *call) { return lower_extreme(call, true); }

static int by_number(const void *a, const void *b) {
    fo_i128 x = *(const fo_i128 *)a, y = *(const fo_i128 *)b;
    return (x > y) - (x < y);
}

static int by_bytes(const void *a, const void *b) {
    const fo_str *x = a, *y = b;
    int order = memcmp(x->data, y->data, FO_MIN(x->len, y->len));
    return order ? order : (x->len > y->len) - (x->len < y->len);
}

/* The tables that runtime/set.h searches. */
static fo_bytes number_table(fo_arena *arena, const fo_node *items, size_t count) {
    fo_i128 *numbers = FO_NEW(arena, fo_i128, count);
    if (!numbers) return (fo_bytes){0};
    for (size_t i = 0; i < count; i++) numbers[i] = fo_sql_integer(fo_sql_literal(&items[i]));
    qsort(numbers, count, sizeof *numbers, by_number);
    return (fo_bytes){(const uint8_t *)numbers, count * sizeof *numbers};
}

static fo_bytes text_table(fo_arena *arena, const fo_node *items, size_t count) {
    fo_str *texts = FO_NEW(arena, fo_str, count);
    if (!texts) return (fo_bytes){0};
    size_t start = (count + 1) * sizeof(int32_t), size = start;
    for (size_t i = 0; i < count; i++) size += (texts[i] = fo_sql_literal(&items[i])->atom).len;
    qsort(texts, count, sizeof *texts, by_bytes);
    int32_t *starts = size <= INT32_MAX ? fo_arena_alloc(arena, size) : NULL;
    if (!starts) return (fo_bytes){0};
    for (size_t i = 0; i < count; start += texts[i++].len) {
        starts[i] = (int32_t)start;
        memcpy((uint8_t *)starts + start, texts[i].data, texts[i].len);
    }
    starts[count] = (int32_t)size;
    return (fo_bytes){(const uint8_t *)starts, size};
}

static fo_sql_value search_table(const fo_sql_call *call, fo_sql_value wanted) {
    fo_ir *ir = call->ir;
    bool is_text = fo_sql_type_rep(wanted.type) == FO_TEXT;
    fo_bytes table =
        (is_text ? text_table : number_table)(ir->arena, call->args + 1, call->arg_count - 1);
    if (!table.data) fo_sql_refuse(call->sql, "its IN list is too large");
    fo_routine search = {"runtime/set.h", is_text ? "fo_set_has_text" : "fo_set_has_number", 0};
    fo_reg value = is_text ? wanted.value : fo_ir_convert(ir, FO_I128, wanted.value);
    return fo_sql_apply(call, search, wanted.valid, FO_REGS(fo_ir_text_param(ir, table), value));
}

static bool is_zero(fo_sql_type type, fo_i128 bits) {
    return (bits & (type.kind == FO_SQL_FLOAT ? INT32_MAX : INT64_MAX)) == 0;
}

static fo_sql_value lower_in(const fo_sql_call *call) {
    fo_ir *ir = call->ir;
    fo_sql_value wanted = fo_sql_arg(call, 0);
    bool is_real = T_REAL >> wanted.type.kind & 1, constant = true;
    for (size_t i = 1; i < call->arg_count; i++) {
        const fo_node *literal = fo_sql_literal(&call->args[i]);
        constant &= literal != NULL;
        /* Spark hashes a long list, and whether the two zeros then match depends on its set. */
        if (is_real && literal && is_zero(wanted.type, fo_sql_integer(literal)))
            fo_sql_refuse(call->sql, "IN with a floating-point zero is not supported");
    }
    bool by_bytes_alone = !is_real && wanted.type.kind != FO_SQL_NESTED;
    if (constant && call->arg_count > LONG_LIST && by_bytes_alone)
        return search_table(call, wanted);
    /* What an empty list makes of null depends on a legacy setting. */
    if (call->arg_count == 1) fo_sql_refuse(call->sql, "an empty IN list is not supported");

    fo_reg found = fo_ir_const(ir, FO_BOOL, false), all_valid = fo_ir_const(ir, FO_BOOL, true);
    for (size_t i = 1; i < call->arg_count; i++) {
        fo_sql_value item = fo_sql_arg(call, i);
        fo_reg equal =
            fo_sql_both(call->sql, item.valid, fo_sql_compare(call, FO_IR_EQUAL, wanted, item));
        found = fo_ir_test(ir, FO_IR_OR, found, equal);
        all_valid = fo_sql_both(call->sql, all_valid, item.valid);
    }
    fo_reg decided = fo_ir_test(ir, FO_IR_OR, found, all_valid);
    return (fo_sql_value){call->type, found, fo_sql_both(call->sql, wanted.valid, decided)};
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_LOWERS("EqualTo",             "=",        T_BOOLEAN, (T_ANY, T_ANY), lower_eq,       0,           "NaN equals NaN, and the two zeros are equal."),
    FO_LOWERS("EqualNullSafe",       "<=>",      T_BOOLEAN, (T_ANY, T_ANY), lower_same,     0,           "Null equals null."),
    FO_LOWERS("LessThan",            "<",        T_BOOLEAN, (T_ANY, T_ANY), lower_lt,       0,           "Strings compare by their bytes; arrays and structs by their members, with null first."),
    FO_LOWERS("LessThanOrEqual",     "<=",       T_BOOLEAN, (T_ANY, T_ANY), lower_le,       0,           "Also in between."),
    FO_LOWERS("GreaterThan",         ">",        T_BOOLEAN, (T_ANY, T_ANY), lower_gt,       0,           "NaN is the greatest number."),
    FO_LOWERS("GreaterThanOrEqual",  ">=",       T_BOOLEAN, (T_ANY, T_ANY), lower_ge,       0,           "Also in between."),
    FO_LOWERS("In",                  "in",       T_BOOLEAN, (T_ANY, T_ANY), lower_in,       FO_VARIADIC, "Spark runs a list of floats that has a zero."),
    FO_LOWERS("Least",               "least",    T_ANY,     (T_ANY),        lower_least,    FO_VARIADIC, "Skips nulls."),
    FO_LOWERS("Greatest",            "greatest", T_ANY,     (T_ANY),        lower_greatest, FO_VARIADIC, "Skips nulls."),
    FO_CALLS("NormalizeNaNAndZero",  "",         T_REAL,    (T_REAL),       fo_normalize,   FO_BY_REP,   "Spark puts this around keys."),
};
// clang-format on

FO_FAMILY(comparison, "Comparisons", "runtime/order.h", functions);
