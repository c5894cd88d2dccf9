/* recode.h: Spark's functions between numbers, bytes and the text that encodes them. */
#ifndef FO_RUNTIME_RECODE_H
#define FO_RUNTIME_RECODE_H

#include "runtime/encodings.h"
#include "runtime/strings.h"

FO_INLINE fo_text fo_print_in_base(fo_row *row, uint64_t magnitude, uint32_t base, bool negative) {
    enum { ROOM = 72 };
    uint8_t *room = fo_row_alloc(row, ROOM);
    if (!room) return fo_no_text();
    int32_t at = ROOM;
    do room[--at] = (uint8_t)fo_digit_in_case((uint32_t)(magnitude % base), 'A');
    while (magnitude /= base);
    if (negative) room[--at] = '-';
    return fo_text_of(room + at, ROOM - at);
}

FO_INLINE fo_text fo_bin(fo_row *row, int64_t x) {
    return fo_print_in_base(row, (uint64_t)x, 2, false);
}
FO_INLINE fo_text fo_hex_number(fo_row *row, int64_t x) {
    return fo_print_in_base(row, (uint64_t)x, 16, false);
}
FO_INLINE fo_text fo_hex(fo_row *row, fo_text bytes) { return fo_hex_of(row, bytes, 'A'); }

/* An odd digit stands alone at the start. */
FO_ROUTINE fo_text fo_unhex(fo_row *row, fo_text text) {
    fo_text out = fo_text_reserve(row, text.size / 2 + 1);
    for (int32_t at = -(text.size & 1); out.data && at < text.size; at += 2) {
        uint32_t high = at < 0 ? 0 : fo_digit_value(text.data[at]),
                 low = fo_digit_value(text.data[at + 1]);
        if ((high | low) >= 16) return fo_fail_text(row);
        fo_text_put(&out, (int32_t)(high << 4 | low));
    }
    return out;
}

/* Reads digits up to the first that is none. The number is unsigned, unless `to` is negative. */
FO_ROUTINE fo_text fo_conv(fo_row *row, fo_text text, int32_t from, int32_t to, bool raises) {
    fo_scanner s = {fo_trim(text), 0};
    uint32_t base = (uint32_t)fo_abs_wrapping(to);
    if (from < 2 || from > 36 || base < 2 || base > 36 || fo_scan_ended(&s))
        return fo_fail_text(row);
    bool negative = fo_scan_byte(&s, '-');
    uint64_t value = 0;
    for (uint32_t digit; (digit = fo_digit_value(fo_scan_peek(&s))) < (uint32_t)from; s.at++) {
        fo_u128 next = (fo_u128)value * (uint32_t)from + digit;
        if (next >> 64 && raises) return fo_defer_text(row);
        value = next >> 64 ? UINT64_MAX : (uint64_t)next;
    }
    bool is_large = value >> 63;
    if (to == -2 && value == 1ULL << 63) return fo_defer_text(row); /* too long for some releases */
    if (to > 0 && negative) value = is_large ? UINT64_MAX : 0 - value;
    if (to < 0 && is_large) value = 0 - value;
    return fo_print_in_base(row, value, base, to < 0 && (negative || is_large));
}

FO_INLINE fo_text fo_base64(fo_row *row, fo_text bytes, bool in_lines) {
    return fo_base64_encode(row, bytes, (const uint8_t *)"+/", in_lines);
}

FO_INLINE fo_text fo_unbase64(fo_row *row, fo_text text) {
    return fo_base64_decode(row, text, (const uint8_t *)"+/", true);
}

FO_ROUTINE fo_text fo_url_encode(fo_row *row, fo_text text) {
    if (!fo_utf8_is_valid(text)) return fo_defer_text(row);
    fo_builder out = fo_builder_of(row);
    for (int32_t at = 0; at < text.size; at++) {
        uint8_t c = text.data[at];
        if (fo_digit_value(c) < 36 || fo_is_one_of(c, ".-*_ "))
            fo_put_byte(&out, c == ' ' ? '+' : c);
        else
            fo_put_percent_escape(&out, c);
    }
    return fo_built(&out);
}

FO_ROUTINE fo_text fo_url_decode(fo_row *row, fo_text text, bool raises) {
    if (!fo_utf8_is_valid(text)) return fo_defer_text(row);
    fo_text out = fo_text_reserve(row, text.size);
    for (int32_t at = 0; out.data && at < text.size; at++) {
        int32_t byte = text.data[at] == '+' ? ' ' : text.data[at];
        if (byte == '%') {
            byte = fo_hex_pair(text, at + 1);
            /* Some JDKs take a sign here, and the digits of every script. */
            uint64_t pair = fo_word_at(text, at + 1) & 0xffff;
            if (byte < 0 && (raises || pair & FO_HIGH_BITS || fo_is_one_of(pair & 0xff, "+-")))
                return fo_defer_text(row);
            if (byte < 0) return fo_fail_text(row);
            at += 2;
        }
        fo_text_put(&out, byte);
    }
    return fo_require_utf8(row, out);
}

/* A character set is the width of its units in bytes, the first code point that it lacks, and an
 * order of bytes. UTF-16 without one starts with a mark. */
enum { FO_BIG_ENDIAN, FO_LITTLE_ENDIAN, FO_MARKED, FO_ORDER_MARK = 0xfeff };

FO_INLINE void fo_put_unit(fo_text *out, int32_t unit, int32_t width, int32_t order) {
    for (int32_t i = 0; i < width; i++)
        fo_text_put(out, unit >> 8 * (order == FO_LITTLE_ENDIAN ? i : width - 1 - i));
}

FO_ROUTINE fo_text fo_encode(fo_row *row, fo_text text, int32_t width, int32_t limit,
                             int32_t order) {
    fo_text out = fo_text_reserve(row, (text.size + 1LL) * width);
    if (out.data && text.size > 0 && order == FO_MARKED)
        fo_put_unit(&out, FO_ORDER_MARK, width, order);
    for (int32_t at = 0; out.data && at < text.size; at += fo_utf8_width(text.data[at])) {
        int32_t point = fo_utf8_decode(text, at);
        if (point < 0 || point >= limit) return fo_defer_text(row);
        if (width == 2 && point > 0xffff) {
            fo_put_unit(&out, 0xd800 + ((point - 0x10000) >> 10), width, order);
            point = 0xdc00 + (point & 0x3ff);
        }
        fo_put_unit(&out, point, width, order);
    }
    return out;
}

/* Passes a unit; UINT32_MAX if there is no whole one. */
FO_INLINE uint32_t fo_scan_unit(fo_scanner *s, int32_t width, int32_t order) {
    if (s->text.size - s->at < width) return UINT32_MAX;
    uint64_t word = fo_load_upto64(s->text.data + s->at, width);
    s->at += width;
    return (uint32_t)(order == FO_LITTLE_ENDIAN ? word
                                                : fo_reverse_bytes(word) >> (64 - 8 * width));
}

FO_ROUTINE fo_text fo_decode(fo_row *row, fo_text bytes, int32_t width, int32_t limit,
                             int32_t order) {
    fo_scanner s = {bytes, 0};
    fo_builder out = fo_builder_of(row);
    uint64_t mark = order == FO_MARKED ? fo_word_at(bytes, 0) & 0xffff : 0;
    if (bytes.size >= 2 && (mark == FO_ORDER_MARK || mark == 0xfffe)) s.at = 2;
    if (mark == FO_ORDER_MARK) order = FO_LITTLE_ENDIAN;
    while (!fo_scan_ended(&s) && row->verdict == FO_ROW_KEPT) {
        uint32_t point = fo_scan_unit(&s, width, order);
        uint32_t low =
            width == 2 && point >> 10 == 0xd800 >> 10 ? fo_scan_unit(&s, width, order) : 0;
        if (low >> 10 == 0xdc00 >> 10)
            point = (uint32_t)fo_join_surrogates((int32_t)point, (int32_t)low);
        bool may_be_mark = point == FO_ORDER_MARK || point == 0xfffe;
        if (point >= (uint32_t)limit || point >> 11 == 0xd800 >> 11 || may_be_mark)
            return fo_defer_text(row);
        fo_put_code_point(&out, (int32_t)point);
    }
    return fo_built(&out);
}

/* An integer's last `width` bytes, the highest first. */
FO_INLINE fo_text fo_bytes_of(fo_row *row, int64_t x, int32_t width) {
    uint64_t *word = (uint64_t *)fo_row_alloc(row, 8);
    if (!word) return fo_no_text();
    *word = fo_reverse_bytes((uint64_t)x << (64 - 8 * width));
    return fo_text_of((const uint8_t *)word, width);
}

#endif
