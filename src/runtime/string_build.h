/* string_build.h: Spark's functions that make a string from the characters of others. */
#ifndef FO_RUNTIME_STRING_BUILD_H
#define FO_RUNTIME_STRING_BUILD_H

#include "runtime/builder.h"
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

FO_ROUTINE fo_text fo_pad_bytes(fo_row *row, fo_text bytes, int32_t length, fo_text pad,
                                bool left) {
    if (length < 0) return fo_defer_text(row);
    if (length <= bytes.size || pad.size == 0)
        return fo_slice(bytes, 0, FO_MIN(length, bytes.size));
    fo_text out = fo_text_reserve(row, length);
    if (!out.data) return out;
    if (!left) out = fo_text_append(out, bytes);
    for (int32_t i = 0; i < length - bytes.size; i++) fo_text_put(&out, pad.data[i % pad.size]);
    return left ? fo_text_append(out, bytes) : out;
}

FO_INLINE fo_text fo_lpad_bytes(fo_row *row, fo_text bytes, int32_t length, fo_text pad) {
    return fo_pad_bytes(row, bytes, length, pad, true);
}
FO_INLINE fo_text fo_rpad_bytes(fo_row *row, fo_text bytes, int32_t length, fo_text pad) {
    return fo_pad_bytes(row, bytes, length, pad, false);
}

FO_INLINE fo_text fo_overlay_with(fo_row *row, fo_text text, fo_text patch, int32_t position,
                                  int32_t length, bool by_bytes) {
    int64_t resumed = (int64_t)position + (length >= 0 ? length
                                           : by_bytes  ? patch.size
                                                       : fo_utf8_length(patch));
    if (position < 1 || resumed > INT32_MAX) return fo_defer_text(row);
    fo_text before = by_bytes ? fo_slice(text, 0, FO_MIN(position - 1, text.size))
                              : fo_first_characters(row, text, position - 1);
    fo_text after =
        fo_slice(text, by_bytes ? resumed - 1 : fo_utf8_walk(text, resumed - 1).bytes, text.size);
    fo_text out = fo_text_reserve(row, (int64_t)before.size + patch.size + after.size);
    return out.data ? fo_text_append(fo_text_append(fo_text_append(out, before), patch), after)
                    : out;
}

FO_INLINE fo_text fo_overlay(fo_row *row, fo_text text, fo_text patch, int32_t position,
                             int32_t length) {
    return fo_overlay_with(row, text, patch, position, length, false);
}
FO_INLINE fo_text fo_overlay_bytes(fo_row *row, fo_text bytes, fo_text patch, int32_t position,
                                   int32_t length) {
    return fo_overlay_with(row, bytes, patch, position, length, true);
}

FO_INLINE fo_text fo_chr(fo_row *row, int64_t number) {
    fo_builder out = fo_builder_of(row);
    if (number >= 0) fo_put_code_point(&out, (int32_t)(number & 0xff));
    return fo_built(&out);
}

FO_INLINE fo_text fo_spaces(fo_row *row, int32_t count) {
    fo_builder out = fo_builder_of(row);
    fo_put_repeated(&out, ' ', count);
    return fo_built(&out);
}

FO_ROUTINE fo_text fo_quote(fo_row *row, fo_text text) {
    text = fo_require_utf8(row, text);
    fo_builder out = fo_builder_of(row);
    fo_put_byte(&out, '\'');
    for (int32_t at = 0; at < text.size; at++) {
        if (text.data[at] == '\'') fo_put_byte(&out, '\\');
        fo_put_byte(&out, text.data[at]);
    }
    fo_put_byte(&out, '\'');
    return fo_built(&out);
}

/* An empty mask keeps the character. Only the JVM knows the classes beyond ASCII. */
FO_ROUTINE fo_text fo_mask(fo_row *row, fo_text text, fo_text upper, fo_text lower, fo_text digit,
                           fo_text other) {
    fo_builder out = fo_builder_of(row);
    for (int32_t at = 0; at < text.size; at++) {
        uint32_t c = text.data[at];
        if (c >= 0x80) return fo_defer_text(row);
        fo_text mask = c - 'A' < 26 ? upper : c - 'a' < 26 ? lower : c - '0' < 10 ? digit : other;
        fo_put_text(&out, mask.size ? mask : fo_slice(text, at, at + 1));
    }
    return fo_built(&out);
}

#endif
