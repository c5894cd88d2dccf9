/* time_pattern.h: compiles a pattern of java.time for runtime/time_pattern.h. */
#ifndef FO_FRONT_SQL_FUNCTIONS_TIME_PATTERN_H
#define FO_FRONT_SQL_FUNCTIONS_TIME_PATTERN_H

#include "base/arena.h"

/* Empty if the pattern, which is followed by a NUL, has anything that is not handled. */
fo_bytes fo_sql_time_pattern(fo_arena *arena, fo_str pattern, bool parsing);

#endif
