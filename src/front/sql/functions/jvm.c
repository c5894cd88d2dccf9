/* jvm.c: a call of a function in the JVM, whose lifted code is among the options. */
#include "front/jvm/unit.h"
#include "front/sql/function.h"

static fo_sql_value lower_udf(const fo_sql_call *call) {
    fo_sql_value *arguments = fo_sql_alloc(call, (call->arg_count + 1) * sizeof *arguments);
    if (!arguments) return fo_sql_variable(call->sql, call->type);
    for (size_t i = 0; i < call->arg_count; i++) arguments[i] = fo_sql_arg(call, i);
    return fo_jvm_lower(call->sql, fo_node_find(call->options, "unit"), call->arg_count, arguments,
                        call->type);
}

static const fo_sql_function functions[] = {
    FO_LOWERS("JvmUDF", "", T_ANY, (T_ANY), lower_udf, FO_VARIADIC, ""),
};

FO_FAMILY(jvm, "Python UDFs", NULL, functions);
