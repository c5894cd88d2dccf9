/* number_format.h: the fields of Java's Formatter, and format_number. */
#ifndef FO_RUNTIME_NUMBER_FORMAT_H
#define FO_RUNTIME_NUMBER_FORMAT_H

#include "runtime/builder.h"
#include "runtime/print_number.h"
#include "runtime/round.h"
#include "runtime/round_real.h"
#include "runtime/strings.h"

/* A bit for each of a field's flags, in this order. */
#define FO_FIELD_FLAGS "-0,+"
enum { FO_FIELD_LEFT = 1, FO_FIELD_ZEROS = 2, FO_FIELD_GROUPED = 4, FO_FIELD_PLUS = 8 };

/* Cuts to `most` characters, unless that is negative, and adds spaces up to `width`. */
FO_ROUTINE fo_text fo_justify(fo_row *row, fo_text text, int32_t most, int32_t flags,
                              int32_t width) {
    text = fo_require_utf8(row, text);
    if (most >= 0) text = fo_first_characters(row, text, most);
    if (most < 0 && width == 0) return text;
    int32_t length = fo_utf16_length(text);
    if (most >= 0 && length > most) return fo_defer_text(row); /* Java cuts UTF-16 */
    fo_builder out = fo_builder_of(row);
    if (!(flags & FO_FIELD_LEFT)) fo_put_repeated(&out, ' ', width - length);
    fo_put_text(&out, text);
    if (flags & FO_FIELD_LEFT) fo_put_repeated(&out, ' ', width - length);
    return fo_built(&out);
}

/* digits / 10^scale, with `places` digits after the point, which are no fewer than `scale`. */
FO_ROUTINE fo_text fo_format_digits(fo_row *row, fo_u128 digits, bool negative, int32_t scale,
                                    int32_t places, int32_t flags, int32_t width) {
    fo_text plain = fo_text_reserve(row, 48);
    if (!plain.data) return plain;
    fo_put_digits128(&plain, digits, scale + 1);
    bool has_sign = negative || flags & FO_FIELD_PLUS, grouped = flags & FO_FIELD_GROUPED;
    int32_t whole = plain.size - scale;
    int32_t size = has_sign + whole + (grouped ? (whole - 1) / 3 : 0) + (places > 0) + places;

    fo_builder out = fo_builder_of(row);
    if (has_sign) fo_put_byte(&out, negative ? '-' : '+');
    if (flags & FO_FIELD_ZEROS) fo_put_repeated(&out, '0', width - size);
    for (int32_t at = 0; at < whole; at++) {
        if (grouped && at > 0 && (whole - at) % 3 == 0) fo_put_byte(&out, ',');
        fo_put_byte(&out, plain.data[at]);
    }
    if (places > 0) fo_put_byte(&out, '.');
    fo_put_text(&out, fo_slice(plain, whole, plain.size));
    fo_put_repeated(&out, '0', places - scale);
    return fo_built(&out);
}

FO_INLINE fo_text fo_format_whole(fo_row *row, int64_t x, int32_t flags, int32_t width) {
    return fo_format_digits(row, (uint64_t)fo_abs_wrapping(x), x < 0, 0, 0, flags, width);
}

FO_INLINE fo_text fo_format_hex(fo_row *row, int64_t x, int32_t bits, int32_t flags,
                                int32_t width) {
    fo_builder out = fo_builder_of(row);
    fo_put_bits(&out, (uint64_t)x & UINT64_MAX >> (64 - bits), 4,
                flags & FO_FIELD_ZEROS ? width : 1);
    return fo_built(&out);
}

FO_INLINE bool fo_has_minus(double x) { return fo_f64_bits(x) >> 63; }

/* Rounds the printed digits half up. */
FO_ROUTINE fo_text fo_format_fixed(fo_row *row, double x, int32_t places, int32_t flags,
                                   int32_t width) {
    fo_digits digits = fo_shortest_digits(x, 64);
    int32_t extra = FO_MAX(digits.scale - places, 0);
    if (digits.scale < 0 || extra > FO_MOST_DIGITS) return fo_defer_text(row);
    fo_u128 kept = fo_drop_digits(digits.value, false, extra, FO_ROUND_HALF_UP);
    return fo_format_digits(row, kept, fo_has_minus(x), digits.scale - extra, places, flags, width);
}

/* The three of format_number, which round half to even. */

FO_INLINE fo_text fo_format_decimal(fo_row *row, fo_i128 x, int32_t places, fo_decimal_type type) {
    if (places < 0) return fo_fail_text(row);
    if (places > FO_MOST_DIGITS) return fo_defer_text(row);
    int32_t extra = FO_MAX(FO_SCALE(type) - places, 0);
    fo_u128 kept = fo_drop_digits(fo_magnitude(x), x < 0, extra, FO_ROUND_HALF_EVEN);
    return fo_format_digits(row, kept, x < 0, FO_SCALE(type) - extra, places, FO_FIELD_GROUPED, 0);
}

FO_INLINE fo_text fo_format_integer(fo_row *row, int64_t x, int32_t places) {
    return fo_format_decimal(row, x, places, FO_DECIMAL_TYPE(20, 0));
}

/* Where the printed digits are a tie, the binary value decides; except that JDKs disagree on a 5
 * with only zeros before it. */
FO_ROUTINE fo_text fo_format_real(fo_row *row, double x, int32_t places) {
    if (places < 0) return fo_fail_text(row);
    fo_digits digits = fo_shortest_digits(x, 64);
    bool is_lone_five = digits.value == 5 && digits.scale - 1 == places && places > 1;
    if (digits.scale < 0 || places > FO_MOST_DIGITS || is_lone_five) return fo_defer_text(row);
    fo_u128 kept = digits.scale > places ? fo_round_to_places(x, places).digits : digits.value;
    return fo_format_digits(row, kept, fo_has_minus(x), FO_MIN(digits.scale, places), places,
                            FO_FIELD_GROUPED, 0);
}

#endif
