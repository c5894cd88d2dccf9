#include "front/jvm/unit.h"

#include "front/jvm/crossing.h"
#include "front/jvm/routines.h"
#include "front/sql/nested.h"
#include "regex/regex.h"
#include "runtime/matches.h"

#include <string.h>

enum { MOST_OPERANDS = 8 };

typedef struct pattern {
    fo_reg program, finder;
} pattern;

/* The unit's registers and labels count from 1, and follow those that the program had. */
typedef struct lowering {
    fo_sql_lowering *sql;
    fo_ir *ir;
    size_t first_reg, reg_count, first_label, label_count;
    const fo_sql_value *arguments;
    size_t argument_count;
    pattern *patterns;
    size_t pattern_count;
    fo_reg constants;
    fo_sql_value result;
} lowering;

static size_t checked(const lowering *l, const fo_node *number, size_t first, size_t end) {
    size_t value = (size_t)fo_node_int(number, -1);
    if (value >= first && value < end) return value;
    fo_sql_refuse(l->sql, "its lifted form is malformed");
    return first;
}

static fo_reg reg_of(const lowering *l, const fo_node *number) {
    return (fo_reg)(l->first_reg + checked(l, number, 1, l->reg_count + 1));
}

static fo_reg reg_at(const lowering *l, const fo_node *in, size_t at) {
    return reg_of(l, fo_node_at(in, at));
}

static int64_t number_at(const fo_node *in, size_t at) {
    return fo_node_int(fo_node_at(in, at), 0);
}

static fo_label label_at(const lowering *l, const fo_node *in, size_t at) {
    size_t label = checked(l, fo_node_at(in, at), 0, l->label_count + 1);
    return label ? (fo_label)(l->first_label + label) : 0;
}

static fo_sql_type type_at(const lowering *l, const fo_node *in, size_t at) {
    fo_sql_type type = {0};
    fo_error err;
    if (fo_sql_type_parse(fo_node_at(in, at), &type, &err) != FO_OK)
        fo_sql_refuse(l->sql, "%s", err.message);
    return type;
}

static void *allocate(const lowering *l, size_t count, size_t size) {
    void *memory = fo_arena_array(l->ir->arena, count + 1, size);
    if (!memory) fo_sql_refuse(l->sql, "there is no memory to compile it");
    return memory;
}

/* (NAME [RESULT] [NUMBER] [LABEL] OPERAND...), as the operation's row in ir/ops.def has them. */
static void write_plain(const lowering *l, const fo_node *in, fo_ir_op op) {
    const fo_ir_op_info *info = &fo_ir_ops[op];
    fo_reg operands[MOST_OPERANDS];
    fo_ir_inst inst = {.op = op, .args = operands};
    size_t at = 1;
    if (info->signature[0] != '-') inst.result = reg_at(l, in, at++);
    if (info->flags & FO_NUMBERED) inst.number = number_at(in, at++);
    if (info->flags & FO_LABELLED) inst.label = label_at(l, in, at++);
    while (at < in->count && inst.arg_count < MOST_OPERANDS)
        operands[inst.arg_count++] = reg_at(l, in, at++);
    fo_ir_add(l->ir, inst);
}

static void write_call(lowering *l, const fo_node *in) {
    fo_reg operands[MOST_OPERANDS + 1];
    fo_ir_inst inst = {.op = FO_IR_CALL,
                       .result = reg_at(l, in, 1),
                       .label = label_at(l, in, 2),
                       .routine = fo_jvm_routine(fo_node_name(fo_node_at(in, 3))),
                       .args = operands};
    if (!inst.routine.name) fo_sql_refuse(l->sql, "its lifted form calls an unknown routine");
    for (size_t at = 4; at < in->count && inst.arg_count < MOST_OPERANDS; at++) {
        const fo_node *operand = &in->items[at];
        if (fo_node_is(operand, "pattern")) {
            pattern p = l->patterns[checked(l, fo_node_at(operand, 1), 0, l->pattern_count)];
            operands[inst.arg_count++] = p.program;
            operands[inst.arg_count++] = p.finder;
        } else {
            operands[inst.arg_count++] =
                fo_node_is(operand, "constants") ? l->constants : reg_of(l, operand);
        }
    }
    if ((inst.routine.flags & FO_ALLOCATES) == FO_ALLOCATES)
        l->ir->stack_size = FO_MAX(l->ir->stack_size, FO_IR_USUAL_STACK);
    fo_ir_add(l->ir, inst);
}

static void write_site(lowering *l, const fo_node *in) {
    l->ir->site = fo_arena_cstr(l->ir->arena, fo_str_of(fo_node_name(fo_node_at(in, 1))));
}

static void assign(const lowering *l, const fo_node *in, fo_reg value) {
    fo_ir_move(l->ir, reg_at(l, in, 1), value);
}

static void assign_tagged(const lowering *l, const fo_node *in, fo_sql_value value) {
    assign(l, in, fo_jvm_from_sql(l->ir, value, number_at(in, 2)));
}

static void write_argument(lowering *l, const fo_node *in) {
    assign_tagged(l, in, l->arguments[checked(l, fo_node_at(in, 3), 0, l->argument_count)]);
}

static void write_field(lowering *l, const fo_node *in) {
    size_t index = (size_t)number_at(in, 5);
    assign_tagged(l, in, fo_sql_field(l->sql, type_at(l, in, 3), reg_at(l, in, 4), index));
}

static void write_item(lowering *l, const fo_node *in) {
    assign_tagged(l, in,
                  fo_sql_item(l->sql, type_at(l, in, 3), reg_at(l, in, 4), reg_at(l, in, 5)));
}

static void write_struct(lowering *l, const fo_node *in) {
    fo_sql_type type = type_at(l, in, 2);
    size_t count = fo_sql_member_count(type);
    fo_sql_value *fields = allocate(l, count, sizeof *fields);
    if (!fields) return;
    for (size_t i = 0; i < count; i++)
        fields[i] =
            fo_jvm_to_sql(l->ir, fo_sql_member_of(l->sql, type, i).type, reg_at(l, in, 3 + i));
    assign(l, in, fo_sql_struct_of(l->sql, count, fields));
}

static fo_sql_draft draft_of(const lowering *l, const fo_node *in) {
    return (fo_sql_draft){type_at(l, in, 2), reg_at(l, in, 1)};
}

static void write_draft(lowering *l, const fo_node *in) {
    assign(l, in, fo_sql_draft_start(l->sql, type_at(l, in, 2), reg_at(l, in, 3)).bytes);
}

static void write_put(lowering *l, const fo_node *in) {
    fo_sql_draft draft = draft_of(l, in);
    fo_sql_value item = fo_jvm_to_sql(l->ir, draft.item, reg_at(l, in, 4));
    fo_sql_draft_set(l->sql, draft, reg_at(l, in, 3), item);
}

static void write_finish(lowering *l, const fo_node *in) {
    assign(l, in, fo_sql_draft_finish(l->sql, draft_of(l, in)));
}

static void write_result(lowering *l, const fo_node *in) {
    fo_sql_assign(l->sql, l->result, fo_jvm_to_sql(l->ir, l->result.type, reg_at(l, in, 1)));
}

static const struct {
    const char *name;
    fo_ir_op op;
    void (*write)(lowering *l, const fo_node *in); /* NULL for one of the IR's own operations */
} instructions[] = {
    {"call", .write = write_call},
    {"move", FO_IR_MOVE, NULL},
    {"label", FO_IR_LABEL, NULL},
    {"jump", FO_IR_JUMP, NULL},
    {"if", FO_IR_IF, NULL},
    {"unless", FO_IR_UNLESS, NULL},
    {"const", FO_IR_CONST, NULL},
    {"tag", FO_IR_TAG, NULL},
    {"equal", FO_IR_EQUAL, NULL},
    {"less", FO_IR_LESS, NULL},
    {"or", FO_IR_OR, NULL},
    {"not", FO_IR_NOT, NULL},
    {"convert", FO_IR_CONVERT, NULL},
    {"loop", FO_IR_LOOP, NULL},
    {"defer", FO_IR_DEFER, NULL},
    {"site", .write = write_site},
    {"field", .write = write_field},
    {"argument", .write = write_argument},
    {"item", .write = write_item},
    {"struct", .write = write_struct},
    {"draft", .write = write_draft},
    {"put", .write = write_put},
    {"finish", .write = write_finish},
    {"result", .write = write_result},
};

static void write_instruction(lowering *l, const fo_node *in) {
    for (size_t i = 0; i < FO_COUNT(instructions); i++) {
        if (!fo_node_is(in, instructions[i].name)) continue;
        if (instructions[i].write)
            instructions[i].write(l, in);
        else
            write_plain(l, in, instructions[i].op);
        return;
    }
    fo_sql_refuse(l->sql, "its lifted form has an unknown instruction");
}

static void declare_registers(lowering *l, const char *letters) {
    static const char kinds[] = "ZIJFDT";
    static const fo_rep reps[] = {FO_BOOL, FO_I32, FO_I64, FO_F32, FO_F64, FO_TEXT};
    l->first_reg = l->ir->reg_count;
    for (; *letters; letters++, l->reg_count++) {
        const char *kind = strchr(kinds, *letters);
        fo_ir_register(l->ir, kind ? reps[kind - kinds] : FO_OBJECT);
    }
}

static fo_reg constants_param(const lowering *l, const fo_node *list) {
    const fo_node *bytes = fo_node_at(list, 1);
    size_t size = bytes ? bytes->atom.len : 0, count = 0;
    uint32_t *pointers = allocate(l, fo_node_arity(list), sizeof *pointers);
    if (!size || !pointers) return fo_ir_const(l->ir, FO_TEXT, 0);
    for (; count + 2 < list->count; count++)
        pointers[count] = (uint32_t)checked(l, &list->items[count + 2], 0, size / 8);
    return fo_ir_add_param(l->ir, (fo_ir_param){.rep = FO_TEXT,
                                                .bytes = {(const uint8_t *)bytes->atom.data, size},
                                                .pointers = pointers,
                                                .pointer_count = count});
}

/* ("text" COUNT): the first COUNT groups are wanted. */
static pattern compile_pattern(const lowering *l, const fo_node *description) {
    size_t count = checked(l, fo_node_at(description, 1), 0, UINT16_MAX);
    int32_t *groups = allocate(l, count, sizeof *groups);
    if (l->ir->error.status != FO_OK) return (pattern){0};
    for (size_t i = 0; i < count; i++) groups[i] = (int32_t)i;
    fo_regex regex;
    fo_error err;
    if (fo_regex_compile(description->items[0].atom, (fo_regex_groups){groups, count}, l->ir->arena,
                         &regex, &err) != FO_OK) {
        fo_sql_refuse(l->sql, "%s", err.message);
        return (pattern){0};
    }
    int finder =
        regex.matcher == &fo_regex_automaton ? FO_FIND_BY_AUTOMATON : FO_FIND_BY_BACKTRACKER;
    return (pattern){fo_ir_text_param(l->ir, regex.program), fo_ir_const(l->ir, FO_I32, finder)};
}

fo_sql_value fo_jvm_lower(fo_sql_lowering *sql, const fo_node *unit, size_t count,
                          const fo_sql_value *arguments, fo_sql_type result) {
    lowering l = {.sql = sql,
                  .ir = sql->ir,
                  .arguments = arguments,
                  .argument_count = count,
                  .result = fo_sql_variable(sql, result)};
    const fo_node *patterns = fo_node_find(unit, "patterns");
    l.patterns = allocate(&l, fo_node_arity(patterns), sizeof *l.patterns);
    if (!l.patterns) return l.result;
    FO_EACH_NODE (description, patterns)
        l.patterns[l.pattern_count++] = compile_pattern(&l, description);
    l.constants = constants_param(&l, fo_node_find(unit, "constants"));
    declare_registers(&l, fo_node_name(fo_node_value(unit, "registers")));
    l.first_label = l.ir->label_count;
    l.label_count = checked(&l, fo_node_value(unit, "labels"), 0, INT32_MAX / 2);
    l.ir->label_count += l.label_count;

    const char *site = l.ir->site;
    FO_EACH_NODE (instruction, fo_node_find(unit, "body"))
        if (l.ir->error.status == FO_OK) write_instruction(&l, instruction);
    l.ir->site = site;
    return l.result;
}
