/* parse_time.h: Spark's casts from a string to a date or a timestamp. */
#ifndef FO_RUNTIME_PARSE_TIME_H
#define FO_RUNTIME_PARSE_TIME_H

#include "runtime/local_time.h"
#include "runtime/scanner.h"

/* yyyy[-m[m][-d[d]]], with -1 for a part that is malformed. True if it had all three. */
FO_INLINE bool fo_scan_date(fo_scanner *s, int32_t year_digits, fo_date *date) {
    date->year = fo_scan_number(s, 4, year_digits);
    date->month = date->day = 1;
    if (!fo_scan_byte(s, '-')) return false;
    date->month = fo_scan_number(s, 1, 2);
    if (!fo_scan_byte(s, '-')) return false;
    date->day = fo_scan_number(s, 1, 2);
    return true;
}

/* From one to `most` digits after a point, as microseconds; or -1. */
FO_INLINE int32_t fo_scan_fraction(fo_scanner *s, int32_t most) {
    int32_t start = s->at, nanos = fo_scan_number(s, 1, most);
    if (nanos < 0) return -1;
    for (int32_t count = s->at - start; count < 9; count++) nanos *= 10;
    return nanos / 1000;
}

/* A sign, hours and minutes, with or without a colon; FO_NO_OFFSET for anything else. */
FO_INLINE int64_t fo_scan_offset(fo_scanner *s, bool colon) {
    int64_t sign = fo_scan_byte(s, '+') ? 1 : fo_scan_byte(s, '-') ? -1 : 0;
    int32_t hours = fo_scan_number(s, 2, 2);
    int32_t minutes = !colon || fo_scan_byte(s, ':') ? fo_scan_number(s, 2, 2) : -1;
    if (sign == 0 || hours < 0 || hours > 17 || minutes < 0 || minutes > 59) return FO_NO_OFFSET;
    return sign * (hours * FO_HOUR + minutes * FO_MINUTE);
}

FO_ROUTINE int64_t fo_parse_date(fo_row *row, fo_text text) {
    fo_scanner s = fo_scan_trimmed(text, true);
    int64_t sign = fo_scan_minus(&s) ? -1 : 1;
    fo_date date;
    bool rest_is_ignored =
        fo_scan_date(&s, 7, &date) && (fo_scan_peek(&s) == ' ' || fo_scan_peek(&s) == 'T');
    if (date.year >= 0 && (rest_is_ignored || fo_scan_ended(&s)) &&
        fo_date_exists(sign * date.year, date.month, date.day))
        return fo_narrow_exact(row, fo_days_of(sign * date.year, date.month, date.day), 32);
    fo_row_fail(row);
    return 0;
}

/* What a text says of a time. */
typedef struct fo_reading {
    fo_date date;
    int32_t hour, minute, second, micros;
    int64_t offset;
} fo_reading;

FO_INLINE fo_reading fo_reading_start(void) {
    fo_reading reading = {{1970, 1, 1}, 0, 0, 0, 0, FO_NO_OFFSET};
    return reading;
}

/* The year has four digits. An empty `zone` asks for the local time, whatever the offset. */
FO_INLINE int64_t fo_reading_finish(fo_row *row, const fo_reading *r, fo_text zone) {
    if ((r->date.year | r->hour | r->minute | r->second | r->micros) < 0 || r->hour > 23 ||
        r->minute > 59 || r->second > 59 ||
        !fo_date_exists(r->date.year, r->date.month, r->date.day)) {
        fo_row_fail(row);
        return 0;
    }
    int64_t local = fo_days_of(r->date.year, r->date.month, r->date.day) * FO_DAY +
                    r->hour * FO_HOUR + r->minute * FO_MINUTE + r->second * FO_SECOND + r->micros;
    if (zone.size == 0) return local;
    return r->offset == FO_NO_OFFSET ? fo_zone_to_instant(row, local, zone) : local - r->offset;
}

/* h[h][:m[m][:s[s][.f][[ ]Z|UTC|+hh[:]mm]]]. False for a form that is left to Spark. */
FO_INLINE bool fo_scan_clock(fo_scanner *s, fo_reading *r) {
    r->hour = fo_scan_number(s, 1, 2);
    if (!fo_scan_byte(s, ':')) return true;
    r->minute = fo_scan_number(s, 1, 2);
    if (!fo_scan_byte(s, ':')) return true;
    r->second = fo_scan_number(s, 1, 2);
    if (fo_scan_byte(s, '.') && (r->micros = fo_scan_fraction(s, 9)) < 0) return false;
    if (fo_scan_ended(s)) return true;
    fo_scan_byte(s, ' ');
    r->offset = fo_scan_byte(s, 'Z') || fo_scan_word(s, "UTC")
                    ? 0
                    : fo_scan_offset(s, s->text.size - s->at == 6);
    return r->offset != FO_NO_OFFSET;
}

FO_ROUTINE int64_t fo_parse_timestamp(fo_row *row, fo_text text, fo_text zone) {
    fo_scanner s = fo_scan_trimmed(text, true);
    fo_reading r = fo_reading_start();
    int32_t first = fo_scan_peek(&s);
    if ((first < '0' || first > '9') && first != '+' && first != '-' && first != 'T') {
        fo_row_fail(row);
        return 0;
    }
    bool has_clock =
        fo_scan_date(&s, 4, &r.date) && (fo_scan_byte(&s, ' ') || fo_scan_byte(&s, 'T'));
    if (r.date.year >= 0 && (!has_clock || fo_scan_clock(&s, &r)) && fo_scan_ended(&s))
        return fo_reading_finish(row, &r, zone);
    fo_row_defer(row);
    return 0;
}

FO_INLINE int64_t fo_parse_local_time(fo_row *row, fo_text text) {
    return fo_parse_timestamp(row, text, fo_no_text());
}

#endif
