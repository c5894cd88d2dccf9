/* python.c: a call of a Python UDF, whose lifted code is among the options. */
#include "front/sql/function.h"
#include "front/sql/udf.h"

typedef struct invocation {
    const fo_sql_call *call;
    fo_sql_value *args;
    fo_py_argument *converted;
    fo_sql_value result; /* the last walk's */
} invocation;

static bool is_shared(const fo_sql_call *call, size_t index) {
    const fo_node *shared = fo_node_find(call->options, "shared");
    FO_EACH_NODE (position, shared)
        if (fo_node_int(position, -1) == (int64_t)index) return true;
    return false;
}

static void call_main(fo_py *py, fo_py_value main, void *context) {
    invocation *self = context;
    const fo_sql_call *call = self->call;
    fo_udf udf = {.py = py,
                  .sql = {.ir = fo_py_ir(py)},
                  .options = call->options,
                  .is_arrow = fo_node_is(fo_node_value(call->options, "kind"), "arrow")};
    for (size_t i = 0; i < call->arg_count; i++) {
        udf.is_shared = is_shared(call, i);
        self->converted[i].value = fo_udf_argument(&udf, self->args[i]);
    }
    fo_py_value returned = fo_py_call(py, main, call->arg_count, self->converted);
    fo_py_note_result(py, returned);
    self->result = fo_udf_result(&udf, call->type, returned);
}

static fo_sql_value lower_udf(const fo_sql_call *call) {
    invocation self = {call, fo_sql_alloc(call, call->arg_count * sizeof *self.args),
                       fo_sql_alloc(call, call->arg_count * sizeof *self.converted),
                       fo_sql_variable(call->sql, call->type)};
    const fo_node *keywords = fo_node_find(call->options, "keywords");
    size_t positional = call->arg_count - FO_MIN(fo_node_arity(keywords), call->arg_count);
    for (size_t i = 0; self.args && self.converted && i < call->arg_count; i++) {
        self.args[i] = fo_sql_arg(call, i);
        if (i >= positional)
            self.converted[i].keyword = fo_node_name(fo_node_at(keywords, 1 + i - positional));
        fo_udf_check_type(call->sql, self.args[i].type);
    }
    fo_udf_check_type(call->sql, call->type);
    fo_error err;
    if (call->ir->error.status == FO_OK && fo_py_compile(fo_node_find(call->options, "unit"),
                                                         call->ir, call_main, &self, &err) != FO_OK)
        fo_sql_refuse(call->sql, "%s", err.message);
    return self.result;
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_LOWERS("PythonUDF", "udf", T_ANY, (T_ANY), lower_udf, FO_VARIADIC, "A pickled or Arrow UDF, compiled into the kernel."),
};
// clang-format on

FO_FAMILY(python, "Python UDFs", NULL, functions);
