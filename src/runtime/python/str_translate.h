/* str_translate.h: replacing a str's characters by what a dict says. */
#ifndef FO_RUNTIME_PYTHON_STR_TRANSLATE_H
#define FO_RUNTIME_PYTHON_STR_TRANSLATE_H

#include "runtime/python/dict.h"
#include "runtime/python/str.h"

FO_ROUTINE fo_object fo_py_str_translate(fo_row *row, fo_object s, fo_object table) {
    if (table.extra != FO_PY_PLAIN) return fo_py_defer(row);
    fo_builder out = fo_builder_of(row);
    for (int32_t at = 0; at < s.size && !fo_py_gave_up(row); at += fo_py_width_at(s, at)) {
        fo_object point = fo_py_int(fo_py_code_point_at(fo_py_text(s), at));
        const fo_py_pair *entry = fo_py_find(row, fo_py_table(table), point);
        fo_object with = entry ? entry->value : point;
        if (with.tag == FO_PY_STR)
            fo_put_text(&out, fo_py_text(with));
        else if (with.tag == FO_PY_INT && fo_py_is_scalar_value(with.word))
            fo_put_code_point(&out, (int32_t)with.word);
        else if (with.tag != FO_PY_NONE)
            return fo_py_defer(row);
    }
    fo_text text = fo_built(&out);
    return fo_py_str(text, fo_py_scan_for_ascii(text));
}

#endif
