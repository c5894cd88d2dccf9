/* interval.c: the parts, multiples and casts of intervals, and of seconds as a decimal. */
#include "front/sql/function.h"

#include "runtime/intervals.h"

/* A cast's option `(fields FIRST LAST)` is of its result if that is an interval, and else of its
 * argument. It numbers them as runtime/intervals.h does. */
static int64_t field_at(const fo_sql_call *call, size_t index) {
    int64_t field = fo_node_int(fo_node_at(fo_node_find(call->options, "fields"), index), -1);
    if (field >= 0 && field <= FO_FIELD_SECOND) return field;
    fo_sql_refuse(call->sql, "a cast of an interval inside another type is not supported");
    return 0;
}

static fo_sql_value by_last_field(const fo_sql_call *call) {
    fo_reg unit = fo_ir_const(call->ir, FO_I64, fo_interval_units[field_at(call, 2)]);
    return fo_sql_apply_routine(call, FO_REGS(unit));
}

static fo_sql_value by_fields(const fo_sql_call *call) {
    fo_reg first = fo_ir_const(call->ir, FO_I32, field_at(call, 1));
    fo_reg last = fo_ir_const(call->ir, FO_I32, field_at(call, 2));
    return fo_sql_apply_routine(call, FO_REGS(first, last));
}

enum { SIZED = FO_FALLIBLE | FO_WITH_BITS, SCALED = FO_FALLIBLE | FO_WITH_DECIMALS };

// clang-format off
static const fo_sql_function functions[] = {
    FO_CALLS("MakeYMInterval",             "make_ym_interval",  T_YEAR_MONTH, (T_INT, T_INT),                   fo_make_year_month,                    FO_FALLIBLE,                  "From years and months."),
    FO_CALLS("MakeDTInterval",             "make_dt_interval",  T_DAY_TIME,   (T_INT, T_INT, T_INT, T_DECIMAL), fo_make_day_time,                      FO_FALLIBLE,                  "From days, hours, minutes and seconds."),
    FO_CALLS("ExtractANSIIntervalYears",   "extract(year)",     T_INT,        (T_YEAR_MONTH),                   fo_interval_years,                     0,                            "Each field has the interval's sign."),
    FO_CALLS("ExtractANSIIntervalMonths",  "extract(month)",    T_TINYINT,    (T_YEAR_MONTH),                   fo_interval_months,                    0,                            "Up to 11."),
    FO_CALLS("ExtractANSIIntervalDays",    "extract(day)",      T_INT,        (T_DAY_TIME),                     fo_interval_days,                      0,                            "Whole days."),
    FO_CALLS("ExtractANSIIntervalHours",   "extract(hour)",     T_TINYINT,    (T_DAY_TIME),                     fo_interval_hours,                     0,                            "Up to 23."),
    FO_CALLS("ExtractANSIIntervalMinutes", "extract(minute)",   T_TINYINT,    (T_DAY_TIME),                     fo_interval_minutes,                   0,                            "Up to 59."),
    FO_CALLS("ExtractANSIIntervalSeconds", "extract(second)",   T_DECIMAL,    (T_DAY_TIME),                     fo_interval_seconds,                   0,                            "With its fraction."),
    FO_CALLS("MultiplyYMInterval",         "*",                 T_YEAR_MONTH, (T_YEAR_MONTH, T_INTEGRAL),       fo_interval_times,                     SIZED,                        "Rounds half up."),
    FO_CALLS("MultiplyYMInterval",         "*",                 T_YEAR_MONTH, (T_YEAR_MONTH, T_REAL),           fo_interval_times_real,                SIZED,                        ""),
    FO_CALLS("MultiplyYMInterval",         "*",                 T_YEAR_MONTH, (T_YEAR_MONTH, T_DECIMAL),        fo_interval_times_decimal,             SIZED | SCALED,               ""),
    FO_CALLS("MultiplyDTInterval",         "*",                 T_DAY_TIME,   (T_DAY_TIME, T_INTEGRAL),         fo_interval_times,                     SIZED,                        ""),
    FO_CALLS("MultiplyDTInterval",         "*",                 T_DAY_TIME,   (T_DAY_TIME, T_REAL),             fo_interval_times_real,                SIZED,                        ""),
    FO_CALLS("MultiplyDTInterval",         "*",                 T_DAY_TIME,   (T_DAY_TIME, T_DECIMAL),          fo_interval_times_decimal,             SIZED | SCALED,               ""),
    FO_CALLS("DivideYMInterval",           "/",                 T_YEAR_MONTH, (T_YEAR_MONTH, T_INTEGRAL),       fo_interval_over,                      SIZED,                        "Rounds half up."),
    FO_CALLS("DivideYMInterval",           "/",                 T_YEAR_MONTH, (T_YEAR_MONTH, T_REAL),           fo_interval_over_real,                 SIZED,                        ""),
    FO_CALLS("DivideYMInterval",           "/",                 T_YEAR_MONTH, (T_YEAR_MONTH, T_DECIMAL),        fo_interval_over_decimal,              SIZED | SCALED,               ""),
    FO_CALLS("DivideDTInterval",           "/",                 T_DAY_TIME,   (T_DAY_TIME, T_INTEGRAL),         fo_interval_over,                      SIZED,                        ""),
    FO_CALLS("DivideDTInterval",           "/",                 T_DAY_TIME,   (T_DAY_TIME, T_REAL),             fo_interval_over_real,                 SIZED,                        ""),
    FO_CALLS("DivideDTInterval",           "/",                 T_DAY_TIME,   (T_DAY_TIME, T_DECIMAL),          fo_interval_over_decimal,              SIZED | SCALED,               ""),
    FO_ADAPTS("Cast",                      "cast",              T_INTERVAL,   (T_INTERVAL),                     by_last_field, fo_truncate_interval,   0,                            "Drops what is below the last field."),
    FO_ADAPTS("Cast",                      "cast",              T_INTERVAL,   (T_INTEGRAL),                     by_last_field, fo_interval_times,      SIZED,                        "Counts in the last field."),
    FO_ADAPTS("Cast",                      "cast",              T_INTERVAL,   (T_DECIMAL),                      by_last_field, fo_decimal_to_interval, SIZED | SCALED,               ""),
    FO_ADAPTS("Cast",                      "cast",              T_INTEGRAL,   (T_INTERVAL),                     by_last_field, fo_interval_to_integer, SIZED,                        ""),
    FO_ADAPTS("Cast",                      "cast",              T_DECIMAL,    (T_INTERVAL),                     by_last_field, fo_interval_to_decimal, SCALED,                       ""),
    FO_ADAPTS("Cast",                      "cast",              T_STRING,     (T_INTERVAL),                     by_fields, fo_print_interval,          FO_ALLOCATES,                 "As a literal."),
    FO_CALLS("Cast",                       "cast",              T_DECIMAL,    (T_TIMESTAMP),                    fo_micros_to_decimal,                  SCALED | FO_NULL_UNLESS_ANSI, "Seconds from 1970."),
    FO_CALLS("Cast",                       "cast",              T_TIMESTAMP,  (T_DECIMAL),                      fo_decimal_to_micros,                  SCALED,                       ""),
    FO_CALLS("SecondsToTimestamp",         "timestamp_seconds", T_TIMESTAMP,  (T_DECIMAL),                      fo_decimal_to_exact_micros,            SCALED,                       "From 1970."),
};
// clang-format on

FO_FAMILY(interval, "Intervals", "runtime/intervals.h", functions);
