/* backtracker.h: lays out the program that runtime/regex_backtracker.h runs. */
#ifndef FO_REGEX_BACKTRACKER_H
#define FO_REGEX_BACKTRACKER_H

#include "regex/code.h"

/* `out` is empty. */
void fo_backtracker_write(const fo_regex_code *code, const fo_prefix *prefix, fo_buf *out);

#endif
