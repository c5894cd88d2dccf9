/* prefix.h: works out which bytes start a match, so that a matcher can skip most of a text. */
#ifndef FO_REGEX_PREFIX_H
#define FO_REGEX_PREFIX_H

#include "regex/code.h"

fo_status fo_prefix_of(const fo_regex_code *code, fo_arena *arena, fo_prefix *out, fo_error *err);

#endif
