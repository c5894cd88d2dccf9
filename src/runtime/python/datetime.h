/* datetime.h: dates, times and their arithmetic.
 *
 * The word of a datetime is its local time in microseconds from 1970. An aware one has `extra` 1
 * and its offset, in seconds, as its size; `fold` is always 0. The word of a time, which is naive,
 * and of a timedelta is microseconds. Where a routine takes a time zone, that is None or UTC. */
#ifndef FO_RUNTIME_PYTHON_DATETIME_H
#define FO_RUNTIME_PYTHON_DATETIME_H

#include "runtime/calendar.h"
#include "runtime/python/value.h"

enum { FO_PY_FIRST_DAY = -719162, FO_PY_LAST_DAY = 2932896 }; /* of the years 1 to 9999 */

FO_INLINE int64_t fo_py_day_of(fo_object x) {
    return x.tag == FO_PY_DATE ? x.word : fo_floor_divide(x.word, FO_DAY);
}
FO_INLINE int64_t fo_py_clock_of(fo_object x) {
    return x.tag == FO_PY_DATE ? 0 : fo_floor_modulo(x.word, FO_DAY);
}
FO_INLINE int64_t fo_py_instant_of(fo_object x) { return x.word - x.size * FO_SECOND; }
FO_INLINE fo_object fo_py_span(int64_t micros) {
    return fo_object_of(FO_PY_TIMEDELTA, micros, 0, 0);
}

FO_INLINE fo_object fo_py_make_date(fo_row *row, int64_t days) {
    if (days < FO_PY_FIRST_DAY || days > FO_PY_LAST_DAY) return fo_py_defer(row);
    return fo_object_of(FO_PY_DATE, days, 0, 0);
}

FO_INLINE fo_object fo_py_make_datetime(fo_row *row, fo_i128 micros) {
    if (micros < FO_PY_FIRST_DAY * FO_DAY || micros >= (FO_PY_LAST_DAY + 1) * FO_DAY)
        return fo_py_defer(row);
    return fo_object_of(FO_PY_DATETIME, (int64_t)micros, 0, 0);
}

FO_INLINE fo_object fo_py_make_span(fo_row *row, fo_i128 micros) {
    return micros == (int64_t)micros && micros != INT64_MIN ? fo_py_span((int64_t)micros)
                                                            : fo_py_defer(row);
}

FO_INLINE fo_object fo_py_in_zone_of(fo_object x, fo_object other) {
    return fo_object_of(x.tag, x.word, other.size, other.extra);
}

/* Python takes a field as a C int first, and raises another error if it is not one. */
FO_INLINE bool fo_py_check_field(fo_row *row, int64_t value, int64_t least, int64_t most) {
    if (value != (int32_t)value) fo_row_defer(row);
    return value >= least && value <= most;
}

FO_INLINE fo_object fo_py_bad_fields(fo_row *row) {
    return fo_py_gave_up(row) ? fo_py_missing() : fo_py_raise(row, FO_PY_ValueError);
}

FO_INLINE bool fo_py_check_date(fo_row *row, int64_t year, int64_t month, int64_t day) {
    bool fits = fo_py_check_field(row, year, 1, 9999);
    fits &= fo_py_check_field(row, month, 1, 12);
    fits &= fo_py_check_field(row, day, 1, 31);
    return fits && day <= fo_month_length(year, (int32_t)month);
}

/* The time of day, or -1. */
FO_INLINE int64_t fo_py_check_clock(fo_row *row, int64_t hour, int64_t minute, int64_t second,
                                    int64_t micro) {
    bool fits = fo_py_check_field(row, hour, 0, 23);
    fits &= fo_py_check_field(row, minute, 0, 59);
    fits &= fo_py_check_field(row, second, 0, 59);
    fits &= fo_py_check_field(row, micro, 0, 999999);
    return fits ? hour * FO_HOUR + minute * FO_MINUTE + second * FO_SECOND + micro : -1;
}

FO_INLINE fo_object fo_py_date(fo_row *row, fo_object year, fo_object month, fo_object day) {
    if (!fo_py_check_date(row, year.word, month.word, day.word)) return fo_py_bad_fields(row);
    return fo_py_make_date(row, fo_days_of(year.word, (int32_t)month.word, (int32_t)day.word));
}

FO_INLINE fo_object fo_py_time(fo_row *row, fo_object hour, fo_object minute, fo_object second,
                               fo_object micro) {
    int64_t clock = fo_py_check_clock(row, hour.word, minute.word, second.word, micro.word);
    return clock < 0 ? fo_py_bad_fields(row) : fo_object_of(FO_PY_TIME, clock, 0, 0);
}

FO_INLINE fo_object fo_py_datetime(fo_row *row, fo_object year, fo_object month, fo_object day,
                                   fo_object hour, fo_object minute, fo_object second,
                                   fo_object micro, fo_object zone) {
    int64_t clock = fo_py_check_clock(row, hour.word, minute.word, second.word, micro.word);
    if (!fo_py_check_date(row, year.word, month.word, day.word) || clock < 0)
        return fo_py_bad_fields(row);
    int64_t days = fo_days_of(year.word, (int32_t)month.word, (int32_t)day.word);
    return fo_object_of(FO_PY_DATETIME, days * FO_DAY + clock, 0, zone.tag == FO_PY_STATIC);
}

/* A float counts only if it is a whole number of microseconds with little doubt, since Python
 * rounds the sum of all the fractions. */
FO_INLINE fo_i128 fo_py_span_part(fo_row *row, fo_object amount, int64_t unit) {
    if (amount.tag != FO_PY_FLOAT) return (fo_i128)amount.word * unit;
    double micros = fo_py_f64(amount) * (double)unit;
    bool is_small = micros > -1e14 && micros < 1e14;
    int64_t whole = is_small ? (int64_t)(micros + (micros < 0 ? -0.5 : 0.5)) : 0;
    if (!is_small || micros - (double)whole > 0.04 || (double)whole - micros > 0.04)
        fo_row_defer(row);
    return whole;
}

FO_INLINE fo_object fo_py_timedelta(fo_row *row, fo_object days, fo_object seconds,
                                    fo_object micros, fo_object millis, fo_object minutes,
                                    fo_object hours, fo_object weeks) {
    return fo_py_make_span(
        row, fo_py_span_part(row, days, FO_DAY) + fo_py_span_part(row, seconds, FO_SECOND) +
                 fo_py_span_part(row, micros, 1) + fo_py_span_part(row, millis, 1000) +
                 fo_py_span_part(row, minutes, FO_MINUTE) + fo_py_span_part(row, hours, FO_HOUR) +
                 fo_py_span_part(row, weeks, 7 * FO_DAY));
}

#define FO_PY_FIELD(name, value)                                                                   \
    FO_INLINE fo_object fo_py_##name(fo_row *row, fo_object x) { return fo_py_int(value); }

FO_PY_FIELD(year, fo_year(fo_py_day_of(x)))
FO_PY_FIELD(month, fo_month(fo_py_day_of(x)))
FO_PY_FIELD(day, fo_day_of_month(fo_py_day_of(x)))
FO_PY_FIELD(weekday, fo_weekday(fo_py_day_of(x)))
FO_PY_FIELD(isoweekday, fo_weekday(fo_py_day_of(x)) + 1)
FO_PY_FIELD(iso_year, fo_iso_year(fo_py_day_of(x)))
FO_PY_FIELD(iso_week, fo_iso_week(fo_py_day_of(x)))
FO_PY_FIELD(ordinal, fo_py_day_of(x) - FO_PY_FIRST_DAY + 1)
FO_PY_FIELD(hour, fo_py_clock_of(x) / FO_HOUR)
FO_PY_FIELD(minute, fo_py_clock_of(x) / FO_MINUTE % 60)
FO_PY_FIELD(second, fo_py_clock_of(x) / FO_SECOND % 60)
FO_PY_FIELD(microsecond, fo_py_clock_of(x) % FO_SECOND)
FO_PY_FIELD(span_days, fo_py_day_of(x))
FO_PY_FIELD(span_seconds, fo_py_clock_of(x) / FO_SECOND)

FO_INLINE fo_object fo_py_date_part(fo_row *row, fo_object x) {
    return fo_py_make_date(row, fo_py_day_of(x));
}
FO_INLINE fo_object fo_py_time_part(fo_row *row, fo_object x) {
    return fo_object_of(FO_PY_TIME, fo_py_clock_of(x), 0, 0);
}
FO_INLINE fo_object fo_py_span_truth(fo_row *row, fo_object x) { return fo_py_bool(x.word != 0); }

FO_INLINE fo_object fo_py_from_ordinal(fo_row *row, fo_object n) {
    return n.word < 1 ? fo_py_defer(row) : fo_py_make_date(row, n.word - 1 + FO_PY_FIRST_DAY);
}

FO_INLINE fo_object fo_py_combine(fo_row *row, fo_object date, fo_object time) {
    return fo_py_make_datetime(row, fo_py_day_of(date) * FO_DAY + time.word);
}

FO_INLINE fo_object fo_py_or_else(fo_object given, fo_object old) {
    return given.tag == FO_PY_MISSING ? old : given;
}

FO_INLINE fo_object fo_py_replace_date(fo_row *row, fo_object x, fo_object year, fo_object month,
                                       fo_object day) {
    return fo_py_date(row, fo_py_or_else(year, fo_py_year(row, x)),
                      fo_py_or_else(month, fo_py_month(row, x)),
                      fo_py_or_else(day, fo_py_day(row, x)));
}

FO_INLINE fo_object fo_py_replace_datetime(fo_row *row, fo_object x, fo_object year,
                                           fo_object month, fo_object day, fo_object hour,
                                           fo_object minute, fo_object second, fo_object micro,
                                           fo_object zone) {
    fo_object made = fo_py_datetime(
        row, fo_py_or_else(year, fo_py_year(row, x)), fo_py_or_else(month, fo_py_month(row, x)),
        fo_py_or_else(day, fo_py_day(row, x)), fo_py_or_else(hour, fo_py_hour(row, x)),
        fo_py_or_else(minute, fo_py_minute(row, x)), fo_py_or_else(second, fo_py_second(row, x)),
        fo_py_or_else(micro, fo_py_microsecond(row, x)), zone);
    return zone.tag == FO_PY_MISSING ? fo_py_in_zone_of(made, x) : made;
}

/* A date moves by a timedelta's days alone, which are rounded down before a subtraction. */
FO_INLINE fo_object fo_py_moved(fo_row *row, fo_object x, fo_object span, int32_t sign) {
    if (x.tag == FO_PY_DATE) return fo_py_make_date(row, x.word + sign * fo_py_day_of(span));
    fo_i128 micros = x.word + sign * (fo_i128)span.word;
    return x.tag == FO_PY_TIMEDELTA ? fo_py_make_span(row, micros)
                                    : fo_py_in_zone_of(fo_py_make_datetime(row, micros), x);
}

FO_INLINE fo_object fo_py_later(fo_row *row, fo_object x, fo_object span) {
    return fo_py_moved(row, x, span, 1);
}
FO_INLINE fo_object fo_py_later_by(fo_row *row, fo_object span, fo_object x) {
    return fo_py_moved(row, x, span, 1);
}
FO_INLINE fo_object fo_py_earlier(fo_row *row, fo_object x, fo_object span) {
    return fo_py_moved(row, x, span, -1);
}

FO_INLINE fo_object fo_py_elapsed(fo_row *row, fo_object a, fo_object b) {
    if (a.tag != b.tag || a.extra != b.extra) return fo_py_raise(row, FO_PY_TypeError);
    return fo_py_span(a.tag == FO_PY_DATE ? (a.word - b.word) * FO_DAY
                                          : fo_py_instant_of(a) - fo_py_instant_of(b));
}

FO_INLINE fo_object fo_py_span_times(fo_row *row, fo_object a, fo_object b) {
    return fo_py_make_span(row, (fo_i128)a.word * b.word);
}
FO_INLINE fo_object fo_py_span_negate(fo_row *row, fo_object x) {
    return fo_py_make_span(row, -(fo_i128)x.word);
}
FO_INLINE fo_object fo_py_span_abs(fo_row *row, fo_object x) {
    return x.word < 0 ? fo_py_span_negate(row, x) : x;
}

/* One division gives the nearest float only while both integers are exact as floats. */
FO_INLINE fo_object fo_py_span_ratio(fo_row *row, fo_object a, fo_object b) {
    if (b.word == 0) return fo_py_raise(row, FO_PY_ZeroDivisionError);
    bool exact = (fo_i128)(double)a.word == a.word && (fo_i128)(double)b.word == b.word;
    return exact ? fo_py_float((double)a.word / (double)b.word) : fo_py_defer(row);
}

FO_INLINE fo_object fo_py_span_quotient(fo_row *row, fo_object a, fo_object b) {
    return b.word > 0 ? fo_py_int(fo_floor_divide(a.word, b.word)) : fo_py_defer(row);
}

FO_INLINE fo_object fo_py_total_seconds(fo_row *row, fo_object x) {
    return fo_py_span_ratio(row, x, fo_py_span(FO_SECOND));
}

FO_INLINE fo_object fo_py_month_length(fo_row *row, fo_object year, fo_object month) {
    if (year.word < 1 || year.word > 9999 || month.word < 1 || month.word > 12)
        return fo_py_defer(row);
    return fo_py_int(fo_month_length(year.word, (int32_t)month.word));
}

#endif
