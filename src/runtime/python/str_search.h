/* str_search.h: the methods of str and bytes that look for a part. */
#ifndef FO_RUNTIME_PYTHON_STR_SEARCH_H
#define FO_RUNTIME_PYTHON_STR_SEARCH_H

#include "runtime/python/str.h"
#include "runtime/search.h"

FO_ROUTINE int32_t fo_py_find_part(fo_row *row, fo_object s, fo_object part, int64_t from) {
    return fo_search(row, fo_py_text(s), fo_py_text(part), from);
}

FO_INLINE int32_t fo_py_find_last_part(fo_row *row, fo_object s, fo_object part) {
    return fo_search_back(row, fo_py_text(s), fo_py_text(part));
}

FO_INLINE fo_object fo_py_str_contains(fo_row *row, fo_object s, fo_object part) {
    if (part.size == 1 && s.size <= 32)
        return fo_py_bool(fo_has_byte(fo_py_text(s), *fo_py_data(part)));
    return fo_py_bool(fo_py_find_part(row, s, part, 0) >= 0);
}

/* What `start` and `end` leave. If they cross, its size is -1: not even "" is found there. */
FO_INLINE fo_object fo_py_window(fo_object s, fo_object start, fo_object end) {
    int64_t from = fo_py_is_given(start) ? fo_py_offset(s, start.word) : 0;
    int64_t to = fo_py_clamped_offset(s, end, s.size);
    return from > to ? fo_object_of(s.tag, s.word, -1, s.extra)
                     : fo_py_part(s, FO_MAX(from, 0), to);
}

FO_INLINE fo_object fo_py_index_in(fo_object s, fo_object window, int32_t at) {
    return fo_py_int(at < 0 ? -1 : fo_py_length(fo_py_part(s, 0, window.word - s.word + at)));
}

FO_INLINE fo_object fo_py_str_find(fo_row *row, fo_object s, fo_object part, fo_object start,
                                   fo_object end) {
    fo_object window = fo_py_window(s, start, end);
    return fo_py_index_in(s, window, fo_py_find_part(row, window, part, 0));
}

FO_INLINE fo_object fo_py_str_rfind(fo_row *row, fo_object s, fo_object part, fo_object start,
                                    fo_object end) {
    fo_object window = fo_py_window(s, start, end);
    return fo_py_index_in(s, window, fo_py_find_last_part(row, window, part));
}

FO_INLINE fo_object fo_py_found_index(fo_row *row, fo_object index) {
    return index.word < 0 && !fo_py_gave_up(row) ? fo_py_raise(row, FO_PY_ValueError) : index;
}

FO_INLINE fo_object fo_py_str_index(fo_row *row, fo_object s, fo_object part, fo_object start,
                                    fo_object end) {
    return fo_py_found_index(row, fo_py_str_find(row, s, part, start, end));
}

FO_INLINE fo_object fo_py_str_rindex(fo_row *row, fo_object s, fo_object part, fo_object start,
                                     fo_object end) {
    return fo_py_found_index(row, fo_py_str_rfind(row, s, part, start, end));
}

FO_ROUTINE fo_object fo_py_str_count(fo_row *row, fo_object s, fo_object part, fo_object start,
                                     fo_object end) {
    s = fo_py_window(s, start, end);
    if (part.size == 0) return fo_py_int(s.size < 0 ? 0 : fo_py_length(s) + 1LL);
    int64_t count = 0;
    for (int64_t at = 0; (at = fo_py_find_part(row, s, part, at)) >= 0; at += part.size) count++;
    return fo_py_int(count);
}

FO_ROUTINE bool fo_py_has_affix(fo_object s, fo_object affix, bool at_end) {
    return affix.size <= s.size &&
           fo_occurs_at(fo_py_text(s), fo_py_text(affix), at_end ? s.size - affix.size : 0);
}

/* `affixes` is one, or a tuple of them. */
FO_INLINE fo_object fo_py_has_any_affix(fo_row *row, fo_object s, fo_object affixes, bool at_end) {
    if (affixes.tag == s.tag) return fo_py_bool(fo_py_has_affix(s, affixes, at_end));
    for (int32_t i = 0; i < affixes.size; i++) {
        fo_object affix = fo_py_items(affixes)[i];
        if (affix.tag != s.tag) return fo_py_raise(row, FO_PY_TypeError);
        if (fo_py_has_affix(s, affix, at_end)) return fo_py_bool(true);
    }
    return fo_py_bool(false);
}

FO_INLINE fo_object fo_py_str_startswith(fo_row *row, fo_object s, fo_object prefixes,
                                         fo_object start, fo_object end) {
    return fo_py_has_any_affix(row, fo_py_window(s, start, end), prefixes, false);
}

FO_INLINE fo_object fo_py_str_endswith(fo_row *row, fo_object s, fo_object suffixes,
                                       fo_object start, fo_object end) {
    return fo_py_has_any_affix(row, fo_py_window(s, start, end), suffixes, true);
}

FO_INLINE fo_object fo_py_str_removeprefix(fo_row *row, fo_object s, fo_object prefix) {
    return fo_py_has_affix(s, prefix, false) ? fo_py_part(s, prefix.size, s.size) : s;
}

FO_INLINE fo_object fo_py_str_removesuffix(fo_row *row, fo_object s, fo_object suffix) {
    return fo_py_has_affix(s, suffix, true) ? fo_py_part(s, 0, s.size - suffix.size) : s;
}

/* How many more times a method may act; negative for no limit. */
FO_INLINE int64_t fo_py_limit(fo_object count) {
    return count.tag == FO_PY_MISSING || count.word < 0 ? -1 : count.word;
}

FO_ROUTINE fo_object fo_py_str_replace(fo_row *row, fo_object s, fo_object old, fo_object with,
                                       fo_object count) {
    fo_builder out = fo_builder_of(row);
    int64_t done = 0, from = 0;
    for (int64_t at, left = fo_py_limit(count); left-- && !fo_py_gave_up(row);) {
        if ((at = fo_py_find_part(row, s, old, from)) < 0) break;
        fo_put_text(&out, fo_slice(fo_py_text(s), done, at));
        fo_put_text(&out, fo_py_text(with));
        done = at + old.size;
        from = old.size ? done : done + (done < s.size ? fo_py_width_at(s, done) : 1);
    }
    if (from == 0) return s;
    fo_put_text(&out, fo_slice(fo_py_text(s), done, s.size));
    fo_text replaced = fo_built(&out);
    return fo_py_pointer(s.tag, replaced.data, replaced.size, s.extra && with.extra);
}

FO_ROUTINE fo_object fo_py_cut_in_three(fo_row *row, fo_object s, int32_t from, int32_t to) {
    fo_object parts = fo_py_new_tuple(row, 3);
    if (fo_py_gave_up(row)) return parts;
    fo_py_items(parts)[0] = fo_py_part(s, 0, from);
    fo_py_items(parts)[1] = fo_py_part(s, from, to);
    fo_py_items(parts)[2] = fo_py_part(s, to, s.size);
    return parts;
}

FO_ROUTINE fo_object fo_py_str_partition(fo_row *row, fo_object s, fo_object separator) {
    if (separator.size == 0) return fo_py_raise(row, FO_PY_ValueError);
    int32_t at = fo_py_find_part(row, s, separator, 0);
    return fo_py_cut_in_three(row, s, at < 0 ? s.size : at, at < 0 ? s.size : at + separator.size);
}

FO_ROUTINE fo_object fo_py_str_rpartition(fo_row *row, fo_object s, fo_object separator) {
    if (separator.size == 0) return fo_py_raise(row, FO_PY_ValueError);
    int32_t at = fo_py_find_last_part(row, s, separator);
    return fo_py_cut_in_three(row, s, FO_MAX(at, 0), at < 0 ? 0 : at + separator.size);
}

#endif
