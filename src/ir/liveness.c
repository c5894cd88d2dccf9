#include "ir/liveness.h"

#include <string.h>

static bool ends(const fo_ir_inst *inst) {
    return (fo_ir_ops[inst->op].flags & FO_ENDS) == FO_ENDS;
}

static void forget(const fo_liveness *l) { memset(l->now, 0, l->words * sizeof *l->now); }

/* Turns the set after the instruction into that before it. Gives true if its label's set grew. */
static bool step_back(const fo_liveness *l, const fo_ir_inst *inst) {
    uint64_t *at_label = l->at_label[inst->label], grew = 0;
    if (ends(inst)) forget(l);
    for (size_t w = 0; at_label && w < l->words; w++) {
        if (inst->op == FO_IR_LABEL) {
            grew |= l->now[w] & ~at_label[w];
            at_label[w] |= l->now[w];
        }
        l->now[w] |= at_label[w];
    }
    l->now[inst->result / 64] &= ~(1ULL << inst->result % 64);
    for (size_t a = 0; a < inst->arg_count; a++)
        l->now[inst->args[a] / 64] |= 1ULL << inst->args[a] % 64;
    return grew != 0;
}

bool fo_liveness_find(const fo_ir *ir, size_t first, fo_arena *arena, fo_liveness *out) {
    size_t words = ir->reg_count / 64 + 1;
    *out = (fo_liveness){ir, words, FO_NEW(arena, uint64_t *, ir->label_count + 1),
                         FO_NEW(arena, uint64_t, words)};
    if (!out->at_label || !out->now) return false;
    for (size_t at = first; at < ir->inst_count; at++) {
        if (ir->insts[at].op != FO_IR_LABEL) continue;
        uint64_t *set = FO_NEW(arena, uint64_t, words);
        if (!set) return false;
        out->at_label[ir->insts[at].label] = set;
    }
    for (bool grew = true; grew;) {
        grew = false;
        forget(out);
        for (size_t at = ir->inst_count; at-- > first;) grew |= step_back(out, &ir->insts[at]);
    }
    return true;
}

const uint64_t *fo_liveness_before(const fo_liveness *liveness, size_t at) {
    const fo_ir *ir = liveness->ir;
    size_t last = at;
    while (last + 1 < ir->inst_count && !ends(&ir->insts[last])) last++;
    forget(liveness);
    for (size_t i = last + 1; i-- > at;) step_back(liveness, &ir->insts[i]);
    return liveness->now;
}
