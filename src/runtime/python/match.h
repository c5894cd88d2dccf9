/* match.h: a Match. Its word points to the subject and then a span for each group, from group 0;
 * its size is the number of spans. */
#ifndef FO_RUNTIME_PYTHON_MATCH_H
#define FO_RUNTIME_PYTHON_MATCH_H

#include "runtime/python/value.h"
#include "runtime/regex.h"
#include "runtime/utf8.h"

FO_INLINE fo_object fo_py_subject(fo_object match) { return *FO_PY_TARGET(fo_object, match); }
FO_INLINE fo_span *fo_py_spans(fo_object match) {
    return (fo_span *)(FO_PY_TARGET(fo_object, match) + 1);
}

FO_INLINE fo_object fo_py_between(fo_object subject, int32_t start, int32_t end) {
    fo_span span = {start, end};
    return fo_py_str(fo_span_text(fo_py_text(subject), span), subject.extra);
}

FO_INLINE fo_object fo_py_captured(fo_object match, int32_t group, fo_object otherwise) {
    fo_span span = fo_py_spans(match)[group];
    return span.start < 0 ? otherwise : fo_py_between(fo_py_subject(match), span.start, span.end);
}

/* A missing group number has the word 0. */
FO_INLINE fo_object fo_py_group(fo_row *row, fo_object match, fo_object group) {
    if ((uint64_t)group.word >= (uint64_t)match.size) return fo_py_raise(row, FO_PY_IndexError);
    return fo_py_captured(match, (int32_t)group.word, fo_py_none());
}

FO_INLINE fo_object fo_py_groups(fo_row *row, fo_object match, fo_object otherwise) {
    fo_object groups = fo_py_new_tuple(row, match.size - 1);
    if (otherwise.tag == FO_PY_MISSING) otherwise = fo_py_none();
    for (int32_t i = 0; i < groups.size; i++)
        fo_py_items(groups)[i] = fo_py_captured(match, i + 1, otherwise);
    return groups;
}

FO_INLINE fo_object fo_py_group_edge(fo_row *row, fo_object match, fo_object group, bool end) {
    if ((uint64_t)group.word >= (uint64_t)match.size) return fo_py_raise(row, FO_PY_IndexError);
    fo_object subject = fo_py_subject(match);
    int32_t at = end ? fo_py_spans(match)[group.word].end : fo_py_spans(match)[group.word].start;
    return fo_py_int(
        subject.extra || at <= 0 ? at : fo_utf8_length(fo_text_of(fo_py_text(subject).data, at)));
}

FO_INLINE fo_object fo_py_group_start(fo_row *row, fo_object match, fo_object group) {
    return fo_py_group_edge(row, match, group, false);
}

FO_INLINE fo_object fo_py_group_end(fo_row *row, fo_object match, fo_object group) {
    return fo_py_group_edge(row, match, group, true);
}

FO_INLINE fo_object fo_py_match_string(fo_row *row, fo_object match) {
    return fo_py_subject(match);
}

/* The text from the end of one match, or the start after None, to the start of the next or the end.
 */
FO_INLINE fo_object fo_py_gap(fo_row *row, fo_object subject, fo_object before, fo_object after) {
    return fo_py_between(subject, before.tag == FO_PY_MATCH ? fo_py_spans(before)->end : 0,
                         after.tag == FO_PY_MATCH ? fo_py_spans(after)->start : subject.size);
}

#endif
