/* python.h: the dialect of Python's `re`, for patterns that are str. */
#ifndef FO_REGEX_PYTHON_H
#define FO_REGEX_PYTHON_H

#include "regex/regex.h"
#include "regex/tree.h"

/* `out` lives in `arena`. FO_UNSUPPORTED for all that Python rejects, and some that it accepts. */
fo_status fo_regex_parse_python(fo_str pattern, int64_t flags, fo_regex_use use, fo_arena *arena,
                                fo_regex_tree *out, fo_error *err);

#endif
