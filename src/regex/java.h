/* java.h: the dialect of java.util.regex. */
#ifndef FO_REGEX_JAVA_H
#define FO_REGEX_JAVA_H

#include "regex/tree.h"

/* `out` lives in `arena`. FO_UNSUPPORTED for all that Java rejects, and some that it accepts. */
fo_status fo_regex_parse_java(fo_str pattern, fo_arena *arena, fo_regex_tree *out, fo_error *err);

#endif
