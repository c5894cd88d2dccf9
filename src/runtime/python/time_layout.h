/* time_layout.h: strptime's usual case, in which each field has its full width and so a fixed
 * place.
 *
 * Python tries the longest form of each field first, so a text that makes a valid time in this way
 * is read in this way. */
#ifndef FO_RUNTIME_PYTHON_TIME_LAYOUT_H
#define FO_RUNTIME_PYTHON_TIME_LAYOUT_H

#include "runtime/python/time_parse.h"

/* A layout has a byte for each of these directives: 0 if it is absent, or 1 more than its offset.
 * Its last byte is the size of the text. */
#define FO_PY_LAYOUT_LETTERS "YmbdHMS"
enum { FO_PY_LONGEST_LAYOUT = 64 };

/* For 8 bytes of the text: each may differ from `expected`, under xor, by at most 0x7f - `slack`.
 */
typedef struct fo_py_shape {
    uint64_t expected, slack;
} fo_py_shape;

FO_INLINE int32_t fo_py_layout_byte(int64_t layout, int32_t index) {
    return (int32_t)(layout >> 8 * index & 0xff);
}

FO_INLINE int32_t fo_py_two_digits(const uint8_t *at) { return (at[0] & 15) * 10 + (at[1] & 15); }

FO_INLINE int32_t fo_py_laid_field(const uint8_t *text, int64_t layout, int32_t index,
                                   int32_t absent) {
    int32_t at = fo_py_layout_byte(layout, index);
    return at ? fo_py_two_digits(text + at - 1) : absent;
}

/* From 1, or 0 if the three letters name none. The factor gives each name a nibble of the table. */
FO_INLINE int32_t fo_py_short_month(const uint8_t *at) {
    uint32_t name = (fo_load32(at) | 0x202020) & 0xffffff;
    int32_t month = (int32_t)(0x7150008032b490a6ULL >> 4 * (name * 26596U >> 28) & 15);
    return ((fo_load32((const uint8_t *)fo_month_names[month]) | 0x20) & 0xffffff) == name
               ? month + 1
               : 0;
}

FO_INLINE bool fo_py_has_shape(fo_text text, int32_t size, const fo_py_shape *shapes) {
    if (text.size != size) return false;
    uint64_t wrong = 0;
    for (int32_t at = 0; at < size; at += 8, shapes++) {
        uint64_t difference = fo_load_upto64(text.data + at, size - at) ^ shapes->expected;
        wrong |= difference | (difference + shapes->slack);
    }
    return !(wrong & FO_HIGH_BITS);
}

/* `layout` is a constant, so that only the format's own fields leave code. */
FO_INLINE fo_object fo_py_strptime_laid(fo_row *row, fo_object text, fo_object format,
                                        int64_t layout, fo_text shapes) {
    const uint8_t *s = fo_py_text(text).data;
    if (fo_py_has_shape(fo_py_text(text), fo_py_layout_byte(layout, 7),
                        (const fo_py_shape *)shapes.data)) {
        int32_t year_at = fo_py_layout_byte(layout, 0), name_at = fo_py_layout_byte(layout, 2);
        int32_t year =
            year_at ? fo_py_two_digits(s + year_at - 1) * 100 + fo_py_two_digits(s + year_at + 1)
                    : 1900;
        int32_t month =
            name_at ? fo_py_short_month(s + name_at - 1) : fo_py_laid_field(s, layout, 1, 1);
        int32_t day = fo_py_laid_field(s, layout, 3, 1);
        int64_t clock = fo_py_check_clock(row, fo_py_laid_field(s, layout, 4, 0),
                                          fo_py_laid_field(s, layout, 5, 0),
                                          fo_py_laid_field(s, layout, 6, 0), 0);
        if (clock >= 0 && fo_py_check_date(row, year, month, day))
            return fo_object_of(FO_PY_DATETIME, fo_days_of(year, month, day) * FO_DAY + clock, 0,
                                0);
    }
    return fo_py_strptime(row, text, format);
}

#endif
