/* cast.c: casts among numbers and strings. They are several families, so that a kernel compiles
 * only the routines of those that it uses. try_cast is ANSI's cast, with null for each error. */
#include "front/sql/function.h"

enum {
    CHECKED = FO_NULL_UNLESS_ANSI | FO_WITH_BITS,
    CHECKED_DECIMAL = FO_NULL_UNLESS_ANSI | FO_WITH_DECIMALS,
};

static fo_sql_value lower_convert(const fo_sql_call *call) {
    fo_sql_value arg = fo_sql_arg(call, 0);
    fo_reg value = fo_ir_convert(call->ir, fo_sql_type_rep(call->type), arg.value);
    return (fo_sql_value){call->type, value, arg.valid};
}

static fo_sql_value lower_null(const fo_sql_call *call) {
    fo_sql_arg(call, 0); /* which may still raise an error */
    return fo_sql_variable(call->sql, call->type);
}

// clang-format off
static const fo_sql_function plain[] = {
    FO_LOWERS("Cast", "cast", T_ANY,      (T_VOID),                           lower_null,               0,                             "Null."),
    FO_LOWERS("Cast", "cast", T_TEXT,     (T_TEXT),                           lower_convert,            0,                             "Keeps the bytes."),
    FO_LOWERS("Cast", "cast", T_BOOLEAN,  (T_BOOLEAN | T_NUMBER | T_DECIMAL), lower_convert,            0,                             "True unless zero."),
    FO_LOWERS("Cast", "cast", T_REAL,     (T_BOOLEAN | T_NUMBER),             lower_convert,            0,                             "The nearest value."),
    FO_LOWERS("Cast", "cast", T_INTEGRAL, (T_BOOLEAN | T_INTEGRAL),           lower_convert,            FO_LEGACY_ONLY,                "Wraps with ANSI mode off."),
    FO_CALLS("Cast",  "cast", T_INTEGRAL, (T_BOOLEAN | T_INTEGRAL),           fo_narrow_exact,          CHECKED,                       ""),
    FO_CALLS("Cast",  "cast", T_INTEGRAL, (T_REAL),                           fo_real_to_integer,       FO_LEGACY_ONLY | FO_WITH_BITS, "Rounds toward zero, and saturates with ANSI mode off."),
    FO_CALLS("Cast",  "cast", T_INTEGRAL, (T_REAL),                           fo_real_to_integer_exact, CHECKED,                       ""),
};

static const fo_sql_function decimals[] = {
    FO_CALLS("Cast", "cast", T_DECIMAL,  (T_DECIMAL),              fo_decimal_cast,             CHECKED_DECIMAL,                   "Rounds half up."),
    FO_CALLS("Cast", "cast", T_DECIMAL,  (T_BOOLEAN | T_INTEGRAL), fo_integer_to_decimal,       CHECKED_DECIMAL,                   "Exact."),
    FO_CALLS("Cast", "cast", T_INTEGRAL, (T_DECIMAL),              fo_decimal_truncate,         FO_LEGACY_ONLY | FO_WITH_DECIMALS, "Rounds toward zero, and wraps with ANSI mode off."),
    FO_CALLS("Cast", "cast", T_INTEGRAL, (T_DECIMAL),              fo_decimal_to_integer_exact, CHECKED | FO_WITH_DECIMALS,        ""),
};

static const fo_sql_function reals[] = {
    FO_CALLS("Cast", "cast", T_REAL,    (T_DECIMAL), fo_decimal_to_real, FO_WITH_DECIMALS | FO_WITH_BITS, "The nearest value."),
    FO_CALLS("Cast", "cast", T_DECIMAL, (T_REAL),    fo_real_to_decimal, CHECKED_DECIMAL,                 "Rounds the printed digits. Spark answers from 2^53 up."),
};

static const fo_sql_function parsed_integers[] = {
    FO_CALLS("Cast", "cast", T_INTEGRAL, (T_STRING), fo_parse_integer_legacy, CHECKED | FO_LEGACY_ONLY, "Drops a fraction with ANSI mode off."),
    FO_CALLS("Cast", "cast", T_INTEGRAL, (T_STRING), fo_parse_integer,        CHECKED,                  ""),
    FO_CALLS("Cast", "cast", T_BOOLEAN,  (T_STRING), fo_parse_boolean,        FO_NULL_UNLESS_ANSI,      "Takes true, t, yes, y, 1 and their opposites."),
};
// clang-format on

FO_FAMILY(cast, "Casts", "runtime/arithmetic.h", plain);
FO_FAMILY(decimal_cast, "Casts", "runtime/decimal.h", decimals);
FO_FAMILY(real_cast, "Casts", "runtime/decimal_real.h", reals);
FO_FAMILY(parse_integer, "Casts", "runtime/parse_integer.h", parsed_integers);
