/* sequence.h: arrays of evenly spaced integers, dates and timestamps. Each has both of its ends. */
#ifndef FO_RUNTIME_SEQUENCE_H
#define FO_RUNTIME_SEQUENCE_H

#include "runtime/arrays.h"
#include "runtime/timestamps.h"

FO_INLINE int64_t fo_step_toward(int64_t start, int64_t stop, int64_t step) {
    return start <= stop ? step : -step;
}

FO_INLINE bool fo_steps_away(int64_t start, int64_t stop, int64_t step) {
    return start < stop ? step <= 0 : start > stop && step >= 0;
}

FO_ROUTINE fo_text fo_sequence(fo_row *row, int64_t start, int64_t stop, int64_t step,
                               int32_t width) {
    fo_i128 span = (fo_i128)stop - start;
    if (fo_steps_away(start, stop, step) || span >= INT64_MAX || span <= -INT64_MAX)
        return fo_defer_text(row);
    int64_t count = (span ? (int64_t)span / step : 0) + 1;
    fo_text self = fo_array_open(row, count, width, 0);
    for (int32_t i = 0; self.data && i < count; i++)
        self = fo_item_set_word(self, i, true, start + i * step, width);
    return self;
}

/* Months and whole days keep the local time. `step` counts months or else microseconds. */
FO_ROUTINE int64_t fo_time_after_steps(fo_row *row, int64_t start, int64_t step, bool by_months,
                                       int64_t count, fo_text zone) {
    if (count == 0) return start;
    if (by_months) return fo_add_year_month(row, start, (int32_t)(count * step), zone);
    return fo_add_day_time(row, start, count * (step - step % FO_DAY), zone) +
           count * (step % FO_DAY);
}

/* Of dates if `width` is 4, and otherwise of timestamps. */
FO_ROUTINE fo_text fo_time_sequence(fo_row *row, int64_t start, int64_t stop, int64_t step,
                                    bool by_months, fo_text zone, int32_t width) {
    bool of_dates = width == 4;
    if (by_months ? step == 0 : step / FO_DAY == 0)
        return of_dates ? fo_defer_text(row) : fo_sequence(row, start, stop, step, width);
    if (of_dates && !by_months && step % FO_DAY == 0)
        return fo_sequence(row, start, stop, step / FO_DAY, width);
    start = of_dates ? fo_zone_start_of_day(row, start, zone) : fo_time_in_range(row, start);
    stop = of_dates ? fo_zone_start_of_day(row, stop, zone) : fo_time_in_range(row, stop);
    fo_time_of(row, step, by_months ? 31 * FO_DAY : 1);
    if (fo_steps_away(start, stop, step)) return fo_defer_text(row);
    int32_t count = 0;
    for (; row->verdict == FO_ROW_KEPT && fo_row_spend(row, 1); count++) {
        int64_t time = fo_time_after_steps(row, start, step, by_months, count, zone);
        if (step > 0 ? time > stop : time < stop - 1) break; /* Spark goes a microsecond too far */
    }
    if (row->verdict != FO_ROW_KEPT) return fo_no_text();
    fo_text self = fo_array_open(row, count, width, 0);
    for (int32_t i = 0; self.data && i < count; i++) {
        int64_t time = fo_time_after_steps(row, start, step, by_months, i, zone);
        fo_item_set_word(self, i, true, of_dates ? fo_local_days(row, time, zone) : time, width);
    }
    return self;
}

#endif
