/* passes.c: what is done to a program between its front end and the emitter. Front ends write
 * plain, wasteful code; these passes shorten it, since the C compiler's time is the user's.
 *
 * A pass keeps each row's outputs and verdict, so a call that may give its row up stays even if
 * nothing reads its result. */
#include "ir/ir.h"

typedef struct pass_state {
    fo_ir *ir;
    bool *removed; /* for each instruction */
    bool *label_is_used, *reg_is_read;
} pass_state;

/* Drops what no path reaches, and the labels that nothing jumps to. Gives true if a loop has
 * reached a label that it had passed, so that it must run again. */
static bool remove_unreachable(pass_state *s) {
    bool reached = true, again = false;
    for (size_t i = 0; i < s->ir->inst_count; i++) {
        const fo_ir_inst *inst = &s->ir->insts[i];
        if (inst->op == FO_IR_LABEL) {
            reached |= s->label_is_used[inst->label];
            s->removed[i] = !s->label_is_used[inst->label];
            continue;
        }
        s->removed[i] = !reached;
        if (!reached) continue;
        again |= inst->op == FO_IR_LOOP && !s->label_is_used[inst->label];
        s->label_is_used[inst->label] = true;
        reached = (fo_ir_ops[inst->op].flags & FO_ENDS) != FO_ENDS;
    }
    return again;
}

static bool is_needed(const pass_state *s, const fo_ir_inst *inst) {
    return fo_ir_ops[inst->op].flags & FO_ACTS || inst->routine.flags & (FO_FALLIBLE | FO_WRITES) ||
           s->reg_is_read[inst->result];
}

/* Drops what only computes a value that nothing reads. */
static void remove_unread(pass_state *s) {
    for (bool learned = true; learned;) {
        learned = false;
        for (size_t i = s->ir->inst_count; i-- > 0;) {
            const fo_ir_inst *inst = &s->ir->insts[i];
            if (s->removed[i] || !is_needed(s, inst)) continue;
            for (size_t a = 0; a < inst->arg_count; a++) {
                learned |= !s->reg_is_read[inst->args[a]];
                s->reg_is_read[inst->args[a]] = true;
            }
        }
    }
    for (size_t i = 0; i < s->ir->inst_count; i++) s->removed[i] |= !is_needed(s, &s->ir->insts[i]);
}

/* Closes the gaps, and drops each jump to the instruction that then follows it. */
static void compact(pass_state *s) {
    fo_ir_inst *insts = s->ir->insts;
    size_t kept = 0;
    for (size_t i = 0; i < s->ir->inst_count; i++) {
        if (s->removed[i]) continue;
        if (kept && insts[i].op == FO_IR_LABEL && insts[kept - 1].op == FO_IR_JUMP &&
            insts[kept - 1].label == insts[i].label)
            kept--;
        insts[kept++] = insts[i];
    }
    s->ir->inst_count = kept;
}

fo_status fo_ir_finish(fo_ir *ir, fo_error *err) {
    if (ir->error.status != FO_OK) {
        *err = ir->error;
        return err->status;
    }
    FO_TRY(fo_ir_verify(ir, err));
    pass_state s = {ir, FO_NEW(ir->arena, bool, ir->inst_count),
                    FO_NEW(ir->arena, bool, ir->label_count + 1),
                    FO_NEW(ir->arena, bool, ir->reg_count + 1)};
    if (!s.removed || !s.label_is_used || !s.reg_is_read)
        return fo_fail(err, FO_NO_MEMORY, "no memory for a stage's code");
    while (remove_unreachable(&s)) continue;
    remove_unread(&s);
    compact(&s);
    if (ir->inst_count > FO_IR_MAX_INSTRUCTIONS)
        return fo_fail(err, FO_UNSUPPORTED, FO_IR_TOO_LARGE, FO_IR_MAX_INSTRUCTIONS);
    return fo_ir_verify(ir, err);
}
