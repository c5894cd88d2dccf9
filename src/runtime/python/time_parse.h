/* time_parse.h: strptime and fromisoformat, in the C locale. */
#ifndef FO_RUNTIME_PYTHON_TIME_PARSE_H
#define FO_RUNTIME_PYTHON_TIME_PARSE_H

#include "runtime/python/datetime.h"
#include "runtime/scanner.h"
#include "runtime/time_names.h"

typedef struct fo_py_parsed {
    int32_t year, month, day, hour, minute, second, micro;
    int32_t offset;
    bool is_aware, has_half_day, is_pm;
} fo_py_parsed;

FO_INLINE bool fo_py_is_blank(int32_t c) {
    return c == ' ' || (c >= '\t' && c <= '\r') || (c >= 0x1c && c <= 0x1f);
}
FO_INLINE int32_t fo_py_folded(int32_t c) { return (uint32_t)(c - 'A') < 26 ? c | 0x20 : c; }

/* Two digits if they are in range, or else one; -1 if neither. */
FO_INLINE int32_t fo_py_scan_field(fo_scanner *s, int32_t least, int32_t most) {
    int32_t first = fo_scan_digit(s);
    uint32_t second = (uint32_t)fo_scan_peek(s) - '0';
    int32_t both = first * 10 + (int32_t)(second & 15);
    if (first < 0 || second > 9 || both < least || both > most) return first >= least ? first : -1;
    s->at++;
    return both;
}

/* The position of the name that comes, of which `length` letters count; or -1. */
FO_INLINE int32_t fo_py_scan_name(fo_scanner *s, const char (*names)[10], int32_t count,
                                  int32_t length) {
    uint32_t mask = count == 2 ? 0xffff : 0xffffff; /* so many letters tell the names apart */
    uint32_t start = ((uint32_t)fo_word_at(s->text, s->at) | 0x202020) & mask;
    int32_t found = -1, i = 0;
    FO_ROLLED for (int32_t n = 0; n < count; n++) found =
        ((fo_load32((const uint8_t *)names[n]) | 0x202020) & mask) == start ? n : found;
    FO_ROLLED for (; found >= 0 && i < length && names[found][i];
                   i++) if (i == s->text.size - s->at ||
                            (s->text.data[s->at + i] | 0x20) != (names[found][i] | 0x20)) return -1;
    s->at += i;
    return found;
}

FO_INLINE int32_t fo_py_scan_micros(fo_scanner *s) {
    int32_t start = s->at, micro = fo_scan_number(s, 1, 6);
    for (int32_t digits = s->at - start; micro > 0 && digits < 6; digits++) micro *= 10;
    return micro;
}

/* Only +HH:MM and, unless it `needs_colon`, +HHMM. */
FO_INLINE bool fo_py_scan_offset(fo_scanner *s, fo_py_parsed *out, bool needs_colon) {
    int32_t sign = fo_scan_byte(s, '+')   ? 1
                   : fo_scan_byte(s, '-') ? -1
                                          : 0,
            hours = fo_scan_number(s, 2, 2);
    bool has_colon = fo_scan_byte(s, ':');
    int32_t minutes = fo_scan_number(s, 2, 2), next = fo_scan_peek(s);
    out->offset = sign * (hours * 60 + minutes) * 60;
    return sign && (has_colon || !needs_colon) && hours >= 0 && hours < 24 && minutes >= 0 &&
           minutes < 60 && (next < '0' || next > ':');
}

/* Negative if the text does not match. */
FO_INLINE int32_t fo_py_scan_directive(fo_row *row, fo_scanner *s, int32_t letter,
                                       fo_py_parsed *out) {
    switch (letter) {
    case 'Y': return out->year = fo_scan_number(s, 4, 4);
    case 'y':
        out->year = fo_scan_number(s, 2, 2);
        return out->year < 0 ? -1 : (out->year += out->year <= 68 ? 2000 : 1900);
    case 'm': return out->month = fo_py_scan_field(s, 1, 12);
    case 'd': return out->day = fo_py_scan_field(s, 1, 31);
    case 'H': return out->hour = fo_py_scan_field(s, 0, 23);
    case 'I': out->has_half_day = true; return out->hour = fo_py_scan_field(s, 1, 12);
    case 'M': return out->minute = fo_py_scan_field(s, 0, 59);
    case 'S': return out->second = fo_py_scan_field(s, 0, 61);
    case 'f': return out->micro = fo_py_scan_micros(s);
    case '%': return fo_scan_byte(s, '%') ? 0 : -1;
    case 'z':
        out->is_aware = true;
        if (!fo_scan_byte(s, 'Z') && !fo_py_scan_offset(s, out, false)) fo_row_defer(row);
        return 0;
    default: {
        bool is_month = (letter | 0x20) == 'b', is_half = letter == 'p';
        int32_t found = fo_py_scan_name(s,
                                        is_month  ? fo_month_names
                                        : is_half ? fo_half_day_names
                                                  : fo_day_names,
                                        is_month  ? 12
                                        : is_half ? 2
                                                  : 7,
                                        letter & 0x20 ? 3 : 9);
        if (is_month) out->month = found + 1;
        if (is_half) out->is_pm = found == 1;
        return found;
    }
    }
}

FO_INLINE fo_object fo_py_parsed_datetime(fo_row *row, const fo_py_parsed *p) {
    fo_object made = fo_py_datetime(row, fo_py_int(p->year), fo_py_int(p->month), fo_py_int(p->day),
                                    fo_py_int(p->hour), fo_py_int(p->minute), fo_py_int(p->second),
                                    fo_py_int(p->micro), fo_py_none());
    return fo_object_of(made.tag, made.word, p->offset, p->is_aware);
}

/* The front end has checked the format. Python matches a regular expression, whose first try this
 * is. If that fails where a second might not, as when two numbers touch, the row defers. */
FO_ROUTINE fo_object fo_py_strptime(fo_row *row, fo_object text, fo_object format) {
    fo_scanner s = {fo_py_text(text), 0};
    fo_text f = fo_py_text(format);
    fo_py_parsed p = {1900, 1, 1, 0, 0, 0, 0, 0, false, false, false};
    bool matches = true, doubtful = !text.extra || !format.extra, after_directive = false;
    for (int32_t i = 0; i < f.size && matches; i++) {
        int32_t c = f.data[i];
        doubtful |= after_directive && (c == '%' || (uint32_t)(c - '0') < 10);
        after_directive = c == '%';
        if (c == '%') {
            doubtful |= fo_scan_peek(&s) == ' '; /* some numbers may be padded, in some versions */
            matches = fo_py_scan_directive(row, &s, f.data[++i], &p) >= 0;
        } else if (fo_py_is_blank(c)) {
            matches = fo_py_is_blank(fo_scan_peek(&s)) || (i > 0 && fo_py_is_blank(f.data[i - 1]));
            while (fo_py_is_blank(fo_scan_peek(&s))) s.at++;
        } else {
            matches = fo_py_folded(fo_scan_peek(&s)) == fo_py_folded(c);
            s.at += matches;
        }
    }
    matches &= fo_scan_ended(&s);
    if (fo_py_gave_up(row) || p.second > 59 || (!matches && doubtful)) return fo_py_defer(row);
    if (p.has_half_day) p.hour = p.hour % 12 + 12 * p.is_pm;
    return matches ? fo_py_parsed_datetime(row, &p) : fo_py_raise(row, FO_PY_ValueError);
}

FO_INLINE bool fo_py_scan_iso_date(fo_scanner *s, fo_py_parsed *p) {
    return (p->year = fo_scan_number(s, 4, 4)) >= 0 && fo_scan_byte(s, '-') &&
           (p->month = fo_scan_number(s, 2, 2)) >= 0 && fo_scan_byte(s, '-') &&
           (p->day = fo_scan_number(s, 2, 2)) >= 0;
}

FO_INLINE bool fo_py_scan_iso_time(fo_scanner *s, fo_py_parsed *p, bool takes_z) {
    if (!fo_scan_byte(s, 'T') && !fo_scan_byte(s, ' ')) return false;
    p->hour = fo_scan_number(s, 2, 2);
    if (p->hour < 0 || p->hour == 24 || !fo_scan_byte(s, ':') ||
        (p->minute = fo_scan_number(s, 2, 2)) < 0)
        return false;
    if (fo_scan_byte(s, ':')) {
        if ((p->second = fo_scan_number(s, 2, 2)) < 0) return false;
        int32_t start = s->at;
        if (fo_scan_byte(s, '.') &&
            ((p->micro = fo_py_scan_micros(s)) < 0 || (s->at - start - 1) % 3))
            return false;
    }
    p->is_aware = !fo_scan_ended(s);
    return !p->is_aware || (takes_z && fo_scan_byte(s, 'Z')) || fo_py_scan_offset(s, p, true);
}

/* Only the forms that every version reads alike; 3.11 added more, `Z` among them. */
FO_ROUTINE fo_object fo_py_from_iso(fo_row *row, fo_object text, bool with_time, bool takes_z) {
    fo_scanner s = {fo_py_text(text), 0};
    fo_py_parsed p = {0, 0, 0, 0, 0, 0, 0, 0, false, false, false};
    bool matches = fo_py_scan_iso_date(&s, &p) &&
                   (fo_scan_ended(&s) || (with_time && fo_py_scan_iso_time(&s, &p, takes_z)));
    if (p.year < 0) return fo_py_raise(row, FO_PY_ValueError);
    if (!matches || !fo_scan_ended(&s)) return fo_py_defer(row);
    fo_object made = fo_py_parsed_datetime(row, &p);
    return with_time || fo_py_gave_up(row) ? made : fo_py_date_part(row, made);
}

#endif
