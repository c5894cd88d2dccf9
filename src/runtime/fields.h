/* fields.h: the text of a field as a value, by the rules of Spark's CSV and JSON readers. Those are
 * Java's own, and stricter than a cast's. A row fails only where Spark surely finds it malformed.
 */
#ifndef FO_RUNTIME_FIELDS_H
#define FO_RUNTIME_FIELDS_H

#include "runtime/ascii.h"
#include "runtime/builder.h"
#include "runtime/parse_decimal.h"
#include "runtime/parse_float.h"
#include "runtime/search.h"
#include "runtime/time_pattern.h"
#include "runtime/utf8.h"

/* One thread of a card would take too long over more. */
enum { FO_LONGEST_RECORD = 4 << 20 };

/* A loop over many columns has these three numbers for each. */
enum { FO_PLAN_OUTPUT, FO_PLAN_TYPE, FO_PLAN_PLACE, FO_PLAN_PARTS };

FO_INLINE int32_t fo_field_plan(fo_text plans, int32_t column, int32_t part) {
    return ((const int32_t *)plans.data)[column * FO_PLAN_PARTS + part];
}

/* Where the first of three bytes is, from `at` on; or the text's size. */
FO_INLINE int32_t fo_find_any(fo_text text, int32_t at, uint8_t a, uint8_t b, uint8_t c) {
#ifdef FO_CHUNK
    for (; at < text.size; at += FO_CHUNK) {
        const uint8_t *from = text.data + at;
        uint32_t hits = fo_chunk_equal(from, a) | fo_chunk_equal(from, b) | fo_chunk_equal(from, c);
        if (hits) return FO_MIN(at + fo_trailing_zeros(hits), text.size);
    }
#else
    FO_ROLLED for (; at < text.size; at += 8) {
        uint64_t word = fo_load64(text.data + at);
        uint64_t hits = fo_zero_bytes(word ^ FO_EACH_BYTE(a)) |
                        fo_zero_bytes(word ^ FO_EACH_BYTE(b)) |
                        fo_zero_bytes(word ^ FO_EACH_BYTE(c));
        if (hits) return FO_MIN(at + (fo_trailing_zeros(hits) >> 3), text.size);
    }
#endif
    return text.size;
}

FO_INLINE int32_t fo_find_byte(fo_text text, int32_t at, uint8_t byte) {
    return fo_find_any(text, at, byte, byte, byte);
}

/* Java knows the digits and letter cases of every script. */
FO_ROUTINE int64_t fo_field_fail(fo_row *row, fo_text text) {
    fo_row_give_up(row, fo_is_ascii(text) ? FO_ROW_FAILED : FO_ROW_DEFERRED);
    return 0;
}

/* The value of `count` digits; negative unless they are all digits, and from 1 to 16. */
FO_INLINE int64_t fo_sixteen_digits(const uint8_t *at, int32_t count) {
    if (count < 1 || count > 16) return -1;
    if (count <= 8) return fo_eight_digits(at, count);
    int64_t high = fo_eight_digits(at, count - 8), low = fo_eight_digits(at + count - 8, 8);
    return (high | low) < 0 ? -1 : high * 100000000 + low;
}

FO_ROUTINE int64_t fo_field_integer(fo_row *row, fo_text text, int32_t bits) {
    fo_scanner s = {text, 0};
    bool negative = fo_scan_minus(&s);
    uint64_t magnitude = (uint64_t)fo_sixteen_digits(text.data + s.at, text.size - s.at);
    if (text.size - s.at > 16) {
        magnitude = fo_scan_unsigned(&s);
        if (!fo_scan_ended(&s)) magnitude = UINT64_MAX;
    }
    if (magnitude >= (1ULL << (bits - 1)) + negative) return fo_field_fail(row, text);
    return (int64_t)(negative ? 0 - magnitude : magnitude);
}

/* Digits, perhaps with a minus and a point. `digits` is negative for any other form. */
typedef struct fo_plain_number {
    int64_t digits;
    int32_t scale;
    bool negative;
} fo_plain_number;

FO_INLINE fo_plain_number fo_read_plain_number(fo_text text) {
    fo_plain_number n = {-1, 0, text.size > 0 && text.data[0] == '-'};
    if (text.size - n.negative > 19) return n;
    int32_t point = fo_find_byte(text, 0, '.');
    n.digits = fo_sixteen_digits(text.data + n.negative, point - n.negative);
    if (point == text.size || n.digits < 0) return n;
    n.scale = text.size - point - 1;
    int64_t fraction = fo_sixteen_digits(text.data + point + 1, n.scale);
    n.digits = fraction < 0 ? -1 : n.digits * (int64_t)fo_powers_of_ten[n.scale] + fraction;
    return n;
}

/* As Double.parseDouble, or with 32 `bits` Float.parseFloat. */
FO_ROUTINE double fo_field_real(fo_row *row, fo_text text, int32_t bits) {
    fo_plain_number n = fo_read_plain_number(text);
    if (n.digits >= 0) {
        double x = fo_nearest_real((uint64_t)n.digits, -n.scale);
        if (bits == 32 && fo_rounds_twice(x)) fo_row_defer(row);
        return n.negative ? -x : x;
    }
    fo_scanner s = fo_scan_trimmed(text, false);
    fo_scan_minus(&s);
    if (fo_scan_peek(&s) < 'A') return fo_parse_float(row, text, bits);
    bool is_named = fo_scan_word(&s, "NaN") || fo_scan_word(&s, "Infinity");
    fo_row_give_up(row, is_named ? FO_ROW_DEFERRED : FO_ROW_FAILED);
    return 0;
}

FO_ROUTINE bool fo_field_boolean(fo_row *row, fo_text text) {
    uint64_t word = fo_word_at(text, 0);
    bool yes = text.size == 4 && (word | 0x20202020) == 0x65757274;
    bool no = text.size == 5 && (word | 0x2020202020) == 0x65736c6166;
    return yes || no ? yes : fo_field_fail(row, text);
}

/* Spark drops every comma. */
FO_ROUTINE fo_i128 fo_field_decimal(fo_row *row, fo_text text, fo_decimal_type to) {
    fo_plain_number n = fo_read_plain_number(text);
    if (n.digits >= 0) return fo_decimal_fit(row, (uint64_t)n.digits, n.negative, n.scale, to);
    fo_text bare = fo_text_reserve(row, text.size);
    if (!bare.data) return 0;
    for (int32_t at = 0; at < text.size; at++)
        if (text.data[at] != ',') fo_text_put(&bare, text.data[at]);
    if (bare.size == 0 || bare.data[0] <= ' ' || bare.data[bare.size - 1] <= ' ')
        return fo_field_fail(row, text);
    return fo_parse_decimal(row, bare, to);
}

/* Spark tries again without a "GMT", and in JSON takes a bare number for days. */
FO_INLINE void fo_doubt_time(fo_row *row, fo_text text) {
    if (row->verdict != FO_ROW_FAILED) return;
    fo_scanner s = {text, 0};
    fo_scan_minus(&s);
    fo_scan_unsigned(&s);
    if ((text.size > 0 && fo_scan_ended(&s)) || fo_has_byte(text, 'G') || !fo_is_ascii(text))
        fo_row_defer(row);
}

/* Reads 8 bytes such as 12:34:56 into the bytes 0, 3 and 6. Zero if they are of another form. */
FO_INLINE uint64_t fo_three_pairs(const uint8_t *at, uint8_t joint) {
    const uint64_t joints = 0x0000010000010000ULL;
    uint64_t x = fo_load64(at) ^ FO_EACH_BYTE('0') ^ joints * (joint ^ '0');
    if (((x + FO_EACH_BYTE(0x76) + joints * 9) | x) & FO_HIGH_BITS) return 0;
    return (x * 10 + (x >> 8)) | 1ULL << 63;
}

/* The commonest form, yyyy-MM-dd, with no regard to what follows. */
FO_INLINE bool fo_read_plain_date(fo_text text, fo_date *date) {
    if (text.size < 10) return false;
    int32_t century = (int32_t)fo_eight_digits(text.data, 2);
    uint64_t pairs = fo_three_pairs(text.data + 2, '-');
    date->year = century * 100 + (uint8_t)pairs;
    date->month = (uint8_t)(pairs >> 24), date->day = (uint8_t)(pairs >> 48);
    return century >= 0 && pairs && fo_date_exists(date->year, date->month, date->day);
}

FO_ROUTINE int64_t fo_field_date(fo_row *row, fo_text text) {
    fo_date date;
    if (text.size == 10 && fo_read_plain_date(text, &date))
        return fo_days_of(date.year, date.month, date.day);
    int64_t days = fo_parse_date(row, text);
    fo_doubt_time(row, text);
    return days;
}

/* yyyy-MM-dd HH:mm:ss, with a T for the space, a fraction and a Z as they come. */
FO_INLINE bool fo_read_plain_time(fo_text text, fo_reading *r) {
    if (text.size < 19 || (text.data[10] != 'T' && text.data[10] != ' ')) return false;
    uint64_t pairs = fo_three_pairs(text.data + 11, ':');
    r->hour = (uint8_t)pairs;
    r->minute = (uint8_t)(pairs >> 24), r->second = (uint8_t)(pairs >> 48);
    int32_t end = text.size - (text.data[text.size - 1] == 'Z'), digits = end - 20;
    if (end < text.size) r->offset = 0;
    if (end != 19) {
        if (digits < 1 || digits > 6 || text.data[19] != '.') return false;
        r->micros = (int32_t)(fo_eight_digits(text.data + 20, digits) *
                              (int64_t)fo_powers_of_ten[6 - digits]);
    }
    return pairs && r->micros >= 0 && fo_read_plain_date(text, &r->date);
}

/* An empty `zone` asks for the local time, and then the text may not name an offset. */
FO_ROUTINE int64_t fo_field_timestamp(fo_row *row, fo_text text, fo_text zone) {
    fo_reading r = fo_reading_start();
    bool is_plain = fo_read_plain_time(text, &r);
    int64_t time =
        is_plain ? fo_reading_finish(row, &r, zone) : fo_parse_timestamp(row, text, zone);
    if (zone.size == 0) {
        int32_t clock = fo_find_byte(text, 0, ':');
        if (fo_find_any(text, clock, 'Z', '+', '-') < text.size || fo_has_byte(text, 'U'))
            fo_row_defer(row);
    }
    fo_doubt_time(row, text);
    return time;
}

FO_INLINE int64_t fo_field_date_by_pattern(fo_row *row, fo_text text, fo_text pattern) {
    return fo_floor_divide(fo_parse_local_by_pattern(row, text, pattern), FO_DAY);
}

#endif
