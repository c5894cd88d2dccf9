/* udf_argument.c: an array becomes a list, a map a dict, and a struct a Row. The description of a
 * nested type is the key of its origin. */
#include "front/sql/udf.h"

#define NESTED(routine, result, ...)                                                               \
    fo_sql_nested_call(&udf->sql, #routine, result, FO_REGS(__VA_ARGS__))

static fo_py_value from_scalar(fo_udf *udf, fo_sql_value value) {
    const fo_udf_scalar *scalar = fo_udf_scalar_of(value.type);
    fo_reg plain = fo_ir_convert(udf->sql.ir, scalar->rep, value.value);
    fo_reg detail = fo_udf_detail(udf, value.type), is_arrow = fo_udf_flag(udf, udf->is_arrow);
    fo_routine to_python = {scalar->file, scalar->to_python, FO_FALLIBLE};
    fo_reg object =
        fo_ir_call(udf->sql.ir, to_python, FO_OBJECT, 0, FO_REGS(plain, detail, is_arrow));
    return (fo_py_value){object, fo_py_vague(1U << scalar->tag)};
}

static void set_item(fo_udf *udf, fo_reg self, fo_reg index, fo_reg item) {
    fo_ir_move(
        udf->sql.ir, self,
        fo_udf_call(udf, FO_UDF_FILE, "fo_udf_set_item", FO_OBJECT, FO_REGS(self, index, item)));
}

/* A list of an array's items, whose type is added to `items`. */
static fo_reg list_of(fo_udf *udf, fo_sql_member member, fo_reg array, fo_py_type *items) {
    fo_reg count = NESTED(fo_array_count, FO_I32, array);
    fo_reg list = fo_udf_run(udf, FO_UDF_FILE, "fo_py_new_list", FO_OBJECT, 0, FO_REGS(count));
    fo_sql_loop loop = fo_sql_loop_start(&udf->sql, count);
    fo_py_value item = fo_udf_argument(udf, fo_sql_item(&udf->sql, member.type, array, loop.index));
    set_item(udf, list, loop.index, item.reg);
    fo_sql_loop_end(&udf->sql, loop);
    fo_py_widen(udf->py, items, item.type);
    return list;
}

static fo_py_origin *origin_of(const fo_udf *udf, fo_sql_type type, fo_py_tag tag) {
    fo_py_origin *origin = fo_py_origin_here(udf->py, type.shape, tag);
    origin->frozen |= udf->is_shared;
    return origin;
}

static fo_py_value from_array(fo_udf *udf, fo_sql_value array) {
    fo_py_origin *origin = origin_of(udf, array.type, FO_PY_LIST);
    fo_sql_member item = fo_sql_member_of(&udf->sql, array.type, 0);
    return (fo_py_value){list_of(udf, item, array.value, &origin->item), fo_py_type_of(origin)};
}

static fo_py_value from_map(fo_udf *udf, fo_sql_value map) {
    fo_py_origin *origin = origin_of(udf, map.type, FO_PY_DICT);
    fo_sql_member key = fo_sql_member_of(&udf->sql, map.type, 0);
    fo_py_type key_or_none = fo_py_vague(PY_NONE | 1U << fo_udf_scalar_of(key.type)->tag);
    fo_reg keys = list_of(udf, key, NESTED(fo_map_keys, FO_TEXT, map.value), &key_or_none);
    fo_py_widen(udf->py, &origin->item, fo_py_only(udf->py, key_or_none, ~PY_NONE));
    fo_reg values = list_of(udf, fo_sql_member_of(&udf->sql, map.type, 1),
                            NESTED(fo_map_values, FO_TEXT, map.value), &origin->value);
    fo_reg is_long = fo_udf_flag(udf, key.type.kind == FO_SQL_BIGINT);
    fo_reg dict = fo_udf_run(udf, FO_UDF_DICT_FILE, "fo_udf_dict_of", FO_OBJECT, 0,
                             FO_REGS(keys, values, is_long, fo_udf_flag(udf, udf->is_arrow)));
    return (fo_py_value){dict, fo_py_type_of(origin)};
}

static fo_py_value from_struct(fo_udf *udf, fo_sql_value row) {
    size_t count = fo_sql_member_count(row.type);
    const fo_node *key = row.type.shape;
    fo_str *names = fo_py_memo(udf->py, fo_node_at(key, 0), count * sizeof *names);
    fo_py_value *fields = fo_py_memo(udf->py, fo_node_at(key, 1), count * sizeof *fields);
    for (size_t i = 0; i < count; i++) {
        names[i] = fo_sql_member_of(&udf->sql, row.type, i).name;
        fields[i] = fo_udf_argument(udf, fo_sql_field(&udf->sql, row.type, row.value, i));
    }
    fo_py_value record = fo_py_build(udf->py, key, FO_PY_RECORD, count, fields, names);
    if (!fo_sql_is_vector(row.type)) return record;
    fo_py_value is_shared = fo_py_literal(udf->py, udf->is_shared ? "(bool 1)" : "(bool 0)");
    fo_py_argument args[] = {{record, NULL}, {is_shared, NULL}};
    return fo_py_call_apart(udf->py, key, "vector.from_sql", FO_COUNT(args), args);
}

static fo_py_value from_valid(fo_udf *udf, fo_sql_value value) {
    switch (fo_sql_shape_of(value.type)) {
    case FO_ARRAY: return from_array(udf, value);
    case FO_MAP: return from_map(udf, value);
    case FO_STRUCT: return from_struct(udf, value);
    default: return from_scalar(udf, value);
    }
}

fo_py_value fo_udf_argument(fo_udf *udf, fo_sql_value value) {
    bool is_void = value.type.kind == FO_SQL_VOID;
    if (!value.valid && !is_void) return from_valid(udf, value);
    fo_py_value result = {fo_udf_call(udf, FO_UDF_FILE, "fo_py_none", FO_OBJECT, 0, NULL),
                          fo_py_vague(PY_NONE)};
    if (is_void) return result;
    fo_label end = fo_ir_label(udf->sql.ir);
    fo_ir_jump_unless(udf->sql.ir, value.valid, end);
    fo_py_value present = from_valid(udf, value);
    fo_ir_move(udf->sql.ir, result.reg, present.reg);
    fo_ir_place(udf->sql.ir, end);
    result.type = fo_py_union(result.type, present.type);
    return result;
}
