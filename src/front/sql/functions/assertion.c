/* assertion.c: expressions that raise, catch or rename errors. A row that may be an error defers,
 * and Spark then does all three. */
#include "front/sql/items.h"

static fo_sql_value lower_raise(const fo_sql_call *call) {
    fo_sql_defer_unless(call->sql, fo_ir_const(call->ir, FO_BOOL, false));
    return fo_sql_variable(call->sql, call->type);
}

static fo_sql_value lower_not_null(const fo_sql_call *call) {
    fo_sql_value value = fo_sql_arg(call, 0);
    fo_sql_defer_unless(call->sql, fo_sql_is_valid(call->sql, value));
    return value;
}

static fo_sql_value lower_child(const fo_sql_call *call) { return fo_sql_arg(call, 0); }

// clang-format off
static const fo_sql_function functions[] = {
    FO_LOWERS("RaiseError",                 "raise_error", T_ANY, (T_STRING, T_MAP), lower_raise,    0, "Spark answers a row that reaches it; also assert_true."),
    FO_LOWERS("AssertNotNull",              "",            T_ANY, (T_ANY),           lower_not_null, 0, ""),
    FO_LOWERS("TryEval",                    "",            T_ANY, (T_ANY),           lower_child,    0, ""),
    FO_LOWERS("CheckOverflowInTableInsert", "",            T_ANY, (T_ANY),           lower_child,    0, ""),
};
// clang-format on

FO_FAMILY(assertion, "Conditionals", NULL, functions);
