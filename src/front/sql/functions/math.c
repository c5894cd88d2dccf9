/* math.c: functions of doubles. */
#include "front/sql/function.h"

static fo_reg is_nan(const fo_sql_call *call, fo_sql_value x) {
    fo_reg holds =
        fo_ir_call(call->ir, fo_sql_routine(call, "fo_is_nan"), FO_BOOL, 0, FO_REGS(x.value));
    return fo_sql_both(call->sql, x.valid, holds);
}

static fo_sql_value lower_is_nan(const fo_sql_call *call) {
    return (fo_sql_value){call->type, is_nan(call, fo_sql_arg(call, 0)), 0};
}

static fo_sql_value lower_nanvl(const fo_sql_call *call) {
    fo_sql_value first = fo_sql_arg(call, 0), result = fo_sql_variable(call->sql, call->type);
    fo_label end = fo_ir_label(call->ir);
    fo_sql_assign(call->sql, result, first);
    fo_ir_jump_unless(call->ir, is_nan(call, first), end);
    fo_sql_assign(call->sql, result, fo_sql_lower_in_branch(call->sql, &call->args[1]));
    fo_ir_place(call->ir, end);
    return result;
}

static fo_sql_value by_formula(const fo_sql_call *call) {
    int64_t number = fo_node_int(fo_node_value(call->options, "formula"), 0);
    fo_reg formula = fo_ir_const(call->ir, FO_I32, number);
    return fo_sql_apply_routine(call, FO_REGS(formula));
}

enum { T_MEASURE = T_DOUBLE | T_INTERVAL };

// clang-format off
static const fo_sql_function functions[] = {
    FO_CALLS("Sqrt",        "sqrt",         T_DOUBLE,  (T_DOUBLE),                                  fo_sqrt,         0,                  "Exact."),
    FO_CALLS("Cbrt",        "cbrt",         T_DOUBLE,  (T_DOUBLE),                                  fo_cbrt,         0,                  "Cube root."),
    FO_CALLS("Exp",         "exp",          T_DOUBLE,  (T_DOUBLE),                                  fo_exp,          0,                  "e to a power."),
    FO_CALLS("Expm1",       "expm1",        T_DOUBLE,  (T_DOUBLE),                                  fo_expm1,        0,                  "exp(x) - 1."),
    FO_CALLS("Sin",         "sin",          T_DOUBLE,  (T_DOUBLE),                                  fo_sin,          0,                  "Of radians."),
    FO_CALLS("Cos",         "cos",          T_DOUBLE,  (T_DOUBLE),                                  fo_cos,          0,                  "Of radians."),
    FO_CALLS("Tan",         "tan",          T_DOUBLE,  (T_DOUBLE),                                  fo_tan,          0,                  "Of radians."),
    FO_CALLS("Cot",         "cot",          T_DOUBLE,  (T_DOUBLE),                                  fo_cot,          0,                  "Of radians."),
    FO_CALLS("Sec",         "sec",          T_DOUBLE,  (T_DOUBLE),                                  fo_sec,          0,                  "Of radians."),
    FO_CALLS("Csc",         "csc",          T_DOUBLE,  (T_DOUBLE),                                  fo_csc,          0,                  "Of radians."),
    FO_CALLS("Asin",        "asin",         T_DOUBLE,  (T_DOUBLE),                                  fo_asin,         0,                  "In radians."),
    FO_CALLS("Acos",        "acos",         T_DOUBLE,  (T_DOUBLE),                                  fo_acos,         0,                  "In radians."),
    FO_CALLS("Atan",        "atan",         T_DOUBLE,  (T_DOUBLE),                                  fo_atan,         0,                  "In radians."),
    FO_CALLS("Sinh",        "sinh",         T_DOUBLE,  (T_DOUBLE),                                  fo_sinh,         0,                  "Hyperbolic sine."),
    FO_CALLS("Cosh",        "cosh",         T_DOUBLE,  (T_DOUBLE),                                  fo_cosh,         0,                  "Hyperbolic cosine."),
    FO_CALLS("Tanh",        "tanh",         T_DOUBLE,  (T_DOUBLE),                                  fo_tanh,         0,                  "Hyperbolic tangent."),
    FO_ADAPTS("Asinh",      "asinh",        T_DOUBLE,  (T_DOUBLE),                      by_formula, fo_asinh,        0,                  "Inverse hyperbolic sine."),
    FO_ADAPTS("Acosh",      "acosh",        T_DOUBLE,  (T_DOUBLE),                      by_formula, fo_acosh,        0,                  "Inverse hyperbolic cosine."),
    FO_CALLS("Atanh",       "atanh",        T_DOUBLE,  (T_DOUBLE),                                  fo_atanh,        0,                  "Inverse hyperbolic tangent."),
    FO_CALLS("ToDegrees",   "degrees",      T_DOUBLE,  (T_DOUBLE),                                  fo_degrees,      0,                  "Exact."),
    FO_CALLS("ToRadians",   "radians",      T_DOUBLE,  (T_DOUBLE),                                  fo_radians,      0,                  "Exact."),
    FO_CALLS("Signum",      "signum",       T_DOUBLE,  (T_MEASURE),                                 fo_signum,       0,                  "Also sign."),
    FO_CALLS("Rint",        "rint",         T_DOUBLE,  (T_DOUBLE),                                  fo_rint,         0,                  "Rounds half to even."),
    FO_CALLS("Log",         "ln",           T_DOUBLE,  (T_DOUBLE),                                  fo_ln,           FO_NULL_ON_FAILURE, "Null unless positive."),
    FO_CALLS("Log2",        "log2",         T_DOUBLE,  (T_DOUBLE),                                  fo_log2,         FO_NULL_ON_FAILURE, "Null unless positive."),
    FO_CALLS("Log10",       "log10",        T_DOUBLE,  (T_DOUBLE),                                  fo_log10,        FO_NULL_ON_FAILURE, "Exact for powers of ten."),
    FO_CALLS("Log1p",       "log1p",        T_DOUBLE,  (T_DOUBLE),                                  fo_log1p,        FO_NULL_ON_FAILURE, "ln(1 + x)."),
    FO_CALLS("Logarithm",   "log",          T_DOUBLE,  (T_DOUBLE, T_DOUBLE),                        fo_log,          FO_NULL_ON_FAILURE, "The base comes first."),
    FO_CALLS("Pow",         "pow",          T_DOUBLE,  (T_DOUBLE, T_DOUBLE),                        fo_pow,          0,                  "Exact for squares, and for whole results below 2^53."),
    FO_CALLS("Atan2",       "atan2",        T_DOUBLE,  (T_DOUBLE, T_DOUBLE),                        fo_atan2,        0,                  "In radians."),
    FO_CALLS("Hypot",       "hypot",        T_DOUBLE,  (T_DOUBLE, T_DOUBLE),                        fo_hypot,        0,                  "Without overflow on the way."),
    FO_CALLS("Factorial",   "factorial",    T_BIGINT,  (T_INT),                                     fo_factorial,    FO_NULL_ON_FAILURE, "Null outside 0 to 20."),
    FO_CALLS("WidthBucket", "width_bucket", T_BIGINT,  (T_MEASURE, T_MEASURE, T_MEASURE, T_BIGINT), fo_width_bucket, FO_NULL_ON_FAILURE, "Counts buckets from 1."),
    FO_LOWERS("IsNaN",      "isnan",        T_BOOLEAN, (T_REAL),                                    lower_is_nan,    0,                  "False for null."),
    FO_LOWERS("NaNvl",      "nanvl",        T_REAL,    (T_REAL, T_REAL),                            lower_nanvl,     0,                  "The second if the first is NaN."),
};
// clang-format on

FO_FAMILY(math, "Mathematics", "runtime/math.h", functions);
