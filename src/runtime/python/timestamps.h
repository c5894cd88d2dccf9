/* timestamps.h: datetimes to and from seconds since 1970. `zone` is the Python process's. */
#ifndef FO_RUNTIME_PYTHON_TIMESTAMPS_H
#define FO_RUNTIME_PYTHON_TIMESTAMPS_H

#include "runtime/python/datetime.h"
#include "runtime/zone.h"

/* Python rounds the fraction alone to microseconds, with ties to even. */
FO_INLINE fo_object fo_py_utc_from_seconds(fo_row *row, fo_object seconds) {
    if (seconds.tag != FO_PY_FLOAT)
        return fo_py_make_datetime(row, (fo_i128)seconds.word * FO_SECOND);
    double x = fo_py_f64(seconds);
    if (!(x > -1e12 && x < 1e12)) return fo_py_defer(row);
    int64_t whole = (int64_t)x;
    double fraction = (x - (double)whole) * 1e6, size = fraction < 0 ? -fraction : fraction;
    int64_t micros = (int64_t)size;
    micros += size - (double)micros > 0.5 || (size - (double)micros == 0.5 && micros % 2);
    return fo_py_make_datetime(row, whole * FO_SECOND + (fraction < 0 ? -micros : micros));
}

/* Python looks a day either way for a repeated hour, which it cannot do in the first year. */
FO_INLINE fo_object fo_py_to_local(fo_row *row, fo_text zone, fo_object utc) {
    int64_t instant = fo_floor_divide(utc.word, FO_SECOND),
            offset = fo_zone_offset(row, zone, instant);
    fo_zone_sure_offset(row, zone, instant + offset);
    if (fo_py_day_of(utc) < FO_PY_FIRST_DAY + 366) return fo_py_defer(row);
    return fo_py_make_datetime(row, utc.word + offset * FO_SECOND);
}

FO_INLINE fo_object fo_py_from_timestamp(fo_row *row, fo_text zone, fo_object seconds,
                                         fo_object given_zone) {
    fo_object utc = fo_py_utc_from_seconds(row, seconds);
    if (given_zone.tag == FO_PY_STATIC) return fo_object_of(utc.tag, utc.word, 0, true);
    return fo_py_to_local(row, zone, utc);
}

FO_INLINE fo_object fo_py_date_from_timestamp(fo_row *row, fo_text zone, fo_object seconds) {
    return fo_py_date_part(row, fo_py_to_local(row, zone, fo_py_utc_from_seconds(row, seconds)));
}

/* For a naive one Python adds the microseconds as a second float. */
FO_INLINE fo_object fo_py_timestamp(fo_row *row, fo_text zone, fo_object x) {
    if (x.extra) return fo_py_total_seconds(row, fo_py_span(fo_py_instant_of(x)));
    int64_t day = fo_py_day_of(x), local = fo_floor_divide(x.word, FO_SECOND);
    if (day < FO_PY_FIRST_DAY + 366 || day > FO_PY_LAST_DAY - 366) return fo_py_defer(row);
    return fo_py_float((double)(local - fo_zone_sure_offset(row, zone, local)) +
                       (double)fo_floor_modulo(x.word, FO_SECOND) / 1e6);
}

#endif
