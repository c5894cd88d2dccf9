/* regex.h: compiles a Java or Python pattern to a program for the matchers in runtime/.
 *
 * Patterns are untrusted, and the time and memory that one takes to compile are bounded.
 * docs/regex.md lists what compiles and the limits. */
#ifndef FO_REGEX_REGEX_H
#define FO_REGEX_REGEX_H

#include "base/arena.h"
#include "base/status.h"

/* A set of groups to capture, where group 0 is the whole match. The empty set asks only whether
 * there is a match. The numbers ascend, and a program reports the groups in that order. */
typedef struct fo_regex_groups {
    const int32_t *numbers;
    size_t count;
} fo_regex_groups;

/* A runtime file and the names of its routines, which runtime/regex.h describes. */
typedef struct fo_regex_matcher {
    const char *file, *find, *test, *extract;
} fo_regex_matcher;

extern const fo_regex_matcher fo_regex_automaton, fo_regex_backtracker;

typedef struct fo_regex {
    fo_bytes program;    /* holds no pointer; a copy must start on a 16-byte boundary */
    int32_t group_count; /* in the pattern, as Matcher.groupCount gives it */
    const fo_regex_matcher *matcher;
    const fo_str *group_names; /* from group 0; only for Python */
} fo_regex;

/* `out` lives in `arena` and keeps nothing of `pattern`. FO_UNSUPPORTED for a pattern that Java
 * rejects, one that JDK 17 to 25 may answer differently from us, and a group that it lacks. */
fo_status fo_regex_compile(fo_str pattern, fo_regex_groups wanted, fo_arena *arena, fo_regex *out,
                           fo_error *err);

/* The same, but never an automaton, so that each matcher can be checked on every pattern. */
fo_status fo_regex_compile_backtracker(fo_str pattern, fo_regex_groups wanted, fo_arena *arena,
                                       fo_regex *out, fo_error *err);

/* What Python's search, match, fullmatch and finditer look for. */
typedef enum fo_regex_use {
    FO_REGEX_FIRST,
    FO_REGEX_PREFIX,
    FO_REGEX_WHOLE,
    FO_REGEX_EVERY
} fo_regex_use;

/* The same for a pattern of Python's `re`, from 3.10 to 3.14, with its flags. All groups are
 * wanted. */
fo_status fo_regex_compile_python(fo_str pattern, int64_t flags, fo_regex_use use, fo_arena *arena,
                                  fo_regex *out, fo_error *err);

#endif
