/* number_picture.h: to_char and to_number, which follow a picture such as $9,999.00.
 *
 * Spark has checked the picture, and each of its marks is one byte here: a digit that must be there
 * (0) or may be (9), a comma, a point, $, a sign (S), a minus (M), or a bracket (< and >). */
#ifndef FO_RUNTIME_NUMBER_PICTURE_H
#define FO_RUNTIME_NUMBER_PICTURE_H

#include "runtime/decimal.h"
#include "runtime/format.h"
#include "runtime/scanner.h"

FO_INLINE int32_t fo_last_byte(fo_text text) { return text.size ? text.data[text.size - 1] : -1; }

/* A sign moves right, to stand next to the digits. */
FO_INLINE void fo_picture_blank(fo_text *out) {
    uint8_t *at = (uint8_t *)out->data + out->size++;
    for (; at > out->data && fo_is_one_of(at[-1], "+-<"); at--) at[0] = at[-1];
    *at = ' ';
}

/* A point without digits after it becomes a space. */
FO_INLINE void fo_picture_drop_point(fo_text *out) {
    uint8_t *bytes = (uint8_t *)out->data;
    for (int32_t at = 0; at < out->size; at++)
        if (bytes[at] == '.' && (at + 1 == out->size || bytes[at + 1] == ' ')) bytes[at] = ' ';
}

/* One after the digits moves left, likewise. */
FO_INLINE void fo_picture_sign(fo_text *out, int32_t sign) {
    fo_picture_drop_point(out);
    int32_t end = out->size + 1;
    while (fo_last_byte(*out) == ' ') out->size--;
    fo_text_put(out, sign);
    while (out->size < end) fo_text_put(out, ' ');
}

/* A byte for each digit of a picture of type `to`; all # if the number has more. */
FO_INLINE fo_text fo_picture_digits(fo_row *row, fo_u128 magnitude, int32_t scale,
                                    fo_decimal_type to) {
    fo_text digits = fo_text_reserve(row, 48);
    if (!digits.data) return digits;
    int32_t up = FO_MAX(FO_SCALE(to) - scale, 0);
    fo_u128 unit = fo_power_of_ten(FO_MAX(scale - FO_SCALE(to), 0)),
            kept = fo_quotient(magnitude, unit);
    if (kept * unit == magnitude && kept < fo_power_of_ten(FO_PRECISION(to) - up))
        fo_put_digits128(&digits, kept * fo_power_of_ten(up), FO_PRECISION(to));
    while (digits.size < FO_PRECISION(to)) fo_text_put(&digits, '#');
    for (int32_t at = 0; at < FO_WHOLE_DIGITS(to) && digits.data[at] == '0'; at++)
        ((uint8_t *)digits.data)[at] = ' ';
    return digits;
}

FO_ROUTINE fo_text fo_to_char(fo_row *row, fo_i128 x, fo_text picture, fo_decimal_type pictured,
                              fo_decimal_type type) {
    fo_scanner digits = {fo_picture_digits(row, fo_magnitude(x), FO_SCALE(type), pictured), 0};
    fo_text out = fo_text_reserve(row, picture.size + 2LL);
    for (int32_t at = 0; row->verdict == FO_ROW_KEPT && at < picture.size; at++) {
        int32_t mark = picture.data[at], last = fo_last_byte(out);
        if (mark == '0' || mark == '9') {
            int32_t digit = digits.text.data[digits.at++];
            if (digit == ' ' && mark == '9')
                fo_picture_blank(&out);
            else
                fo_text_put(&out, digit == ' ' ? '0' : digit);
        } else if (mark == ',' && fo_digit_value(last) > 9) {
            fo_picture_blank(&out);
        } else if (mark == 'S' || (x < 0 && (mark == 'M' || mark == '>'))) {
            fo_picture_sign(&out, mark == '>' ? '>' : x < 0 ? '-' : '+');
        } else if (mark == 'M' || mark == '>') {
            fo_put_word(&out, mark == 'M' ? " " : "  ");
        } else if (mark != '<' || x < 0) {
            if (mark == '.' && last == ' ') ((uint8_t *)out.data)[out.size - 1] = '0';
            fo_text_put(&out, mark);
        }
    }
    fo_picture_drop_point(&out);
    return out;
}

/* Passes digits, commas and spaces, and gives them. */
FO_INLINE fo_text fo_scan_groups(fo_scanner *s) {
    int32_t start = s->at;
    while (fo_is_one_of(fo_scan_peek(s), "0123456789, \t\n\v\f\r\x1c\x1d\x1e\x1f")) s->at++;
    return fo_slice(s->text, start, s->at);
}

/* Compares the groups of digits from the right. Those on the left may be missing, if they are 9s.
 */
FO_INLINE bool fo_groups_fit(fo_text groups, fo_text picture) {
    int32_t at = groups.size;
    for (int32_t mark = picture.size; mark > 0; mark--, at--) {
        int32_t room = 0;
        for (; mark > 0 && picture.data[mark - 1] != ','; mark--) room++;
        for (; at > 0 && groups.data[at - 1] != ','; at--) room -= groups.data[at - 1] > ',';
        if (room < 0 || (room > 0 && picture.data[mark] == '0')) return false;
    }
    return at < 0;
}

FO_ROUTINE fo_i128 fo_to_number(fo_row *row, fo_text text, fo_text picture, fo_decimal_type type) {
    fo_scanner s = {text, 0};
    fo_u128 value = 0;
    int32_t count = 0, scale = 0;
    bool fits = true, negative = false, has_point = false, wants_point = false, is_open = false;
    for (fo_scanner marks = {picture, 0}; !fo_scan_ended(&marks);) {
        fo_text wanted = fo_scan_groups(&marks), groups = wanted.size ? fo_scan_groups(&s) : wanted;
        for (int32_t at = 0; at < groups.size; at++)
            if (groups.data[at] > ',')
                value = value * 10 + (groups.data[at] - '0'), count++, scale += wants_point;
        if (scale > 0 && !has_point && fits) fo_row_defer(row);
        switch (wanted.size ? 0 : picture.data[marks.at++]) {
        case '.': wants_point = true, has_point = fo_scan_byte(&s, '.'); break;
        case '$': fits &= fo_scan_byte(&s, '$') || fo_scan_ended(&s); break;
        case 'S': negative ^= fo_scan_minus(&s); break;
        case 'M': negative ^= fo_scan_byte(&s, '-'); break;
        case '<': is_open = fo_scan_byte(&s, '<'), negative ^= is_open; break;
        case '>': fits &= fo_scan_byte(&s, '>') == is_open; break;
        default: fits &= fo_groups_fit(groups, wanted);
        }
    }
    if (fo_scan_peek(&s) >= 0x80) fo_row_defer(row); /* Java has more digits and spaces */
    if (row->verdict != FO_ROW_KEPT) return 0;
    if (fits && count > 0 && fo_scan_ended(&s))
        return fo_decimal_fit(row, value, negative, scale, type);
    fo_row_fail(row);
    return 0;
}

#endif
