/* automaton.h: builds the tagged DFA that runtime/regex_automaton.h runs. */
#ifndef FO_REGEX_AUTOMATON_H
#define FO_REGEX_AUTOMATON_H

#include "regex/code.h"

/* Appends the program for regular `code`, using `arena` for its work. FO_UNSUPPORTED if it would
 * be too large or take too long to build. */
fo_status fo_automaton_write(const fo_regex_code *code, const fo_prefix *prefix, fo_arena *arena,
                             fo_buf *out, fo_error *err);

#endif
