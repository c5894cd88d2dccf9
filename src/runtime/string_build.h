/* string_build.h: Spark's functions that make a string from the characters of others. */
#ifndef FO_RUNTIME_STRING_BUILD_H
#define FO_RUNTIME_STRING_BUILD_H

#include "runtime/search.h"
#include "runtime/strings.h"

FO_ROUTINE fo_text fo_pad(fo_row *row, fo_text text, int32_t length, fo_text pad, bool left) {
    int64_t missing = (int64_t)length - fo_utf8_length(text), pad_length = fo_utf8_length(pad);
    if (missing > INT32_MAX || missing < INT32_MIN) return fo_defer_text(row); /* Spark wraps */
    if (missing <= 0 || pad_length == 0)
        return length == INT32_MAX ? text : fo_first_characters(row, text, length);
    int64_t count = missing / pad_length;
    fo_text rest = fo_first_characters(row, pad, missing - count * pad_length);
    fo_text out = fo_text_reserve(row, text.size + count * pad.size + rest.size);
    if (row->verdict != FO_ROW_KEPT) return fo_no_text();
    if (!left) out = fo_text_append(out, text);
    for (; count > 0; count--) out = fo_text_append(out, pad);
    out = fo_text_append(out, rest);
    return left ? fo_text_append(out, text) : out;
}

FO_INLINE fo_text fo_lpad(fo_row *row, fo_text text, int32_t length, fo_text pad) {
    return fo_pad(row, text, length, pad, true);
}
FO_INLINE fo_text fo_rpad(fo_row *row, fo_text text, int32_t length, fo_text pad) {
    return fo_pad(row, text, length, pad, false);
}

FO_INLINE fo_text fo_repeat(fo_row *row, fo_text text, int32_t count) {
    if (count <= 0 || text.size == 0) return fo_no_text();
    fo_text out = fo_text_reserve(row, (int64_t)text.size * count);
    for (; count > 0 && row->verdict == FO_ROW_KEPT; count--) out = fo_text_append(out, text);
    return out;
}

FO_INLINE fo_text fo_reverse(fo_row *row, fo_text text) {
    uint8_t *out = fo_row_alloc(row, text.size);
    if (!out) return fo_no_text();
    for (int32_t at = 0; at < text.size;) {
        int32_t width = fo_utf8_width(text.data[at]);
        if (width > text.size - at) return fo_defer_text(row);
        for (int32_t to = text.size - at - width; width > 0; width--) out[to++] = text.data[at++];
    }
    return fo_text_of(out, text.size);
}

FO_ROUTINE fo_text fo_translate(fo_row *row, fo_text text, fo_text from, fo_text to) {
    if (!fo_utf8_is_valid(text) || !fo_utf8_is_valid(from) || !fo_utf8_is_valid(to))
        return fo_defer_text(row);
    int64_t growth = fo_utf8_length(to) == to.size ? 1 : 4;
    fo_text out = fo_text_reserve(row, growth * text.size);
    for (int32_t at = 0; at < text.size && row->verdict == FO_ROW_KEPT;) {
        fo_text character = fo_slice(text, at, at + fo_utf8_width(text.data[at]));
        int32_t found = fo_search(row, from, character, 0);
        at += character.size;
        if (found >= 0) {
            int64_t start = fo_utf8_walk(to, fo_utf8_length(fo_slice(from, 0, found))).bytes;
            bool deleted = start == to.size || to.data[start] == 0; /* Spark's own mark for that */
            character =
                fo_slice(to, start, deleted ? start : start + fo_utf8_width(to.data[start]));
        }
        out = fo_text_append(out, character);
        fo_row_spend(row, from.size / 64);
    }
    return out;
}

#endif
