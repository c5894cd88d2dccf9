/* udf_result.c: the routines test every tag at run time, so what is known of a result's type only
 * chooses lighter ones. Each conversion gives a register, or jumps to `if_null`. */
#include "front/sql/udf.h"

static fo_sql_value to_member(fo_udf *udf, fo_sql_member member, fo_py_value value) {
    fo_sql_value result = fo_udf_result(udf, member.type, value);
    if (member.required) fo_sql_defer_unless(&udf->sql, result.valid);
    return result;
}

/* Printing a container is much code, which a UDF that also returns strings is spared. */
static fo_py_value printed_by_python(fo_udf *udf, fo_py_value value) {
    fo_py_tags others = PY_LIST | PY_TUPLE | PY_DICT | PY_DATE | PY_DATETIME | PY_DECIMAL;
    fo_py_tags tags = PY_INT | PY_FLOAT | PY_NUMPY_SCALAR | (value.type.tags & PY_STR ? 0 : others);
    if (!(value.type.tags & tags)) return value;
    fo_py_value result = {0}, printable = {value.reg, fo_py_only(udf->py, value.type, tags)};
    fo_py_give(udf->py, &result, (fo_py_value){value.reg, fo_py_only(udf->py, value.type, ~tags)});
    fo_label end = fo_ir_label(udf->sql.ir);
    fo_ir_jump_unless(udf->sql.ir, fo_py_test_tags(udf->py, value, tags), end);
    fo_py_give(udf->py, &result, FO_PY_OP(udf->py, "str", {printable, NULL}));
    fo_ir_place(udf->sql.ir, end);
    return result;
}

/* Arrow takes a NumPy scalar of the type's own kind. The JVM can unpickle none. */
static fo_py_value without_numpy(fo_udf *udf, fo_py_tag wanted, fo_py_value value) {
    if (!udf->is_arrow || !(value.type.tags & PY_NUMPY_SCALAR)) return value;
    value.reg = fo_udf_call(udf, "runtime/python/numpy.h", "fo_np_plain_if", FO_OBJECT,
                            FO_REGS(value.reg, fo_udf_number(udf, wanted)));
    return value;
}

static fo_reg to_scalar(fo_udf *udf, fo_sql_type type, fo_py_value value, fo_label if_null) {
    const fo_udf_scalar *scalar = fo_udf_scalar_of(type);
    fo_reg is_arrow = fo_udf_flag(udf, udf->is_arrow);
    value = without_numpy(udf, scalar->tag, value);
    if (type.kind == FO_SQL_STRING && udf->is_arrow) value = printed_by_python(udf, value);
    if (type.kind == FO_SQL_STRING && value.type.tags & (PY_BOOL | PY_INT | PY_FLOAT | PY_LIST))
        return fo_udf_run(udf, "runtime/python/udf_text.h", "fo_udf_to_text", FO_TEXT, if_null,
                          FO_REGS(value.reg, is_arrow));
    fo_reg plain =
        fo_ir_call(udf->sql.ir, (fo_routine){scalar->file, scalar->to_sql, FO_FALLIBLE},
                   scalar->rep, if_null, FO_REGS(value.reg, fo_udf_detail(udf, type), is_arrow));
    return fo_ir_convert(udf->sql.ir, fo_sql_type_rep(type), plain);
}

static fo_reg item_at(fo_udf *udf, fo_reg sequence, fo_reg index) {
    return fo_udf_call(udf, FO_UDF_FILE, "fo_udf_item", FO_OBJECT, FO_REGS(sequence, index));
}

/* `sequence.type` is that of its items. */
static fo_reg array_of(fo_udf *udf, fo_sql_member member, fo_py_value sequence, fo_py_tags accepted,
                       fo_label if_null) {
    fo_reg count = fo_udf_run(udf, FO_UDF_FILE, "fo_udf_count", FO_I32, if_null,
                              FO_REGS(sequence.reg, fo_udf_number(udf, accepted)));
    fo_sql_draft draft = fo_sql_draft_start(&udf->sql, member.type, count);
    fo_sql_loop loop = fo_sql_loop_start(&udf->sql, count);
    fo_py_value item = {item_at(udf, sequence.reg, loop.index), sequence.type};
    fo_sql_draft_set(&udf->sql, draft, loop.index, to_member(udf, member, item));
    fo_sql_loop_end(&udf->sql, loop);
    return fo_sql_draft_finish(&udf->sql, draft);
}

static fo_reg to_array(fo_udf *udf, fo_sql_type type, fo_py_value value, fo_label if_null) {
    fo_py_tags accepted = udf->is_arrow ? PY_LIST : PY_LIST | PY_TUPLE;
    value.type = fo_py_items_of(udf->py, fo_py_only(udf->py, value.type, accepted));
    return array_of(udf, fo_sql_member_of(&udf->sql, type, 0), value, accepted, if_null);
}

static fo_py_type values_of(const fo_udf *udf, fo_py_type type) {
    fo_py_type values = {0};
    FO_EACH_ORIGIN (origin, udf->py, &type)
        if (origin->tag == FO_PY_DICT) values = fo_py_union(values, origin->value);
    return values;
}

static fo_reg to_map(fo_udf *udf, fo_sql_type type, fo_py_value value, fo_label if_null) {
    fo_py_tag key = fo_udf_scalar_of(fo_sql_member_of(&udf->sql, type, 0).type)->tag;
    fo_reg java = fo_udf_number(udf, fo_node_int(fo_node_value(udf->options, "java"), 0));
    fo_reg entries = fo_udf_run(
        udf, FO_UDF_DICT_FILE, "fo_udf_entries", FO_OBJECT, if_null,
        FO_REGS(value.reg, fo_udf_number(udf, key), java, fo_udf_flag(udf, udf->is_arrow)));
    fo_reg arrays[2];
    for (size_t half = 0; half < FO_COUNT(arrays); half++) {
        fo_py_value items = {fo_udf_call(udf, FO_UDF_DICT_FILE, "fo_udf_half", FO_OBJECT,
                                         FO_REGS(entries, fo_udf_number(udf, (int64_t)half))),
                             half ? values_of(udf, value.type) : fo_py_vague(1U << key)};
        arrays[half] = array_of(udf, fo_sql_member_of(&udf->sql, type, half), items, PY_TUPLE, 0);
    }
    return fo_udf_run(udf, FO_NESTED_FILE, "fo_map_of", FO_TEXT, 0, FO_COUNT(arrays), arrays);
}

static fo_py_type type_at(const fo_udf *udf, fo_py_type type, size_t index) {
    fo_py_type found = fo_py_union(values_of(udf, type), fo_py_vague(PY_NONE));
    FO_EACH_ORIGIN (origin, udf->py, &type)
        if (PY_SEQUENCE >> origin->tag & 1)
            found = fo_py_union(found,
                                index < origin->field_count ? origin->fields[index] : origin->item);
    return found;
}

static fo_reg field_at(fo_udf *udf, fo_py_value value, size_t index, fo_str name) {
    fo_reg at = fo_udf_number(udf, (int64_t)index);
    if (!(value.type.tags & PY_DICT)) return item_at(udf, value.reg, at);
    fo_reg key = fo_ir_text_param(udf->sql.ir, (fo_bytes){(const uint8_t *)name.data, name.len});
    return fo_udf_run(udf, FO_UDF_DICT_FILE, "fo_udf_named_field", FO_OBJECT, 0,
                      FO_REGS(value.reg, at, key));
}

/* A Row gives its fields by position, whatever their names. */
static fo_reg to_struct(fo_udf *udf, fo_sql_type type, fo_py_value value, fo_label if_null) {
    if (fo_sql_is_vector(type))
        value = fo_py_call_apart(udf->py, type.shape, "vector.to_sql", 1,
                                 &(fo_py_argument){value, NULL});
    size_t count = fo_sql_member_count(type);
    fo_sql_value *fields = fo_py_memo(udf->py, type.shape, count * sizeof *fields);
    fo_reg accepted = fo_udf_number(udf, udf->is_arrow ? PY_TUPLE | PY_RECORD : PY_SEQUENCE);
    bool by_name = value.type.tags & PY_DICT;
    value.reg = fo_udf_run(udf, by_name ? FO_UDF_DICT_FILE : FO_UDF_FILE,
                           by_name ? "fo_udf_named_fields" : "fo_udf_fields", FO_OBJECT, if_null,
                           FO_REGS(value.reg, accepted, fo_udf_number(udf, (int64_t)count)));
    for (size_t i = 0; i < count; i++) {
        fo_sql_member member = fo_sql_member_of(&udf->sql, type, i);
        fo_py_value field = {field_at(udf, value, i, member.name), type_at(udf, value.type, i)};
        fields[i] = to_member(udf, member, field);
    }
    return fo_sql_struct_of(&udf->sql, count, fields);
}

fo_sql_value fo_udf_result(fo_udf *udf, fo_sql_type type, fo_py_value value) {
    static fo_reg (*const conversions[])(fo_udf *, fo_sql_type, fo_py_value, fo_label) = {
        [FO_SCALAR] = to_scalar, [FO_ARRAY] = to_array, [FO_MAP] = to_map, [FO_STRUCT] = to_struct};
    fo_ir *ir = udf->sql.ir;
    ir->site = "converting a UDF's result to its declared type";
    fo_sql_value result = {type, fo_ir_register(ir, fo_sql_type_rep(type)),
                           fo_udf_flag(udf, false)};
    fo_label end = fo_ir_label(ir);
    fo_reg converted = conversions[fo_sql_shape_of(type)](udf, type, value, end);
    fo_sql_assign(&udf->sql, result, (fo_sql_value){type, converted, 0});
    fo_ir_place(ir, end);
    return result;
}
