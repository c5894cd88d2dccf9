/* regex.h: what the two matchers share. Each has three routines, for a program that
 * fo_regex_compile made for it, and any of them may give up its row:
 *
 *   bool find(fo_row *, fo_text program, fo_text s, int32_t from, fo_span *spans)
 *       Matcher.find from byte `from`, where a character starts. Anchors and lookbehind see all of
 *       `s`. After a match, `spans` has an item for each wanted group.
 *   bool test(fo_row *, fo_text program, fo_text s)
 *       rlike, for a program with no wanted group.
 *   fo_text extract(fo_row *, fo_text program, fo_text s)
 *       regexp_extract, for a program with one: a view of `s`, empty if the group is unmatched. */
#ifndef FO_RUNTIME_REGEX_H
#define FO_RUNTIME_REGEX_H

#include "runtime/bits.h"
#include "runtime/row.h"

/* Byte offsets; both are -1 for a group that took no part in the match. */
typedef struct fo_span {
    int32_t start, end;
} fo_span;

#endif
