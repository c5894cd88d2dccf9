/* strings.h: Spark's functions that measure, cut and recase a string. */
#ifndef FO_RUNTIME_STRINGS_H
#define FO_RUNTIME_STRINGS_H

#include "runtime/chunk.h"
#include "runtime/utf8.h"

FO_INLINE int32_t fo_bit_length(fo_text text) { return (int32_t)((uint32_t)text.size * 8); }

/* Where the last character is cut short, Spark reads on beyond the string. */
FO_INLINE fo_text fo_first_characters(fo_row *row, fo_text text, int64_t count) {
    int64_t end = fo_utf8_walk(text, count).bytes;
    return end > text.size ? fo_defer_text(row) : fo_slice(text, 0, end);
}

FO_INLINE fo_text fo_substring(fo_row *row, fo_text text, int32_t position, int32_t length) {
    int64_t start =
        position < 0 ? (int64_t)fo_utf8_length(text) + position : position - (position > 0);
    fo_text rest = fo_slice(text, fo_utf8_walk(text, start).bytes, text.size);
    if (length > 0 && start + length >= INT32_MAX) return rest;
    return fo_first_characters(row, rest, length + FO_MIN(start, 0));
}

FO_INLINE fo_text fo_substring_bytes(fo_row *row, fo_text bytes, int32_t position, int32_t length) {
    int64_t start = position < 0 ? (int64_t)bytes.size + position : position - (position > 0);
    int64_t end = start + length;
    if (bytes.size - start > INT32_MAX || end < INT32_MIN)
        return fo_defer_text(row); /* Spark wraps */
    return fo_slice(bytes, FO_MAX(start, 0), FO_MIN(end, bytes.size));
}

FO_INLINE int32_t fo_first_code_point(fo_row *row, fo_text text) {
    int32_t point = text.size ? fo_utf8_decode(text, 0) : 0;
    if (point < 0) fo_row_defer(row);
    return point;
}

FO_INLINE fo_text fo_trim_left(fo_text text) {
    int32_t start = 0;
    while (start < text.size && text.data[start] == ' ') start++;
    return fo_slice(text, start, text.size);
}

FO_INLINE fo_text fo_trim_right(fo_text text) {
    while (text.size > 0 && text.data[text.size - 1] == ' ') text.size--;
    return text;
}

FO_INLINE fo_text fo_trim(fo_text text) { return fo_trim_right(fo_trim_left(text)); }

/* Changes the case of the 26 letters from `first` on. False, and `out` is of no use, unless the
 * text is ASCII. */
FO_INLINE bool fo_flip_ascii(fo_row *row, fo_text text, uint8_t first, fo_text *out) {
    uint8_t *bytes = fo_row_alloc(row, text.size);
    uint64_t seen = 0;
    *out = fo_text_of(bytes, bytes ? text.size : 0);
#ifdef FO_CHUNK
    if (out->size >= FO_CHUNK) {
        int32_t last = text.size - FO_CHUNK;
        uint32_t high = fo_chunk_flip_case(bytes + last, text.data + last, first);
        for (int32_t at = 0; at < last; at += FO_CHUNK)
            high |= fo_chunk_flip_case(bytes + at, text.data + at, first);
        return !high;
    }
#endif
    uint64_t ahead = fo_word_at(text, 0);
    FO_ROLLED for (int64_t at = 0; at < out->size; at += 8) {
        uint64_t word = ahead;
        ahead = fo_word_at(text, at + 8); /* a card would wait for it after the store */
        uint64_t letters =
            (word + FO_EACH_BYTE(0x80 - first)) & ~(word + FO_EACH_BYTE(0x80 - first - 26));
        *(uint64_t *)(bytes + at) = word ^ (letters & FO_HIGH_BITS) >> 2;
        seen |= word;
    }
    return !(seen & FO_HIGH_BITS);
}

/* These three defer a text that is not ASCII. */
FO_INLINE fo_text fo_flip_case(fo_row *row, fo_text text, uint8_t first) {
    fo_text out;
    return fo_flip_ascii(row, text, first, &out) ? out : fo_defer_text(row);
}

FO_INLINE fo_text fo_upper(fo_row *row, fo_text text) { return fo_flip_case(row, text, 'a'); }
FO_INLINE fo_text fo_lower(fo_row *row, fo_text text) { return fo_flip_case(row, text, 'A'); }

#endif
