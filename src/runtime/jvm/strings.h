/* strings.h: java.lang.String. The word points to its characters, and the size is how many.
 *
 * A string is a byte for each character if all are ASCII, so a column's text is usually not copied.
 * A wide one is UTF-16, whatever its characters. */
#ifndef FO_RUNTIME_JVM_STRINGS_H
#define FO_RUNTIME_JVM_STRINGS_H

#include "runtime/ascii.h"
#include "runtime/builder.h"
#include "runtime/jvm/objects.h"
#include "runtime/search.h"
#include "runtime/strings.h"
#include "runtime/utf8.h"

/* The bits of `extra`. A string that may grow follows an fo_jvm_room. */
enum { FO_JVM_WIDE = 1, FO_JVM_GROWS = 2 };

typedef struct __attribute__((may_alias)) fo_jvm_room {
    int32_t used, capacity;
} fo_jvm_room;

FO_INLINE int32_t fo_jvm_is_wide(fo_object s) { return s.extra & FO_JVM_WIDE; }
FO_INLINE fo_object fo_jvm_ascii(fo_text text) { return fo_jvm_view(text); }

FO_INLINE int32_t fo_jvm_unit(fo_object s, int32_t at) {
    return FO_LIKELY(!fo_jvm_is_wide(s)) ? FO_JVM_TARGET(const uint8_t, s)[at]
                                         : fo_jvm_load_c(s, at);
}

FO_INLINE void fo_jvm_set_unit(fo_object s, int32_t at, int32_t unit) {
    if (fo_jvm_is_wide(s))
        fo_jvm_store_c(s, at, unit);
    else
        fo_jvm_store_b(s, at, unit);
}

/* The caller sets the characters, of which there are none if the row was given up. */
FO_INLINE fo_object fo_jvm_new_string(fo_row *row, int32_t length, int32_t wide) {
    uint8_t *memory = fo_row_alloc(row, (int64_t)length << wide);
    return fo_jvm_pointer(memory, memory ? length : 0, wide);
}

/* Work that is linear in a string may stand in a loop. */
FO_INLINE bool fo_jvm_pay_for(fo_row *row, fo_object s) { return fo_row_spend(row, s.size >> 7); }

FO_ROUTINE fo_object fo_jvm_decode_wide(fo_row *row, fo_text text) {
    if (!fo_utf8_is_valid(text)) return fo_jvm_defer(row);
    fo_object s = fo_jvm_new_string(row, fo_utf16_length(text), FO_JVM_WIDE);
    for (int32_t at = 0, to = 0; to < s.size; at += fo_utf8_width(text.data[at])) {
        int32_t point = fo_utf8_decode(text, at);
        if (point >= 0x10000) fo_jvm_store_c(s, to++, 0xd7c0 + (point >> 10));
        fo_jvm_store_c(s, to++, point >= 0x10000 ? 0xdc00 | (point & 0x3ff) : point);
    }
    return s;
}

FO_INLINE fo_object fo_jvm_decode(fo_row *row, fo_text text) {
    if (FO_LIKELY(fo_is_ascii(text))) return fo_jvm_ascii(text);
    fo_row copy = *row; /* so that the row itself can stay in registers */
    fo_object s = fo_jvm_decode_wide(&copy, text);
    *row = copy;
    return s;
}

/* Half of a pair becomes `stray`, or defers if that is 0. */
FO_ROUTINE fo_text fo_jvm_encode_wide(fo_row *row, fo_object s, int32_t stray) {
    fo_builder out = fo_builder_of(row);
    for (int32_t at = 0; at < s.size; at++) {
        int32_t point = fo_jvm_load_c(s, at);
        if (point >> 10 == 0x36 && at + 1 < s.size && fo_jvm_load_c(s, at + 1) >> 10 == 0x37)
            point = fo_join_surrogates(point, fo_jvm_load_c(s, ++at));
        if (point >> 11 == 0x1b && !stray) return fo_defer_text(row);
        fo_put_code_point(&out, point >> 11 == 0x1b ? stray : point);
    }
    return fo_built(&out);
}

FO_INLINE fo_text fo_jvm_encode(fo_row *row, fo_object s) {
    return fo_jvm_is_wide(s) ? fo_jvm_encode_wide(row, s, '?') : fo_jvm_bytes(s);
}

/* The same two, with an array. Neither copies ASCII. */
FO_INLINE fo_object fo_jvm_from_utf8(fo_row *row, fo_object bytes) {
    return fo_jvm_decode(row, fo_jvm_bytes(bytes));
}

FO_INLINE fo_object fo_jvm_to_utf8(fo_row *row, fo_object s) {
    return fo_jvm_view(fo_jvm_encode(row, s));
}

FO_INLINE int32_t fo_jvm_char_at(fo_row *row, fo_object s, int32_t at) {
    return fo_jvm_require_index(row, s, at) ? fo_jvm_unit(s, at) : 0;
}

FO_INLINE fo_object fo_jvm_part(fo_object s, int32_t from, int32_t to) {
    int32_t wide = fo_jvm_is_wide(s);
    return fo_object_of(0, s.word + ((int64_t)from << wide), to - from, wide);
}

FO_INLINE fo_object fo_jvm_slice(fo_row *row, fo_object s, int32_t from, int32_t to) {
    return from >= 0 && from <= to && to <= s.size ? fo_jvm_part(s, from, to) : fo_jvm_throw(row);
}

FO_INLINE fo_object fo_jvm_trim(fo_row *row, fo_object s) {
    int32_t from = 0, to = s.size;
    while (from < to && fo_jvm_unit(s, from) <= ' ') from++;
    while (from < to && fo_jvm_unit(s, to - 1) <= ' ') to--;
    fo_row_spend(row, (s.size - (to - from)) >> 7);
    return fo_jvm_part(s, from, to);
}

FO_ROUTINE int32_t fo_jvm_difference(fo_object a, fo_object b) {
    for (int32_t at = 0; at < a.size && at < b.size; at++)
        if (fo_jvm_unit(a, at) != fo_jvm_unit(b, at))
            return fo_jvm_unit(a, at) - fo_jvm_unit(b, at);
    return a.size - b.size;
}

FO_INLINE int32_t fo_jvm_compare_strings(fo_row *row, fo_object a, fo_object b) {
    return fo_jvm_pay_for(row, a.size < b.size ? a : b) ? fo_jvm_difference(a, b) : 0;
}

FO_INLINE bool fo_jvm_equal_strings(fo_row *row, fo_object a, fo_object b) {
    return a.size == b.size && fo_jvm_compare_strings(row, a, b) == 0;
}

FO_INLINE bool fo_jvm_occurs_at(fo_row *row, fo_object s, fo_object part, int32_t at) {
    return at >= 0 && at <= s.size - part.size &&
           fo_jvm_equal_strings(row, fo_jvm_part(s, at, at + part.size), part);
}

FO_INLINE int32_t fo_jvm_hash_string(fo_row *row, fo_object s) {
    uint32_t hash = 0;
    fo_jvm_pay_for(row, s);
    FO_ROLLED for (int32_t at = 0; at < s.size; at++) hash = 31 * hash + fo_jvm_unit(s, at);
    return (int32_t)hash;
}

/* The first position from `from`, going by `step`, at which `part` occurs; or -1. */
FO_ROUTINE int32_t fo_jvm_search(fo_row *row, fo_object s, fo_object part, int32_t from,
                                 int32_t step) {
    int32_t at = from, found = -1;
    if (step > 0 && !fo_jvm_is_wide(s) && !fo_jvm_is_wide(part)) {
        found = fo_search(row, fo_jvm_bytes(s), fo_jvm_bytes(part), from);
        at = found < 0 ? s.size : found;
    } else {
        for (; found < 0 && at >= 0 && at <= s.size - part.size && row->fuel >= 0; at += step)
            if (fo_jvm_occurs_at(row, s, part, at)) found = at;
    }
    fo_row_spend(row, (at - from) * step >> 7);
    return found;
}

FO_INLINE int32_t fo_jvm_find_unit(fo_row *row, fo_object s, int32_t unit, int32_t from) {
    int32_t at = from;
    FO_ROLLED while (at < s.size && fo_jvm_unit(s, at) != unit) at++;
    fo_row_spend(row, (at - from) >> 7);
    return at < s.size ? at : -1;
}

/* Joining. The latest string of a buffer grows in place, since the earlier ones do not see what
 * follows them. So a StringBuilder is only a variable, and `+=` in a loop takes linear time. */

FO_INLINE fo_jvm_room *fo_jvm_room_of(fo_object s) { return FO_JVM_TARGET(fo_jvm_room, s) - 1; }

FO_INLINE bool fo_jvm_has_room(fo_object s, int32_t more, int32_t wide) {
    return s.extra & FO_JVM_GROWS && wide <= fo_jvm_is_wide(s) &&
           fo_jvm_room_of(s)->used == s.size && more <= fo_jvm_room_of(s)->capacity - s.size;
}

FO_INLINE void fo_jvm_put_string(fo_object to, int32_t at, fo_object s) {
    if (!fo_jvm_is_wide(to))
        fo_copy(FO_JVM_TARGET(uint8_t, to) + at, FO_JVM_TARGET(const uint8_t, s), s.size);
    else
        FO_ROLLED for (int32_t i = 0; i < s.size; i++)
            fo_jvm_store_c(to, at + i, fo_jvm_unit(s, i));
}

/* The same string with room for more; without FO_JVM_GROWS if the row was given up. */
FO_ROUTINE fo_object fo_jvm_with_room(fo_row *row, fo_object s, int32_t more, int32_t wide) {
    int64_t capacity = (s.extra & FO_JVM_GROWS ? 2LL : 1LL) * s.size + more + 24;
    if (capacity > INT32_MAX) return fo_jvm_defer(row);
    wide |= fo_jvm_is_wide(s);
    fo_jvm_room *room =
        (fo_jvm_room *)fo_row_alloc(row, (int64_t)sizeof *room + (capacity << wide));
    if (!room) return fo_jvm_nothing();
    room->used = s.size, room->capacity = (int32_t)capacity;
    fo_object copy = fo_jvm_pointer(room + 1, s.size, wide | FO_JVM_GROWS);
    if (s.size) fo_jvm_put_string(copy, 0, s);
    return copy;
}

FO_ROUTINE fo_object fo_jvm_concat(fo_row *row, fo_object a, fo_object b) {
    if (a.size == 0 || b.size == 0) return a.size ? a : b;
    if (!fo_jvm_has_room(a, b.size, fo_jvm_is_wide(b)))
        a = fo_jvm_with_room(row, a, b.size, fo_jvm_is_wide(b));
    if (!(a.extra & FO_JVM_GROWS)) return a;
    fo_jvm_put_string(a, a.size, b);
    a.size = fo_jvm_room_of(a)->used += b.size;
    return a;
}

FO_INLINE fo_object fo_jvm_append_unit(fo_row *row, fo_object s, int32_t unit) {
    if (!fo_jvm_has_room(s, 1, unit >= 0x80)) s = fo_jvm_with_room(row, s, 1, unit >= 0x80);
    if (!(s.extra & FO_JVM_GROWS)) return s;
    fo_jvm_set_unit(s, s.size, unit);
    s.size = ++fo_jvm_room_of(s)->used;
    return s;
}

/* A table of a property of characters is an array of ints: its value for each of ASCII, and then
 * pairs of the first character of a run and its value. */
enum { FO_JVM_UNSURE = INT32_MIN };

FO_ROUTINE int32_t fo_jvm_run_value(const int32_t *runs, int32_t count, int32_t point) {
    for (; count > 1; count -= count / 2) runs += runs[count & ~1] <= point ? count & ~1 : 0;
    return point < 0 ? FO_JVM_UNSURE : runs[1];
}

FO_INLINE int32_t fo_jvm_property(fo_row *row, fo_object table, int32_t point) {
    const int32_t *values = FO_JVM_TARGET(const int32_t, table);
    if (FO_LIKELY((uint32_t)point < 0x80)) return values[point];
    int32_t value = fo_jvm_run_value(values + 0x80, (table.size - 0x80) / 2, point);
    if (value == FO_JVM_UNSURE) fo_row_defer(row);
    return value;
}

/* `shifts` is such a table, and in ASCII moves the 26 letters from `first`. */
FO_ROUTINE fo_object fo_jvm_recase(fo_row *row, fo_object s, int32_t first, fo_object shifts) {
    if (!fo_jvm_is_wide(s)) return fo_jvm_ascii(fo_flip_case(row, fo_jvm_bytes(s), (uint8_t)first));
    fo_object out = fo_jvm_new_string(row, s.size, FO_JVM_WIDE);
    for (int32_t at = 0; at < out.size; at++) {
        int32_t unit = fo_jvm_load_c(s, at);
        fo_jvm_store_c(out, at, unit + fo_jvm_property(row, shifts, unit));
    }
    return out;
}

#endif
