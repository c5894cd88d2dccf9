#include "emit/emit.h"

#include "emit/meetings.h"
#include "ir/liveness.h"

#include <stdlib.h>
#include <string.h>

static const char *c_type(fo_rep rep) {
#define TYPE(name, type, label) #type,
    static const char *const types[] = {FO_REPS(TYPE)};
#undef TYPE
    return types[rep];
}

static const char *zero_of(fo_rep rep) {
    if (rep == FO_OBJECT) return "fo_object_of(0, 0, 0, 0)";
    return rep == FO_TEXT ? "fo_text_of(NULL, 0)" : "0";
}

/* Takes back the last line, which begins at `line`, if it already stands after `start`. */
static void drop_if_repeated(fo_buf *out, size_t start, size_t line) {
    if (out->failed) return;
    if (!memmem(out->data + start, line - start, out->data + line, out->len - line)) return;
    out->len = line;
    out->data[line] = '\0';
}

static void emit_includes(const fo_ir *ir, fo_buf *out) {
    size_t start = out->len;
    fo_buf_printf(out, "#include \"runtime/segment.h\"\n");
    for (size_t i = 0; i < ir->inst_count; i++) {
        if (ir->insts[i].op != FO_IR_CALL) continue;
        size_t line = out->len;
        fo_buf_printf(out, "#include \"%s\"\n", ir->insts[i].routine.file);
        drop_if_repeated(out, start, line);
    }
}

static void emit_bindings(const fo_ir *ir, fo_buf *out) {
    size_t start = out->len;
    for (size_t i = 0; i < ir->inst_count; i++) {
        fo_ir_op op = ir->insts[i].op;
        if (op != FO_IR_LOAD && op != FO_IR_VALID && op != FO_IR_STORE) continue;
        const char *side = op == FO_IR_STORE ? "output" : "input";
        int number = (int)ir->insts[i].number;
        size_t line = out->len;
        fo_buf_printf(out, "    FO_BIND(fo_column, %s%d, args.%ss[%d]);\n", side, number, side,
                      number);
        drop_if_repeated(out, start, line);
    }
    for (size_t p = 0; p < ir->param_count; p++) {
        const char *type = c_type(ir->params[p].rep);
        fo_buf_printf(out, "    FO_BIND(%s, param%zu, *(const %s *)&args.params[%zu]);\n", type, p,
                      type, p);
    }
}

/* All at the top, because C++ lets no jump pass a declaration. A needless zero would seem to reach
 * a register's readers by way of the meetings, and hide its value from a card's compiler. */
static void emit_registers(const fo_ir *ir, fo_arena *arena, fo_buf *out) {
    bool *used = FO_NEW(arena, bool, ir->reg_count + 1);
    fo_liveness liveness;
    if (!used || !fo_liveness_find(ir, 0, arena, &liveness)) {
        out->failed = true;
        return;
    }
    for (size_t i = 0; i < ir->inst_count; i++) used[ir->insts[i].result] = true;
    const uint64_t *needs_zero = fo_liveness_before(&liveness, 0);
    for (fo_reg reg = 1; reg <= ir->reg_count; reg++) {
        fo_rep rep = fo_ir_rep(ir, reg);
        if (fo_is_live(needs_zero, reg))
            fo_buf_printf(out, "        %s r%u = %s;\n", c_type(rep), reg, zero_of(rep));
        else if (used[reg])
            fo_buf_printf(out, "        %s r%u;\n", c_type(rep), reg);
    }
}

static void emit_leave(const fo_meetings *m, size_t at, fo_buf *out) {
    fo_ir_op op = m->ir->insts[at].op;
    bool gives_up = op != FO_IR_KEEP && op != FO_IR_DROP;
    if (gives_up) fo_buf_printf(out, "FO_GIVE_UP(%zu, ", at);
    fo_meetings_emit_jump(m, at, 0, out);
    if (gives_up) fo_buf_printf(out, ")");
}

static void emit_form(const fo_meetings *m, const fo_ir_inst *inst, const char *form, fo_buf *out) {
    const fo_ir *ir = m->ir;
    size_t at = (size_t)(inst - ir->insts);
    for (const char *mark; (mark = strchr(form, '$')); form = mark + 2) {
        fo_buf_append(out, form, (size_t)(mark - form));
        switch (mark[1]) {
        case 'r': fo_buf_printf(out, "r%u", inst->result); break;
        case 'T': fo_buf_printf(out, "%s", c_type(fo_ir_rep(ir, inst->result))); break;
        case 'n': fo_buf_printf(out, "%lld", (long long)inst->number); break;
        case 'l': fo_meetings_emit_jump(m, at, inst->label, out); break;
        case 'd': emit_leave(m, at, out); break;
        default: fo_buf_printf(out, "r%u", inst->args[mark[1] - '0']);
        }
    }
    fo_buf_append(out, form, strlen(form));
}

static const char *const_form(const fo_ir *ir, const fo_ir_inst *inst) {
    switch (fo_ir_rep(ir, inst->result)) {
    case FO_F32: return "$r = fo_f32_of((uint32_t)$nULL);";
    case FO_F64: return "$r = fo_f64_of($nULL);";
    case FO_TEXT: return "$r = fo_text_of(NULL, 0);";
    case FO_OBJECT: return "$r = fo_object_of($n, 0, 0, 0);";
    default: return inst->number == INT64_MIN ? "$r = INT64_MIN;" : "$r = ($T)$nLL;";
    }
}

#define LEAVE_IF_GIVEN_UP "\n        if (row.verdict != FO_ROW_KEPT) $d;"

static void emit_call(const fo_meetings *m, const fo_ir_inst *inst, fo_buf *out) {
    bool fallible = inst->routine.flags & FO_FALLIBLE;
    fo_buf_printf(out, "r%u = %s(%s", inst->result, inst->routine.name, fallible ? "&row" : "");
    for (size_t i = 0; i < inst->arg_count; i++)
        fo_buf_printf(out, "%sr%u", i || fallible ? ", " : "", inst->args[i]);
    fo_buf_printf(out, ");");
    if (inst->label)
        emit_form(m, inst,
                  "\n        if (row.verdict == FO_ROW_FAILED) { row.verdict = FO_ROW_KEPT; $l; }",
                  out);
    if (fallible) emit_form(m, inst, LEAVE_IF_GIVEN_UP, out);
}

static void emit_store(const fo_meetings *m, const fo_ir_inst *inst, bool allocates, fo_buf *out) {
    fo_rep rep = fo_ir_rep(m->ir, inst->args[0]);
    const char *output = inst->op == FO_IR_STORE ? "output$n" : "args.outputs[$2]";
    emit_form(m, inst, output, out);
    emit_form(m, inst, ".valid[i] = $1;\n", out);
    fo_buf_printf(out, "        FO_VALUES(%s, ", c_type(rep));
    emit_form(m, inst, output, out);
    fo_buf_printf(out, ")[i] = ");
    bool may_be_in_scratch = rep == FO_TEXT && allocates;
    emit_form(m, inst, may_be_in_scratch ? "$1 ? fo_row_keep_text(&args, &row, $0)" : "$1 ? $0",
              out);
    fo_buf_printf(out, " : %s;", zero_of(rep));
    if (may_be_in_scratch) emit_form(m, inst, LEAVE_IF_GIVEN_UP, out);
}

static void emit_instructions(const fo_meetings *m, fo_buf *out) {
    const fo_ir *ir = m->ir;
    fo_buf_printf(out, "        if (!has_row) ");
    fo_meetings_emit_idle(m, out);
    fo_buf_printf(out, ";\n");
    bool allocates = fo_ir_calls(ir, FO_ALLOCATES);
    for (const fo_ir_inst *inst = ir->insts; inst < ir->insts + ir->inst_count; inst++) {
        fo_meetings_emit(m, (size_t)(inst - ir->insts), out);
        fo_buf_printf(out, "%s", inst->op == FO_IR_LABEL ? "    " : "        ");
        switch (inst->op) {
        case FO_IR_LABEL: fo_buf_printf(out, "L%u:;", inst->label); break;
        case FO_IR_CONST: emit_form(m, inst, const_form(ir, inst), out); break;
        case FO_IR_CALL: emit_call(m, inst, out); break;
        case FO_IR_STORE:
        case FO_IR_STORE_AT: emit_store(m, inst, allocates, out); break;
        default: emit_form(m, inst, fo_ir_ops[inst->op].form, out);
        }
        fo_buf_printf(out, "\n");
    }
    fo_meetings_emit(m, ir->inst_count, out);
}

fo_status fo_emit_segment(const fo_ir *ir, fo_buf *out, fo_error *err) {
    fo_arena arena = {0};
    fo_meetings meetings;
    bool planned = fo_meetings_plan(ir, &arena, &meetings);
    emit_includes(ir, out);
    if (ir->stack_size)
        fo_buf_printf(out, "\n#undef FO_STACK_SIZE\n#define FO_STACK_SIZE %d\n", ir->stack_size);
    fo_buf_printf(out, "\nFO_KERNEL(" FO_SEGMENT_KERNEL ") {\n");
    emit_bindings(ir, out);
    fo_buf_printf(
        out, "    fo_object stack[FO_STACK_ITEMS];\n"
             "    fo_tally tally = {0, 0, 0, 0, 0};\n"
             "    FO_EACH_BY_WARP (turn, args.count) {\n"
             "        const bool has_row = turn < args.count;\n"
             "        const int64_t i = has_row && args.rows ? args.rows[turn] : turn;\n"
             "        fo_row row = fo_row_start(&args, &tally, FO_STACK_SIZE ? stack : NULL);\n"
             "        int32_t resume = 0;\n"
             "        uint32_t left_at = 0;\n");
    emit_registers(ir, &arena, out);
    if (planned) emit_instructions(&meetings, out);
    fo_arena_release(&arena);
    fo_buf_printf(out, "    done:\n"
                       "        if (has_row) fo_row_finish(&args, i, &row, left_at, &tally);\n"
                       "    }\n"
                       "    fo_tally_report(&args, &tally);\n"
                       "}\n");
    return out->failed || !planned ? fo_fail(err, FO_NO_MEMORY, "no memory for a kernel's source")
                                   : FO_OK;
}

void fo_emit_rewrite(fo_str source, fo_buf *out) {
    fo_buf_printf(out, "#include \"runtime/rewrite.h\"\n#line 1 \"rewrite\"\n");
    fo_buf_append(out, source.data, source.len);
    fo_buf_printf(out, "\n\n");
}

void fo_emit_rewrite_loop(const fo_rep *arguments, size_t count, fo_rep result, fo_buf *out) {
    fo_buf_printf(out,
                  "#line 1 \"the call of rewrite\"\n"
                  "FO_KERNEL(" FO_SEGMENT_KERNEL ") {\n"
                  "    fo_tally tally = {0, 0, 0, 0, 0};\n"
                  "    FO_EACH (turn, args.count) {\n"
                  "        const int64_t i = args.rows ? args.rows[turn] : turn;\n"
                  "        fo_row row = fo_row_start(&args, &tally, NULL);\n"
                  "        fo_call call = {&row, !fo_call_has_arguments(args.inputs, %zu, i)};\n"
                  "        %s value = call.is_null ? %s : rewrite(&call",
                  count, c_type(result), zero_of(result));
    for (size_t a = 0; a < count; a++)
        fo_buf_printf(out, ", FO_VALUES(%s, args.inputs[%zu])[i]", c_type(arguments[a]), a);
    fo_buf_printf(
        out,
        ");\n%s"
        "        args.outputs[0].valid[i] = fo_call_has_value(&call);\n"
        "        FO_VALUES(%s, args.outputs[0])[i] = fo_call_has_value(&call) ? value : %s;\n"
        "        fo_row_finish(&args, i, &row, 0, &tally);\n"
        "    }\n"
        "    fo_tally_report(&args, &tally);\n"
        "}\n",
        result == FO_TEXT ? "        value = fo_call_keep_text(&args, &call, value);\n" : "",
        c_type(result), zero_of(result));
}
