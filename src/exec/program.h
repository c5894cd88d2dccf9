/* program.h: a segment, lowered and emitted. A process does this once for all of a stage's tasks,
 * and for the planner. A program does not change, and any thread may use it. */
#ifndef FO_EXEC_PROGRAM_H
#define FO_EXEC_PROGRAM_H

#include "front/sql/segment.h"

typedef struct fo_program {
    fo_segment_plan plan;
    fo_buf source; /* empty unless the plan computes */
} fo_program;

fo_status fo_program_get(fo_str description, const fo_program **out, fo_error *err);
void fo_program_release(const fo_program *program); /* accepts NULL */

#endif
