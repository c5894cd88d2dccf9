/* deferred.c: a value that only Spark can compute. */
#include "front/sql/function.h"

static fo_sql_value lower_deferred(const fo_sql_call *call) {
    fo_ir_end(call->ir, FO_IR_DEFER);
    fo_ir_place(call->ir, fo_ir_label(call->ir));
    return fo_sql_variable(call->sql, call->type);
}

static const fo_sql_function functions[] = {
    FO_LOWERS("Deferred", "", T_ANY, (0), lower_deferred, 0, ""),
};

FO_FAMILY(deferred, "Conditionals", NULL, functions);
