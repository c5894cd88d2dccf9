/* conditional.c: logic and choices. Their branches are real, so what Spark skips cannot defer. */
#include "front/sql/function.h"

/* Serves IF too: conditions and values take turns, and an odd one at the end is the ELSE. */
static fo_sql_value lower_case(const fo_sql_call *call) {
    fo_sql_lowering *sql = call->sql;
    fo_sql_value result = fo_sql_variable(sql, call->type);
    fo_label end = fo_ir_label(call->ir);
    struct fo_sql_known *before = sql->known;
    size_t i = 0;
    for (; i + 1 < call->arg_count; i += 2) {
        fo_label next = fo_ir_label(call->ir);
        fo_ir_jump_unless(call->ir, fo_sql_is(sql, fo_sql_arg(call, i), true), next);
        fo_sql_assign(sql, result, fo_sql_lower_in_branch(sql, &call->args[i + 1]));
        fo_ir_jump(call->ir, end);
        fo_ir_place(call->ir, next);
    }
    if (i < call->arg_count) fo_sql_assign(sql, result, fo_sql_arg(call, i));
    fo_ir_place(call->ir, end);
    sql->known = before; /* each condition serves the later ones, but no path need reach it */
    return result;
}

static fo_sql_value lower_coalesce(const fo_sql_call *call) {
    fo_sql_value result = fo_sql_variable(call->sql, call->type);
    fo_label end = fo_ir_label(call->ir);
    for (size_t i = 0; i < call->arg_count; i++) {
        fo_sql_assign(call->sql, result, fo_sql_lower_in_branch(call->sql, &call->args[i]));
        fo_ir_jump_if(call->ir, result.valid, end);
    }
    fo_ir_place(call->ir, end);
    return result;
}

/* `decisive` is the value that settles the answer alone: false for AND, and true for OR. */
static fo_sql_value lower_connective(const fo_sql_call *call, bool decisive) {
    fo_sql_lowering *sql = call->sql;
    fo_sql_value left = fo_sql_arg(call, 0), result = fo_sql_variable(sql, call->type);
    fo_label end = fo_ir_label(call->ir);
    fo_sql_assign(sql, result, left);
    fo_ir_jump_if(call->ir, fo_sql_is(sql, left, decisive), end);
    fo_sql_value right = fo_sql_lower_in_branch(sql, &call->args[1]);
    fo_ir_jump_if(call->ir, fo_sql_is(sql, right, !decisive), end);
    fo_sql_assign(sql, result, right);
    fo_ir_place(call->ir, end);
    return result;
}

static fo_sql_value lower_and(const fo_sql_call *call) { return lower_connective(call, false); }
static fo_sql_value lower_or(const fo_sql_call *call) { return lower_connective(call, true); }

static fo_sql_value lower_not(const fo_sql_call *call) {
    fo_sql_value arg = fo_sql_arg(call, 0);
    return (fo_sql_value){call->type, fo_ir_not(call->ir, arg.value), arg.valid};
}

static fo_sql_value lower_is_not_null(const fo_sql_call *call) {
    return (fo_sql_value){call->type, fo_sql_is_valid(call->sql, fo_sql_arg(call, 0)), 0};
}

static fo_sql_value lower_is_null(const fo_sql_call *call) {
    return (fo_sql_value){call->type, fo_ir_not(call->ir, lower_is_not_null(call).value), 0};
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_LOWERS("And",       "and",       T_BOOLEAN, (T_BOOLEAN, T_BOOLEAN),    lower_and,         0,           "Skips its right side after false."),
    FO_LOWERS("Or",        "or",        T_BOOLEAN, (T_BOOLEAN, T_BOOLEAN),    lower_or,          0,           "Skips its right side after true."),
    FO_LOWERS("Not",       "not",       T_BOOLEAN, (T_BOOLEAN),               lower_not,         0,           "Negates."),
    FO_LOWERS("IsNull",    "isnull",    T_BOOLEAN, (T_ANY),                   lower_is_null,     0,           "Tests for null."),
    FO_LOWERS("IsNotNull", "isnotnull", T_BOOLEAN, (T_ANY),                   lower_is_not_null, 0,           "Tests for a value."),
    FO_LOWERS("If",        "if",        T_ANY,     (T_BOOLEAN, T_ANY, T_ANY), lower_case,        0,           "Evaluates one of two values."),
    FO_LOWERS("CaseWhen",  "case",      T_ANY,     (T_BOOLEAN, T_ANY),        lower_case,        FO_VARIADIC, "Evaluates the first arm that holds."),
    FO_LOWERS("Coalesce",  "coalesce",  T_ANY,     (T_ANY),                   lower_coalesce,    FO_VARIADIC, "The first that is not null; also nvl and ifnull."),
};
// clang-format on

FO_FAMILY(conditional, "Conditionals", NULL, functions);
