#include "ir/ir.h"

const fo_ir_op_info fo_ir_ops[] = {
#define FO_OP(name, signature, flags, form) {#name, signature, flags, form},
#include "ir/ops.def"
#undef FO_OP
};

/* The array with room for one more item, or NULL once the program has failed. */
static void *grow(fo_ir *ir, void *items, size_t count, size_t size) {
    if (ir->error.status != FO_OK) return NULL;
    if (count == FO_IR_MAX_WRITTEN) {
        fo_error_set(&ir->error, FO_UNSUPPORTED, FO_IR_TOO_LARGE, FO_IR_MAX_INSTRUCTIONS);
        return NULL;
    }
    void *grown = fo_arena_grow(ir->arena, items, count, size);
    if (!grown) fo_error_set(&ir->error, FO_NO_MEMORY, "no memory for a stage's code");
    return grown;
}

fo_reg fo_ir_register(fo_ir *ir, fo_rep rep) {
    fo_rep *regs = grow(ir, ir->regs, ir->reg_count, sizeof *regs);
    if (!regs) return 0;
    ir->regs = regs;
    regs[ir->reg_count++] = rep;
    return (fo_reg)ir->reg_count;
}

fo_label fo_ir_label(fo_ir *ir) { return (fo_label)++ir->label_count; }

fo_rep fo_ir_rep(const fo_ir *ir, fo_reg reg) { return reg ? ir->regs[reg - 1] : FO_BOOL; }

fo_reg fo_ir_add(fo_ir *ir, fo_ir_inst inst) {
    fo_ir_inst *insts = grow(ir, ir->insts, ir->inst_count, sizeof *insts);
    if (!insts) return 0;
    ir->insts = insts;
    inst.args = fo_arena_copy(ir->arena, inst.args, inst.arg_count * sizeof *inst.args);
    if (!inst.args) {
        fo_error_set(&ir->error, FO_NO_MEMORY, "no memory for a stage's code");
        return 0;
    }
    if (!inst.site) inst.site = ir->site;
    insts[ir->inst_count++] = inst;
    return inst.result;
}

static fo_reg compute(fo_ir *ir, fo_ir_op op, fo_rep rep, size_t count, const fo_reg *args) {
    return fo_ir_add(
        ir, (fo_ir_inst){
                .op = op, .result = fo_ir_register(ir, rep), .arg_count = count, .args = args});
}

fo_reg fo_ir_const(fo_ir *ir, fo_rep rep, int64_t number) {
    return fo_ir_add(
        ir, (fo_ir_inst){.op = FO_IR_CONST, .result = fo_ir_register(ir, rep), .number = number});
}

fo_reg fo_ir_add_param(fo_ir *ir, fo_ir_param param) {
    fo_ir_param *params = grow(ir, ir->params, ir->param_count, sizeof *params);
    if (!params) return 0;
    ir->params = params;
    params[ir->param_count] = param;
    return fo_ir_add(ir, (fo_ir_inst){.op = FO_IR_PARAM,
                                      .result = fo_ir_register(ir, param.rep),
                                      .number = (int64_t)ir->param_count++});
}

fo_reg fo_ir_number_param(fo_ir *ir, fo_rep rep, fo_i128 number) {
    return fo_ir_add_param(ir, (fo_ir_param){.rep = rep, .number = number});
}

fo_reg fo_ir_text_param(fo_ir *ir, fo_bytes bytes) {
    return fo_ir_add_param(ir, (fo_ir_param){.rep = FO_TEXT, .bytes = bytes});
}

fo_reg fo_ir_convert(fo_ir *ir, fo_rep rep, fo_reg value) {
    return compute(ir, fo_ir_rep(ir, value) == rep ? FO_IR_MOVE : FO_IR_CONVERT, rep,
                   FO_REGS(value));
}

fo_reg fo_ir_not(fo_ir *ir, fo_reg value) {
    return compute(ir, FO_IR_NOT, FO_BOOL, FO_REGS(value));
}

fo_reg fo_ir_test(fo_ir *ir, fo_ir_op op, fo_reg a, fo_reg b) {
    return compute(ir, op, FO_BOOL, FO_REGS(a, b));
}

fo_reg fo_ir_select(fo_ir *ir, fo_reg condition, fo_reg yes, fo_reg no) {
    return compute(ir, FO_IR_SELECT, fo_ir_rep(ir, yes), FO_REGS(condition, yes, no));
}

fo_reg fo_ir_call(fo_ir *ir, fo_routine routine, fo_rep result, fo_label on_failure, size_t count,
                  const fo_reg *args) {
    return fo_ir_add(ir, (fo_ir_inst){.op = FO_IR_CALL,
                                      .result = fo_ir_register(ir, result),
                                      .label = on_failure,
                                      .arg_count = count,
                                      .args = args,
                                      .routine = routine});
}

void fo_ir_move(fo_ir *ir, fo_reg to, fo_reg from) {
    fo_ir_add(ir, (fo_ir_inst){.op = FO_IR_MOVE, .result = to, .arg_count = 1, .args = &from});
}

static void control(fo_ir *ir, fo_ir_op op, fo_label label, const fo_reg *condition) {
    fo_ir_add(ir, (fo_ir_inst){
                      .op = op, .label = label, .arg_count = condition != NULL, .args = condition});
}

void fo_ir_place(fo_ir *ir, fo_label label) { control(ir, FO_IR_LABEL, label, NULL); }
void fo_ir_jump(fo_ir *ir, fo_label label) { control(ir, FO_IR_JUMP, label, NULL); }
void fo_ir_loop(fo_ir *ir, fo_label earlier) { control(ir, FO_IR_LOOP, earlier, NULL); }
void fo_ir_end(fo_ir *ir, fo_ir_op op) { control(ir, op, 0, NULL); }

void fo_ir_jump_if(fo_ir *ir, fo_reg condition, fo_label label) {
    control(ir, FO_IR_IF, label, &condition);
}

void fo_ir_jump_unless(fo_ir *ir, fo_reg condition, fo_label label) {
    control(ir, FO_IR_UNLESS, label, &condition);
}

bool fo_ir_calls(const fo_ir *ir, unsigned flags) {
    for (size_t i = 0; i < ir->inst_count; i++)
        if (ir->insts[i].op == FO_IR_CALL && (ir->insts[i].routine.flags & flags) == flags)
            return true;
    return false;
}
