/* datetime.c: fields of dates and timestamps, and arithmetic on them. */
#include "front/sql/function.h"

#include "runtime/dates.h"

#include <string.h>
#include <strings.h>

enum {
    T_TIMESTAMPS = T_TIMESTAMP | T_TIMESTAMP_NTZ,
    T_DAY_COUNT = T_TINYINT | T_SMALLINT | T_INT,
    ZONED = FO_FALLIBLE | FO_WITH_ZONE,
};

/* Spark's FO_UNIT_ for a name, or -1. */
static int unit_named(fo_str name) {
    static const struct {
        const char *name;
        int unit;
    } units[] = {{"microsecond", FO_UNIT_MICROSECOND},
                 {"millisecond", FO_UNIT_MILLISECOND},
                 {"second", FO_UNIT_SECOND},
                 {"minute", FO_UNIT_MINUTE},
                 {"hour", FO_UNIT_HOUR},
                 {"day", FO_UNIT_DAY},
                 {"dd", FO_UNIT_DAY},
                 {"week", FO_UNIT_WEEK},
                 {"month", FO_UNIT_MONTH},
                 {"mon", FO_UNIT_MONTH},
                 {"mm", FO_UNIT_MONTH},
                 {"quarter", FO_UNIT_QUARTER},
                 {"year", FO_UNIT_YEAR},
                 {"yyyy", FO_UNIT_YEAR},
                 {"yy", FO_UNIT_YEAR}};
    for (size_t i = 0; i < FO_COUNT(units); i++)
        if (name.len == strlen(units[i].name) && strcasecmp(name.data, units[i].name) == 0)
            return units[i].unit;
    return -1;
}

/* trunc takes its unit last, and date_trunc first. */
static fo_sql_value lower_trunc(const fo_sql_call *call) {
    bool of_date = call->type.kind == FO_SQL_DATE;
    const fo_node *name = fo_sql_constant_arg(call, of_date, "unit");
    int unit = name ? unit_named(name->atom) : -1;
    if (unit < (of_date ? FO_UNIT_WEEK : 0))
        fo_sql_refuse(call->sql, "%s does not know its unit", call->sql_name);
    return fo_sql_apply_routine_to(call, !of_date, FO_REGS(fo_ir_const(call->ir, FO_I32, unit)));
}

/* Spark does not so much as evaluate the pattern, unless it is given a string. */
static fo_sql_value no_pattern(const fo_sql_call *call) {
    return fo_sql_apply_routine_to(call, 0, 0, NULL);
}

// clang-format off
static const fo_sql_function dates[] = {
    FO_CALLS("Year",              "year",                T_INT,      (T_DATE),               fo_year,                       0,                   "These fields are also those of extract and date_part."),
    FO_CALLS("Quarter",           "quarter",             T_INT,      (T_DATE),               fo_quarter,                    0,                   "From 1 to 4."),
    FO_CALLS("Month",             "month",               T_INT,      (T_DATE),               fo_month,                      0,                   "From 1 to 12."),
    FO_CALLS("DayOfMonth",        "day",                 T_INT,      (T_DATE),               fo_day_of_month,               0,                   "Also dayofmonth."),
    FO_CALLS("DayOfWeek",         "dayofweek",           T_INT,      (T_DATE),               fo_day_of_week,                0,                   "Sunday is 1."),
    FO_CALLS("WeekDay",           "weekday",             T_INT,      (T_DATE),               fo_weekday,                    0,                   "Monday is 0."),
    FO_CALLS("DayOfYear",         "dayofyear",           T_INT,      (T_DATE),               fo_day_of_year,                0,                   "From 1 to 366."),
    FO_CALLS("WeekOfYear",        "weekofyear",          T_INT,      (T_DATE),               fo_iso_week,                   0,                   "The ISO week."),
    FO_CALLS("YearOfWeek",        "extract(yearofweek)", T_INT,      (T_DATE),               fo_iso_year,                   0,                   "The year of the ISO week."),
    FO_CALLS("LastDay",           "last_day",            T_DATE,     (T_DATE),               fo_last_day,                   0,                   "Of the month."),
    FO_CALLS("DateAdd",           "date_add",            T_DATE,     (T_DATE, T_DAY_COUNT),  fo_add_wrapping,               0,                   "Also +."),
    FO_CALLS("DateSub",           "date_sub",            T_DATE,     (T_DATE, T_DAY_COUNT),  fo_subtract_wrapping,          0,                   "Also -."),
    FO_CALLS("DateDiff",          "datediff",            T_INT,      (T_DATE, T_DATE),       fo_subtract_wrapping,          0,                   "In days."),
    FO_CALLS("SubtractDates",     "-",                   T_DAY_TIME, (T_DATE, T_DATE),       fo_subtract_dates,             FO_FALLIBLE,         "In days."),
    FO_CALLS("AddMonths",         "add_months",          T_DATE,     (T_DATE, T_INT),        fo_add_months,                 FO_FALLIBLE,         "A day that the month lacks becomes its last."),
    FO_CALLS("DateAddYMInterval", "+",                   T_DATE,     (T_DATE, T_YEAR_MONTH), fo_add_months,                 FO_FALLIBLE,         "Also -."),
    FO_CALLS("MakeDate",          "make_date",           T_DATE,     (T_INT, T_INT, T_INT),  fo_make_date,                  FO_NULL_UNLESS_ANSI, "From a year, month and day."),
    FO_ADAPTS("TruncDate",        "trunc",               T_DATE,     (T_DATE, T_STRING),     lower_trunc, fo_truncate_date, FO_FALLIBLE,         "The unit is a constant."),
    FO_CALLS("UnixDate",          "unix_date",           T_INT,      (T_DATE),               fo_same_number,                0,                   "Days from 1970."),
    FO_CALLS("DateFromUnixDate",  "date_from_unix_date", T_DATE,     (T_INT),                fo_same_number,                0,                   "Days from 1970."),
};

static const fo_sql_function timestamps[] = {
    FO_CALLS("Hour",                   "hour",              T_INT,        (T_TIMESTAMPS),                     fo_hour,                               ZONED,                      "From 0 to 23."),
    FO_CALLS("Minute",                 "minute",            T_INT,        (T_TIMESTAMPS),                     fo_minute,                             ZONED,                      "From 0 to 59."),
    FO_CALLS("Second",                 "second",            T_INT,        (T_TIMESTAMPS),                     fo_second,                             ZONED,                      "From 0 to 59."),
    FO_CALLS("SecondWithFraction",     "extract(second)",   T_DECIMAL,    (T_TIMESTAMPS),                     fo_micros_of_minute,                   ZONED,                      "With its fraction."),
    FO_ADAPTS("TruncTimestamp",        "date_trunc",        T_TIMESTAMP,  (T_STRING, T_TIMESTAMP),            lower_trunc, fo_truncate_timestamp,    ZONED,                      "The unit is a constant."),
    FO_CALLS("TimestampAddInterval",   "+",                 T_TIMESTAMPS, (T_TIMESTAMPS, T_DAY_TIME),         fo_add_day_time,                       ZONED,                      "Whole days keep the local time; also -."),
    FO_CALLS("TimestampAddYMInterval", "+",                 T_TIMESTAMPS, (T_TIMESTAMPS, T_YEAR_MONTH),       fo_add_year_month,                     ZONED,                      "Keeps the local time; also -."),
    FO_CALLS("SubtractTimestamps",     "-",                 T_DAY_TIME,   (T_TIMESTAMP, T_TIMESTAMP),         fo_subtract_timestamps,                ZONED,                      "The difference of the local times."),
    FO_CALLS("SubtractTimestamps",     "-",                 T_DAY_TIME,   (T_TIMESTAMP_NTZ, T_TIMESTAMP_NTZ), fo_subtract_timestamps,                ZONED,                      ""),
    FO_CALLS("UnixSeconds",            "unix_seconds",      T_BIGINT,     (T_TIMESTAMP),                      fo_to_seconds,                         FO_FALLIBLE | FO_WITH_BITS, "Rounds down."),
    FO_CALLS("UnixMillis",             "unix_millis",       T_BIGINT,     (T_TIMESTAMP),                      fo_to_millis,                          0,                          "Rounds down."),
    FO_CALLS("UnixMicros",             "unix_micros",       T_BIGINT,     (T_TIMESTAMP),                      fo_same_number,                        0,                          "From 1970."),
    FO_CALLS("SecondsToTimestamp",     "timestamp_seconds", T_TIMESTAMP,  (T_INTEGRAL),                       fo_from_seconds,                       FO_FALLIBLE,                "From 1970."),
    FO_CALLS("SecondsToTimestamp",     "timestamp_seconds", T_TIMESTAMP,  (T_REAL),                           fo_from_real_seconds,                  FO_FALLIBLE,                ""),
    FO_CALLS("MillisToTimestamp",      "timestamp_millis",  T_TIMESTAMP,  (T_INTEGRAL),                       fo_from_millis,                        FO_FALLIBLE,                "From 1970."),
    FO_CALLS("MicrosToTimestamp",      "timestamp_micros",  T_TIMESTAMP,  (T_INTEGRAL),                       fo_same_number,                        0,                          "From 1970."),
    FO_ADAPTS("UnixTimestamp",         "unix_timestamp",    T_BIGINT,     (T_TIMESTAMPS, T_STRING),           no_pattern, fo_unix_timestamp,         0,                          "Rounds toward zero."),
    FO_ADAPTS("UnixTimestamp",         "unix_timestamp",    T_BIGINT,     (T_DATE, T_STRING),                 no_pattern, fo_unix_timestamp_of_date, ZONED,                      ""),
    FO_ADAPTS("ToUnixTimestamp",       "to_unix_timestamp", T_BIGINT,     (T_TIMESTAMPS, T_STRING),           no_pattern, fo_unix_timestamp,         0,                          "As unix_timestamp."),
    FO_ADAPTS("ToUnixTimestamp",       "to_unix_timestamp", T_BIGINT,     (T_DATE, T_STRING),                 no_pattern, fo_unix_timestamp_of_date, ZONED,                      ""),
    FO_ADAPTS("GetTimestamp",          "to_timestamp",      T_TIMESTAMP,  (T_TIMESTAMP, T_STRING),            no_pattern, fo_same_number,            0,                          "Ignores the pattern; also to_date."),
    FO_ADAPTS("GetTimestamp",          "to_timestamp",      T_TIMESTAMP,  (T_DATE, T_STRING),                 no_pattern, fo_zone_start_of_day,      ZONED,                      ""),
};
// clang-format on

FO_FAMILY(date, "Dates and times", "runtime/dates.h", dates);
FO_FAMILY(timestamp, "Dates and times", "runtime/timestamps.h", timestamps);
