/* map.c: makes maps of arrays and other maps, and arrays of maps. */
#include "front/sql/form.h"
#include "front/sql/items.h"

static fo_sql_items side_of(const fo_sql_call *call, size_t side) {
    return fo_sql_items_of(call->sql, call->values[0], side);
}

static fo_sql_value lower_keys(const fo_sql_call *call) {
    return fo_sql_as_array(call, side_of(call, 0));
}

static fo_sql_value lower_values(const fo_sql_call *call) {
    return fo_sql_as_array(call, side_of(call, 1));
}

static fo_sql_value lower_entries(const fo_sql_call *call) {
    fo_sql_items sides[] = {side_of(call, 0), side_of(call, 1)};
    return fo_sql_as_array(call, fo_sql_zip(call, sides, FO_COUNT(sides)));
}

static fo_sql_value lower_from_arrays(const fo_sql_call *call) {
    return fo_sql_build_map(call, side_of(call, 0), fo_sql_items_of(call->sql, call->values[1], 0));
}

static fo_sql_value lower_from_entries(const fo_sql_call *call) {
    fo_sql_lowering *sql = call->sql;
    fo_sql_value result = fo_sql_variable(sql, call->type);
    fo_sql_items entries = side_of(call, 0);
    fo_label end = fo_ir_label(call->ir);
    fo_ir_jump_if(call->ir,
                  FO_SQL_CALL(sql, FO_ARRAYS_FILE, fo_array_has_null, FO_BOOL, entries.array), end);
    fo_sql_items keys = fo_sql_fields(sql, entries, 0), values = fo_sql_fields(sql, entries, 1);
    fo_sql_assign(sql, result, fo_sql_build_map(call, keys, values));
    fo_ir_place(call->ir, end);
    return result;
}

static fo_sql_value lower_concat(const fo_sql_call *call) {
    fo_sql_items keys = fo_sql_concat(call, call->arg_count, 0);
    return fo_sql_build_map(call, keys, fo_sql_concat(call, call->arg_count, 1));
}

static fo_sql_value lower_sort(const fo_sql_call *call) {
    fo_sql_lowering *sql = call->sql;
    fo_sql_items keys = side_of(call, 0);
    fo_reg picks =
        FO_SQL_MAKE(sql, FO_SETS_FILE, fo_key_order, keys.array, fo_sql_form_param(sql, keys.type));
    keys = fo_sql_pick(sql, keys, picks);
    return fo_sql_as_map(call, keys, fo_sql_pick(sql, side_of(call, 1), picks));
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_LOWERS("MapKeys",        "map_keys",         T_ARRAY, (T_MAP),            lower_keys,         FO_STRICT,               "Copies nothing."),
    FO_LOWERS("MapValues",      "map_values",       T_ARRAY, (T_MAP),            lower_values,       FO_STRICT,               "Copies nothing."),
    FO_LOWERS("MapEntries",     "map_entries",      T_ARRAY, (T_MAP),            lower_entries,      FO_STRICT,               "Structs of key and value."),
    FO_LOWERS("MapFromArrays",  "map_from_arrays",  T_MAP,   (T_ARRAY, T_ARRAY), lower_from_arrays,  FO_STRICT,               "Follows spark.sql.mapKeyDedupPolicy, as all that build maps do."),
    FO_LOWERS("MapFromEntries", "map_from_entries", T_MAP,   (T_ARRAY),          lower_from_entries, FO_STRICT,               "Null if any entry is."),
    FO_LOWERS("MapConcat",      "map_concat",       T_MAP,   (T_MAP, T_MAP),     lower_concat,       FO_STRICT | FO_VARIADIC, "Null if any map is."),
    FO_LOWERS("MapSort",        "",                 T_MAP,   (T_MAP),            lower_sort,         FO_STRICT,               "Spark puts this around keys."),
};
// clang-format on

FO_FAMILY(map, "Arrays, maps and structs", NULL, functions);
