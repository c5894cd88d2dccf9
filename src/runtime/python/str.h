/* str.h: str and bytes as sequences. A part of one is a view of the same memory. */
#ifndef FO_RUNTIME_PYTHON_STR_H
#define FO_RUNTIME_PYTHON_STR_H

#include "runtime/ascii.h"
#include "runtime/builder.h"
#include "runtime/integer.h"
#include "runtime/python/value.h"
#include "runtime/utf8.h"

FO_INLINE const uint8_t *fo_py_data(fo_object s) { return FO_PY_TARGET(const uint8_t, s); }
FO_INLINE bool fo_py_is_given(fo_object x) { return x.tag != FO_PY_MISSING && x.tag != FO_PY_NONE; }

/* Whether each item is surely one byte. */
FO_INLINE bool fo_py_is_narrow(fo_object s) { return s.tag == FO_PY_BYTES || s.extra; }
FO_INLINE bool fo_py_is_continuation(uint8_t byte) { return (byte & 0xc0) == 0x80; }

/* Between two offsets, of which the first is within it. */
FO_INLINE fo_object fo_py_part(fo_object s, int64_t from, int64_t to) {
    return fo_object_of(s.tag, s.word + from, (int32_t)FO_MAX(to - from, 0), s.extra);
}

FO_INLINE fo_object fo_py_built_str(fo_builder *out, bool is_ascii) {
    return fo_py_str(fo_built(out), is_ascii);
}

FO_ROUTINE bool fo_py_scan_for_ascii(fo_text text) { return fo_is_ascii(text); }

FO_INLINE bool fo_py_is_ascii(fo_object s) {
    return s.extra || fo_py_scan_for_ascii(fo_py_text(s));
}

/* For each of the 8 bytes from `at`, how many characters start in it and those before it. */
FO_INLINE uint64_t fo_py_running_starts(fo_text text, int64_t at) {
    uint64_t word = fo_load64(text.data + at), starts = (~word | word << 1) & FO_HIGH_BITS;
    if (text.size - at < 8) starts &= (1ULL << 8 * (text.size - at)) - 1;
    return FO_EACH_BYTE(starts >> 7);
}

FO_ROUTINE int32_t fo_py_count_characters(fo_text text) {
    int32_t count = 0;
    FO_ROLLED for (int64_t at = 0; at < text.size; at += 8) count +=
        (int32_t)(fo_py_running_starts(text, at) >> 56);
    return count;
}

FO_INLINE int32_t fo_py_length(fo_object s) {
    return fo_py_is_narrow(s) ? s.size : fo_py_count_characters(fo_py_text(s));
}

FO_ROUTINE int64_t fo_py_walk_to(fo_text text, int64_t index) {
    if (index >= 0) {
        FO_ROLLED for (int64_t at = 0; at < text.size; at += 8) {
            uint64_t running = fo_py_running_starts(text, at);
            if (index < (int64_t)(running >> 56))
                return at +
                       (fo_trailing_zeros((running + FO_EACH_BYTE(0x7f - index)) & FO_HIGH_BITS) >>
                        3);
            index -= (int64_t)(running >> 56);
        }
        return text.size + (int64_t)(index > 0);
    }
    int64_t at = text.size;
    while (index < 0 && --at >= 0) index += !fo_py_is_continuation(text.data[at]);
    return at;
}

/* Where the item with that index starts: below 0 or above the size if the index is out of range. */
FO_INLINE int64_t fo_py_offset(fo_object s, int64_t index) {
    return !fo_py_is_narrow(s) ? fo_py_walk_to(fo_py_text(s), index)
           : index < 0         ? index + s.size
                               : index;
}

/* A slice's end as an offset within the string. */
FO_INLINE int64_t fo_py_clamped_offset(fo_object s, fo_object index, int64_t otherwise) {
    int64_t at = fo_py_is_given(index) ? fo_py_offset(s, index.word) : otherwise;
    return at < 0 ? 0 : FO_MIN(at, s.size);
}

FO_INLINE int32_t fo_py_width_at(fo_object s, int64_t at) {
    return fo_py_is_narrow(s) ? 1 : fo_utf8_width(fo_py_data(s)[at]);
}

FO_INLINE fo_object fo_py_character_at(fo_object s, int64_t at) {
    int32_t width = fo_py_width_at(s, at);
    return fo_object_of(FO_PY_STR, s.word + at, width, width == 1);
}

FO_INLINE fo_object fo_py_str_len(fo_row *row, fo_object s) { return fo_py_int(fo_py_length(s)); }

FO_INLINE fo_object fo_py_str_isascii(fo_row *row, fo_object s) {
    return fo_py_bool(fo_py_is_ascii(s));
}

FO_INLINE fo_object fo_py_item_from(fo_row *row, fo_object s, int64_t at) {
    if ((uint64_t)at >= (uint32_t)s.size) return fo_py_raise(row, FO_PY_IndexError);
    return s.tag == FO_PY_BYTES ? fo_py_int(fo_py_data(s)[at]) : fo_py_character_at(s, at);
}

FO_INLINE fo_object fo_py_narrow_item(fo_row *row, fo_object s, fo_object index) {
    s.extra = true;
    return fo_py_item_from(row, s, FO_LIKELY(index.word >= 0) ? index.word : index.word + s.size);
}

FO_INLINE bool fo_py_is_surely_ascii(fo_object s) { return FO_LIKELY(s.extra); }

/* A cursor is a character of a str that is not ASCII: its word is the str's, and its size the
 * offset or -1. Each place that indexes keeps its last, so that a loop over the indexes is not
 * quadratic. */
FO_INLINE fo_object fo_py_seek(fo_object s, fo_object index, fo_object cursor,
                               fo_object its_index) {
    int64_t at = cursor.size, step = fo_subtract_wrapping(index.word, its_index.word);
    bool is_near = cursor.word == s.word && (uint64_t)at < (uint32_t)s.size && index.word >= 0 &&
                   its_index.word >= 0 && step >= -index.word;
    if (is_near && (uint64_t)step <= 1) {
        at += step * fo_utf8_width(fo_py_data(s)[at]);
    } else {
        fo_object rest = !is_near ? s : step > 0 ? fo_py_part(s, at, s.size) : fo_py_part(s, 0, at);
        at = rest.word - s.word + fo_py_walk_to(fo_py_text(rest), is_near ? step : index.word);
    }
    return fo_object_of(FO_PY_INT, s.word, at < s.size ? (int32_t)at : -1, 0);
}

FO_INLINE fo_object fo_py_sought(fo_row *row, fo_object s, fo_object cursor) {
    return fo_py_item_from(row, s, cursor.size);
}

FO_INLINE fo_object fo_py_str_slice(fo_row *row, fo_object s, fo_object start, fo_object stop,
                                    fo_object no_step) {
    return fo_py_part(s, fo_py_clamped_offset(s, start, 0), fo_py_clamped_offset(s, stop, s.size));
}

/* Going backwards, an end includes the item that it names. */
FO_INLINE fo_object fo_py_index_after(fo_object index) {
    if (!fo_py_is_given(index) || index.word == INT64_MAX) return index;
    return fo_py_int(index.word == -1 ? INT64_MAX : index.word + 1);
}

FO_ROUTINE fo_object fo_py_str_stride(fo_row *row, fo_object s, fo_object start, fo_object stop,
                                      fo_object step) {
    if (!fo_py_is_given(step)) step = fo_py_int(1);
    if (step.word == 0) return fo_py_raise(row, FO_PY_ValueError);
    bool is_forward = step.word > 0;
    s = fo_py_str_slice(row, s, is_forward ? start : fo_py_index_after(stop),
                        is_forward ? stop : fo_py_index_after(start), step);
    fo_text out = fo_text_reserve(row, s.size);
    if (fo_py_gave_up(row)) return fo_py_missing();
    for (int64_t i = 0, skipped = 0; i < s.size; i++) {
        int64_t at = is_forward ? i : s.size - 1 - i;
        if (!fo_py_is_narrow(s) && fo_py_is_continuation(fo_py_data(s)[at])) continue;
        for (int32_t k = 0; skipped == 0 && k < fo_py_width_at(s, at); k++)
            fo_text_put(&out, fo_py_data(s)[at + k]);
        skipped += is_forward ? 1 : -1;
        if (skipped == step.word) skipped = 0;
    }
    return fo_py_pointer(s.tag, out.data, out.size, s.extra);
}

/* These three join any number of parts: add up their sizes, make room, and append each. */

FO_INLINE int64_t fo_py_add_size(int64_t total, fo_object s) { return total + s.size; }

FO_INLINE fo_object fo_py_reserve_str(fo_row *row, int64_t size) {
    return fo_py_str(fo_text_reserve(row, size), true);
}

FO_ROUTINE fo_object fo_py_append_str(fo_object out, fo_object s) {
    fo_text joined = fo_text_append(fo_py_text(out), fo_py_text(s));
    return fo_object_of(s.tag, out.word, joined.size, out.extra && s.extra);
}

/* The str that was made last grows where it lies, so that `s += c` in a loop is linear. */
FO_ROUTINE fo_object fo_py_str_add(fo_row *row, fo_object a, fo_object b) {
    if (a.size == 0 || b.size == 0) return a.size ? a : b;
    if ((int64_t)a.size + b.size > INT32_MAX / 2) return fo_py_defer(row);
    const uint8_t *end = fo_py_data(a) + a.size;
    if (end == row->last_sum_end && row->free - end < 8) {
        if (!fo_row_alloc(row, b.size - (row->free - end))) return fo_py_missing();
    } else {
        fo_object room = fo_py_reserve_str(row, a.size + b.size);
        if (fo_py_gave_up(row)) return fo_py_missing();
        a = fo_py_append_str(room, a);
    }
    a = fo_py_append_str(a, b);
    row->last_sum_end = fo_py_data(a) + a.size;
    return a;
}

FO_ROUTINE fo_object fo_py_str_repeat(fo_row *row, fo_object s, fo_object times) {
    if (times.word > INT32_MAX) return fo_py_defer(row);
    if (times.word <= 0 || s.size == 0) return fo_py_part(s, 0, 0);
    fo_object out = fo_py_reserve_str(row, s.size * times.word);
    for (int64_t i = 0; i < times.word && !fo_py_gave_up(row); i++) out = fo_py_append_str(out, s);
    return out;
}

FO_INLINE fo_object fo_py_str_repeated(fo_row *row, fo_object times, fo_object s) {
    return fo_py_str_repeat(row, s, times);
}

FO_ROUTINE fo_object fo_py_str_join(fo_row *row, fo_object separator, fo_object parts) {
    const fo_object *items = fo_py_items(parts);
    int32_t count = fo_py_count(parts);
    if (count == 0) return fo_py_part(separator, 0, 0);
    int64_t size = (int64_t)separator.size * (count - 1);
    for (int32_t i = 0; i < count; size += items[i++].size)
        if (items[i].tag != separator.tag) return fo_py_raise(row, FO_PY_TypeError);
    if (count == 1) return items[0];
    fo_object out = fo_py_reserve_str(row, size);
    for (int32_t i = 0; i < count && !fo_py_gave_up(row); i++)
        out = fo_py_append_str(i && separator.size ? fo_py_append_str(out, separator) : out,
                               items[i]);
    return out;
}

FO_INLINE fo_object fo_py_ord(fo_row *row, fo_object s) {
    if (s.size == 0 || s.size != fo_py_width_at(s, 0)) return fo_py_raise(row, FO_PY_TypeError);
    return fo_py_int(s.size == 1 ? fo_py_data(s)[0] : fo_utf8_decode(fo_py_text(s), 0));
}

/* A str here cannot hold a surrogate. */
FO_INLINE bool fo_py_is_scalar_value(int64_t point) {
    return point >= 0 && point <= 0x10ffff && point >> 11 != 0xd800 >> 11;
}

FO_ROUTINE fo_object fo_py_chr(fo_row *row, fo_object point) {
    if (!fo_py_is_scalar_value(point.word)) return fo_py_defer(row);
    fo_builder out = fo_builder_of(row);
    fo_put_code_point(&out, (int32_t)point.word);
    return fo_py_built_str(&out, point.word < 0x80);
}

/* Too few to be worth a table from the lifter. */
FO_INLINE bool fo_py_is_wide_space(int32_t point) {
    return point == 0x85 || point == 0xa0 || point == 0x1680 || point == 0x3000 ||
           (point >= 0x2000 && point <= 0x200a) || point == 0x2028 || point == 0x2029 ||
           point == 0x202f || point == 0x205f;
}

FO_ROUTINE int32_t fo_py_code_point_at(fo_text text, int64_t at) {
    return fo_utf8_decode(text, at);
}

#endif
