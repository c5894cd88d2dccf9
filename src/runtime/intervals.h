/* intervals.h: Spark's functions of intervals, which are months in 32 bits or microseconds in 64.
 * Whatever fails here is an error in every mode. */
#ifndef FO_RUNTIME_INTERVALS_H
#define FO_RUNTIME_INTERVALS_H

#include "runtime/calendar.h"
#include "runtime/decimal.h"
#include "runtime/libm.h"
#include "runtime/print_time.h"

FO_INLINE int64_t fo_interval_years(int64_t months) { return months / 12; }
FO_INLINE int64_t fo_interval_months(int64_t months) { return months % 12; }
FO_INLINE int64_t fo_interval_days(int64_t micros) { return micros / FO_DAY; }
FO_INLINE int64_t fo_interval_hours(int64_t micros) { return micros % FO_DAY / FO_HOUR; }
FO_INLINE int64_t fo_interval_minutes(int64_t micros) { return micros % FO_HOUR / FO_MINUTE; }
FO_INLINE int64_t fo_interval_seconds(int64_t micros) { return micros % FO_MINUTE; }

FO_INLINE int64_t fo_interval_times(fo_row *row, int64_t interval, int64_t factor, int32_t bits) {
    return fo_narrow_exact(row, fo_multiply_exact(row, interval, factor, 64), bits);
}

FO_INLINE int64_t fo_make_year_month(fo_row *row, int32_t years, int32_t months) {
    return fo_add_exact(row, fo_interval_times(row, years, 12, 32), months, 32);
}

FO_INLINE int64_t fo_make_day_time(fo_row *row, int32_t days, int32_t hours, int32_t minutes,
                                   int64_t micros) {
    micros = fo_add_exact(row, micros, fo_interval_times(row, days, FO_DAY, 64), 64);
    return fo_add_exact(row, fo_add_exact(row, micros, hours * FO_HOUR, 64), minutes * FO_MINUTE,
                        64);
}

FO_INLINE int64_t fo_interval_of_real(fo_row *row, double x, int32_t bits) {
    double rounded = FO_LIBM(round)(x);
    if (FO_LIBM(fabs)(rounded) < 0x1p63) return fo_narrow_exact(row, (int64_t)rounded, bits);
    fo_row_defer(row);
    return 0;
}

FO_INLINE int64_t fo_interval_times_real(fo_row *row, int64_t interval, double x, int32_t bits) {
    return fo_interval_of_real(row, (double)interval * x, bits);
}

FO_INLINE int64_t fo_interval_over_real(fo_row *row, int64_t interval, double x, int32_t bits) {
    return fo_interval_of_real(row, (double)interval / x, bits);
}

/* x * factor / divisor, rounded half up or else toward zero. */
FO_ROUTINE int64_t fo_rescale(fo_row *row, int64_t x, fo_i128 factor, fo_i128 divisor, bool rounded,
                              int32_t bits) {
    fo_u128 size = divisor ? fo_scale_wide(fo_magnitude(x), fo_magnitude(factor),
                                           fo_magnitude(divisor), rounded)
                           : UINT64_MAX;
    fo_i128 result = fo_with_sign(size, (x < 0) ^ (factor < 0) ^ (divisor < 0));
    if (result != fo_wrap((int64_t)result, bits)) fo_row_defer(row);
    return (int64_t)result;
}

FO_INLINE fo_i128 fo_one_of(fo_decimal_type type) {
    return (fo_i128)fo_power_of_ten(FO_SCALE(type));
}

/* Spark would round a longer product twice. */
FO_INLINE int64_t fo_interval_times_decimal(fo_row *row, int64_t interval, fo_i128 x,
                                            fo_decimal_type type, int32_t bits) {
    return fo_rescale(row, interval, fo_decimal_unscaled(row, x), fo_one_of(type), true, bits);
}

FO_INLINE int64_t fo_interval_over_decimal(fo_row *row, int64_t interval, fo_i128 x,
                                           fo_decimal_type type, int32_t bits) {
    return fo_rescale(row, interval, fo_one_of(type), x, true, bits);
}

FO_INLINE int64_t fo_interval_over(fo_row *row, int64_t interval, int64_t divisor, int32_t bits) {
    return fo_rescale(row, interval, 1, divisor, true, bits);
}

/* Casts count in the `unit` of the interval's last field. */

FO_INLINE int64_t fo_truncate_interval(int64_t interval, int64_t unit) {
    return unit == FO_SECOND ? interval : interval - interval % unit;
}

FO_INLINE int64_t fo_interval_to_integer(fo_row *row, int64_t interval, int64_t unit,
                                         int32_t bits) {
    return fo_narrow_exact(row, interval / unit, bits);
}

FO_INLINE fo_i128 fo_micros_to_decimal(fo_row *row, int64_t micros, fo_decimal_type to) {
    return fo_decimal_fit(row, fo_magnitude(micros), micros < 0, 6, to);
}

FO_INLINE fo_i128 fo_interval_to_decimal(fo_row *row, int64_t interval, int64_t unit,
                                         fo_decimal_type to) {
    return unit == FO_SECOND ? fo_micros_to_decimal(row, interval, to)
                             : fo_integer_to_decimal(row, interval / unit, to);
}

FO_INLINE int64_t fo_decimal_to_interval(fo_row *row, fo_i128 x, int64_t unit, fo_decimal_type type,
                                         int32_t bits) {
    return fo_interval_times_decimal(row, unit, x, type, bits);
}

FO_INLINE int64_t fo_decimal_to_micros(fo_row *row, fo_i128 seconds, fo_decimal_type type) {
    return fo_rescale(row, FO_SECOND, fo_decimal_unscaled(row, seconds), fo_one_of(type), false,
                      64);
}

FO_INLINE int64_t fo_decimal_to_exact_micros(fo_row *row, fo_i128 seconds, fo_decimal_type type) {
    if (FO_SCALE(type) > 6 && seconds % (fo_i128)fo_power_of_ten(FO_SCALE(type) - 6))
        fo_row_fail(row);
    return fo_decimal_to_micros(row, seconds, type);
}

/* The fields of both kinds, largest first: the name, the unit, and the mark that comes before it.
 */
enum { FO_FIELD_YEAR, FO_FIELD_MONTH, FO_FIELD_DAY, FO_FIELD_SECOND = FO_FIELD_DAY + 3 };
FO_TABLE char fo_interval_field_names[6][8] = {"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"};
FO_TABLE int64_t fo_interval_units[6] = {12, 1, FO_DAY, FO_HOUR, FO_MINUTE, FO_SECOND};
FO_TABLE char fo_interval_marks[7] = " -  ::";

FO_ROUTINE fo_text fo_print_interval(fo_row *row, int64_t interval, int32_t first, int32_t last) {
    fo_text out = interval == INT64_MIN ? fo_defer_text(row) : fo_text_reserve(row, 64);
    if (!out.data) return out;
    fo_put_word(&out, interval < 0 ? "INTERVAL '-" : "INTERVAL '");
    int64_t rest = fo_abs_wrapping(interval);
    for (int32_t field = first; field <= last; rest %= fo_interval_units[field++]) {
        if (field > first) fo_text_put(&out, fo_interval_marks[field]);
        fo_put_digits(&out, (uint64_t)(rest / fo_interval_units[field]),
                      field > FO_FIELD_DAY ? 2 : 1);
    }
    if (last == FO_FIELD_SECOND) fo_put_fraction(&out, (int32_t)rest);
    fo_put_word(&out, "' ");
    fo_put_word(&out, fo_interval_field_names[first]);
    if (last > first) fo_put_word(&out, " TO "), fo_put_word(&out, fo_interval_field_names[last]);
    return out;
}

#endif
