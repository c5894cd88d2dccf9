/* decimal.c: operators on decimals, and what Spark's sums and averages are made of. */
#include "front/sql/function.h"

enum { CHECKED = FO_NULL_UNLESS_ANSI | FO_WITH_DECIMALS };

/* A null sum has overflowed, which in ANSI mode is an error. */
static fo_sql_value lower_of_sum(const fo_sql_call *call) {
    fo_sql_value result = fo_sql_apply_routine(call, 0, NULL);
    if (call->mode == FO_MODE_ANSI && result.valid) fo_sql_defer_unless(call->sql, result.valid);
    return result;
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_CALLS("Add",                             "+",        T_DECIMAL, (T_DECIMAL, T_DECIMAL), fo_decimal_add,                   CHECKED,                        "Spark answers where an operand has over 38 digits at the other's scale."),
    FO_CALLS("Subtract",                        "-",        T_DECIMAL, (T_DECIMAL, T_DECIMAL), fo_decimal_subtract,              CHECKED,                        "As for +."),
    FO_CALLS("Multiply",                        "*",        T_DECIMAL, (T_DECIMAL, T_DECIMAL), fo_decimal_multiply,              CHECKED,                        "Exact in 256 bits, then rounded half up."),
    FO_CALLS("Divide",                          "/",        T_DECIMAL, (T_DECIMAL, T_DECIMAL), fo_decimal_divide,                CHECKED,                        "Exact in 256 bits, then rounded half up."),
    FO_CALLS("IntegralDivide",                  "div",      T_BIGINT,  (T_DECIMAL, T_DECIMAL), fo_decimal_div,                   CHECKED,                        "As for +."),
    FO_CALLS("Remainder",                       "%",        T_DECIMAL, (T_DECIMAL, T_DECIMAL), fo_decimal_remainder,             CHECKED,                        "As for +."),
    FO_CALLS("Pmod",                            "pmod",     T_DECIMAL, (T_DECIMAL, T_DECIMAL), fo_decimal_pmod,                  CHECKED,                        "As for +."),
    FO_CALLS("UnaryMinus",                      "negative", T_DECIMAL, (T_DECIMAL),            fo_decimal_negate,                FO_FALLIBLE,                    "Spark answers for over 34 digits."),
    FO_CALLS("Abs",                             "abs",      T_DECIMAL, (T_DECIMAL),            fo_decimal_abs,                   FO_FALLIBLE,                    "Spark answers for negative numbers of over 34 digits."),
    FO_CALLS("UnscaledValue",                   "",         T_BIGINT,  (T_DECIMAL),            fo_decimal_unscaled,              FO_FALLIBLE,                    ""),
    FO_CALLS("MakeDecimal",                     "",         T_DECIMAL, (T_BIGINT),             fo_make_decimal,                  CHECKED,                        ""),
    FO_CALLS("CheckOverflow",                   "",         T_DECIMAL, (T_DECIMAL),            fo_decimal_cast,                  CHECKED,                        ""),
    FO_CALLS("DecimalAddNoOverflowCheck",       "",         T_DECIMAL, (T_DECIMAL, T_DECIMAL), fo_decimal_add,                   FO_FALLIBLE | FO_WITH_DECIMALS, ""),
    FO_ADAPTS("CheckOverflowInSum",             "",         T_DECIMAL, (T_DECIMAL),            lower_of_sum, fo_decimal_cast,    CHECKED,                        ""),
    FO_ADAPTS("DecimalDivideWithOverflowCheck", "",         T_DECIMAL, (T_DECIMAL, T_DECIMAL), lower_of_sum, fo_decimal_average, CHECKED,                        ""),
};
// clang-format on

FO_FAMILY(decimal, "Decimals", "runtime/decimal.h", functions);
