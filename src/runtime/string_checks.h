/* string_checks.h: Spark's functions that test or mend the form of a string. */
#ifndef FO_RUNTIME_STRING_CHECKS_H
#define FO_RUNTIME_STRING_CHECKS_H

#include "runtime/builder.h"
#include "runtime/strings.h"

FO_INLINE fo_text fo_utf8_or_null(fo_row *row, fo_text text) {
    return fo_utf8_is_valid(text) ? text : fo_fail_text(row);
}

FO_INLINE fo_text fo_empty_to_null(fo_row *row, fo_text text) {
    return text.size ? text : fo_fail_text(row);
}

/* How many bytes of a malformed character could have begun a sound one; at least 1. */
FO_INLINE int32_t fo_malformed_width(fo_text text, int32_t at) {
    int32_t lead = text.data[at], most = FO_MIN(fo_utf8_width(text.data[at]), text.size - at),
            width = 1;
    int32_t low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    int32_t high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (; width < most && text.data[at + width] >= low && text.data[at + width] <= high; width++)
        low = 0x80, high = 0xbf;
    return width;
}

FO_ROUTINE fo_text fo_make_valid_utf8(fo_row *row, fo_text text) {
    if (fo_utf8_is_valid(text)) return text;
    fo_builder out = fo_builder_of(row);
    for (int32_t at = 0; at < text.size;) {
        int32_t point = fo_utf8_decode(text, at);
        fo_put_code_point(&out, point < 0 ? 0xfffd : point);
        at += point < 0 ? fo_malformed_width(text, at) : fo_utf8_width(text.data[at]);
    }
    return fo_built(&out);
}

FO_INLINE bool fo_luhn_check(fo_row *row, fo_text text) {
    int32_t sum = 0;
    for (int32_t at = text.size - 1; at >= 0; at--) {
        int32_t digit = text.data[at] - '0';
        if (text.data[at] >= 0x80) fo_row_defer(row); /* Java knows the digits of every script */
        if (digit < 0 || digit > 9) return false;
        if ((text.size - at) % 2 == 0) digit = 2 * digit - (digit > 4 ? 9 : 0);
        sum = (sum + digit) % 10;
    }
    return text.size > 0 && sum == 0;
}

FO_INLINE fo_text fo_pad_to_char(fo_row *row, fo_text text, int32_t length) {
    int64_t missing = (int64_t)length - fo_utf8_length(text);
    if (missing <= 0) return text;
    fo_text out = fo_text_reserve(row, text.size + missing);
    if (out.data) out = fo_text_append(out, text);
    for (; out.data && missing > 0; missing--) fo_text_put(&out, ' ');
    return out;
}

/* Only spaces may be cut off. */
FO_INLINE fo_text fo_fit_to_varchar(fo_row *row, fo_text text, int32_t length) {
    if (text.size <= length) return text;
    fo_text kept = fo_first_characters(row, text, length);
    return fo_trim_right(text).size <= kept.size ? kept : fo_defer_text(row);
}

FO_INLINE fo_text fo_fit_to_char(fo_row *row, fo_text text, int32_t length) {
    return fo_pad_to_char(row, fo_fit_to_varchar(row, text, length), length);
}

#endif
