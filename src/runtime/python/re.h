/* re.h: the searches of `re`, for either matcher. FO_PY_SEARCHES names them for one; each takes the
 * program and its number of spans first. */
#ifndef FO_RUNTIME_PYTHON_RE_H
#define FO_RUNTIME_PYTHON_RE_H

#include "runtime/builder.h"
#include "runtime/python/match.h"

typedef struct fo_py_search {
    bool (*find)(fo_row *row, fo_text program, fo_text s, int32_t from, fo_span *spans);
    fo_text program;
    fo_object match;
    int64_t from, left; /* how many more matches are wanted */
} fo_py_search;

/* After an empty match the next search starts a character later. */
FO_INLINE int64_t fo_py_resume_at(fo_object match) {
    fo_span span = *fo_py_spans(match);
    fo_text text = fo_py_text(fo_py_subject(match));
    if (span.start < span.end) return span.end;
    return (int64_t)span.end + (span.end < text.size ? fo_utf8_width(text.data[span.end]) : 1);
}

/* Overwrites the search's match. A pattern can scan far and match little, so each costs fuel. */
FO_INLINE bool fo_py_find_next(fo_row *row, fo_py_search *search) {
    if (fo_py_gave_up(row) || search->left-- <= 0) return false;
    fo_text text = fo_py_text(fo_py_subject(search->match));
    if (search->from > text.size ||
        !fo_row_spend(row, 1 + (int32_t)((text.size - search->from) >> 12)))
        return false;
    if (!search->find(row, search->program, text, (int32_t)search->from,
                      fo_py_spans(search->match)))
        return false;
    search->from = fo_py_resume_at(search->match);
    return true;
}

FO_INLINE fo_object fo_py_new_match(fo_row *row, int32_t spans, fo_object subject) {
    fo_object *memory = fo_py_alloc(row, 1 + (spans + 1) / 2);
    if (memory) *memory = subject;
    return fo_py_pointer(FO_PY_MATCH, memory, spans, 0);
}

FO_INLINE fo_object fo_py_scan(fo_row *row, fo_py_search search, fo_object previous) {
    if (previous.tag == FO_PY_MATCH) search.from = fo_py_resume_at(previous);
    return fo_py_find_next(row, &search) ? search.match : fo_py_none();
}

FO_INLINE fo_object fo_py_findall(fo_row *row, fo_py_search search, fo_object unused) {
    fo_object found = fo_py_new_list(row, 0), match = search.match,
              empty = fo_py_str(fo_text_of(NULL, 0), true);
    while (fo_py_find_next(row, &search))
        fo_py_append(row, found,
                     match.size > 2 ? fo_py_groups(row, match, empty)
                                    : fo_py_captured(match, match.size - 1, empty));
    return found;
}

FO_INLINE fo_object fo_py_split_at(fo_row *row, fo_py_search search, fo_object unused) {
    fo_object parts = fo_py_new_list(row, 0), match = search.match;
    int32_t end = 0;
    while (fo_py_find_next(row, &search)) {
        fo_py_append(row, parts,
                     fo_py_between(fo_py_subject(match), end, fo_py_spans(match)->start));
        for (int32_t group = 1; group < match.size; group++)
            fo_py_append(row, parts, fo_py_captured(match, group, fo_py_none()));
        end = fo_py_spans(match)->end;
    }
    if (fo_py_gave_up(row)) return fo_py_missing();
    fo_py_append(row, parts, fo_py_between(fo_py_subject(match), end, fo_py_subject(match).size));
    return parts;
}

/* Writes a replacement, or with a NULL `out` only checks it. False for what Python may reject or
 * read otherwise: it has only \1 to \9, \g<0> to \g<9>, \n, \r, \t, \\ and escaped punctuation. */
FO_ROUTINE bool fo_py_expand(fo_builder *out, fo_object match, fo_text text) {
    for (int32_t at = 0; at < text.size; at++) {
        int32_t c = text.data[at], group = -1;
        const uint8_t *rest = text.data + at + 1;
        int32_t left = text.size - at - 1;
        if (c == '\\' && left == 0) return false;
        if (c == '\\' && left >= 4 && rest[0] == 'g' && rest[1] == '<' && rest[3] == '>' &&
            (uint32_t)(rest[2] - '0') < 10) {
            group = rest[2] - '0';
            at += 4;
        } else if (c == '\\' && (uint32_t)(rest[0] - '0') < 10) {
            if (rest[0] == '0' || (left > 1 && (uint32_t)(rest[1] - '0') < 10)) return false;
            group = text.data[++at] - '0';
        } else if (c == '\\' && (rest[0] == '\\' || (uint32_t)((rest[0] | 0x20) - 'a') < 26)) {
            c = text.data[++at];
            c = c == 'n' ? '\n' : c == 'r' ? '\r' : c == 't' ? '\t' : c == '\\' ? c : 0;
            if (!c) return false;
        }
        if (group >= match.size) return false;
        if (out && group < 0) fo_put_byte(out, c);
        if (out && group >= 0)
            fo_put_text(out, fo_py_text(fo_py_captured(match, group, fo_py_none())));
    }
    return true;
}

FO_INLINE fo_object fo_py_substitute(fo_row *row, fo_py_search search, fo_object replacement) {
    fo_object match = search.match;
    if (fo_py_gave_up(row)) return fo_py_missing();
    if (!fo_py_expand(NULL, match, fo_py_text(replacement))) return fo_py_defer(row);
    fo_object subject = fo_py_subject(match);
    fo_builder out = fo_builder_of(row);
    int32_t end = -1;
    while (fo_py_find_next(row, &search)) {
        fo_put_text(&out,
                    fo_py_text(fo_py_between(subject, FO_MAX(end, 0), fo_py_spans(match)->start)));
        fo_py_expand(&out, match, fo_py_text(replacement));
        end = fo_py_spans(match)->end;
    }
    if (end < 0) return subject;
    fo_put_text(&out, fo_py_text(fo_py_between(subject, end, subject.size)));
    return fo_py_str(fo_built(&out), subject.extra && replacement.extra);
}

/* `most` is a count of matches, where 0 or missing is all. */
#define FO_PY_SEARCH(linkage, find, job)                                                           \
    linkage fo_object find##_##job(fo_row *row, fo_text program, int32_t spans, fo_object subject, \
                                   fo_object most, fo_object extra) {                              \
        fo_py_search search = {find, program, fo_py_new_match(row, spans, subject), 0,             \
                               most.word ? most.word : INT64_MAX};                                 \
        return fo_py_##job(row, search, extra);                                                    \
    }

#define FO_PY_SEARCHES(find)                                                                       \
    FO_PY_SEARCH(FO_INLINE, find, scan)                                                            \
    FO_PY_SEARCH(FO_ROUTINE, find, findall)                                                        \
    FO_PY_SEARCH(FO_ROUTINE, find, split_at)                                                       \
    FO_PY_SEARCH(FO_ROUTINE, find, substitute)

#endif
