/* arithmetic.c: operators on integers, floats and intervals. */
#include "front/sql/function.h"

enum { CHECKED = FO_NULL_UNLESS_ANSI | FO_WITH_BITS, ALWAYS_CHECKED = FO_FALLIBLE | FO_WITH_BITS };

// clang-format off
static const fo_sql_function functions[] = {
    FO_CALLS("Add",            "+",        T_INTEGRAL,              (T_INTEGRAL, T_INTEGRAL),  fo_add_wrapping,      FO_LEGACY_ONLY,                      "Wraps with ANSI mode off; also try_add."),
    FO_CALLS("Add",            "+",        T_INTEGRAL,              (T_INTEGRAL, T_INTEGRAL),  fo_add_exact,         CHECKED,                             ""),
    FO_CALLS("Add",            "+",        T_INTERVAL,              (T_INTERVAL, T_INTERVAL),  fo_add_exact,         ALWAYS_CHECKED,                      ""),
    FO_CALLS("Add",            "+",        T_REAL,                  (T_REAL, T_REAL),          fo_add_real,          0,                                   ""),
    FO_CALLS("Subtract",       "-",        T_INTEGRAL,              (T_INTEGRAL, T_INTEGRAL),  fo_subtract_wrapping, FO_LEGACY_ONLY,                      "Wraps with ANSI mode off; also try_subtract."),
    FO_CALLS("Subtract",       "-",        T_INTEGRAL,              (T_INTEGRAL, T_INTEGRAL),  fo_subtract_exact,    CHECKED,                             ""),
    FO_CALLS("Subtract",       "-",        T_INTERVAL,              (T_INTERVAL, T_INTERVAL),  fo_subtract_exact,    ALWAYS_CHECKED,                      ""),
    FO_CALLS("Subtract",       "-",        T_REAL,                  (T_REAL, T_REAL),          fo_subtract_real,     0,                                   ""),
    FO_CALLS("Multiply",       "*",        T_INTEGRAL,              (T_INTEGRAL, T_INTEGRAL),  fo_multiply_wrapping, FO_LEGACY_ONLY,                      "Wraps with ANSI mode off; also try_multiply."),
    FO_CALLS("Multiply",       "*",        T_INTEGRAL,              (T_INTEGRAL, T_INTEGRAL),  fo_multiply_exact,    CHECKED,                             ""),
    FO_CALLS("Multiply",       "*",        T_REAL,                  (T_REAL, T_REAL),          fo_multiply_real,     0,                                   ""),
    FO_CALLS("Divide",         "/",        T_DOUBLE,                (T_DOUBLE, T_DOUBLE),      fo_divide_real,       FO_NULL_UNLESS_ANSI,                 "Spark casts integers to doubles first; also try_divide."),
    FO_CALLS("IntegralDivide", "div",      T_BIGINT,                (T_BIGINT, T_BIGINT),      fo_divide_wrapping,   FO_LEGACY_ONLY | FO_NULL_ON_FAILURE, "Rounds toward zero."),
    FO_CALLS("IntegralDivide", "div",      T_BIGINT,                (T_BIGINT, T_BIGINT),      fo_divide_exact,      FO_FALLIBLE,                         ""),
    FO_CALLS("IntegralDivide", "div",      T_BIGINT,                (T_DAY_TIME, T_DAY_TIME),  fo_divide_exact,      FO_FALLIBLE,                         ""),
    FO_CALLS("Remainder",      "%",        T_INTEGRAL,              (T_INTEGRAL, T_INTEGRAL),  fo_remainder,         CHECKED,                             "Has the sign of the dividend; also mod and try_mod."),
    FO_CALLS("Remainder",      "%",        T_REAL,                  (T_REAL, T_REAL),          fo_remainder_real,    FO_NULL_UNLESS_ANSI,                 ""),
    FO_CALLS("Pmod",           "pmod",     T_INTEGRAL,              (T_INTEGRAL, T_INTEGRAL),  fo_pmod,              CHECKED,                             "Not negative if the divisor is positive."),
    FO_CALLS("Pmod",           "pmod",     T_REAL,                  (T_REAL, T_REAL),          fo_pmod_real,         CHECKED,                             ""),
    FO_CALLS("UnaryMinus",     "negative", T_INTEGRAL,              (T_INTEGRAL),              fo_negate_wrapping,   FO_LEGACY_ONLY,                      "Also the minus sign."),
    FO_CALLS("UnaryMinus",     "negative", T_INTEGRAL | T_INTERVAL, (T_INTEGRAL | T_INTERVAL), fo_negate_exact,      ALWAYS_CHECKED,                      ""),
    FO_CALLS("UnaryMinus",     "negative", T_REAL,                  (T_REAL),                  fo_negate_real,       0,                                   ""),
    FO_CALLS("Abs",            "abs",      T_INTEGRAL,              (T_INTEGRAL),              fo_abs_wrapping,      FO_LEGACY_ONLY,                      "The least integer stays negative with ANSI mode off."),
    FO_CALLS("Abs",            "abs",      T_INTEGRAL | T_INTERVAL, (T_INTEGRAL | T_INTERVAL), fo_abs_exact,         ALWAYS_CHECKED,                      ""),
    FO_CALLS("Abs",            "abs",      T_REAL,                  (T_REAL),                  fo_abs_real,          0,                                   ""),
};
// clang-format on

FO_FAMILY(arithmetic, "Arithmetic", "runtime/arithmetic.h", functions);
