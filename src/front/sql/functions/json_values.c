/* json_values.c: from_json, to_json and json_tuple, whose code follows the type. */
#include "front/sql/records/record.h"

#include "front/zone.h"
#include "runtime/json.h"

#include <string.h>

#define FILE_NAME "runtime/json_values.h"
#define MAKE(routine, ...) FO_SQL_MAKE(call->sql, FILE_NAME, routine, __VA_ARGS__)

static const fo_sql_type string = {.kind = FO_SQL_STRING};

static fo_reg number(const fo_sql_call *call, int64_t value) {
    return fo_ir_const(call->ir, FO_I32, value);
}
static fo_reg text_of(const fo_sql_call *call, fo_str text) {
    return fo_ir_text_param(call->ir, (fo_bytes){(const uint8_t *)text.data, text.len});
}

static fo_reg refuse_type(const fo_sql_call *call, fo_sql_type type) {
    fo_sql_refuse(call->sql, "%s does not support a %s there", call->sql_name,
                  fo_sql_kind_name(type.kind));
    return 0;
}

static const fo_node *writing(const fo_sql_call *call) {
    return fo_node_find(call->options, "writing");
}

static fo_sql_value lower_from_json(const fo_sql_call *call) {
    fo_sql_reader reader =
        fo_sql_reader_start(call->sql, fo_node_find(call->options, "reading"), 0);
    return (fo_sql_value){call->type,
                          fo_sql_read_document(&reader, call->type, call->values[0].value), 0};
}

static fo_reg read_strings(const fo_sql_call *call, size_t count, fo_reg draft) {
    fo_sql_value *fields = fo_sql_alloc(call, (count + 1) * sizeof *fields);
    for (size_t i = 0; fields && i < count; i++) {
        fo_reg spelling = FO_SQL_CALL(call->sql, FILE_NAME, fo_spelling_at, FO_TEXT, draft,
                                      number(call, (int64_t)i));
        fo_reg valid = FO_SQL_CALL(call->sql, FILE_NAME, fo_is_spelled, FO_BOOL, spelling);
        fields[i] = (fo_sql_value){string, fo_ir_const(call->ir, FO_TEXT, 0), valid};
        fo_label end = fo_ir_label(call->ir);
        fo_ir_jump_unless(call->ir, valid, end);
        fo_ir_move(call->ir, fields[i].value, MAKE(fo_json_to_string, spelling));
        fo_ir_place(call->ir, end);
    }
    return fields ? fo_sql_struct_of(call->sql, count, fields) : 0;
}

/* The result is an array of one struct, or null for a document that is no object. */
static fo_sql_value lower_json_tuple(const fo_sql_call *call) {
    fo_sql_lowering *sql = call->sql;
    fo_sql_type row = fo_sql_member_of(sql, call->type, 0).type;
    fo_sql_draft names =
        fo_sql_draft_start(sql, string, number(call, (int64_t)call->arg_count - 1));
    for (size_t i = 1; i < call->arg_count; i++) {
        fo_sql_constant_arg(call, i, "name");
        for (size_t earlier = 1; earlier < i; earlier++)
            if (fo_node_equal(&call->args[earlier], &call->args[i]))
                fo_sql_refuse(sql, "json_tuple has a name twice");
        fo_sql_draft_set(sql, names, number(call, (int64_t)i - 1), fo_sql_arg(call, i));
    }
    fo_sql_value result = fo_sql_variable(sql, call->type);
    fo_label end = fo_ir_label(call->ir);
    fo_reg draft = FO_SQL_TRY(sql, FILE_NAME, fo_json_fields, FO_TEXT, end, call->values[0].value,
                              names.bytes);
    fo_sql_value fields = {row, read_strings(call, call->arg_count - 1, draft), 0};
    fo_sql_assign(sql, result, fo_sql_as_array(call, fo_sql_list(sql, row, &fields, 1, 1)));
    fo_ir_place(call->ir, end);
    return result;
}

static fo_reg write_value(const fo_sql_call *call, fo_sql_type type, fo_reg value);

static fo_reg write_or_null(const fo_sql_call *call, fo_sql_value value) {
    fo_reg text = text_of(call, fo_str_of("null"));
    fo_label end = fo_ir_label(call->ir);
    if (value.valid) fo_ir_jump_unless(call->ir, value.valid, end);
    fo_ir_move(call->ir, text, write_value(call, value.type, value.value));
    fo_ir_place(call->ir, end);
    return text;
}

static fo_reg write_name(const fo_sql_call *call, fo_str name) {
    char *quoted = fo_sql_alloc(call, name.len + 2);
    if (!quoted) return 0;
    for (size_t i = 0; i < name.len; i++)
        if (fo_json_needs_escape((uint8_t)name.data[i]))
            fo_sql_refuse(call->sql, "%s has a name that needs escapes", call->sql_name);
    memcpy(quoted + 1, name.data, name.len);
    quoted[0] = quoted[name.len + 1] = '"';
    return text_of(call, (fo_str){quoted, name.len + 2});
}

/* These two give a draft of the members. */
static fo_reg write_fields(const fo_sql_call *call, fo_sql_value parent) {
    size_t count = fo_sql_member_count(parent.type);
    bool skips_nulls = fo_node_int(fo_node_value(writing(call), "ignoreNullFields"), 0);
    fo_sql_draft parts = fo_sql_draft_start(call->sql, string, number(call, (int64_t)count));
    for (size_t i = 0; i < count; i++) {
        fo_sql_value field = fo_sql_field(call->sql, parent.type, parent.value, i);
        fo_reg name = write_name(call, fo_sql_member_of(call->sql, parent.type, i).name),
               text = write_or_null(call, field);
        fo_sql_value member = {string, MAKE(fo_json_member, name, text),
                               skips_nulls ? field.valid : 0};
        fo_sql_draft_set(call->sql, parts, number(call, (int64_t)i), member);
    }
    return parts.bytes;
}

static fo_reg write_items(const fo_sql_call *call, fo_sql_value parent) {
    fo_sql_lowering *sql = call->sql;
    bool is_map = fo_sql_shape_of(parent.type) == FO_MAP;
    fo_sql_items keys = fo_sql_items_of(sql, parent, 0),
                 items = is_map ? fo_sql_items_of(sql, parent, 1) : keys;
    fo_reg count = fo_sql_count(sql, items);
    fo_sql_draft parts = fo_sql_draft_start(sql, string, count);
    fo_sql_loop loop = fo_sql_loop_start(sql, count);
    fo_reg text = write_or_null(call, fo_sql_at(sql, items, loop.index));
    if (is_map) {
        if (!(1U << keys.type.kind & (T_STRING | T_INTEGRAL))) refuse_type(call, keys.type);
        fo_reg key = fo_sql_at(sql, keys, loop.index).value;
        if (keys.type.kind != FO_SQL_STRING) key = MAKE(fo_print_integer, key);
        fo_reg name = MAKE(fo_json_quote, key);
        text = MAKE(fo_json_member, name, text);
    }
    fo_sql_draft_set(sql, parts, loop.index, (fo_sql_value){string, text, 0});
    fo_sql_turn_end(sql, loop);
    return parts.bytes;
}

static fo_reg write_nested(const fo_sql_call *call, fo_sql_value parent) {
    fo_sql_shape shape = fo_sql_shape_of(parent.type);
    fo_reg parts = shape == FO_STRUCT ? write_fields(call, parent) : write_items(call, parent);
    fo_sql_joints joints = {.separator = text_of(call, fo_str_of(","))};
    joints.open = text_of(call, fo_str_of(shape == FO_ARRAY ? "[" : "{"));
    joints.close = text_of(call, fo_str_of(shape == FO_ARRAY ? "]" : "}"));
    return fo_sql_join(call->sql, parts, joints);
}

/* What goes between quotes. */
static fo_reg write_text(const fo_sql_call *call, fo_sql_type type, fo_reg value) {
    if (type.kind == FO_SQL_STRING) return value;
    if (type.kind == FO_SQL_BINARY) return MAKE(fo_json_of_bytes, value);
    const fo_node *format = fo_node_find(writing(call), fo_sql_kind_name(type.kind));
    if (!format)
        return type.kind == FO_SQL_DATE ? MAKE(fo_print_date, value) : refuse_type(call, type);
    fo_reg pattern = fo_sql_time_format(call->sql, type, format, false);
    if (type.kind == FO_SQL_TIMESTAMP)
        return MAKE(fo_format_time, value, pattern,
                    fo_zone_param(call->ir, fo_node_find(writing(call), "zone")));
    fo_sql_call in_utc = {.ir = call->ir};
    fo_reg zone = fo_sql_zone(&in_utc);
    return type.kind == FO_SQL_DATE ? MAKE(fo_json_of_date, value, pattern, zone)
                                    : MAKE(fo_format_time, value, pattern, zone);
}

static fo_reg write_value(const fo_sql_call *call, fo_sql_type type, fo_reg value) {
    if (1U << type.kind & T_INTEGRAL) return MAKE(fo_print_integer, value);
    if (1U << type.kind & T_REAL)
        return MAKE(fo_json_of_real, value, fo_sql_bits_of(call->sql, type));
    switch (type.kind) {
    case FO_SQL_BOOLEAN: return MAKE(fo_print_boolean, value);
    case FO_SQL_DECIMAL:
        return MAKE(fo_print_decimal_legacy, value, fo_sql_digits_of(call->sql, type));
    case FO_SQL_NESTED: return write_nested(call, (fo_sql_value){type, value, 0});
    default: return MAKE(fo_json_quote, write_text(call, type, value));
    }
}

static fo_sql_value lower_to_json(const fo_sql_call *call) {
    return (fo_sql_value){call->type, write_nested(call, call->values[0]), 0};
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_LOWERS("JsonToStructs", "from_json",  T_NESTED, (T_STRING),           lower_from_json,  FO_STRICT,                     "Of numbers, strings, booleans, dates, timestamps and nested types, with the options of JSON files. Spark answers for a document that is not standard JSON."),
    FO_LOWERS("StructsToJson", "to_json",    T_STRING, (T_NESTED),           lower_to_json,    FO_STRICT,                     "Of those types and binaries, with ignoreNullFields and the options for times."),
    FO_LOWERS("JsonTuple",     "json_tuple", T_ARRAY,  (T_STRING, T_STRING), lower_json_tuple, FO_STRICT_FIRST | FO_VARIADIC, "The names are constants."),
};
// clang-format on

FO_FAMILY(json_value, "JSON and URLs", FILE_NAME, functions);
