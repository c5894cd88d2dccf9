/* timestamps.h: Spark's functions of timestamps. For a TIMESTAMP_NTZ the zone is UTC. */
#ifndef FO_RUNTIME_TIMESTAMPS_H
#define FO_RUNTIME_TIMESTAMPS_H

#include "runtime/dates.h"
#include "runtime/libm.h"
#include "runtime/local_time.h"

FO_INLINE int64_t fo_local_days(fo_row *row, int64_t time, fo_text zone) {
    return fo_floor_divide(fo_zone_to_local(row, time, zone), FO_DAY);
}

FO_INLINE int32_t fo_second_of_day(fo_row *row, int64_t time, fo_text zone) {
    return (int32_t)(fo_floor_modulo(fo_zone_to_local(row, time, zone), FO_DAY) / FO_SECOND);
}

FO_INLINE int32_t fo_hour(fo_row *row, int64_t time, fo_text zone) {
    return fo_second_of_day(row, time, zone) / 3600;
}
FO_INLINE int32_t fo_minute(fo_row *row, int64_t time, fo_text zone) {
    return fo_second_of_day(row, time, zone) / 60 % 60;
}
FO_INLINE int32_t fo_second(fo_row *row, int64_t time, fo_text zone) {
    return fo_second_of_day(row, time, zone) % 60;
}
FO_INLINE int64_t fo_micros_of_minute(fo_row *row, int64_t time, fo_text zone) {
    return fo_floor_modulo(fo_zone_to_local(row, time, zone), FO_MINUTE);
}

FO_INLINE int64_t fo_from_seconds(fo_row *row, int64_t seconds) {
    return fo_time_of(row, seconds, FO_SECOND);
}
FO_INLINE int64_t fo_from_millis(fo_row *row, int64_t millis) {
    return fo_time_of(row, millis, 1000);
}
FO_INLINE int64_t fo_to_millis(int64_t time) { return fo_floor_divide(time, 1000); }
FO_INLINE int64_t fo_to_seconds(fo_row *row, int64_t time, int32_t bits) {
    return fo_narrow_exact(row, fo_floor_divide(time, FO_SECOND), bits);
}
FO_INLINE double fo_to_real_seconds(int64_t time) { return (double)time / FO_SECOND; }

FO_INLINE int64_t fo_from_real_seconds(fo_row *row, double seconds) {
    double time = seconds * FO_SECOND;
    if (time > -(double)FO_TIME_LIMIT && time < (double)FO_TIME_LIMIT) return (int64_t)time;
    fo_row_defer(row);
    return 0;
}

/* Unlike a cast, unix_timestamp rounds toward zero. */
FO_INLINE int64_t fo_unix_timestamp(int64_t time) { return time / FO_SECOND; }
FO_INLINE int64_t fo_unix_timestamp_of_date(fo_row *row, int64_t days, fo_text zone) {
    return fo_zone_start_of_day(row, days, zone) / FO_SECOND;
}

/* Whole days keep the local time, and the rest is time that passes. */
FO_INLINE int64_t fo_add_day_time(fo_row *row, int64_t time, int64_t interval, fo_text zone) {
    int64_t rest = interval % FO_DAY, days = fo_time_in_range(row, interval) - rest;
    time = fo_time_in_range(row, time);
    int64_t local = fo_zone_to_local(row, time, zone);
    return fo_zone_resolve(row, local + days, local - time, zone) + rest;
}

FO_INLINE int64_t fo_add_year_month(fo_row *row, int64_t time, int32_t months, fo_text zone) {
    time = fo_time_in_range(row, time);
    int64_t local = fo_zone_to_local(row, time, zone), days = fo_floor_divide(local, FO_DAY);
    int64_t moved = fo_time_of(row, fo_months_later(days, months) - days, FO_DAY);
    return fo_zone_resolve(row, local + moved, local - time, zone);
}

/* The difference of what the clock showed, and not of the instants. */
FO_INLINE int64_t fo_subtract_timestamps(fo_row *row, int64_t end, int64_t start, fo_text zone) {
    return fo_zone_to_local(row, end, zone) - fo_zone_to_local(row, start, zone);
}

FO_INLINE int64_t fo_truncate_timestamp(fo_row *row, int64_t time, int32_t unit, fo_text zone) {
    if (unit == FO_UNIT_MICROSECOND) return time;
    time = fo_time_in_range(row, time);
    if (unit <= FO_UNIT_SECOND) return time - fo_floor_modulo(time, fo_unit_length(unit));
    int64_t local = fo_zone_to_local(row, time, zone);
    if (unit > FO_UNIT_DAY) {
        int64_t days = fo_truncate_date(row, fo_floor_divide(local, FO_DAY), unit);
        int64_t start = fo_zone_start_of_day(row, days, zone);
        /* Where midnight comes twice, Spark's releases differ in which they take. */
        if (start != fo_zone_resolve(row, fo_time_of(row, days, FO_DAY), local - time, zone))
            fo_row_defer(row);
        return start;
    }
    int64_t length = fo_unit_length(unit);
    return fo_zone_resolve(row, local - fo_floor_modulo(local, length), local - time, zone);
}

/* A day or more keeps the local time. */
FO_INLINE int64_t fo_timestamp_add(fo_row *row, int64_t count, int64_t time, int32_t unit,
                                   fo_text zone) {
    if (unit > FO_UNIT_WEEK) {
        int64_t months = fo_days_in_range(row, fo_time_of(row, count, fo_unit_months(unit)));
        return fo_add_year_month(row, time, (int32_t)months, zone);
    }
    int64_t length = fo_time_of(row, count, fo_unit_length(unit));
    return unit >= FO_UNIT_DAY ? fo_add_day_time(row, time, length, zone)
                               : fo_time_in_range(row, time) + length;
}

/* Counts whole units between the local times. */
FO_INLINE int64_t fo_timestamp_diff(fo_row *row, int64_t start, int64_t end, int32_t unit,
                                    fo_text zone) {
    start = fo_zone_to_local(row, start, zone), end = fo_zone_to_local(row, end, zone);
    if (unit <= FO_UNIT_WEEK) return (end - start) / fo_unit_length(unit);
    int64_t first_day = fo_floor_divide(start, FO_DAY);
    fo_date from = fo_date_of(first_day), to = fo_date_of(first_day + (end - start) / FO_DAY);
    int64_t months = (to.year - from.year) * 12LL + to.month - from.month;
    return (months * 32 + to.day - from.day) / 32 / fo_unit_months(unit);
}

/* Unless both are the same day of their months, or the last, the rest counts in months of 31 days.
 */
FO_ROUTINE double fo_months_between(fo_row *row, int64_t end, int64_t start, bool rounded,
                                    fo_text zone) {
    end = fo_time_in_range(row, end), start = fo_time_in_range(row, start);
    int64_t last = fo_local_days(row, end, zone), first = fo_local_days(row, start, zone);
    fo_date to = fo_date_of(last), from = fo_date_of(first);
    double months = (to.year - from.year) * 12 + to.month - from.month;
    if (to.day == from.day || (fo_last_day(last) == last && fo_last_day(first) == first))
        return months;
    int64_t seconds = (to.day - from.day) * (FO_DAY / FO_SECOND) +
                      (end - fo_zone_start_of_day(row, last, zone)) / FO_SECOND -
                      (start - fo_zone_start_of_day(row, first, zone)) / FO_SECOND;
    months += (double)seconds / (31.0 * FO_ZONE_DAY);
    if (!rounded) return months;
    double scaled = months * 1e8, below = FO_LIBM(floor)(scaled);
    return (below + (scaled - below >= 0.5)) / 1e8;
}

FO_INLINE int64_t fo_convert_zone(fo_row *row, int64_t local, fo_text from, fo_text to) {
    return fo_zone_to_local(row, fo_zone_to_instant(row, local, from), to);
}

/* Exactly 60 seconds are the next minute. */
FO_INLINE int64_t fo_make_local_time(fo_row *row, int32_t year, int32_t month, int32_t day,
                                     int32_t hour, int32_t minute, int64_t micros) {
    if (micros < 0 || micros > FO_MINUTE)
        fo_row_defer(row);
    else if (hour < 0 || hour > 23 || minute < 0 || minute > 59 ||
             !fo_date_exists(year, month, day))
        fo_row_fail(row);
    else
        return fo_time_of(row, fo_days_of(year, month, day), FO_DAY) + hour * FO_HOUR +
               minute * FO_MINUTE + micros;
    return 0;
}

FO_INLINE int64_t fo_make_timestamp(fo_row *row, int32_t year, int32_t month, int32_t day,
                                    int32_t hour, int32_t minute, int64_t micros, fo_text zone) {
    int64_t local = fo_make_local_time(row, year, month, day, hour, minute, micros);
    return row->verdict == FO_ROW_KEPT ? fo_zone_to_instant(row, local, zone) : 0;
}

#endif
