#include "ir/ir.h"

#include <stdlib.h>
#include <string.h>

static bool is_register(const fo_ir *ir, fo_reg reg) { return reg >= 1 && reg <= ir->reg_count; }

/* `shared` is the register that fixed the signature's T or N, or 0. */
static bool fits(const fo_ir *ir, char letter, fo_reg reg, fo_reg *shared) {
    if (letter == '-') return reg == 0;
    if (!is_register(ir, reg)) return false;
    fo_rep rep = fo_ir_rep(ir, reg);
    if (letter == 'b') return rep == FO_BOOL;
    if ((letter == '#' || letter == 'N') && (rep == FO_TEXT || rep == FO_OBJECT)) return false;
    if (letter != 'T' && letter != 'N') return true;
    if (!*shared) *shared = reg;
    return rep == fo_ir_rep(ir, *shared);
}

static bool is_float(fo_rep rep) { return rep == FO_F32 || rep == FO_F64; }

static const char *type_fault(const fo_ir *ir, const fo_ir_inst *inst) {
    const char *signature = fo_ir_ops[inst->op].signature;
    bool open_ended = signature[1] == '*';
    fo_reg shared = 0;
    if (!fits(ir, signature[0], inst->result, &shared)) return "has a result of the wrong type";
    if (!open_ended && inst->arg_count != strlen(signature) - 1)
        return "has the wrong number of operands";
    for (size_t i = 0; i < inst->arg_count; i++)
        if (!fits(ir, signature[open_ended ? 1 : i + 1], inst->args[i], &shared))
            return "has an operand of the wrong type";
    fo_rep result = fo_ir_rep(ir, inst->result);
    if (inst->op == FO_IR_CONVERT && is_float(fo_ir_rep(ir, inst->args[0])) && !is_float(result) &&
        result != FO_BOOL)
        return "converts a float to an integer";
    if (inst->op == FO_IR_PARAM &&
        ((size_t)inst->number >= ir->param_count || ir->params[inst->number].rep != result))
        return "does not match its parameter";
    return NULL;
}

static const char *label_fault(const fo_ir *ir, const fo_ir_inst *inst, bool *placed_later) {
    if (!inst->label) return fo_ir_ops[inst->op].flags & FO_LABELLED ? "lacks a label" : NULL;
    if (inst->label > ir->label_count) return "has an unknown label";
    if (inst->op == FO_IR_CALL && !(inst->routine.flags & FO_FALLIBLE))
        return "handles a failure that cannot happen";
    if (inst->op == FO_IR_LOOP) return placed_later[inst->label] ? "loops forwards" : NULL;
    if (inst->op != FO_IR_LABEL)
        return placed_later[inst->label] ? NULL : "jumps to a label that does not follow it";
    if (placed_later[inst->label]) return "places a label twice";
    placed_later[inst->label] = true;
    return NULL;
}

fo_status fo_ir_verify(const fo_ir *ir, fo_error *err) {
    size_t at = ir->inst_count;
    if (at == 0 || (fo_ir_ops[ir->insts[at - 1].op].flags & FO_ENDS) != FO_ENDS)
        return fo_fail(err, FO_INVALID, "the IR runs past its end");
    bool *placed_later = calloc(ir->label_count + 1, sizeof *placed_later);
    if (!placed_later) return fo_fail(err, FO_NO_MEMORY, "no memory to check a stage's code");
    const char *fault = NULL;
    while (!fault && at > 0) {
        fault = type_fault(ir, &ir->insts[--at]);
        if (!fault) fault = label_fault(ir, &ir->insts[at], placed_later);
    }
    free(placed_later);
    if (!fault) return FO_OK;
    return fo_fail(err, FO_INVALID, "instruction %zu of the IR, %s, %s", at,
                   fo_ir_ops[ir->insts[at].op].name, fault);
}
