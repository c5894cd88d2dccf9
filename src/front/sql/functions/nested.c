/* nested.c: takes arrays, maps and structs apart, and builds them. */
#include "front/sql/nested.h"

#include "front/sql/function.h"

/* Goes to `end` if the value is null. */
static void skip_null(const fo_sql_call *call, fo_sql_value value, fo_label end) {
    if (value.valid) fo_ir_jump_unless(call->ir, value.valid, end);
}

static fo_sql_value lower_field(const fo_sql_call *call) {
    fo_sql_value parent = fo_sql_arg(call, 0), result = fo_sql_variable(call->sql, call->type);
    size_t index = (size_t)fo_node_int(fo_node_value(call->options, "ordinal"), -1);
    fo_label end = fo_ir_label(call->ir);
    skip_null(call, parent, end);
    fo_sql_assign(call->sql, result, fo_sql_field(call->sql, parent.type, parent.value, index));
    fo_ir_place(call->ir, end);
    return result;
}

static fo_sql_value lower_item_at(const fo_sql_call *call, const char *position) {
    fo_sql_value array = fo_sql_arg(call, 0), index = fo_sql_arg(call, 1);
    if (fo_sql_shape_of(array.type) != FO_ARRAY)
        fo_sql_refuse(call->sql, "%s is not supported for a map", call->sql_name);
    fo_sql_value result = fo_sql_variable(call->sql, call->type);
    fo_label end = fo_ir_label(call->ir);
    skip_null(call, array, end);
    skip_null(call, index, end);
    fo_reg at = fo_ir_call(call->ir, fo_sql_routine(call, position), FO_I32,
                           call->mode == FO_MODE_ANSI ? 0 : end, FO_REGS(array.value, index.value));
    fo_sql_assign(call->sql, result, fo_sql_item(call->sql, call->type, array.value, at));
    fo_ir_place(call->ir, end);
    return result;
}

static fo_sql_value lower_item(const fo_sql_call *call) {
    return lower_item_at(call, "fo_array_position");
}

static fo_sql_value lower_element(const fo_sql_call *call) {
    return lower_item_at(call, "fo_element_position");
}

static fo_sql_value lower_size(const fo_sql_call *call) {
    fo_sql_value parent = fo_sql_arg(call, 0);
    fo_reg size = fo_ir_const(call->ir, FO_I32, -1), array = parent.value;
    fo_label end = fo_ir_label(call->ir);
    skip_null(call, parent, end);
    if (fo_sql_shape_of(parent.type) == FO_MAP)
        array = fo_sql_nested_call(call->sql, "fo_map_keys", FO_TEXT, FO_REGS(array));
    fo_ir_move(call->ir, size,
               fo_sql_nested_call(call->sql, "fo_array_count", FO_I32, FO_REGS(array)));
    fo_ir_place(call->ir, end);
    bool null_has_size = fo_node_int(fo_node_value(call->options, "legacySizeOfNull"), 0);
    return (fo_sql_value){call->type, size, null_has_size ? 0 : parent.valid};
}

/* Names and values take turns. */
static fo_sql_value lower_struct(const fo_sql_call *call) {
    size_t count = call->arg_count / 2;
    fo_sql_value *fields = fo_sql_alloc(call, count * sizeof *fields);
    if (!fields) return fo_sql_variable(call->sql, call->type);
    for (size_t i = 0; i < count; i++) fields[i] = fo_sql_arg(call, 2 * i + 1);
    return (fo_sql_value){call->type, fo_sql_struct_of(call->sql, count, fields), 0};
}

static fo_sql_value lower_array(const fo_sql_call *call) {
    fo_sql_type item = fo_sql_member_of(call->sql, call->type, 0).type;
    fo_sql_draft draft = fo_sql_draft_start(
        call->sql, item, fo_ir_const(call->ir, FO_I32, (int64_t)call->arg_count));
    for (size_t i = 0; i < call->arg_count; i++) {
        fo_sql_value value = fo_sql_arg(call, i);
        fo_sql_draft_set(call->sql, draft, fo_ir_const(call->ir, FO_I32, (int64_t)i), value);
    }
    return (fo_sql_value){call->type, fo_sql_draft_finish(call->sql, draft), 0};
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_LOWERS("GetStructField",    "struct.field", T_ANY,    (T_NESTED),        lower_field,   0,           "A field of a struct."),
    FO_LOWERS("GetArrayItem",      "get",          T_ANY,    (T_NESTED, T_INT), lower_item,    FO_FALLIBLE, "An item of an array, from 0; also array[index]."),
    FO_LOWERS("ElementAt",         "element_at",   T_ANY,    (T_NESTED, T_INT), lower_element, FO_FALLIBLE, "An item of an array, from 1 or from the end; also try_element_at."),
    FO_LOWERS("Size",              "size",         T_INT,    (T_NESTED),        lower_size,    0,           "Counts an array or map; also array_size and cardinality."),
    FO_LOWERS("CreateNamedStruct", "named_struct", T_NESTED, (T_ANY),           lower_struct,  FO_VARIADIC, "Builds a struct; also struct."),
    FO_LOWERS("CreateArray",       "array",        T_NESTED, (T_ANY),           lower_array,   FO_VARIADIC, "Builds an array."),
};
// clang-format on

FO_FAMILY(nested, "Arrays, maps and structs", FO_NESTED_FILE, functions);
