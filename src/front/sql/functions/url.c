/* url.c: parse_url, whose part is a constant. */
#include "front/sql/function.h"

#include "runtime/url.h"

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

enum { PARSES = FO_NULL_ON_FAILURE | FO_WITH_MODE };

// clang-format off
static const fo_sql_function functions[] = {
    FO_ADAPTS("ParseUrl", "parse_url", T_STRING, (T_STRING, T_STRING),           lower_url_part, fo_parse_url,    PARSES, "The part is a constant. Spark answers for IPv6 addresses; also try_parse_url."),
    FO_ADAPTS("ParseUrl", "parse_url", T_STRING, (T_STRING, T_STRING, T_STRING), lower_url_key, fo_url_parameter, PARSES, ""),
};
// clang-format on

FO_FAMILY(url, "JSON and URLs", "runtime/url.h", functions);
