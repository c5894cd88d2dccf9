/* nested_cast.c: casts arrays, maps and structs, to others and to strings. Each member is cast by
 * the row for its own types. */
#include "front/sql/items.h"

#include <string.h>

static fo_node word(const char *text) { return (fo_node){.atom = fo_str_of(text)}; }

static fo_node list_of(const fo_sql_call *call, size_t count, const fo_node *items) {
    fo_node *kept = fo_sql_alloc(call, count * sizeof *items);
    if (!kept) return (fo_node){0};
    return (fo_node){.items = memcpy(kept, items, count * sizeof *items), .count = count};
}

/* A cast has a zone only if it involves an instant. */
static fo_node options_for(const fo_sql_call *call, fo_sql_type from, fo_sql_type to) {
    fo_node options = list_of(call, call->options->count, call->options->items);
    if ((1U << from.kind | 1U << to.kind) & (T_TIMESTAMP | T_NESTED)) return options;
    for (size_t i = 0; i < options.count; i++)
        if (fo_node_is(&options.items[i], "zone")) options.items[i] = word("unzoned");
    return options;
}

/* Lowers (call NAME TYPE OPTIONS (member TYPE)), where the last is known to be `value`. */
static fo_sql_value convert(const fo_sql_call *call, const char *name, fo_sql_value value,
                            fo_sql_type to) {
    fo_sql_lowering *sql = call->sql;
    if (call->ir->error.status != FO_OK) return fo_sql_variable(sql, to);
    fo_node member[] = {word("member"), *value.type.shape};
    fo_node parts[] = {word("call"), word(name), *to.shape, options_for(call, value.type, to),
                       list_of(call, FO_COUNT(member), member)};
    fo_node expression = list_of(call, FO_COUNT(parts), parts);
    if (!expression.count) return fo_sql_variable(sql, to);
    struct fo_sql_known *before = sql->known;
    fo_sql_bind(sql, &expression.items[FO_COUNT(parts) - 1], value);
    fo_sql_value result = fo_sql_lower_call(sql, &expression);
    sql->known = before;
    return result;
}

/* Whether they differ only in names and in what may be null. */
static bool has_same_bytes(fo_sql_lowering *sql, fo_sql_type a, fo_sql_type b) {
    if (sql->ir->error.status != FO_OK) return true;
    if (a.kind != FO_SQL_NESTED) return fo_node_equal(a.shape, b.shape);
    for (size_t i = 0; i < fo_sql_member_count(a); i++)
        if (!has_same_bytes(sql, fo_sql_member_of(sql, a, i).type,
                            fo_sql_member_of(sql, b, i).type))
            return false;
    return true;
}

static fo_sql_value cast_member(const fo_sql_call *call, fo_sql_value value, size_t index) {
    fo_sql_member to = fo_sql_member_of(call->sql, call->type, index);
    if (has_same_bytes(call->sql, value.type, to.type)) return value;
    fo_sql_value result = convert(call, "Cast", value, to.type);
    if (to.required) fo_sql_defer_unless(call->sql, fo_sql_is_valid(call->sql, result));
    return result;
}

static fo_sql_items cast_items(const fo_sql_call *call, size_t member) {
    fo_sql_lowering *sql = call->sql;
    fo_sql_items items = fo_sql_items_of(sql, call->values[0], member);
    fo_sql_type to = fo_sql_member_of(sql, call->type, member).type;
    if (has_same_bytes(sql, items.type, to)) return items;
    fo_sql_mapping each = fo_sql_mapping_start(sql, to, fo_sql_count(sql, items));
    fo_sql_value item = fo_sql_at(sql, items, each.loop.index);
    return fo_sql_mapping_end(sql, each, cast_member(call, item, member));
}

static fo_sql_value lower_array(const fo_sql_call *call) {
    return fo_sql_as_array(call, cast_items(call, 0));
}

/* Spark does not look for keys that have become equal. */
static fo_sql_value lower_map(const fo_sql_call *call) {
    if (has_same_bytes(call->sql, call->values[0].type, call->type)) return call->values[0];
    fo_sql_items keys = cast_items(call, 0);
    return fo_sql_as_map(call, keys, cast_items(call, 1));
}

static fo_sql_value lower_struct(const fo_sql_call *call) {
    fo_sql_value from = call->values[0];
    size_t count = fo_sql_member_count(call->type);
    fo_sql_value *fields = fo_sql_alloc(call, count * sizeof *fields);
    if (!fields || has_same_bytes(call->sql, from.type, call->type)) return from;
    for (size_t i = 0; i < count; i++)
        fields[i] = cast_member(call, fo_sql_field(call->sql, from.type, from.value, i), i);
    return (fo_sql_value){call->type, fo_sql_struct_of(call->sql, count, fields), 0};
}

static fo_reg text(const fo_sql_call *call, const char *constant) {
    return fo_ir_text_param(call->ir, (fo_bytes){(const uint8_t *)constant, strlen(constant)});
}

/* As a Cast or a ToPrettyString, whichever the call is. */
static fo_sql_value print(const fo_sql_call *call, fo_sql_value value) {
    return convert(call, call->function->name, value, call->type);
}

static fo_sql_joints joints_of(const fo_sql_call *call, const char *separator, const char *open,
                               const char *close) {
    return (fo_sql_joints){text(call, separator), text(call, "null"), text(call, open),
                           text(call, close)};
}

static fo_reg print_fields(const fo_sql_call *call, fo_sql_value parent) {
    fo_sql_lowering *sql = call->sql;
    size_t count = fo_sql_member_count(parent.type);
    fo_sql_draft parts =
        fo_sql_draft_start(sql, call->type, fo_ir_const(call->ir, FO_I32, (int64_t)count));
    for (size_t i = 0; i < count; i++) {
        fo_sql_value part = print(call, fo_sql_field(sql, parent.type, parent.value, i));
        fo_sql_draft_set(sql, parts, fo_ir_const(call->ir, FO_I32, (int64_t)i), part);
    }
    return parts.bytes;
}

static fo_sql_value print_entry(const fo_sql_call *call, fo_sql_value map, fo_reg index) {
    fo_sql_lowering *sql = call->sql;
    fo_sql_draft parts = fo_sql_draft_start(sql, call->type, fo_ir_const(call->ir, FO_I32, 2));
    for (size_t side = 0; side < 2; side++) {
        fo_sql_value part = print(call, fo_sql_at(sql, fo_sql_items_of(sql, map, side), index));
        fo_sql_draft_set(sql, parts, fo_ir_const(call->ir, FO_I32, (int64_t)side), part);
    }
    return (fo_sql_value){call->type,
                          fo_sql_join(sql, parts.bytes, joints_of(call, " -> ", "", "")), 0};
}

static fo_reg print_items(const fo_sql_call *call, fo_sql_value parent) {
    fo_sql_lowering *sql = call->sql;
    fo_sql_items items = fo_sql_items_of(sql, parent, 0);
    fo_reg count = fo_sql_count(sql, items);
    fo_sql_draft parts = fo_sql_draft_start(sql, call->type, count);
    fo_sql_loop loop = fo_sql_loop_start(sql, count);
    fo_sql_draft_set(sql, parts, loop.index,
                     fo_sql_shape_of(parent.type) == FO_MAP
                         ? print_entry(call, parent, loop.index)
                         : print(call, fo_sql_at(sql, items, loop.index)));
    fo_sql_turn_end(sql, loop);
    return parts.bytes;
}

static fo_sql_value print_nested(const fo_sql_call *call, fo_sql_value parent) {
    fo_sql_shape shape = fo_sql_shape_of(parent.type);
    fo_reg parts = shape == FO_STRUCT ? print_fields(call, parent) : print_items(call, parent);
    fo_sql_joints joints =
        joints_of(call, ", ", shape == FO_ARRAY ? "[" : "{", shape == FO_ARRAY ? "]" : "}");
    return (fo_sql_value){call->type, fo_sql_join(call->sql, parts, joints), 0};
}

static fo_sql_value lower_string(const fo_sql_call *call) {
    return print_nested(call, call->values[0]);
}

static fo_sql_value print_pretty(const fo_sql_call *call, fo_sql_value value) {
    if (value.type.kind == FO_SQL_NESTED) return print_nested(call, value);
    if (value.type.kind != FO_SQL_BINARY) return convert(call, "Cast", value, call->type);
    fo_reg hex = FO_SQL_MAKE(call->sql, "runtime/print_bytes.h", fo_print_bytes, value.value);
    return (fo_sql_value){call->type, hex, 0};
}

static fo_sql_value lower_pretty(const fo_sql_call *call) {
    fo_sql_value value = fo_sql_arg(call, 0);
    fo_reg result = text(call, "NULL");
    fo_label end = fo_ir_label(call->ir);
    fo_ir_jump_unless(call->ir, fo_sql_is_valid(call->sql, value), end);
    fo_ir_move(call->ir, result, print_pretty(call, value).value);
    fo_ir_place(call->ir, end);
    return (fo_sql_value){call->type, result, 0};
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_LOWERS("Cast",           "cast", T_ARRAY,  (T_ARRAY),  lower_array,  FO_STRICT, "Casts each member."),
    FO_LOWERS("Cast",           "cast", T_MAP,    (T_MAP),    lower_map,    FO_STRICT, ""),
    FO_LOWERS("Cast",           "cast", T_STRUCT, (T_STRUCT), lower_struct, FO_STRICT, ""),
    FO_LOWERS("Cast",           "cast", T_STRING, (T_NESTED), lower_string, FO_STRICT, "Members between brackets; also what show prints, of any type."),
    FO_LOWERS("ToPrettyString", "",     T_STRING, (T_ANY),    lower_pretty, 0,         "Spark puts this around what it shows."),
};
// clang-format on

FO_FAMILY(nested_cast, "Casts", NULL, functions);
