/* nested.c: takes arrays, maps and structs apart, and builds them. */
#include "front/sql/items.h"

static size_t ordinal_of(const fo_sql_call *call) {
    return (size_t)fo_node_int(fo_node_value(call->options, "ordinal"), -1);
}

static fo_sql_value lower_field(const fo_sql_call *call) {
    return fo_sql_field(call->sql, call->values[0].type, call->values[0].value, ordinal_of(call));
}

static fo_sql_value lower_fields(const fo_sql_call *call) {
    fo_sql_items structs = fo_sql_items_of(call->sql, call->values[0], 0);
    return fo_sql_as_array(call, fo_sql_fields(call->sql, structs, ordinal_of(call)));
}

static fo_sql_value lower_item(const fo_sql_call *call) {
    fo_sql_value result = fo_sql_variable(call->sql, call->type);
    fo_reg array = call->values[0].value;
    fo_reg index = fo_ir_convert(call->ir, FO_I32, call->values[1].value);
    fo_label end = fo_ir_label(call->ir);
    fo_reg at = fo_ir_call(call->ir, (fo_routine){call->file, call->function->routine, FO_FALLIBLE},
                           FO_I32, call->mode == FO_MODE_ANSI ? 0 : end, FO_REGS(array, index));
    fo_sql_assign(call->sql, result, fo_sql_item(call->sql, call->type, array, at));
    fo_ir_place(call->ir, end);
    return result;
}

static fo_sql_value lower_value(const fo_sql_call *call) {
    fo_sql_value map = call->values[0];
    fo_reg at = fo_sql_find(call, fo_sql_items_of(call->sql, map, 0), call->values[1]);
    return fo_sql_at_any(call->sql, fo_sql_items_of(call->sql, map, 1), at);
}

static fo_sql_value lower_size(const fo_sql_call *call) {
    fo_sql_value parent = fo_sql_arg(call, 0);
    fo_reg size = fo_ir_const(call->ir, FO_I32, -1), array = parent.value;
    fo_label end = fo_ir_label(call->ir);
    if (parent.valid) fo_ir_jump_unless(call->ir, parent.valid, end);
    if (fo_sql_shape_of(parent.type) == FO_MAP)
        array = fo_sql_nested_call(call->sql, "fo_map_keys", FO_TEXT, FO_REGS(array));
    fo_ir_move(call->ir, size, fo_sql_count(call->sql, (fo_sql_items){.array = array}));
    fo_ir_place(call->ir, end);
    bool null_has_size = fo_node_int(fo_node_value(call->options, "legacySizeOfNull"), 0);
    return (fo_sql_value){call->type, size, null_has_size ? 0 : parent.valid};
}

/* Every `stride`th argument, the last one among them; NULL if the call was refused. */
static fo_sql_value *lower_args(const fo_sql_call *call, size_t stride) {
    size_t count = call->arg_count / stride;
    fo_sql_value *values = fo_sql_alloc(call, (count + 1) * sizeof *values);
    for (size_t i = 0; values && i < count; i++) values[i] = fo_sql_arg(call, (i + 1) * stride - 1);
    return values;
}

/* Names and values take turns. */
static fo_sql_value lower_struct(const fo_sql_call *call) {
    const fo_sql_value *fields = lower_args(call, 2);
    if (!fields) return fo_sql_variable(call->sql, call->type);
    return (fo_sql_value){call->type, fo_sql_struct_of(call->sql, call->arg_count / 2, fields), 0};
}

static fo_sql_value lower_array(const fo_sql_call *call) {
    const fo_sql_value *items = lower_args(call, 1);
    if (!items) return fo_sql_variable(call->sql, call->type);
    fo_sql_type item = fo_sql_member_of(call->sql, call->type, 0).type;
    return fo_sql_as_array(call, fo_sql_list(call->sql, item, items, call->arg_count, 1));
}

/* Whether the keys are a few constants that differ, as most are, and so need no check. */
static bool has_sound_keys(const fo_sql_call *call, fo_sql_type key) {
    enum { FEW = 200 };
    if ((T_REAL | T_NESTED) >> key.kind & 1 || call->arg_count > FEW) return false;
    for (size_t i = 0; i < call->arg_count; i += 2) {
        if (!fo_sql_literal(&call->args[i])) return false;
        for (size_t j = 0; j < i; j += 2)
            if (fo_node_equal(fo_sql_literal(&call->args[i]), fo_sql_literal(&call->args[j])))
                return false;
    }
    return true;
}

static fo_sql_value lower_map(const fo_sql_call *call) {
    const fo_sql_value *args = lower_args(call, 1);
    if (!args) return fo_sql_variable(call->sql, call->type);
    fo_sql_items sides[2];
    for (size_t side = 0; side < 2; side++)
        sides[side] = fo_sql_list(call->sql, fo_sql_member_of(call->sql, call->type, side).type,
                                  args + side, call->arg_count / 2, 2);
    return has_sound_keys(call, sides[0].type) ? fo_sql_as_map(call, sides[0], sides[1])
                                               : fo_sql_build_map(call, sides[0], sides[1]);
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_LOWERS("GetStructField",       "struct.field", T_ANY,    (T_STRUCT),            lower_field,  FO_STRICT,   "A field of a struct, or of each in an array."),
    FO_LOWERS("GetArrayStructFields", "struct.field", T_ARRAY,  (T_ARRAY),             lower_fields, FO_STRICT,   ""),
    FO_ADAPTS("GetArrayItem",         "get",          T_ANY,    (T_ARRAY, T_INTEGRAL), lower_item,   fo_array_position,   FO_STRICT, "An item of an array, from 0; also array[index]."),
    FO_ADAPTS("ElementAt",            "element_at",   T_ANY,    (T_ARRAY, T_INT),      lower_item,   fo_element_position, FO_STRICT, "An item, from 1 or from the end, or a key's value; also try_element_at and map[key]."),
    FO_LOWERS("ElementAt",            "element_at",   T_ANY,    (T_MAP, T_ANY),        lower_value,  FO_STRICT,   ""),
    FO_LOWERS("GetMapValue",          "element_at",   T_ANY,    (T_MAP, T_ANY),        lower_value,  FO_STRICT,   ""),
    FO_LOWERS("Size",                 "size",         T_INT,    (T_ARRAY | T_MAP),     lower_size,   0,           "Counts items; also array_size and cardinality."),
    FO_LOWERS("CreateNamedStruct",    "named_struct", T_STRUCT, (T_ANY),               lower_struct, FO_VARIADIC, "Builds a struct; also struct, withField and dropFields."),
    FO_LOWERS("CreateArray",          "array",        T_ARRAY,  (T_ANY),               lower_array,  FO_VARIADIC, "Builds an array."),
    FO_LOWERS("CreateMap",            "map",          T_MAP,    (T_ANY),               lower_map,    FO_VARIADIC, "Builds a map. Spark answers for a key of -0.0, here and in other maps."),
};
// clang-format on

FO_FAMILY(nested, "Arrays, maps and structs", FO_NESTED_FILE, functions);
