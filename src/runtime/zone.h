/* zone.h: a time zone, as a parameter that lists its changes of offset in order. All in seconds. */
#ifndef FO_RUNTIME_ZONE_H
#define FO_RUNTIME_ZONE_H

#include "runtime/row.h"

/* The first is at INT64_MIN. */
typedef struct fo_zone_change {
    int64_t at, offset;
} fo_zone_change;

#define FO_ZONE_DAY 86400
/* Changes that recur are listed until the end of the year 2100, and later instants defer. */
#define FO_ZONE_LAST_YEAR 4102444800LL
#define FO_ZONE_END (FO_ZONE_LAST_YEAR + 365LL * FO_ZONE_DAY)

/* What to add to an instant to get the local time. */
FO_INLINE int64_t fo_zone_offset(fo_row *row, fo_text zone, int64_t instant) {
    const fo_zone_change *changes = (const fo_zone_change *)zone.data;
    int32_t low = 0, high = zone.size / (int32_t)sizeof *changes;
    if (instant >= FO_ZONE_END && changes[high - 1].at >= FO_ZONE_LAST_YEAR) fo_row_defer(row);
    while (high - low > 1) {
        int32_t middle = (low + high) / 2;
        if (changes[middle].at <= instant)
            low = middle;
        else
            high = middle;
    }
    return changes[low].offset;
}

/* What to take from a local time to get the instant. One that is skipped or repeated defers. */
FO_ROUTINE int64_t fo_zone_sure_offset(fo_row *row, fo_text zone, int64_t local) {
    int64_t before = fo_zone_offset(row, zone, local - FO_ZONE_DAY);
    int64_t after = fo_zone_offset(row, zone, local + FO_ZONE_DAY);
    bool fits_before = fo_zone_offset(row, zone, local - before) == before;
    bool fits_after = fo_zone_offset(row, zone, local - after) == after;
    if (before == after ? !fits_before : fits_before == fits_after) fo_row_defer(row);
    return fits_before ? before : after;
}

#endif
