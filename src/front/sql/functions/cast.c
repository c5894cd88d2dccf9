/* cast.c: casts among numbers, strings and times. They are several families, so that a kernel
 * compiles only the routines of those that it uses. try_cast is ANSI's cast, with null for each
 * error. */
#include "front/sql/function.h"

enum {
    CHECKED = FO_NULL_UNLESS_ANSI | FO_WITH_BITS,
    CHECKED_DECIMAL = FO_NULL_UNLESS_ANSI | FO_WITH_DECIMALS,
    PRINTS_DECIMAL = FO_ALLOCATES | FO_WITH_DECIMALS,
    ZONED = FO_FALLIBLE | FO_WITH_ZONE,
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
    FO_LOWERS("Cast", "cast", T_ANY,                            (T_VOID),                                         lower_null,               0,                             "Null."),
    FO_LOWERS("Cast", "cast", T_BOOLEAN | T_NUMBER | T_DECIMAL, (T_DATE),                                         lower_null,               FO_LEGACY_ONLY,                "Null, with ANSI mode off."),
    FO_LOWERS("Cast", "cast", T_TIMESTAMP,                      (T_BOOLEAN),                                      lower_convert,            0,                             "True is one microsecond."),
    FO_LOWERS("Cast", "cast", T_TEXT,                           (T_TEXT),                                         lower_convert,            0,                             "Keeps the bytes."),
    FO_LOWERS("Cast", "cast", T_BOOLEAN,                        (T_BOOLEAN | T_NUMBER | T_DECIMAL | T_TIMESTAMP), lower_convert,            0,                             "True unless zero."),
    FO_LOWERS("Cast", "cast", T_REAL,                           (T_BOOLEAN | T_NUMBER),                           lower_convert,            0,                             "The nearest value."),
    FO_LOWERS("Cast", "cast", T_INTEGRAL,                       (T_BOOLEAN | T_INTEGRAL),                         lower_convert,            FO_LEGACY_ONLY,                "Wraps with ANSI mode off."),
    FO_CALLS("Cast",  "cast", T_INTEGRAL,                       (T_BOOLEAN | T_INTEGRAL),                         fo_narrow_exact,          CHECKED,                       ""),
    FO_CALLS("Cast",  "cast", T_INTEGRAL,                       (T_REAL),                                         fo_real_to_integer,       FO_LEGACY_ONLY | FO_WITH_BITS, "Rounds toward zero, and saturates with ANSI mode off."),
    FO_CALLS("Cast",  "cast", T_INTEGRAL,                       (T_REAL),                                         fo_real_to_integer_exact, CHECKED,                       ""),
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

static const fo_sql_function parsed_floats[] = {
    FO_CALLS("Cast", "cast", T_REAL, (T_STRING), fo_parse_float, CHECKED, "The nearest value. Spark answers for hexadecimal and suffixes."),
};

static const fo_sql_function parsed_decimals[] = {
    FO_CALLS("Cast", "cast", T_DECIMAL, (T_STRING), fo_parse_decimal, CHECKED_DECIMAL, "Rounds half up. Spark answers beyond 38 digits."),
};

static const fo_sql_function printed_numbers[] = {
    FO_CALLS("Cast", "cast", T_STRING, (T_BOOLEAN),  fo_print_boolean,        FO_ALLOCATES,                    "In lower case."),
    FO_CALLS("Cast", "cast", T_STRING, (T_INTEGRAL), fo_print_integer,        FO_ALLOCATES,                    "In base ten."),
    FO_CALLS("Cast", "cast", T_STRING, (T_DECIMAL),  fo_print_decimal_legacy, PRINTS_DECIMAL | FO_LEGACY_ONLY, "Has an exponent below 10^-6 with ANSI mode off."),
    FO_CALLS("Cast", "cast", T_STRING, (T_DECIMAL),  fo_print_decimal,        PRINTS_DECIMAL,                  ""),
    FO_CALLS("Cast", "cast", T_STRING, (T_REAL),     fo_print,                FO_ALLOCATES | FO_BY_REP,        "Spark answers below 2^-64, and from 2^53 up (2^24 for a float), where JDKs differ."),
};

static const fo_sql_function times[] = {
    FO_CALLS("Cast", "cast", T_DATE,                        (T_TIMESTAMP | T_TIMESTAMP_NTZ), fo_local_days,        ZONED,       "The local date."),
    FO_CALLS("Cast", "cast", T_TIMESTAMP | T_TIMESTAMP_NTZ, (T_DATE),                        fo_zone_start_of_day, ZONED,       "The start of the day."),
    FO_CALLS("Cast", "cast", T_TIMESTAMP_NTZ,               (T_TIMESTAMP),                   fo_zone_to_local,     ZONED,       "The local time."),
    FO_CALLS("Cast", "cast", T_TIMESTAMP,                   (T_TIMESTAMP_NTZ),               fo_zone_to_instant,   ZONED,       "The earlier instant, where the clock repeats."),
    FO_CALLS("Cast", "cast", T_INTEGRAL,                    (T_TIMESTAMP),                   fo_to_seconds,        CHECKED,     "Seconds, rounded down."),
    FO_CALLS("Cast", "cast", T_REAL,                        (T_TIMESTAMP),                   fo_to_real_seconds,   0,           "Seconds."),
    FO_CALLS("Cast", "cast", T_TIMESTAMP,                   (T_INTEGRAL),                    fo_from_seconds,      FO_FALLIBLE, "Seconds."),
    FO_CALLS("Cast", "cast", T_TIMESTAMP,                   (T_REAL),                        fo_from_real_seconds, FO_FALLIBLE, "Seconds."),
};

static const fo_sql_function parsed_times[] = {
    FO_CALLS("Cast", "cast", T_DATE,          (T_STRING), fo_parse_date,       FO_NULL_UNLESS_ANSI,         "Also to_date without a pattern."),
    FO_CALLS("Cast", "cast", T_TIMESTAMP,     (T_STRING), fo_parse_timestamp,  FO_NULL_UNLESS_ANSI | ZONED, "Spark answers for a zone's name, or a time without a date."),
    FO_CALLS("Cast", "cast", T_TIMESTAMP_NTZ, (T_STRING), fo_parse_local_time, FO_NULL_UNLESS_ANSI,         "Ignores an offset."),
};

static const fo_sql_function printed_times[] = {
    FO_CALLS("Cast", "cast", T_STRING, (T_DATE),                        fo_print_date,      FO_ALLOCATES,         "Spark answers outside the years 1 to 9999."),
    FO_CALLS("Cast", "cast", T_STRING, (T_TIMESTAMP | T_TIMESTAMP_NTZ), fo_print_timestamp, FO_ALLOCATES | ZONED, "Spark answers outside the years 1 to 9999."),
};
// clang-format on

FO_FAMILY(cast, "Casts", "runtime/arithmetic.h", plain);
FO_FAMILY(decimal_cast, "Casts", "runtime/decimal.h", decimals);
FO_FAMILY(real_cast, "Casts", "runtime/decimal_real.h", reals);
FO_FAMILY(parse_integer, "Casts", "runtime/parse_integer.h", parsed_integers);
FO_FAMILY(parse_float, "Casts", "runtime/parse_float.h", parsed_floats);
FO_FAMILY(parse_decimal, "Casts", "runtime/parse_decimal.h", parsed_decimals);
FO_FAMILY(print_number, "Casts", "runtime/print_number.h", printed_numbers);
FO_FAMILY(time_cast, "Casts", "runtime/timestamps.h", times);
FO_FAMILY(parse_time, "Casts", "runtime/parse_time.h", parsed_times);
FO_FAMILY(print_time, "Casts", "runtime/print_time.h", printed_times);
