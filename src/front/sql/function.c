/* function.c: finds the row for a call, and lists the table. */
#include "front/sql/function.h"

#include "front/sql/nested.h"
#include "runtime/platform.h"

#include <string.h>

// clang-format off
#define FAMILIES(F) \
    F(conditional) F(assertion) F(comparison) F(arithmetic) F(decimal) F(math) F(round) \
    F(bitwise) F(hash) F(digest) \
    F(cast) F(decimal_cast) F(real_cast) F(parse_integer) F(parse_float) F(parse_decimal) \
    F(print_number) F(time_cast) F(parse_time) F(print_time) \
    F(string) F(letter_case) F(search) F(string_build) F(string_check) F(similarity) F(regex) \
    F(encoding) F(number_format) F(number_picture) F(json) F(json_value) F(url) \
    F(date) F(timestamp) F(time_pattern) F(time_of_day) F(interval) \
    F(nested) F(array) F(array_set) F(sequence) F(map) F(lambda) F(nested_cast) \
    F(python) F(jvm) F(deferred)
// clang-format on

#define DECLARE(name) extern const fo_sql_family fo_sql_##name##_family;
#define ADDRESS(name) &fo_sql_##name##_family,
FAMILIES(DECLARE)
static const fo_sql_family *const families[] = {FAMILIES(ADDRESS)};

enum { FIRST_ARG = 4 }; /* (call NAME TYPE OPTIONS ARG...) */

static size_t listed_args(const fo_sql_function *function) {
    size_t count = 0;
    while (count < FO_MOST_LISTED_ARGS && function->args[count]) count++;
    return count;
}

static fo_sql_kinds kinds_of(fo_sql_type type) {
    static const fo_sql_kinds shapes[] = {
        [FO_ARRAY] = T_ARRAY, [FO_MAP] = T_MAP, [FO_STRUCT] = T_STRUCT};
    return 1U << type.kind | shapes[fo_sql_shape_of(type)];
}

static bool is_lambda(const fo_node *arg) {
    return fo_node_is(arg, "call") && fo_node_is(fo_node_at(arg, 1), "LambdaFunction");
}

static bool accepts(const fo_sql_function *function, const fo_sql_call *call) {
    size_t listed = listed_args(function);
    if (fo_sql_has_flag(function, FO_VARIADIC) ? call->arg_count + 1 < listed
                                               : call->arg_count != listed)
        return false;
    if (fo_sql_has_flag(function, FO_LEGACY_ONLY) && call->mode != FO_MODE_LEGACY) return false;
    for (size_t i = 0; i < call->arg_count; i++) {
        fo_sql_kinds kinds = kinds_of(fo_sql_type_of(call->sql, &call->args[i]));
        if (is_lambda(&call->args[i])) kinds = T_LAMBDA;
        if (!(function->args[FO_MIN(i, listed - 1)] & kinds)) return false;
    }
    return function->result & kinds_of(call->type);
}

static void refuse_types(const fo_sql_call *call) {
    fo_buf types = {0};
    for (size_t i = 0; i < call->arg_count; i++)
        fo_buf_printf(&types, "%s%s", i ? ", " : "",
                      fo_sql_kind_name(fo_sql_type_of(call->sql, &call->args[i]).kind));
    fo_sql_refuse(call->sql, "%s is not supported from (%s) to %s", call->sql_name,
                  fo_buf_str(&types).data, fo_sql_kind_name(call->type.kind));
    fo_buf_release(&types);
}

static void find_function(fo_sql_call *call, const char *name) {
    bool named = false;
    for (size_t f = 0; f < FO_COUNT(families); f++) {
        for (size_t i = 0; i < families[f]->count; i++) {
            const fo_sql_function *function = &families[f]->functions[i];
            if (strcmp(function->name, name) != 0) continue;
            named = true;
            if (!accepts(function, call)) continue;
            call->function = function;
            call->file = families[f]->file;
            return;
        }
    }
    if (named) refuse_types(call);
    fo_sql_refuse(call->sql, "the function %s is not supported", call->sql_name);
}

static fo_sql_mode mode_of(const fo_node *options) {
    const fo_node *mode = fo_node_value(options, "mode");
    if (fo_node_is(mode, "legacy")) return FO_MODE_LEGACY;
    return fo_node_is(mode, "try") ? FO_MODE_TRY : FO_MODE_ANSI;
}

/* Spark spells split_part as an ElementAt, with a default that no description shows. */
static const char *row_name(const fo_sql_call *call, const fo_node *name) {
    bool splits =
        fo_node_is(name, "ElementAt") && fo_node_is(fo_node_at(call->args, 1), "StringSplitSQL");
    return splits ? "SplitPart" : fo_node_name(name);
}

static fo_sql_value lower_strictly(fo_sql_call *call) {
    fo_sql_lowering *sql = call->sql;
    size_t count = fo_sql_has_flag(call->function, FO_STRICT) ? call->arg_count : 1;
    fo_sql_value result = fo_sql_variable(sql, call->type);
    fo_sql_value *values = fo_sql_alloc(call, count * sizeof *values);
    if (!values) return result;
    fo_reg valid = 0;
    for (size_t i = 0; i < count && !is_lambda(&call->args[i]); i++) {
        values[i] = fo_sql_arg(call, i);
        valid = fo_sql_both(sql, valid, values[i].valid);
        values[i].valid = 0;
    }
    call->values = values;
    fo_label end = fo_ir_label(call->ir);
    struct fo_sql_known *before = sql->known;
    if (valid) fo_ir_jump_unless(call->ir, valid, end);
    fo_sql_assign(sql, result, call->function->lower(call));
    fo_ir_place(call->ir, end);
    sql->known = before;
    return result;
}

fo_sql_value fo_sql_lower_call(fo_sql_lowering *sql, const fo_node *expression) {
    const fo_node *name = fo_node_at(expression, 1), *options = fo_node_at(expression, 3);
    const fo_node *sql_name = fo_node_value(options, "sql");
    fo_sql_call call = {
        .sql = sql,
        .ir = sql->ir,
        .sql_name = fo_node_name(sql_name ? sql_name : name),
        .type = fo_sql_type_of(sql, expression),
        .mode = mode_of(options),
        .options = options,
        .args = fo_node_at(expression, FIRST_ARG),
        .arg_count = expression->count > FIRST_ARG ? expression->count - FIRST_ARG : 0,
    };
    find_function(&call, row_name(&call, name));
    const fo_sql_function *function = call.function;
    if (!function) return fo_sql_variable(sql, call.type);
    const fo_node *unknown = fo_node_value(options, "unknown");
    if (unknown)
        fo_sql_refuse(sql, "%s has a parameter, %s, that Flashover does not know", call.sql_name,
                      fo_node_name(unknown));
    const char *outer_site = sql->ir->site;
    sql->ir->site = call.sql_name;
    fo_sql_value value = function->flags & (FO_STRICT | FO_STRICT_FIRST) ? lower_strictly(&call)
                         : function->lower ? function->lower(&call)
                                           : fo_sql_apply_routine(&call, 0, NULL);
    sql->ir->site = outer_site;
    return value;
}

static void list_kinds(fo_sql_kinds kinds, fo_buf *out) {
    static const struct {
        fo_sql_kinds kinds;
        const char *name;
    } sets[] = {{T_ANY, "any"},          {T_ORDERED, "ordered"}, {T_NUMBER, "number"},
                {T_INTEGRAL, "integer"}, {T_ARRAY, "array"},     {T_MAP, "map"},
                {T_STRUCT, "struct"},    {T_LAMBDA, "lambda"}};
    const char *separator = "";
    for (size_t i = 0; i < FO_COUNT(sets) + FO_SQL_KIND_COUNT; i++) {
        bool is_set = i < FO_COUNT(sets);
        fo_sql_kind kind = (fo_sql_kind)(is_set ? 0 : i - FO_COUNT(sets));
        fo_sql_kinds members = is_set ? sets[i].kinds : 1U << kind;
        if ((kinds & members) != members) continue;
        fo_buf_printf(out, "%s%s", separator, is_set ? sets[i].name : fo_sql_kind_name(kind));
        kinds &= ~members;
        separator = " or ";
    }
}

const fo_sql_family *fo_sql_family_at(size_t index) {
    return index < FO_COUNT(families) ? families[index] : NULL;
}

void fo_sql_list_functions(fo_buf *out) {
    for (size_t f = 0; f < FO_COUNT(families); f++) {
        for (size_t i = 0; i < families[f]->count; i++) {
            const fo_sql_function *function = &families[f]->functions[i];
            fo_buf_printf(out, "%s\t%s\t", families[f]->title, function->sql_name);
            for (size_t a = 0; a < listed_args(function); a++) {
                if (a) fo_buf_printf(out, ", ");
                list_kinds(function->args[a], out);
            }
            fo_buf_printf(out, "%s\t", fo_sql_has_flag(function, FO_VARIADIC) ? "..." : "");
            list_kinds(function->result, out);
            fo_buf_printf(out, "\t%s\n", function->summary);
        }
    }
}
