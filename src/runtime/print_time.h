/* print_time.h: Spark's casts from a date or a timestamp to a string. */
#ifndef FO_RUNTIME_PRINT_TIME_H
#define FO_RUNTIME_PRINT_TIME_H

#include "runtime/format.h"
#include "runtime/local_time.h"

/* Room for a text about this date; none, with the row given up, unless its year has four digits. */
FO_INLINE fo_text fo_reserve_for_date(fo_row *row, fo_date date, int64_t size) {
    if (row->verdict != FO_ROW_KEPT || date.year < 1 || date.year > 9999) return fo_defer_text(row);
    return fo_text_reserve(row, size);
}

FO_INLINE void fo_put_pair(fo_text *out, int32_t before, int32_t value) {
    if (before) fo_text_put(out, before);
    fo_text_put(out, '0' + value / 10);
    fo_text_put(out, '0' + value % 10);
}

FO_INLINE void fo_put_date(fo_text *out, fo_date date) {
    fo_put_pair(out, 0, date.year / 100);
    fo_put_pair(out, 0, date.year % 100);
    fo_put_pair(out, '-', date.month);
    fo_put_pair(out, '-', date.day);
}

/* A point and digits, without zeros at the end; or nothing. */
FO_INLINE void fo_put_fraction(fo_text *out, int32_t micros) {
    if (micros) fo_text_put(out, '.');
    for (; micros; micros = micros % 100000 * 10) fo_text_put(out, '0' + micros / 100000);
}

FO_INLINE void fo_put_clock(fo_text *out, int64_t micros_of_day) {
    int32_t second = (int32_t)(micros_of_day / FO_SECOND);
    fo_put_pair(out, 0, second / 3600);
    fo_put_pair(out, ':', second / 60 % 60);
    fo_put_pair(out, ':', second % 60);
    fo_put_fraction(out, (int32_t)(micros_of_day % FO_SECOND));
}

FO_INLINE fo_text fo_print_date(fo_row *row, int32_t days) {
    fo_date date = fo_date_of(days);
    /* Spark's legacy formatter, which a setting selects, lacks ten days of this month. */
    if (date.year == 1582 && date.month == 10) return fo_defer_text(row);
    fo_text out = fo_reserve_for_date(row, date, 16);
    if (out.data) fo_put_date(&out, date);
    return out;
}

FO_ROUTINE fo_text fo_print_timestamp(fo_row *row, int64_t time, fo_text zone) {
    int64_t local = fo_zone_to_local(row, time, zone);
    fo_date date = fo_date_of(fo_floor_divide(local, FO_DAY));
    fo_text out = fo_reserve_for_date(row, date, 32);
    if (!out.data) return out;
    fo_put_date(&out, date);
    fo_text_put(&out, ' ');
    fo_put_clock(&out, fo_floor_modulo(local, FO_DAY));
    return out;
}

#endif
