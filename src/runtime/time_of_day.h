/* time_of_day.h: Spark's functions of TIME, which is nanoseconds from midnight. */
#ifndef FO_RUNTIME_TIME_OF_DAY_H
#define FO_RUNTIME_TIME_OF_DAY_H

#include "runtime/dates.h"
#include "runtime/parse_time.h"
#include "runtime/print_time.h"

#define FO_NANOS 1000 /* in a microsecond */

FO_INLINE int64_t fo_time_to_seconds(int64_t time) { return time / (FO_SECOND * FO_NANOS); }
FO_INLINE int64_t fo_hour_of_time(int64_t time) { return fo_time_to_seconds(time) / 3600; }
FO_INLINE int64_t fo_minute_of_time(int64_t time) { return fo_time_to_seconds(time) / 60 % 60; }
FO_INLINE int64_t fo_second_of_time(int64_t time) { return fo_time_to_seconds(time) % 60; }

FO_INLINE int64_t fo_keep_places(int64_t time, int32_t places) {
    return time - time % (int64_t)fo_powers_of_ten[9 - places];
}

FO_INLINE int64_t fo_micros_of_time(int64_t time, int32_t places) {
    return fo_keep_places(time, places) / FO_NANOS % FO_MINUTE;
}

FO_INLINE int64_t fo_make_time(fo_row *row, int32_t hour, int32_t minute, int64_t micros) {
    if (hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && micros >= 0 && micros < FO_MINUTE)
        return (hour * FO_HOUR + minute * FO_MINUTE + micros) * FO_NANOS;
    fo_row_fail(row);
    return 0;
}

FO_INLINE int64_t fo_time_plus(fo_row *row, int64_t time, int32_t own_places, int64_t interval,
                               int32_t last_field, int32_t places) {
    int64_t sum = interval > -FO_DAY && interval < FO_DAY ? time + interval * FO_NANOS : -1;
    if (sum < 0 || sum >= FO_DAY * FO_NANOS) fo_row_fail(row);
    return fo_keep_places(sum, places);
}

FO_INLINE int64_t fo_subtract_times(int64_t end, int64_t start) { return (end - start) / FO_NANOS; }

FO_INLINE int64_t fo_time_diff(int64_t start, int64_t end, int32_t unit) {
    return (end - start) / (fo_unit_length(unit) * FO_NANOS);
}

FO_INLINE int64_t fo_truncate_time(int64_t time, int32_t unit) {
    return time - time % (fo_unit_length(unit) * FO_NANOS);
}

FO_INLINE int64_t fo_date_at_time(fo_row *row, int32_t days, int64_t time) {
    return fo_time_of(row, days, FO_DAY) + time / FO_NANOS;
}

FO_INLINE fo_text fo_print_time(fo_row *row, int64_t time) {
    fo_text out = time % FO_NANOS ? fo_defer_text(row) : fo_text_reserve(row, 16);
    if (out.data) fo_put_clock(&out, time / FO_NANOS);
    return out;
}

/* Spark answers for all but hours, minutes and perhaps seconds. */
FO_ROUTINE int64_t fo_parse_time(fo_row *row, fo_text text) {
    fo_scanner s = {text, 0};
    fo_reading r = fo_reading_start();
    bool is_plain =
        fo_scan_clock(&s, &r) && fo_scan_ended(&s) && s.at > 2 && r.offset == FO_NO_OFFSET;
    int64_t time = fo_make_time(row, r.hour, r.minute, r.second * FO_SECOND + r.micros);
    if (!is_plain || row->verdict != FO_ROW_KEPT) fo_row_defer(row);
    return time;
}

#endif
