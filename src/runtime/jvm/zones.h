/* zones.h: a time zone's offsets, from an array of longs that is a table of runtime/zone.h. */
#ifndef FO_RUNTIME_JVM_ZONES_H
#define FO_RUNTIME_JVM_ZONES_H

#include "runtime/jvm/objects.h"
#include "runtime/zone.h"

FO_INLINE fo_text fo_jvm_zone(fo_object table) {
    return fo_text_of(FO_JVM_TARGET(const uint8_t, table), 8 * table.size);
}

FO_INLINE int64_t fo_jvm_offset_at(fo_row *row, fo_object table, int64_t instant) {
    return fo_zone_offset(row, fo_jvm_zone(table), instant);
}

FO_INLINE int64_t fo_jvm_offset_of_local(fo_row *row, fo_object table, int64_t local) {
    return fo_zone_sure_offset(row, fo_jvm_zone(table), local);
}

#endif
