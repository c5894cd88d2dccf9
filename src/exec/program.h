/* program.h: a segment, lowered and emitted. A process does this once for all of a stage's tasks,
 * and for the planner. Any thread may use a program; only its `needs` change. */
#ifndef FO_EXEC_PROGRAM_H
#define FO_EXEC_PROGRAM_H

#include "device/module.h"
#include "front/sql/segment.h"

/* The memory that its rows have needed so far, from which the next batch of any task starts. */
typedef struct fo_program_needs {
    _Atomic int64_t scratch_size, heap_per_row;
} fo_program_needs;

typedef struct fo_program {
    fo_segment_plan plan;
    fo_buf source; /* empty unless the plan computes */
    fo_program_needs *needs;
} fo_program;

fo_status fo_program_get(fo_str description, const fo_program **out, fo_error *err);
/* Starts to compile it, if nobody has. */
fo_status fo_program_start(const fo_program *program, fo_device *device, fo_module **out,
                           fo_error *err);
/* The work of compiling it, in IR instructions. A wide kernel counts for more than it has. */
int fo_program_size(const fo_program *program);
void fo_program_release(const fo_program *program); /* accepts NULL */

#endif
