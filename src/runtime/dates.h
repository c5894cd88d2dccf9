/* dates.h: Spark's functions of dates. */
#ifndef FO_RUNTIME_DATES_H
#define FO_RUNTIME_DATES_H

#include "runtime/calendar.h"
#include "runtime/text.h"
#include "runtime/time_names.h"

/* What functions round down to, add, and count in. */
enum {
    FO_UNIT_MICROSECOND,
    FO_UNIT_MILLISECOND,
    FO_UNIT_SECOND,
    FO_UNIT_MINUTE,
    FO_UNIT_HOUR,
    FO_UNIT_DAY,
    FO_UNIT_WEEK,
    FO_UNIT_MONTH,
    FO_UNIT_QUARTER,
    FO_UNIT_YEAR
};

/* In microseconds, of a week or less. */
FO_INLINE int64_t fo_unit_length(int32_t unit) {
    switch (unit) {
    case FO_UNIT_MICROSECOND: return 1;
    case FO_UNIT_MILLISECOND: return 1000;
    case FO_UNIT_SECOND: return FO_SECOND;
    case FO_UNIT_MINUTE: return FO_MINUTE;
    case FO_UNIT_HOUR: return FO_HOUR;
    default: return unit == FO_UNIT_DAY ? FO_DAY : 7 * FO_DAY;
    }
}

/* Of a month or more. */
FO_INLINE int32_t fo_unit_months(int32_t unit) {
    return unit == FO_UNIT_MONTH ? 1 : unit == FO_UNIT_QUARTER ? 3 : 12;
}

FO_INLINE int64_t fo_same_number(int64_t x) { return x; }

/* Sunday is 1. */
FO_INLINE int32_t fo_day_of_week(int64_t days) { return fo_weekday(days + 1) + 1; }

FO_INLINE int64_t fo_last_day(int64_t days) {
    fo_date date = fo_date_of(days);
    return days - date.day + fo_month_length(date.year, date.month);
}

/* Spark's functions differ in whether they wrap or raise beyond 32 bits. */
FO_INLINE int64_t fo_days_in_range(fo_row *row, int64_t days) {
    if (days != (int32_t)days) fo_row_defer(row);
    return days;
}

FO_INLINE int64_t fo_add_months(fo_row *row, int32_t days, int32_t months) {
    return fo_days_in_range(row, fo_months_later(days, months));
}

FO_INLINE int64_t fo_make_date(fo_row *row, int32_t year, int32_t month, int32_t day) {
    if (fo_date_exists(year, month, day))
        return fo_days_in_range(row, fo_days_of(year, month, day));
    fo_row_fail(row);
    return 0;
}

FO_INLINE int64_t fo_subtract_dates(fo_row *row, int64_t end, int64_t start) {
    return fo_multiply_exact(row, end - start, FO_DAY, 64);
}

/* `unit` is a week or more. */
FO_INLINE int64_t fo_truncate_date(fo_row *row, int64_t days, int32_t unit) {
    if (unit == FO_UNIT_WEEK) return fo_days_in_range(row, days - 7) + 7 - fo_weekday(days);
    fo_date date = fo_date_of(days);
    int32_t months = fo_unit_months(unit);
    return fo_days_in_range(row, fo_days_of(date.year, date.month - (date.month - 1) % months, 1));
}

FO_INLINE fo_text fo_short_name(fo_row *row, const char *name) {
    fo_text out = fo_text_reserve(row, 3);
    for (int32_t at = 0; out.data && at < 3; at++) fo_text_put(&out, name[at]);
    return out;
}

FO_INLINE fo_text fo_day_name(fo_row *row, int32_t days) {
    return fo_short_name(row, fo_day_names[fo_weekday(days)]);
}
FO_INLINE fo_text fo_month_name(fo_row *row, int32_t days) {
    return fo_short_name(row, fo_month_names[fo_month(days) - 1]);
}

/* A day is known by two or three letters, or all, in either case. */
FO_ROUTINE int64_t fo_next_day(fo_row *row, int64_t days, fo_text name) {
    fo_days_in_range(row, days - 7);
    for (int32_t day = 0; day < 7; day++) {
        const char *letters = fo_day_names[day];
        int32_t at = 0;
        while (at < name.size && letters[at] && (name.data[at] | 0x20) == (letters[at] | 0x20))
            at++;
        if (at == name.size && (at == 2 || at == 3 || !letters[at]))
            return fo_days_in_range(row, days + 7) - fo_floor_modulo(fo_weekday(days) - day, 7);
    }
    if (row->verdict == FO_ROW_KEPT) fo_row_fail(row);
    /* Java has other letters whose capitals are ASCII's. */
    for (int32_t at = 0; at < name.size; at++)
        if (name.data[at] >= 0x80) fo_row_defer(row);
    return 0;
}

#endif
