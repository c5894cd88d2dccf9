/* letter_case.h: Spark's upper, lower and initcap. Beyond ASCII they follow tables that the JVM
 * makes from Spark's own answer for each character; with an empty one, such a row defers. */
#ifndef FO_RUNTIME_LETTER_CASE_H
#define FO_RUNTIME_LETTER_CASE_H

#include "runtime/builder.h"
#include "runtime/strings.h"

/* Every `step`th code point from `first` to `last` moves by `shift`, and `more` may follow it. A
 * step of 0 is for one whose neighbours matter. A table has these in order, with ASCII's first. */
typedef struct fo_case_run {
    int32_t first, last, step, shift, more[2];
} fo_case_run;

FO_INLINE void fo_put_recased(fo_builder *out, int32_t point, fo_text table) {
    const fo_case_run *run = (const fo_case_run *)table.data;
    for (int32_t count = point < 0x80 ? 1 : table.size / (int32_t)sizeof *run; count > 1;
         count -= count / 2)
        run += run[count / 2].first <= point ? count / 2 : 0;
    bool is_within = point >= run->first && point <= run->last;
    if (is_within && run->step == 0) fo_row_defer(out->row);
    bool changes = is_within && run->step > 0 && (point - run->first) % run->step == 0;
    fo_put_code_point(out, changes ? point + run->shift : point);
    for (int32_t i = 0; changes && i < 2 && run->more[i]; i++) fo_put_code_point(out, run->more[i]);
}

/* `initials` serves the first character, and each that follows a space. */
FO_ROUTINE fo_text fo_recase(fo_row *row, fo_text text, fo_text initials, fo_text others) {
    if (initials.size == 0 || others.size == 0 || !fo_utf8_is_valid(text))
        return fo_defer_text(row);
    fo_builder out = fo_builder_of(row);
    for (int32_t at = 0; at < text.size; at += fo_utf8_width(text.data[at]))
        fo_put_recased(&out, fo_utf8_decode(text, at),
                       at == 0 || text.data[at - 1] == ' ' ? initials : others);
    return fo_built(&out);
}

FO_INLINE fo_text fo_upper_by(fo_row *row, fo_text text, fo_text table) {
    fo_text out;
    return fo_flip_ascii(row, text, 'a', &out) ? out : fo_recase(row, text, table, table);
}

FO_INLINE fo_text fo_lower_by(fo_row *row, fo_text text, fo_text table) {
    fo_text out;
    return fo_flip_ascii(row, text, 'A', &out) ? out : fo_recase(row, text, table, table);
}

FO_INLINE fo_text fo_initcap(fo_row *row, fo_text text, fo_text title, fo_text lower) {
    fo_text words;
    if (!fo_flip_ascii(row, text, 'A', &words)) return fo_recase(row, text, title, lower);
    uint8_t *out = (uint8_t *)words.data;
    for (int32_t i = 0; i < words.size; i++)
        if (out[i] >= 'a' && out[i] <= 'z' && (i == 0 || out[i - 1] == ' ')) out[i] -= 'a' - 'A';
    return words;
}

#endif
