/* datetime.c: fields of dates and timestamps, and arithmetic on them. */
#include "front/sql/function.h"

#include "front/zone.h"
#include "runtime/dates.h"

#include <string.h>
#include <strings.h>

enum {
    T_TIMESTAMPS = T_TIMESTAMP | T_TIMESTAMP_NTZ,
    T_SECONDS_OR_ZONE = T_DECIMAL | T_STRING,
    T_DAY_COUNT = T_TINYINT | T_SMALLINT | T_INT,
    ZONED = FO_FALLIBLE | FO_WITH_ZONE,
};

/* The FO_UNIT_ with this name, which must be one from `least` to `most`. */
static fo_reg unit_named(const fo_sql_call *call, const fo_node *name, int least, int most,
                         bool abbreviated) {
    static const struct {
        const char *name;
        int unit;
        bool is_abbreviation;
    } units[] = {{"microsecond", FO_UNIT_MICROSECOND, false},
                 {"millisecond", FO_UNIT_MILLISECOND, false},
                 {"second", FO_UNIT_SECOND, false},
                 {"minute", FO_UNIT_MINUTE, false},
                 {"hour", FO_UNIT_HOUR, false},
                 {"day", FO_UNIT_DAY, false},
                 {"dd", FO_UNIT_DAY, true},
                 {"week", FO_UNIT_WEEK, false},
                 {"month", FO_UNIT_MONTH, false},
                 {"mon", FO_UNIT_MONTH, true},
                 {"mm", FO_UNIT_MONTH, true},
                 {"quarter", FO_UNIT_QUARTER, false},
                 {"year", FO_UNIT_YEAR, false},
                 {"yyyy", FO_UNIT_YEAR, true},
                 {"yy", FO_UNIT_YEAR, true}};
    for (size_t i = 0; name && i < FO_COUNT(units); i++) {
        if (units[i].unit < least || units[i].unit > most || units[i].is_abbreviation > abbreviated)
            continue;
        if (name->atom.len == strlen(units[i].name) &&
            strcasecmp(name->atom.data, units[i].name) == 0)
            return fo_ir_const(call->ir, FO_I32, units[i].unit);
    }
    fo_sql_refuse(call->sql, "%s does not know its unit", call->sql_name);
    return 0;
}

/* trunc takes its unit last, and date_trunc first. */
static fo_sql_value lower_trunc(const fo_sql_call *call) {
    bool of_date = call->type.kind == FO_SQL_DATE;
    const fo_node *name = fo_sql_constant_arg(call, of_date, "unit");
    fo_reg unit = unit_named(call, name, of_date ? FO_UNIT_WEEK : 0, FO_UNIT_YEAR, true);
    return fo_sql_apply_routine_to(call, !of_date, FO_REGS(unit));
}

static fo_sql_value in_unit(const fo_sql_call *call) {
    fo_reg unit = unit_named(call, fo_node_value(call->options, "unit"), 0, FO_UNIT_YEAR, false);
    return fo_sql_apply_routine(call, FO_REGS(unit));
}

static fo_sql_value in_time_unit(const fo_sql_call *call) {
    fo_reg unit = unit_named(call, fo_sql_constant_arg(call, 0, "unit"), 0, FO_UNIT_HOUR, false);
    fo_sql_call rest = fo_sql_without_arg(call, 0);
    return fo_sql_apply_routine(&rest, FO_REGS(unit));
}

/* Takes out the arguments that name time zones, and passes their tables last. */
static fo_sql_value in_named_zones(const fo_sql_call *call) {
    const fo_node *zones = fo_node_find(call->options, "zones");
    fo_sql_call rest = *call;
    fo_reg tables[2];
    size_t count = 0;
    for (size_t i = 0; i < call->arg_count && count < FO_COUNT(tables); i++) {
        if (fo_sql_type_of(call->sql, &call->args[i]).kind != FO_SQL_STRING) continue;
        fo_sql_constant_arg(call, i, "time zone");
        rest = fo_sql_without_arg(&rest, i - count);
        tables[count] = fo_zone_param(call->ir, fo_node_at(zones, count + 1));
        count++;
    }
    return fo_sql_apply_routine(&rest, count, tables);
}

/* A seventh argument names the zone. */
static fo_sql_value lower_make_timestamp(const fo_sql_call *call) {
    if (call->arg_count == 7) return in_named_zones(call);
    fo_reg zone = fo_zone_param(call->ir, fo_node_find(call->options, "zone"));
    return fo_sql_apply_routine(call, FO_REGS(zone));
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
    FO_CALLS("NextDay",           "next_day",            T_DATE,     (T_DATE, T_STRING),     fo_next_day,                   FO_NULL_UNLESS_ANSI, "The first later date that is the named day of the week."),
    FO_CALLS("DayName",           "dayname",             T_STRING,   (T_DATE),               fo_day_name,                   FO_ALLOCATES,        "Three letters."),
    FO_CALLS("MonthName",         "monthname",           T_STRING,   (T_DATE),               fo_month_name,                 FO_ALLOCATES,        "Three letters."),
    FO_CALLS("DateAdd",           "date_add",            T_DATE,     (T_DATE, T_DAY_COUNT),  fo_add_wrapping,               0,                   "Also + and dateadd."),
    FO_CALLS("DateSub",           "date_sub",            T_DATE,     (T_DATE, T_DAY_COUNT),  fo_subtract_wrapping,          0,                   "Also -."),
    FO_CALLS("DateDiff",          "datediff",            T_INT,      (T_DATE, T_DATE),       fo_subtract_wrapping,          0,                   "In days; also date_diff."),
    FO_CALLS("SubtractDates",     "-",                   T_DAY_TIME, (T_DATE, T_DATE),       fo_subtract_dates,             FO_FALLIBLE,         "In days."),
    FO_CALLS("AddMonths",         "add_months",          T_DATE,     (T_DATE, T_INT),        fo_add_months,                 FO_FALLIBLE,         "A day that the month lacks becomes its last."),
    FO_CALLS("DateAddYMInterval", "+",                   T_DATE,     (T_DATE, T_YEAR_MONTH), fo_add_months,                 FO_FALLIBLE,         "Also -."),
    FO_CALLS("MakeDate",          "make_date",           T_DATE,     (T_INT, T_INT, T_INT),  fo_make_date,                  FO_NULL_UNLESS_ANSI, "From a year, month and day."),
    FO_ADAPTS("TruncDate",        "trunc",               T_DATE,     (T_DATE, T_STRING),     lower_trunc, fo_truncate_date, FO_FALLIBLE,         "The unit is a constant."),
    FO_CALLS("UnixDate",          "unix_date",           T_INT,      (T_DATE),               fo_same_number,                0,                   "Days from 1970."),
    FO_CALLS("DateFromUnixDate",  "date_from_unix_date", T_DATE,     (T_INT),                fo_same_number,                0,                   "Days from 1970."),
};

static const fo_sql_function timestamps[] = {
    FO_CALLS("Hour",                       "hour",               T_INT,                   (T_TIMESTAMPS),                                         fo_hour,                                 ZONED,                             "From 0 to 23."),
    FO_CALLS("Minute",                     "minute",             T_INT,                   (T_TIMESTAMPS),                                         fo_minute,                               ZONED,                             "From 0 to 59."),
    FO_CALLS("Second",                     "second",             T_INT,                   (T_TIMESTAMPS),                                         fo_second,                               ZONED,                             "From 0 to 59."),
    FO_CALLS("SecondWithFraction",         "extract(second)",    T_DECIMAL,               (T_TIMESTAMPS),                                         fo_micros_of_minute,                     ZONED,                             "With its fraction."),
    FO_ADAPTS("TruncTimestamp",            "date_trunc",         T_TIMESTAMP,             (T_STRING, T_TIMESTAMP),                                lower_trunc, fo_truncate_timestamp,      ZONED,                             "The unit is a constant."),
    FO_CALLS("TimestampAddInterval",       "+",                  T_TIMESTAMPS,            (T_TIMESTAMPS, T_DAY_TIME),                             fo_add_day_time,                         ZONED,                             "Whole days keep the local time; also -."),
    FO_CALLS("TimestampAddYMInterval",     "+",                  T_TIMESTAMPS,            (T_TIMESTAMPS, T_YEAR_MONTH),                           fo_add_year_month,                       ZONED,                             "Keeps the local time; also -."),
    FO_CALLS("SubtractTimestamps",         "-",                  T_DAY_TIME,              (T_TIMESTAMP, T_TIMESTAMP),                             fo_subtract_timestamps,                  ZONED,                             "The difference of the local times."),
    FO_CALLS("SubtractTimestamps",         "-",                  T_DAY_TIME,              (T_TIMESTAMP_NTZ, T_TIMESTAMP_NTZ),                     fo_subtract_timestamps,                  ZONED,                             ""),
    FO_ADAPTS("TimestampAdd",              "timestampadd",       T_TIMESTAMPS,            (T_BIGINT, T_TIMESTAMPS),                               in_unit, fo_timestamp_add,               ZONED,                             "Also date_add and dateadd with a unit."),
    FO_ADAPTS("TimestampDiff",             "timestampdiff",      T_BIGINT,                (T_TIMESTAMP, T_TIMESTAMP),                             in_unit, fo_timestamp_diff,              ZONED,                             "Also datediff with a unit."),
    FO_CALLS("MonthsBetween",              "months_between",     T_DOUBLE,                (T_TIMESTAMP, T_TIMESTAMP, T_BOOLEAN),                  fo_months_between,                       ZONED,                             "A part of a month counts in 31 days."),
    FO_ADAPTS("FromUTCTimestamp",          "from_utc_timestamp", T_TIMESTAMP,             (T_TIMESTAMP, T_STRING),                                in_named_zones, fo_zone_to_local,        FO_FALLIBLE,                       "The zone is a constant."),
    FO_ADAPTS("ToUTCTimestamp",            "to_utc_timestamp",   T_TIMESTAMP,             (T_TIMESTAMP, T_STRING),                                in_named_zones, fo_zone_to_instant,      FO_FALLIBLE,                       "The zone is a constant."),
    FO_ADAPTS("ConvertTimezone",           "convert_timezone",   T_TIMESTAMP_NTZ,         (T_STRING, T_STRING, T_TIMESTAMP_NTZ),                  in_named_zones, fo_convert_zone,         FO_FALLIBLE,                       "The zones are constants."),
    FO_ADAPTS("MakeTimestamp",             "make_timestamp",     T_TIMESTAMP,             (T_INT, T_INT, T_INT, T_INT, T_INT, T_SECONDS_OR_ZONE), lower_make_timestamp, fo_make_timestamp, FO_NULL_UNLESS_ANSI | FO_VARIADIC, "A zone is a constant; also make_timestamp_ltz, make_timestamp_ntz and their try_ forms."),
    FO_CALLS("MakeTimestamp",              "make_timestamp",     T_TIMESTAMP_NTZ,         (T_INT, T_INT, T_INT, T_INT, T_INT, T_DECIMAL),         fo_make_local_time,                      FO_NULL_UNLESS_ANSI,               ""),
    FO_CALLS("UnixSeconds",                "unix_seconds",       T_BIGINT,                (T_TIMESTAMP),                                          fo_to_seconds,                           FO_FALLIBLE | FO_WITH_BITS,        "Rounds down."),
    FO_CALLS("UnixMillis",                 "unix_millis",        T_BIGINT,                (T_TIMESTAMP),                                          fo_to_millis,                            0,                                 "Rounds down."),
    FO_CALLS("UnixMicros",                 "unix_micros",        T_BIGINT,                (T_TIMESTAMP),                                          fo_same_number,                          0,                                 "From 1970."),
    FO_CALLS("SecondsToTimestamp",         "timestamp_seconds",  T_TIMESTAMP,             (T_INTEGRAL),                                           fo_from_seconds,                         FO_FALLIBLE,                       "From 1970."),
    FO_CALLS("SecondsToTimestamp",         "timestamp_seconds",  T_TIMESTAMP,             (T_REAL),                                               fo_from_real_seconds,                    FO_FALLIBLE,                       ""),
    FO_CALLS("MillisToTimestamp",          "timestamp_millis",   T_TIMESTAMP,             (T_INTEGRAL),                                           fo_from_millis,                          FO_FALLIBLE,                       "From 1970."),
    FO_CALLS("MicrosToTimestamp",          "timestamp_micros",   T_TIMESTAMP,             (T_INTEGRAL),                                           fo_same_number,                          0,                                 "From 1970."),
    FO_ADAPTS("UnixTimestamp",             "unix_timestamp",     T_BIGINT,                (T_TIMESTAMPS, T_STRING),                               no_pattern, fo_unix_timestamp,           0,                                 "Rounds toward zero."),
    FO_ADAPTS("UnixTimestamp",             "unix_timestamp",     T_BIGINT,                (T_DATE, T_STRING),                                     no_pattern, fo_unix_timestamp_of_date,   ZONED,                             ""),
    FO_ADAPTS("ToUnixTimestamp",           "to_unix_timestamp",  T_BIGINT,                (T_TIMESTAMPS, T_STRING),                               no_pattern, fo_unix_timestamp,           0,                                 "As unix_timestamp."),
    FO_ADAPTS("ToUnixTimestamp",           "to_unix_timestamp",  T_BIGINT,                (T_DATE, T_STRING),                                     no_pattern, fo_unix_timestamp_of_date,   ZONED,                             ""),
    FO_ADAPTS("GetTimestamp",              "to_timestamp",       T_TIMESTAMP,             (T_TIMESTAMP, T_STRING),                                no_pattern, fo_same_number,              0,                                 "Ignores the pattern; also to_date."),
    FO_ADAPTS("GetTimestamp",              "to_timestamp",       T_TIMESTAMP,             (T_DATE, T_STRING),                                     no_pattern, fo_zone_start_of_day,        ZONED,                             ""),
    FO_CALLS("PreciseTimestampConversion", "window",             T_TIMESTAMPS | T_BIGINT, (T_TIMESTAMPS | T_BIGINT),                              fo_same_number,                          0,                                 "Tumbling and sliding windows of time; also window_time."),
};

static const fo_sql_function times[] = {
    FO_CALLS("DateTimeUtils.getHoursOfTime",               "hour",               T_INT,            (T_TIME),                                      fo_hour_of_time,                0,            "From 0 to 23."),
    FO_CALLS("DateTimeUtils.getMinutesOfTime",             "minute",             T_INT,            (T_TIME),                                      fo_minute_of_time,              0,            "From 0 to 59."),
    FO_CALLS("DateTimeUtils.getSecondsOfTime",             "second",             T_INT,            (T_TIME),                                      fo_second_of_time,              0,            "From 0 to 59."),
    FO_CALLS("DateTimeUtils.getSecondsOfTimeWithFraction", "extract(second)",    T_DECIMAL,        (T_TIME, T_INT),                               fo_micros_of_time,              0,            "With its fraction."),
    FO_CALLS("DateTimeUtils.makeTime",                     "make_time",          T_TIME,           (T_INT, T_INT, T_DECIMAL),                     fo_make_time,                   FO_FALLIBLE,  "From hours, minutes and seconds."),
    FO_CALLS("DateTimeUtils.timeAddInterval",              "+",                  T_TIME,           (T_TIME, T_INT, T_DAY_TIME, T_TINYINT, T_INT), fo_time_plus,                   FO_FALLIBLE,  "A time and an interval; Spark adds the other arguments."),
    FO_CALLS("DateTimeUtils.subtractTimes",                "-",                  T_DAY_TIME,       (T_TIME, T_TIME),                              fo_subtract_times,              0,            "In microseconds."),
    FO_ADAPTS("DateTimeUtils.timeDiff",                    "time_diff",          T_BIGINT,         (T_STRING, T_TIME, T_TIME),                    in_time_unit, fo_time_diff,     0,            "The unit is a constant."),
    FO_ADAPTS("DateTimeUtils.timeTrunc",                   "time_trunc",         T_TIME,           (T_STRING, T_TIME),                            in_time_unit, fo_truncate_time, 0,            "The unit is a constant."),
    FO_CALLS("DateTimeUtils.makeTimestampNTZ",             "make_timestamp_ntz", T_TIMESTAMP_NTZ,  (T_DATE, T_TIME),                              fo_date_at_time,                FO_FALLIBLE,  "From a date and a time."),
    FO_CALLS("Cast",                                       "cast",               T_STRING,         (T_TIME),                                      fo_print_time,                  FO_ALLOCATES, "Without zeros at the end."),
    FO_CALLS("Cast",                                       "cast",               T_TIME,           (T_STRING),                                    fo_parse_time,                  FO_FALLIBLE,  "Spark answers for AM and PM, and for malformed text."),
    FO_CALLS("Cast",                                       "cast",               T_INT | T_BIGINT, (T_TIME),                                      fo_time_to_seconds,             0,            "Seconds."),
};
// clang-format on

FO_FAMILY(date, "Dates and times", "runtime/dates.h", dates);
FO_FAMILY(timestamp, "Dates and times", "runtime/timestamps.h", timestamps);
FO_FAMILY(time_of_day, "Times of day", "runtime/time_of_day.h", times);
