/* json_path.c: functions that pick a part from a JSON document. */
#include "front/sql/function.h"

#include "runtime/json_path.h"

#include <string.h>

/* Passes `.name`, `['name']`, `[1]` or `[*]`, and sets the path's next step. False for anything
 * else, and for a name that Spark may trim or take for a wildcard. */
static bool read_step(fo_scanner *s, fo_json_path *path) {
    int32_t index = FO_STEP_NAMED;
    fo_text name = fo_no_text();
    if (fo_scan_byte(s, '.')) {
        name = fo_scan_until(s, ".[");
    } else if (fo_scan_word(s, "['")) {
        name = fo_scan_until(s, "'\\");
        if (!fo_scan_word(s, "']")) return false;
    } else if (fo_scan_word(s, "[*]")) {
        index = FO_STEP_EVERY;
        if (path->count > 0 && path->steps[path->count - 1].index == FO_STEP_EVERY) return false;
    } else if (!fo_scan_byte(s, '[') || (index = fo_scan_number(s, 1, 9)) < 0 ||
               !fo_scan_byte(s, ']')) {
        return false;
    }
    if (index == FO_STEP_NAMED && (name.size == 0 || name.data[0] <= ' ' || name.data[0] == '*'))
        return false;
    int32_t start = name.size ? (int32_t)(name.data - (const uint8_t *)path) : 0;
    path->steps[path->count++] = (fo_json_step){index, start, start + name.size};
    return true;
}

static fo_sql_value lower_json_path(const fo_sql_call *call) {
    const fo_node *text = fo_sql_constant_arg(call, 1, "path");
    size_t size = text ? sizeof(fo_json_path) + text->atom.len : 0;
    fo_json_path *path = text ? fo_sql_alloc(call, size + FO_PADDING) : NULL;
    if (!path) return fo_sql_variable(call->sql, call->type);
    fo_scanner s = {
        fo_text_of(memcpy(path + 1, text->atom.data, text->atom.len), (int32_t)text->atom.len), 0};
    bool is_known = fo_utf8_is_valid(s.text) && fo_scan_byte(&s, '$');
    while (is_known && !fo_scan_ended(&s))
        is_known = path->count < FO_MOST_PATH_STEPS && read_step(&s, path);
    if (!is_known)
        fo_sql_refuse(call->sql, "%s does not support the path %s", call->sql_name,
                      text->atom.data);
    fo_reg compiled = fo_ir_text_param(call->ir, (fo_bytes){(const uint8_t *)path, size});
    return fo_sql_apply_routine_to(call, 0, FO_REGS(compiled));
}

enum { PICKS = FO_ALLOCATES | FO_NULL_ON_FAILURE };

// clang-format off
static const fo_sql_function functions[] = {
    FO_ADAPTS("GetJsonObject",                        "get_json_object",   T_STRING, (T_STRING, T_STRING), lower_json_path, fo_get_json_object, PICKS,              "The path is a constant of up to 16 names, indexes and [*]. Spark answers for documents nested over 64 deep."),
    FO_CALLS("JsonExpressionUtils.lengthOfJsonArray", "json_array_length", T_INT,    (T_STRING),           fo_json_array_length,                FO_NULL_ON_FAILURE, "Of the outermost array."),
    FO_CALLS("JsonExpressionUtils.jsonObjectKeys",    "json_object_keys",  T_ARRAY,  (T_STRING),           fo_json_object_keys,                 PICKS,              "Of the outermost object."),
};
// clang-format on

FO_FAMILY(json, "JSON and URLs", "runtime/json_path.h", functions);
