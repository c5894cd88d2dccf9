#include "ir/ir.h"

const char *fo_rep_name(fo_rep rep) {
#define NAME(name, type, label) label,
    static const char *const names[] = {FO_REPS(NAME)};
#undef NAME
    return names[rep];
}

static void print_inst(const fo_ir *ir, const fo_ir_inst *inst, fo_buf *out) {
    if (inst->op == FO_IR_LABEL) {
        fo_buf_printf(out, "L%u:\n", inst->label);
        return;
    }
    fo_buf_printf(out, "    ");
    if (inst->result)
        fo_buf_printf(out, "r%u: %s = ", inst->result, fo_rep_name(fo_ir_rep(ir, inst->result)));
    fo_buf_printf(out, "%s", fo_ir_ops[inst->op].name);
    if (inst->op == FO_IR_CALL) fo_buf_printf(out, " %s", inst->routine.name);
    if (fo_ir_ops[inst->op].flags & FO_NUMBERED)
        fo_buf_printf(out, " %lld", (long long)inst->number);
    for (size_t i = 0; i < inst->arg_count; i++) fo_buf_printf(out, " r%u", inst->args[i]);
    if (inst->label) fo_buf_printf(out, " -> L%u", inst->label);
    fo_buf_printf(out, "\n");
}

void fo_ir_print(const fo_ir *ir, fo_buf *out) {
    for (size_t i = 0; i < ir->inst_count; i++) print_inst(ir, &ir->insts[i], out);
}
