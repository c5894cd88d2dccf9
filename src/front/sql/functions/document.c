/* document.c: functions that pick a part from JSON or from a URL. */
#include "front/sql/function.h"

#include "runtime/json_path.h"
#include "runtime/url.h"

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

static int url_part(const fo_sql_call *call) {
    static const char *const names[FO_URL_PARTS] = {
        [FO_URL_PROTOCOL] = "PROTOCOL", [FO_URL_AUTHORITY] = "AUTHORITY",
        [FO_URL_USERINFO] = "USERINFO", [FO_URL_HOST] = "HOST",
        [FO_URL_PATH] = "PATH",         [FO_URL_QUERY] = "QUERY",
        [FO_URL_REF] = "REF",           [FO_URL_FILE] = "FILE"};
    const fo_node *name = fo_sql_constant_arg(call, 1, "part");
    for (int part = 0; name && part < FO_URL_PARTS; part++)
        if (fo_str_is(name->atom, names[part])) return part;
    fo_sql_refuse(call->sql, "%s does not know its part", call->sql_name);
    return 0;
}

static fo_sql_value lower_url_part(const fo_sql_call *call) {
    fo_reg part = fo_ir_const(call->ir, FO_I32, url_part(call));
    return fo_sql_apply_routine_to(call, 0, FO_REGS(part));
}

static fo_sql_value lower_url_key(const fo_sql_call *call) {
    if (url_part(call) != FO_URL_QUERY)
        fo_sql_refuse(call->sql, "%s takes a key only for the QUERY", call->sql_name);
    fo_sql_call rest = fo_sql_without_arg(call, 1);
    return fo_sql_apply_routine(&rest, 0, NULL);
}

enum { PICKS = FO_ALLOCATES | FO_NULL_ON_FAILURE, PARSES = FO_NULL_ON_FAILURE | FO_WITH_MODE };

// clang-format off
static const fo_sql_function json[] = {
    FO_ADAPTS("GetJsonObject",                        "get_json_object",   T_STRING, (T_STRING, T_STRING), lower_json_path, fo_get_json_object, PICKS,              "The path is a constant of up to 16 names, indexes and [*]. Spark answers for documents nested over 64 deep."),
    FO_CALLS("JsonExpressionUtils.lengthOfJsonArray", "json_array_length", T_INT,    (T_STRING),           fo_json_array_length,                FO_NULL_ON_FAILURE, "Of the outermost array."),
    FO_CALLS("JsonExpressionUtils.jsonObjectKeys",    "json_object_keys",  T_ARRAY,  (T_STRING),           fo_json_object_keys,                 PICKS,              "Of the outermost object."),
};

static const fo_sql_function urls[] = {
    FO_ADAPTS("ParseUrl", "parse_url", T_STRING, (T_STRING, T_STRING),           lower_url_part, fo_parse_url,    PARSES, "The part is a constant. Spark answers for IPv6 addresses; also try_parse_url."),
    FO_ADAPTS("ParseUrl", "parse_url", T_STRING, (T_STRING, T_STRING, T_STRING), lower_url_key, fo_url_parameter, PARSES, ""),
};
// clang-format on

FO_FAMILY(json, "JSON and URLs", "runtime/json_path.h", json);
FO_FAMILY(url, "JSON and URLs", "runtime/url.h", urls);
