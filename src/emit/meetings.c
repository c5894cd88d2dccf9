#include "emit/meetings.h"

typedef struct fo_label_facts {
    size_t at;
    size_t last_loop; /* the last instruction that jumps back to it, or 0 */
    bool resumed;     /* a lane may wait for it at a meeting */
} label_facts;

/* Inside a loop, one meeting a turn is enough, and more would cost more than they save. */
static void cut(fo_meetings *m) {
    const fo_ir *ir = m->ir;
    size_t stretch = 0, loop_end = 0;
    for (size_t at = 0; at < ir->inst_count; at++) {
        const fo_ir_inst *inst = &ir->insts[at];
        size_t own_end = inst->op == FO_IR_LABEL ? m->labels[inst->label].last_loop : 0;
        bool is_lengthy = inst->op == FO_IR_CALL && inst->routine.flags & FO_LENGTHY;
        stretch += own_end || (at && inst[-1].op == FO_IR_LOOP) || (is_lengthy && at > loop_end);
        loop_end = FO_MAX(loop_end, own_end);
        m->stretch[at] = stretch;
    }
    m->stretch[ir->inst_count] = stretch + (ir->insts[ir->inst_count - 1].op == FO_IR_LOOP);
}

static bool leaves_stretch(const fo_meetings *m, size_t at, fo_label label) {
    size_t target = label ? m->labels[label].at : m->ir->inst_count;
    return target < at || m->stretch[target] != m->stretch[at];
}

bool fo_meetings_plan(const fo_ir *ir, fo_arena *arena, fo_meetings *out) {
    *out = (fo_meetings){ir, FO_NEW(arena, size_t, ir->inst_count + 1),
                         FO_NEW(arena, label_facts, ir->label_count + 1)};
    if (!out->stretch || !out->labels) return false;
    for (size_t at = 0; at < ir->inst_count; at++) {
        if (ir->insts[at].op == FO_IR_LABEL) out->labels[ir->insts[at].label].at = at;
        if (ir->insts[at].op == FO_IR_LOOP) out->labels[ir->insts[at].label].last_loop = at;
    }
    cut(out);
    for (size_t at = 0; at < ir->inst_count; at++) {
        fo_label label = ir->insts[at].label;
        if (label) out->labels[label].resumed |= leaves_stretch(out, at, label);
    }
    return true;
}

static void emit_next_meeting(const fo_meetings *m, size_t at, fo_buf *out) {
    if (m->stretch[at] == m->stretch[m->ir->inst_count])
        fo_buf_printf(out, "done");
    else
        fo_buf_printf(out, "meeting%zu", m->stretch[at] + 1);
}

void fo_meetings_emit(const fo_meetings *m, size_t at, fo_buf *out) {
    const fo_ir_inst *insts = m->ir->insts;
    if (m->stretch[at] == (at ? m->stretch[at - 1] : 0)) return;
    fo_buf_printf(out, "    FO_MEET(meeting%zu)\n", m->stretch[at]);
    fo_label head = at && insts[at - 1].op == FO_IR_LOOP ? insts[at - 1].label : 0;
    if (head && m->labels[head].last_loop == at - 1)
        fo_buf_printf(out, "        FO_REPEAT(%u, meeting%zu)\n", head,
                      m->stretch[m->labels[head].at]);
    for (size_t i = at; i < m->ir->inst_count && m->stretch[i] == m->stretch[at]; i++)
        if (insts[i].op == FO_IR_LABEL && m->labels[insts[i].label].resumed)
            fo_buf_printf(out, "        FO_RESUME(%u)\n", insts[i].label);
    fo_buf_printf(out, "        FO_PASS(");
    emit_next_meeting(m, at, out);
    fo_buf_printf(out, ")\n");
}

void fo_meetings_emit_idle(const fo_meetings *m, fo_buf *out) {
    fo_buf_printf(out, m->stretch[m->ir->inst_count] ? "FO_LEAVE(meeting1)" : "goto done");
}

void fo_meetings_emit_jump(const fo_meetings *m, size_t at, fo_label label, fo_buf *out) {
    if (!leaves_stretch(m, at, label)) {
        fo_buf_printf(out, label ? "goto L%u" : "goto done", label);
        return;
    }
    fo_buf_printf(out, label ? "FO_GO(%u, " : "FO_LEAVE(", label);
    emit_next_meeting(m, at, out);
    fo_buf_printf(out, ")");
}
