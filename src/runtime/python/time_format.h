/* time_format.h: strftime in the C locale, and the ISO forms. */
#ifndef FO_RUNTIME_PYTHON_TIME_FORMAT_H
#define FO_RUNTIME_PYTHON_TIME_FORMAT_H

#include "runtime/builder.h"
#include "runtime/python/datetime.h"
#include "runtime/time_names.h"

FO_INLINE void fo_py_put_offset(fo_builder *out, fo_object x, bool with_colon) {
    if (!x.extra) return;
    uint32_t minutes = (uint32_t)fo_abs_wrapping(x.size) / 60;
    fo_put_byte(out, x.size < 0 ? '-' : '+');
    fo_put_unsigned(out, minutes / 60, 2);
    if (with_colon) fo_put_byte(out, ':');
    fo_put_unsigned(out, minutes % 60, 2);
}

/* A time is on 1900-01-01. `width` is 2, or 1 after glibc's `-`. */
FO_ROUTINE void fo_py_put_directive(fo_builder *out, fo_object x, int32_t letter, int32_t width) {
    int64_t days = x.tag == FO_PY_TIME ? fo_days_of(1900, 1, 1) : fo_py_day_of(x),
            clock = fo_py_clock_of(x), number = -1;
    fo_date date = fo_date_of(days);
    const char *name = "";
    switch (letter) {
    case 'Y': number = date.year, width = 4; break;
    case 'y': number = date.year % 100; break;
    case 'm': number = date.month; break;
    case 'd': number = date.day; break;
    case 'j': number = fo_day_of_year(days), width += width - 1; break;
    case 'H': number = clock / FO_HOUR; break;
    case 'I': number = (clock / FO_HOUR + 11) % 12 + 1; break;
    case 'M': number = clock / FO_MINUTE % 60; break;
    case 'S': number = clock / FO_SECOND % 60; break;
    case 'f': number = clock % FO_SECOND, width = 6; break;
    case 'w': number = (fo_weekday(days) + 1) % 7, width = 1; break;
    case 'u': number = fo_weekday(days) + 1, width = 1; break;
    case 'V': number = fo_iso_week(days); break;
    case 'p': name = fo_half_day_names[clock >= 12 * FO_HOUR]; break;
    case 'a':
    case 'A': name = fo_day_names[fo_weekday(days)]; break;
    case 'b':
    case 'B': name = fo_month_names[date.month - 1]; break;
    case '%': name = "%"; break;
    case 'z': fo_py_put_offset(out, x, false); break;
    default: fo_row_defer(out->row);
    }
    if (number >= 0) fo_put_unsigned(out, (uint64_t)number, width);
    for (int32_t i = 0; name[i] && (i < 3 || !(letter & 0x20)); i++) fo_put_byte(out, name[i]);
}

/* Whether a year before 1000 is padded depends on the version and the C library. */
FO_ROUTINE fo_object fo_py_strftime(fo_row *row, fo_object x, fo_object format) {
    if (x.tag != FO_PY_TIME && fo_py_day_of(x) < fo_days_of(1000, 1, 1)) return fo_py_defer(row);
    fo_builder out = fo_builder_of(row);
    fo_text f = fo_py_text(format);
    for (int32_t i = 0; i < f.size && !fo_py_gave_up(row); i++) {
        int32_t c = f.data[i];
        if (c == 0 || (c == '%' && i + 1 == f.size)) return fo_py_defer(row);
        if (c != '%') {
            fo_put_byte(&out, c);
            continue;
        }
        int32_t unpadded = f.data[i + 1] == '-' && i + 2 < f.size;
        int32_t letter = f.data[i += 1 + unpadded];
        if (unpadded && (letter == 'f' || letter == 'z' || letter == '%')) return fo_py_defer(row);
        fo_py_put_directive(&out, x, letter, 2 - unpadded);
    }
    return fo_py_str(fo_built(&out), format.extra);
}

FO_ROUTINE fo_object fo_py_isoformat(fo_row *row, fo_object x, fo_object separator) {
    if (separator.tag == FO_PY_STR && separator.size != 1) return fo_py_defer(row);
    fo_builder out = fo_builder_of(row);
    const char *form = x.tag == FO_PY_DATE   ? "Y-m-d"
                       : x.tag == FO_PY_TIME ? "H:M:S.f"
                                             : "Y-m-d H:M:S.f";
    for (; *form && (*form != '.' || fo_py_clock_of(x) % FO_SECOND); form++) {
        if (*form >= 'A')
            fo_py_put_directive(&out, x, *form, 2);
        else
            fo_put_byte(&out, *form != ' '     ? *form
                              : separator.size ? *fo_py_text(separator).data
                                               : 'T');
    }
    fo_py_put_offset(&out, x, true);
    return fo_py_str(fo_built(&out), true);
}

#endif
