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

/* Drops what no path reaches, and the labels that nothing jumps to. */
static void remove_unreachable(pass_state *s) {
    bool reached = true;
    for (size_t i = 0; i < s->ir->inst_count; i++) {
        const fo_ir_inst *inst = &s->ir->insts[i];
        if (inst->op == FO_IR_LABEL) {
            reached |= s->label_is_used[inst->label];
            s->removed[i] = !s->label_is_used[inst->label];
            continue;
        }
        s->removed[i] = !reached;
        if (reached) s->label_is_used[inst->label] = true;
        if ((fo_ir_ops[inst->op].flags & FO_ENDS) == FO_ENDS) reached = false;
    }
}

/* Drops what only computes a value that nothing later reads. */
static void remove_unread(pass_state *s) {
    for (size_t i = s->ir->inst_count; i-- > 0;) {
        const fo_ir_inst *inst = &s->ir->insts[i];
        bool acts = fo_ir_ops[inst->op].flags & FO_ACTS || inst->routine.flags & FO_FALLIBLE;
        s->removed[i] |= !acts && !s->reg_is_read[inst->result];
        for (size_t a = 0; !s->removed[i] && a < inst->arg_count; a++)
            s->reg_is_read[inst->args[a]] = true;
    }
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
    remove_unreachable(&s);
    remove_unread(&s);
    size_t kept = 0;
    for (size_t i = 0; i < ir->inst_count; i++)
        if (!s.removed[i]) ir->insts[kept++] = ir->insts[i];
    ir->inst_count = kept;
    return fo_ir_verify(ir, err);
}
