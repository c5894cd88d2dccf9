/* meetings.h: keeps the lanes of a warp together through a UDF.
 *
 * Lanes that part at a branch are joined again only where all their paths surely cross. A UDF can
 * leave its row from almost any line, so that is the end of the row, and a warp soon runs three
 * lanes at a time. So the code is cut into stretches, with a meeting of the whole warp before each.
 * A jump out of a stretch only notes its target and goes to the next meeting, where a lane either
 * resumes or passes on. A loop turns again once all lanes have reached its end. On a CPU the macros
 * of runtime/segment.h make all of this plain jumps. */
#ifndef FO_EMIT_MEETINGS_H
#define FO_EMIT_MEETINGS_H

#include "ir/ir.h"

typedef struct fo_meetings {
    const fo_ir *ir;
    size_t *stretch; /* of each instruction, and of the end; meeting n comes before stretch n */
    struct fo_label_facts *labels;
} fo_meetings;

/* False if memory runs out. */
bool fo_meetings_plan(const fo_ir *ir, fo_arena *arena, fo_meetings *out);
/* The meeting before instruction `at`, or before the end, if there is one. */
void fo_meetings_emit(const fo_meetings *meetings, size_t at, fo_buf *out);
/* The jump of a lane that has no row. */
void fo_meetings_emit_idle(const fo_meetings *meetings, fo_buf *out);
/* A jump from instruction `at` to `label`, or to the end of the row if that is 0. */
void fo_meetings_emit_jump(const fo_meetings *meetings, size_t at, fo_label label, fo_buf *out);

#endif
