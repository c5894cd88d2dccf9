/* deferred.c: values that compiled code and Spark compute in different ways. */
#include "front/sql/function.h"

static fo_sql_value lower_deferred(const fo_sql_call *call) {
    fo_ir_end(call->ir, FO_IR_DEFER);
    fo_ir_place(call->ir, fo_ir_label(call->ir));
    return fo_sql_variable(call->sql, call->type);
}

/* The UDF's arguments, for their errors, and then what its rewrite makes of them. */
static fo_sql_value lower_rewritten(const fo_sql_call *call) {
    for (size_t i = 0; i + 1 < call->arg_count; i++) fo_sql_arg(call, i);
    fo_sql_value value = fo_sql_arg(call, call->arg_count - 1);
    value.type = call->type;
    return value;
}

static fo_sql_value lower_is_compiled(const fo_sql_call *call) {
    return (fo_sql_value){call->type, fo_ir_const(call->ir, FO_BOOL, true), 0};
}

static const fo_sql_function functions[] = {
    FO_LOWERS("Deferred", "", T_ANY, (0), lower_deferred, 0, ""),
    FO_LOWERS("Rewritten", "", T_ANY, (T_ANY, T_ANY), lower_rewritten, FO_VARIADIC, ""),
    FO_LOWERS("IsCompiled", "", T_BOOLEAN, (0), lower_is_compiled, 0, ""),
};

FO_FAMILY(deferred, "Conditionals", NULL, functions);
