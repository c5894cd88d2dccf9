#include "front/sql/nested.h"

#include "runtime/nested.h"

enum { FIRST_MEMBER = 2 }; /* (nested SHAPE MEMBER...) */

#define CALL(routine, result, ...) fo_sql_nested_call(sql, #routine, result, FO_REGS(__VA_ARGS__))
#define ALLOCATE(routine, ...)                                                                     \
    fo_ir_call(sql->ir, (fo_routine){FO_NESTED_FILE, #routine, FO_ALLOCATES}, FO_TEXT, 0,          \
               FO_REGS(__VA_ARGS__))

fo_sql_shape fo_sql_shape_of(fo_sql_type type) {
    const fo_node *name = type.kind == FO_SQL_NESTED ? fo_node_at(type.shape, 1) : NULL;
    if (fo_node_is(name, "array")) return FO_ARRAY;
    if (fo_node_is(name, "map")) return FO_MAP;
    return fo_node_is(name, "struct") || fo_sql_is_vector(type) ? FO_STRUCT : FO_SCALAR;
}

bool fo_sql_is_vector(fo_sql_type type) {
    return type.kind == FO_SQL_NESTED && fo_node_is(fo_node_at(type.shape, 1), "vector");
}

size_t fo_sql_member_count(fo_sql_type type) {
    static const size_t counts[] = {[FO_SCALAR] = 0, [FO_ARRAY] = 1, [FO_MAP] = 2};
    fo_sql_shape shape = fo_sql_shape_of(type);
    return shape == FO_STRUCT ? type.shape->count - FIRST_MEMBER : counts[shape];
}

fo_sql_member fo_sql_member_of(fo_sql_lowering *sql, fo_sql_type type, size_t index) {
    fo_sql_member member = {0};
    const fo_node *node =
        index < fo_sql_member_count(type) ? fo_node_at(type.shape, FIRST_MEMBER + index) : NULL;
    if (node && node->count && fo_sql_shape_of(type) == FO_STRUCT) {
        member.name = node->items[0].atom;
        node = fo_node_at(node, 1);
    }
    member.required = fo_node_is(node, "required");
    fo_error err;
    if (fo_sql_type_parse(member.required ? fo_node_at(node, 1) : node, &member.type, &err) !=
        FO_OK)
        fo_sql_refuse(sql, "%s", err.message);
    return member;
}

fo_reg fo_sql_nested_call(fo_sql_lowering *sql, const char *routine, fo_rep result, size_t count,
                          const fo_reg *args) {
    return fo_ir_call(sql->ir, (fo_routine){FO_NESTED_FILE, routine, 0}, result, 0, count, args);
}

static fo_reg number(fo_sql_lowering *sql, size_t value) {
    return fo_ir_const(sql->ir, FO_I32, (int64_t)value);
}

static bool varies(fo_sql_type type) {
    return fo_sql_type_rep(type) == FO_TEXT || fo_sql_type_rep(type) == FO_I128;
}

int fo_sql_fixed_width(fo_sql_type type) {
    if (varies(type)) return 0;
    return type.kind == FO_SQL_VOID ? 8 : fo_rep_width(fo_sql_type_rep(type));
}

static fo_reg width_of(fo_sql_lowering *sql, fo_sql_type type) {
    return number(sql, varies(type) ? 8 : (size_t)fo_sql_fixed_width(type));
}

/* A null's word is zero or locates nothing, so it is safe to read. */
static fo_reg from_word(fo_sql_lowering *sql, fo_sql_type type, fo_reg parent, fo_reg word) {
    fo_rep rep = fo_sql_type_rep(type);
    switch (rep) {
    case FO_TEXT: return CALL(fo_located_text, rep, parent, word);
    case FO_I128: return CALL(fo_located_wide, rep, parent, word);
    case FO_F32: return CALL(fo_word_to_f32, rep, word);
    case FO_F64: return CALL(fo_word_to_f64, rep, word);
    case FO_BOOL: return fo_ir_convert(sql->ir, rep, fo_ir_convert(sql->ir, FO_I8, word));
    default: return fo_ir_convert(sql->ir, rep, word);
    }
}

static fo_reg to_word(fo_sql_lowering *sql, fo_sql_value value) {
    switch (fo_sql_type_rep(value.type)) {
    case FO_F32: return CALL(fo_word_of_f32, FO_I64, value.value);
    case FO_F64: return CALL(fo_word_of_f64, FO_I64, value.value);
    default: return fo_ir_convert(sql->ir, FO_I64, value.value);
    }
}

/* Empty for a null. */
static fo_reg to_bytes(fo_sql_lowering *sql, fo_sql_value value) {
    bool is_wide = fo_sql_type_rep(value.type) == FO_I128;
    fo_reg bytes = is_wide ? ALLOCATE(fo_wide_digits, value.value) : value.value;
    return fo_ir_select(sql->ir, fo_sql_is_valid(sql, value), bytes,
                        fo_ir_const(sql->ir, FO_TEXT, 0));
}

fo_sql_value fo_sql_field(fo_sql_lowering *sql, fo_sql_type type, fo_reg bytes, size_t index) {
    fo_sql_type field = fo_sql_member_of(sql, type, index).type;
    fo_reg count = number(sql, fo_sql_member_count(type)), at = number(sql, index);
    fo_reg value = from_word(sql, field, bytes, CALL(fo_field_word, FO_I64, bytes, count, at));
    return (fo_sql_value){field, value, CALL(fo_field_is_valid, FO_BOOL, bytes, at)};
}

fo_sql_value fo_sql_item(fo_sql_lowering *sql, fo_sql_type item, fo_reg array, fo_reg index) {
    fo_reg word = CALL(fo_item_word, FO_I64, array, width_of(sql, item), index);
    fo_reg value = from_word(sql, item, array, word);
    return (fo_sql_value){item, value, CALL(fo_item_is_valid, FO_BOOL, array, index)};
}

static fo_reg least_room(fo_sql_lowering *sql, fo_sql_type field) {
    return number(sql, fo_sql_type_rep(field) == FO_I128 ? FO_WIDE_ROOM : 0);
}

fo_reg fo_sql_struct_of(fo_sql_lowering *sql, size_t count, const fo_sql_value *fields) {
    fo_reg *bytes = FO_NEW(sql->ir->arena, fo_reg, count);
    if (!bytes) {
        fo_sql_refuse(sql, "there is no memory to compile it");
        return 0;
    }
    fo_reg varying = fo_ir_const(sql->ir, FO_I64, 0), total = number(sql, count);
    for (size_t i = 0; i < count; i++) {
        if (!varies(fields[i].type)) continue;
        bytes[i] = to_bytes(sql, fields[i]);
        varying = CALL(fo_add_room, FO_I64, varying, bytes[i], least_room(sql, fields[i].type));
    }
    fo_reg self = ALLOCATE(fo_struct_start, total, varying);
    for (size_t i = 0; i < count; i++) {
        fo_sql_type type = fields[i].type;
        fo_reg at = number(sql, i), valid = fo_sql_is_valid(sql, fields[i]);
        fo_reg content = varies(type) ? bytes[i] : to_word(sql, fields[i]);
        fo_reg size = varies(type) ? least_room(sql, type) : width_of(sql, type);
        self = fo_sql_nested_call(sql, varies(type) ? "fo_field_set_bytes" : "fo_field_set_word",
                                  FO_TEXT, FO_REGS(self, total, at, valid, content, size));
    }
    return self;
}

fo_sql_draft fo_sql_draft_start(fo_sql_lowering *sql, fo_sql_type item, fo_reg count) {
    return (fo_sql_draft){item, varies(item)
                                    ? ALLOCATE(fo_draft_start, count)
                                    : ALLOCATE(fo_array_start, count, width_of(sql, item))};
}

void fo_sql_draft_set(fo_sql_lowering *sql, fo_sql_draft draft, fo_reg index, fo_sql_value value) {
    fo_reg valid = fo_sql_is_valid(sql, value), self = draft.bytes;
    fo_reg content = varies(draft.item) ? to_bytes(sql, value) : to_word(sql, value);
    fo_ir_move(sql->ir, self,
               varies(draft.item) ? CALL(fo_draft_set, FO_TEXT, self, index, valid, content)
                                  : CALL(fo_item_set_word, FO_TEXT, self, index, valid, content,
                                         width_of(sql, draft.item)));
}

fo_reg fo_sql_draft_finish(fo_sql_lowering *sql, fo_sql_draft draft) {
    return varies(draft.item) ? ALLOCATE(fo_draft_finish, draft.bytes) : draft.bytes;
}

fo_sql_loop fo_sql_loop_start(fo_sql_lowering *sql, fo_reg count) {
    fo_sql_loop loop = {.index = number(sql, 0), .top = fo_ir_label(sql->ir)};
    loop.end = fo_ir_label(sql->ir);
    fo_ir_place(sql->ir, loop.top);
    fo_ir_jump_unless(sql->ir, fo_ir_test(sql->ir, FO_IR_LESS, loop.index, count), loop.end);
    return loop;
}

void fo_sql_loop_end(fo_sql_lowering *sql, fo_sql_loop loop) {
    fo_ir_move(sql->ir, loop.index, CALL(fo_next_index, FO_I32, loop.index));
    fo_ir_add(sql->ir, (fo_ir_inst){.op = FO_IR_LOOP, .label = loop.top});
    fo_ir_place(sql->ir, loop.end);
}
