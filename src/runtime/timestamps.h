/* timestamps.h: Spark's functions of timestamps. For a TIMESTAMP_NTZ the zone is UTC. */
#ifndef FO_RUNTIME_TIMESTAMPS_H
#define FO_RUNTIME_TIMESTAMPS_H

#include "runtime/dates.h"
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
    if (unit <= FO_UNIT_SECOND)
        return time - fo_floor_modulo(time, unit == FO_UNIT_SECOND ? FO_SECOND : 1000);
    if (unit > FO_UNIT_DAY)
        return fo_zone_start_of_day(
            row, fo_truncate_date(row, fo_local_days(row, time, zone), unit), zone);
    int64_t local = fo_zone_to_local(row, time, zone);
    int64_t length = unit == FO_UNIT_DAY ? FO_DAY : unit == FO_UNIT_HOUR ? FO_HOUR : FO_MINUTE;
    return fo_zone_resolve(row, local - fo_floor_modulo(local, length), local - time, zone);
}

#endif
