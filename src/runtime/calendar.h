/* calendar.h: the proleptic Gregorian calendar, with days counted from 1970-01-01.
 *
 * The arithmetic starts each year in March, which puts the leap day last. */
#ifndef FO_RUNTIME_CALENDAR_H
#define FO_RUNTIME_CALENDAR_H

#include "runtime/integer.h"

#define FO_SECOND 1000000LL /* times are in microseconds */
#define FO_MINUTE (60 * FO_SECOND)
#define FO_HOUR (60 * FO_MINUTE)
#define FO_DAY (24 * FO_HOUR)

enum { FO_DAYS_IN_400_YEARS = 146097, FO_DAYS_FROM_MARCH_0000 = 719468 };

typedef struct fo_date {
    int32_t year, month, day;
} fo_date;

FO_INLINE fo_date fo_date_of(int64_t days) {
    int64_t era = fo_floor_divide(days + FO_DAYS_FROM_MARCH_0000, FO_DAYS_IN_400_YEARS);
    uint32_t day = (uint32_t)(days + FO_DAYS_FROM_MARCH_0000 - era * FO_DAYS_IN_400_YEARS);
    uint32_t year = (day - day / 1460 + day / 36524 - day / 146096) / 365;
    day -= 365 * year + year / 4 - year / 100;
    uint32_t month = (5 * day + 2) / 153;
    fo_date date = {(int32_t)(era * 400 + year + (month >= 10)),
                    (int32_t)(month < 10 ? month + 3 : month - 9),
                    (int32_t)(day - (153 * month + 2) / 5 + 1)};
    return date;
}

FO_INLINE int64_t fo_days_of(int64_t year, int32_t month, int32_t day) {
    year -= month <= 2;
    int64_t leap_days = (year >> 2) - fo_floor_divide(year, 100) + fo_floor_divide(year, 400);
    int32_t day_from_march = (153 * (month <= 2 ? month + 9 : month - 3) + 2) / 5 + day - 1;
    return 365 * year + leap_days + day_from_march - FO_DAYS_FROM_MARCH_0000;
}

FO_INLINE int32_t fo_month_length(int64_t year, int32_t month) {
    if (month != 2) return 30 + ((month + month / 8) & 1);
    return 28 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

FO_INLINE bool fo_date_exists(int64_t year, int32_t month, int32_t day) {
    return month >= 1 && month <= 12 && day >= 1 && day <= fo_month_length(year, month);
}

FO_INLINE int32_t fo_year(int64_t days) { return fo_date_of(days).year; }
FO_INLINE int32_t fo_month(int64_t days) { return fo_date_of(days).month; }
FO_INLINE int32_t fo_day_of_month(int64_t days) { return fo_date_of(days).day; }
FO_INLINE int32_t fo_quarter(int64_t days) { return (fo_month(days) + 2) / 3; }
FO_INLINE int32_t fo_day_of_year(int64_t days) {
    return (int32_t)(days - fo_days_of(fo_year(days), 1, 1)) + 1;
}

/* Monday is 0. */
FO_INLINE int32_t fo_weekday(int64_t days) { return (int32_t)fo_floor_modulo(days + 3, 7); }

/* An ISO week belongs to the year of its Thursday. */
FO_INLINE int32_t fo_iso_year(int64_t days) { return fo_year(days - fo_weekday(days) + 3); }
FO_INLINE int32_t fo_iso_week(int64_t days) {
    return (fo_day_of_year(days - fo_weekday(days) + 3) + 6) / 7;
}

/* A day that the new month lacks becomes its last. */
FO_INLINE int64_t fo_months_later(int64_t days, int32_t months) {
    fo_date date = fo_date_of(days);
    int64_t total = (int64_t)date.year * 12 + date.month - 1 + months,
            year = fo_floor_divide(total, 12);
    int32_t month = (int32_t)(total - year * 12) + 1, length = fo_month_length(year, month);
    return fo_days_of(year, month, FO_MIN(date.day, length));
}

#endif
