/* time_pattern.h: formats and parses timestamps by a pattern, as Spark's use of java.time does.
 *
 * A compiled pattern is pairs of bytes: a field's letter and how often it is repeated, or zero and
 * a literal ASCII character. One that parses may have brackets in place of letters, around what is
 * optional. front/sql/functions/time_pattern.c admits only what is handled here. */
#ifndef FO_RUNTIME_TIME_PATTERN_H
#define FO_RUNTIME_TIME_PATTERN_H

#include "runtime/parse_time.h"
#include "runtime/print_time.h"
#include "runtime/time_names.h"

enum { FO_LONGEST_FIELD = 9 }; /* bytes, as in September or nine digits of a fraction */
enum { FO_DEEPEST_OPTION = 3 };

/* Four letters ask for a whole name, and fewer for its first three. */
FO_INLINE bool fo_name_goes_on(const char *name, int32_t at, int32_t count) {
    return name[at] && (count == 4 || at < 3);
}

FO_INLINE void fo_put_offset(fo_text *out, int32_t minutes, int32_t letter, int32_t count) {
    if (letter == 'X' && minutes == 0) {
        fo_text_put(out, 'Z');
        return;
    }
    int32_t size = (int32_t)fo_abs_wrapping(minutes);
    fo_put_pair(out, minutes < 0 ? '-' : '+', size / 60);
    if (letter == 'Z' || count > 1 || size % 60)
        fo_put_pair(out, letter != 'Z' && count == 3 ? ':' : 0, size % 60);
}

FO_INLINE int64_t fo_field_value(int32_t letter, int32_t count, int64_t days, fo_date date,
                                 int64_t micros) {
    int32_t second = (int32_t)(micros / FO_SECOND);
    switch (letter) {
    case 'y': return count == 2 ? date.year % 100 : date.year;
    case 'Q': return (date.month + 2) / 3;
    case 'M': return date.month;
    case 'd': return date.day;
    case 'D': return days - fo_days_of(date.year, 1, 1) + 1;
    case 'H': return second / 3600;
    case 'h': return (second / 3600 + 11) % 12 + 1;
    case 'k': return (second / 3600 + 23) % 24 + 1;
    case 'K': return second / 3600 % 12;
    case 'm': return second / 60 % 60;
    case 's': return second % 60;
    default: return (uint32_t)(micros % FO_SECOND * 1000) / (uint32_t)fo_powers_of_ten[9 - count];
    }
}

FO_ROUTINE fo_text fo_format_time(fo_row *row, int64_t time, fo_text pattern, fo_text zone) {
    int64_t local = fo_zone_to_local(row, time, zone);
    int64_t days = fo_floor_divide(local, FO_DAY), micros = local - days * FO_DAY;
    fo_date date = fo_date_of(days);
    int64_t size = 0;
    for (int32_t i = 0; i < pattern.size; i += 2) size += pattern.data[i] ? FO_LONGEST_FIELD : 1;
    fo_text out = fo_reserve_for_date(row, date, size);
    for (int32_t i = 0; out.data && i < pattern.size; i += 2) {
        int32_t letter = pattern.data[i], count = pattern.data[i + 1];
        if (letter == 0) {
            fo_text_put(&out, count);
        } else if (letter == 'E' || letter == 'a' || (letter == 'M' && count > 2)) {
            const char *name = letter == 'E'   ? fo_day_names[fo_weekday(days)]
                               : letter == 'a' ? fo_half_day_names[micros >= FO_DAY / 2]
                                               : fo_month_names[date.month - 1];
            for (int32_t at = 0; fo_name_goes_on(name, at, count); at++)
                fo_text_put(&out, name[at]);
        } else if (letter == 'Z' || letter == 'X' || letter == 'x') {
            if ((local - time) % FO_MINUTE) return fo_defer_text(row);
            fo_put_offset(&out, (int32_t)((local - time) / FO_MINUTE), letter, count);
        } else {
            fo_put_digits(&out, (uint64_t)fo_field_value(letter, count, days, date, micros), count);
        }
    }
    return out;
}

FO_INLINE fo_text fo_format_seconds(fo_row *row, int64_t seconds, fo_text pattern, fo_text zone) {
    return fo_format_time(row, fo_time_of(row, seconds, FO_SECOND), pattern, zone);
}

/* Passes one of the names, in either case, and gives its index; or gives -1. */
FO_INLINE int32_t fo_scan_name(fo_scanner *s, const char (*names)[10], int32_t name_count,
                               int32_t count) {
    for (int32_t index = 0; index < name_count; index++) {
        int32_t at = 0;
        while (fo_name_goes_on(names[index], at, count) && at < s->text.size - s->at &&
               (s->text.data[s->at + at] | 0x20) == (names[index][at] | 0x20))
            at++;
        if (fo_name_goes_on(names[index], at, count)) continue;
        s->at += at;
        return index;
    }
    return -1;
}

/* False if the field is not there. The row defers where Java may read more than this does. */
FO_INLINE bool fo_scan_field(fo_row *row, fo_scanner *s, int32_t letter, int32_t count,
                             fo_reading *r) {
    if (letter == 'Z' || letter == 'X') {
        if (!fo_is_one_of(fo_scan_peek(s), "+-Zz")) return false;
        r->offset = letter == 'X' && fo_scan_byte(s, 'Z')
                        ? 0
                        : fo_scan_offset(s, letter == 'X' && count == 3);
        if (r->offset == FO_NO_OFFSET) fo_row_defer(row);
        return true;
    }
    if (letter == 'S') return (r->micros = fo_scan_fraction(s, count)) >= 0;
    if (letter == 'M' && count > 2)
        return (r->date.month = fo_scan_name(s, fo_month_names, 12, count) + 1) > 0;
    if (letter == 'a') {
        int32_t half = fo_scan_name(s, fo_half_day_names, 2, count);
        r->hour += 12 * half;
        return half >= 0;
    }
    int32_t start = s->at, value = fo_scan_number(s, count, count == 1 ? 9 : count);
    if (s->at - start == 9 ||
        (s->at == start && (fo_scan_peek(s) == '+' || fo_scan_peek(s) == '-')))
        fo_row_defer(row);
    switch (letter) {
    case 'y': r->date.year = count == 2 ? 2000 + value : value; break;
    case 'M': r->date.month = value; break;
    case 'd': r->date.day = value; break;
    case 'H': r->hour = value; break;
    case 'h': r->hour += value % 12; return value >= 1 && value <= 12;
    case 'm': r->minute = value; break;
    default: r->second = value;
    }
    return value >= 0;
}

FO_INLINE bool fo_scan_literal(fo_row *row, fo_scanner *s, int32_t byte) {
    if (fo_scan_byte(s, byte)) return true;
    if ((fo_scan_peek(s) | 0x20) == (byte | 0x20)) fo_row_defer(row); /* Java ignores case */
    return false;
}

/* An optional part that does not match is as if it had not been tried. */
FO_INLINE bool fo_scan_pattern(fo_row *row, fo_scanner *s, fo_text pattern, fo_reading *r) {
    fo_reading readings[FO_DEEPEST_OPTION];
    int32_t starts[FO_DEEPEST_OPTION], depth = 0, failed_depth = -1;
    for (int32_t i = 0; failed_depth != 0 && i < pattern.size; i += 2) {
        int32_t letter = pattern.data[i], count = pattern.data[i + 1];
        if (letter == '[') {
            readings[depth] = *r, starts[depth++] = s->at;
        } else if (letter == ']') {
            if (depth-- == failed_depth)
                *r = readings[depth], s->at = starts[depth], failed_depth = -1;
        } else if (failed_depth < 0 && !(letter ? fo_scan_field(row, s, letter, count, r)
                                                : fo_scan_literal(row, s, count))) {
            failed_depth = depth;
        }
    }
    return failed_depth < 0;
}

/* An empty `zone` asks for the local time. */
FO_ROUTINE int64_t fo_parse_by_pattern(fo_row *row, fo_text text, fo_text pattern, fo_text zone) {
    fo_scanner s = {text, 0};
    fo_reading r = fo_reading_start();
    bool matches = fo_scan_pattern(row, &s, pattern, &r);
    if (row->verdict != FO_ROW_KEPT) return 0;
    if (matches && fo_scan_ended(&s)) return fo_reading_finish(row, &r, zone);
    fo_row_fail(row);
    /* Ignoring case, Java takes some other letters for ASCII's. */
    for (; !fo_scan_ended(&s); s.at++)
        if (fo_scan_peek(&s) >= 0x80) fo_row_defer(row);
    return 0;
}

FO_INLINE int64_t fo_parse_local_by_pattern(fo_row *row, fo_text text, fo_text pattern) {
    return fo_parse_by_pattern(row, text, pattern, fo_no_text());
}

FO_INLINE int64_t fo_parse_seconds_by_pattern(fo_row *row, fo_text text, fo_text pattern,
                                              fo_text zone) {
    return fo_parse_by_pattern(row, text, pattern, zone) / FO_SECOND;
}

#endif
