/* dates.h: Spark's functions of dates. */
#ifndef FO_RUNTIME_DATES_H
#define FO_RUNTIME_DATES_H

#include "runtime/calendar.h"

/* What trunc and date_trunc round down to. */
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
    int32_t months = unit == FO_UNIT_MONTH ? 1 : unit == FO_UNIT_QUARTER ? 3 : 12;
    return fo_days_in_range(row, fo_days_of(date.year, date.month - (date.month - 1) % months, 1));
}

#endif
