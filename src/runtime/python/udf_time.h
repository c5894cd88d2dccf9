/* udf_time.h: dates, times and intervals on their way to and from a UDF. See udf.h.
 *
 * Both kinds of UDF see a timestamp as a naive datetime in the time zone of Python's process,
 * whatever the session's is. */
#ifndef FO_RUNTIME_PYTHON_UDF_TIME_H
#define FO_RUNTIME_PYTHON_UDF_TIME_H

#include "runtime/python/datetime.h"
#include "runtime/python/udf.h"
#include "runtime/zone.h"

/* Python looks a day to each side of a local time, which fails at the ends of its calendar. */
FO_INLINE bool fo_udf_is_inland(fo_row *row, int64_t micros) {
    bool fits = micros >= (FO_PY_FIRST_DAY + 3) * FO_DAY && micros < (FO_PY_LAST_DAY - 2) * FO_DAY;
    if (!fits) fo_row_defer(row);
    return fits;
}

FO_INLINE fo_object fo_udf_from_date(fo_row *row, int32_t x, int32_t bits, bool is_arrow) {
    return fo_py_make_date(row, x);
}

FO_INLINE int32_t fo_udf_to_date(fo_row *row, fo_object x, int32_t bits, bool is_arrow) {
    bool is_date = x.tag == FO_PY_DATE || (x.tag == FO_PY_DATETIME && !(is_arrow && x.extra));
    return is_date ? (int32_t)fo_py_day_of(x) : fo_udf_only_none(row, x);
}

FO_INLINE fo_object fo_udf_from_local(fo_row *row, int64_t x, int32_t bits, bool is_arrow) {
    return fo_py_make_datetime(row, x);
}

FO_INLINE int64_t fo_udf_to_local(fo_row *row, fo_object x, int32_t bits, bool is_arrow) {
    return x.tag == FO_PY_DATETIME && !x.extra ? x.word : fo_udf_only_none(row, x);
}

/* A local time that is repeated defers, since its datetime would need a fold. */
FO_INLINE fo_object fo_udf_from_instant(fo_row *row, int64_t x, fo_text zone, bool is_arrow) {
    if (!fo_udf_is_inland(row, x)) return fo_py_missing();
    int64_t seconds = fo_floor_divide(x, FO_SECOND);
    int64_t offset = fo_zone_sure_offset(row, zone, seconds + fo_zone_offset(row, zone, seconds));
    return fo_py_make_datetime(row, x + offset * FO_SECOND);
}

FO_INLINE int64_t fo_udf_to_instant(fo_row *row, fo_object x, fo_text zone, bool is_arrow) {
    if (x.tag != FO_PY_DATETIME) return fo_udf_only_none(row, x);
    if (!fo_udf_is_inland(row, x.word) || x.extra) return fo_py_instant_of(x);
    return x.word - fo_zone_sure_offset(row, zone, fo_floor_divide(x.word, FO_SECOND)) * FO_SECOND;
}

FO_INLINE fo_object fo_udf_from_span(fo_row *row, int64_t x, int32_t bits, bool is_arrow) {
    return fo_py_make_span(row, x);
}

/* Arrow adds up whole days first, which can overflow near the limits. */
FO_INLINE int64_t fo_udf_to_span(fo_row *row, fo_object x, int32_t bits, bool is_arrow) {
    bool is_span = x.tag == FO_PY_TIMEDELTA && x.word > INT64_MIN + 2 * FO_DAY;
    return is_span ? x.word : fo_udf_only_none(row, x);
}

#endif
