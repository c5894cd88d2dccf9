/* encodings.h: bytes as digits: hex, base64 and the escapes of URLs. */
#ifndef FO_RUNTIME_ENCODINGS_H
#define FO_RUNTIME_ENCODINGS_H

#include "runtime/builder.h"
#include "runtime/scanner.h"

FO_ROUTINE fo_text fo_hex_of(fo_row *row, fo_text bytes, int32_t ten) {
    fo_text out = fo_text_reserve(row, 2LL * bytes.size);
    for (int32_t at = 0; out.data && at < bytes.size; at++) {
        fo_text_put(&out, fo_digit_in_case(bytes.data[at] >> 4, ten));
        fo_text_put(&out, fo_digit_in_case(bytes.data[at] & 15, ten));
    }
    return out;
}

/* The byte that two hex digits from `at` on spell, or -1. */
FO_INLINE int32_t fo_hex_pair(fo_text text, int32_t at) {
    if (at + 2 > text.size) return -1;
    uint32_t high = fo_digit_value(text.data[at]), low = fo_digit_value(text.data[at + 1]);
    return (high | low) < 16 ? (int32_t)(high << 4 | low) : -1;
}

FO_INLINE void fo_put_percent_escape(fo_builder *out, uint32_t byte) {
    fo_put_byte(out, '%');
    fo_put_byte(out, fo_digit_in_case(byte >> 4, 'A'));
    fo_put_byte(out, fo_digit_in_case(byte & 15, 'A'));
}

enum { FO_BYTES_IN_MIME_LINE = 57 };

/* In both of these, `last` has the alphabet's last two characters. */
FO_ROUTINE fo_text fo_base64_encode(fo_row *row, fo_text bytes, const uint8_t *last,
                                    bool in_lines) {
    int64_t breaks = in_lines ? bytes.size / FO_BYTES_IN_MIME_LINE : 0;
    fo_text out = fo_text_reserve(row, (bytes.size + 2LL) / 3 * 4 + 2 * breaks);
    for (int32_t at = 0; out.data && at < bytes.size; at += 3) {
        if (in_lines && at > 0 && at % FO_BYTES_IN_MIME_LINE == 0) {
            fo_text_put(&out, '\r');
            fo_text_put(&out, '\n');
        }
        uint64_t group = fo_reverse_bytes(fo_word_at(bytes, at));
        for (int32_t i = 0; i < 4; i++, group <<= 6) {
            int32_t v = (int32_t)(group >> 58);
            int32_t c = v < 26   ? 'A' + v
                        : v < 52 ? 'a' + v - 26
                        : v < 62 ? '0' + v - 52
                                 : last[v - 62];
            fo_text_put(&out, at + i <= bytes.size ? c : '=');
        }
    }
    return out;
}

/* Decoders differ in what they forgive, so the row defers for all but this: Java's for MIME takes
 * lines and needs no padding, and Python's takes too much padding. */
FO_ROUTINE fo_text fo_base64_decode(fo_row *row, fo_text text, const uint8_t *last, bool is_mime) {
    int32_t size = text.size, count = 0;
    while (size > 0 && text.data[size - 1] == '=') size--;
    fo_text out = fo_text_reserve(row, size);
    uint32_t group = 0;
    for (int32_t at = 0; out.data && at < size; at++) {
        uint32_t c = text.data[at];
        uint32_t v = c - 'A' < 26   ? c - 'A'
                     : c - 'a' < 26 ? c - 'a' + 26
                     : c - '0' < 10 ? c - '0' + 52
                     : c == last[0] ? 62
                     : c == last[1] ? 63
                                    : 64;
        if (v == 64 && is_mime && (c == '\r' || c == '\n')) continue;
        if (v == 64) return fo_defer_text(row);
        group = group << 6 | v;
        if (count % 4) fo_text_put(&out, (int32_t)(group >> (6 - count % 4 * 2) & 0xff));
        count++;
    }
    int32_t padding = text.size - size, needed = -count & 3;
    bool is_padded = padding == needed || (is_mime ? padding == 0 : needed > 0 && padding > needed);
    return !out.data || (is_padded && needed != 3) ? out : fo_defer_text(row);
}

#endif
