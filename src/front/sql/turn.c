#include "front/sql/turn.h"

/* Which of a loop's own registers it may read before it has written them in this turn. */
typedef struct survey {
    size_t *first_jump; /* to each label, or 0 */
    size_t *writes;     /* a stack of those that every path to this point has made */
    size_t write_count;
    bool *is_written, *is_stale;
} survey;

static void visit(survey *s, const fo_ir *ir, size_t at) {
    const fo_ir_inst *inst = &ir->insts[at];
    size_t *jump = &s->first_jump[inst->label];
    if (inst->op == FO_IR_LABEL) {
        while (*jump && s->write_count && s->writes[s->write_count - 1] >= *jump)
            s->is_written[ir->insts[s->writes[--s->write_count]].result] = false;
        return;
    }
    if (!*jump) *jump = at;
    for (size_t a = 0; a < inst->arg_count; a++)
        s->is_stale[inst->args[a]] |= !s->is_written[inst->args[a]];
    if (s->is_written[inst->result]) return;
    s->is_written[inst->result] = true;
    s->writes[s->write_count++] = at;
}

static void clear_registers(fo_sql_lowering *sql, fo_sql_loop loop, fo_arena *arena) {
    fo_ir *ir = sql->ir;
    survey s = {FO_NEW(arena, size_t, ir->label_count + 1), FO_NEW(arena, size_t, ir->inst_count),
                0, FO_NEW(arena, bool, ir->reg_count + 1), FO_NEW(arena, bool, ir->reg_count + 1)};
    if (!s.first_jump || !s.writes || !s.is_written || !s.is_stale) {
        fo_sql_refuse(sql, "there is no memory to compile it");
        return;
    }
    size_t at = ir->inst_count - 1;
    while (ir->insts[at].op != FO_IR_LABEL || ir->insts[at].label != loop.top) at--;
    for (; at < ir->inst_count; at++) visit(&s, ir, at);
    for (fo_reg reg = loop.index + 1; reg <= ir->reg_count; reg++)
        if (s.is_stale[reg]) fo_ir_add(ir, (fo_ir_inst){.op = FO_IR_CONST, .result = reg});
}

void fo_sql_turn_end(fo_sql_lowering *sql, fo_sql_loop loop) {
    fo_arena arena = {0};
    if (sql->ir->error.status == FO_OK) clear_registers(sql, loop, &arena);
    fo_arena_release(&arena);
    fo_sql_loop_end(sql, loop);
}
