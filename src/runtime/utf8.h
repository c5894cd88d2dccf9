/* utf8.h: walks UTF-8 by its lead bytes, with runs of ASCII taken a word at a time.
 *
 * A byte that cannot start a character counts as one. A last character that is cut short ends
 * beyond the text, and the caller decides what to make of that. */
#ifndef FO_RUNTIME_UTF8_H
#define FO_RUNTIME_UTF8_H

#include "runtime/text.h"

FO_INLINE int32_t fo_utf8_width(uint8_t lead) {
    return lead < 0xc2 || lead > 0xf4 ? 1 : 2 + (lead >= 0xe0) + (lead >= 0xf0);
}

typedef struct fo_walk {
    int64_t bytes, characters;
} fo_walk;

/* Passes `most` characters from the start, or all that there are. */
FO_INLINE fo_walk fo_utf8_walk(fo_text text, int64_t most) {
    fo_walk walk = {0, 0};
    while (walk.bytes < text.size && walk.characters < most) {
        uint64_t high = fo_load64(text.data + walk.bytes) & FO_HIGH_BITS;
        int64_t ascii = high ? fo_trailing_zeros(high) >> 3 : 8;
        int64_t room = FO_MIN(text.size - walk.bytes, most - walk.characters);
        ascii = FO_MIN(ascii, room);
        walk.bytes += ascii ? ascii : fo_utf8_width(text.data[walk.bytes]);
        walk.characters += ascii ? ascii : 1;
    }
    return walk;
}

FO_INLINE int32_t fo_utf8_length(fo_text text) {
    return (int32_t)fo_utf8_walk(text, INT64_MAX).characters;
}

/* The code point that starts at `at`, or -1 if it is malformed. */
FO_INLINE int32_t fo_utf8_decode(fo_text text, int64_t at) {
    int32_t point = text.data[at], width = fo_utf8_width(text.data[at]);
    if (width == 1 || at + width > text.size) return point < 0x80 ? point : -1;
    point &= 0x7f >> width;
    for (int32_t i = 1; i < width; i++) {
        if ((text.data[at + i] & 0xc0) != 0x80) return -1;
        point = point << 6 | (text.data[at + i] & 0x3f);
    }
    bool overlong = width > 2 && point < (width == 3 ? 0x800 : 0x10000);
    return overlong || point > 0x10ffff || point >> 11 == 0xd800 >> 11 ? -1 : point;
}

FO_ROUTINE bool fo_utf8_is_valid(fo_text text) {
    for (int64_t at = 0; at < text.size;) {
        bool is_ascii = !(fo_word_at(text, at) & FO_HIGH_BITS);
        if (!is_ascii && fo_utf8_decode(text, at) < 0) return false;
        at += is_ascii ? 8 : fo_utf8_width(text.data[at]);
    }
    return true;
}

/* The text; or none, with the row deferred, if it is not valid. */
FO_INLINE fo_text fo_require_utf8(fo_row *row, fo_text text) {
    return fo_utf8_is_valid(text) ? text : fo_defer_text(row);
}

/* The length of valid text as a Java string. */
FO_INLINE int32_t fo_utf16_length(fo_text text) {
    int32_t length = 0;
    for (int32_t at = 0; at < text.size; at++)
        length += ((text.data[at] & 0xc0) != 0x80) + (text.data[at] >= 0xf0);
    return length;
}

FO_INLINE int32_t fo_join_surrogates(int32_t high, int32_t low) {
    return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

#endif
