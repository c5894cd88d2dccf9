/* local_time.h: converts between instants and local times as java.time does, both in microseconds
 * from 1970. Rows defer beyond FO_TIME_LIMIT, within which sums of times cannot overflow. */
#ifndef FO_RUNTIME_LOCAL_TIME_H
#define FO_RUNTIME_LOCAL_TIME_H

#include "runtime/calendar.h"
#include "runtime/zone.h"

#define FO_TIME_LIMIT (1LL << 61)
#define FO_NO_OFFSET INT64_MAX

/* `count` units of time, or else zero with the row deferred. */
FO_INLINE int64_t fo_time_of(fo_row *row, int64_t count, int64_t unit) {
    if (count > -FO_TIME_LIMIT / unit && count < FO_TIME_LIMIT / unit) return count * unit;
    fo_row_defer(row);
    return 0;
}

FO_INLINE int64_t fo_time_in_range(fo_row *row, int64_t time) { return fo_time_of(row, time, 1); }

FO_INLINE bool fo_zone_is_fixed(fo_text zone) { return zone.size == sizeof(fo_zone_change); }

FO_ROUTINE int64_t fo_changing_offset(fo_row *row, int64_t instant, fo_text zone) {
    return fo_zone_offset(row, zone, fo_floor_divide(instant, FO_SECOND)) * FO_SECOND;
}

FO_INLINE int64_t fo_fixed_offset(fo_text zone) {
    return ((const fo_zone_change *)zone.data)->offset * FO_SECOND;
}

FO_INLINE int64_t fo_zone_to_local(fo_row *row, int64_t instant, fo_text zone) {
    instant = fo_time_in_range(row, instant);
    return instant + (fo_zone_is_fixed(zone) ? fo_fixed_offset(zone)
                                             : fo_changing_offset(row, instant, zone));
}

/* A skipped time moves on by the length of the gap. A repeated one is the earlier of the two,
 * unless the later has the `preferred` offset. The row defers where the clocks changed twice in two
 * days. */
FO_ROUTINE int64_t fo_local_offset(fo_row *row, int64_t local, int64_t preferred, fo_text zone) {
    int64_t before = fo_changing_offset(row, local - FO_DAY, zone);
    int64_t after = fo_changing_offset(row, local + FO_DAY, zone);
    int64_t early = fo_changing_offset(row, local - before, zone);
    int64_t late = before == after ? early : fo_changing_offset(row, local - after, zone);
    if ((early != before && early != after) || (late != before && late != after)) fo_row_defer(row);
    return late == after && (early != before || preferred == after) ? after : before;
}

FO_INLINE int64_t fo_zone_resolve(fo_row *row, int64_t local, int64_t preferred, fo_text zone) {
    local = fo_time_in_range(row, local);
    return local - (fo_zone_is_fixed(zone) ? fo_fixed_offset(zone)
                                           : fo_local_offset(row, local, preferred, zone));
}

FO_INLINE int64_t fo_zone_to_instant(fo_row *row, int64_t local, fo_text zone) {
    return fo_zone_resolve(row, local, FO_NO_OFFSET, zone);
}

FO_INLINE int64_t fo_zone_start_of_day(fo_row *row, int64_t days, fo_text zone) {
    int64_t midnight = fo_time_of(row, days, FO_DAY),
            start = fo_zone_to_instant(row, midnight, zone);
    /* After a gap that began before midnight, the day starts earlier than this. */
    if (fo_zone_to_local(row, start - 1, zone) >= midnight) fo_row_defer(row);
    return start;
}

#endif
