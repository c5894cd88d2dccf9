/* regex.c: a pattern compiles to a program that the kernel gets as a parameter. */
#include "front/sql/function.h"

#include "regex/regex.h"

static fo_sql_value lower_search(const fo_sql_call *call, fo_regex_groups wanted) {
    const fo_node *pattern = fo_sql_constant_arg(call, 1, "pattern");
    fo_regex regex = {0};
    fo_error err;
    if (pattern && call->ir->error.status == FO_OK &&
        fo_regex_compile(pattern->atom, wanted, call->ir->arena, &regex, &err) != FO_OK)
        fo_sql_refuse(call->sql, "%s: %s", call->sql_name, err.message);
    if (call->ir->error.status != FO_OK || !regex.matcher)
        return fo_sql_variable(call->sql, call->type);

    const fo_regex_matcher *matcher = regex.matcher;
    fo_routine routine = {matcher->file, wanted.count ? matcher->extract : matcher->test,
                          matcher == &fo_regex_backtracker ? FO_ALLOCATES : FO_FALLIBLE};
    fo_sql_value subject = fo_sql_arg(call, 0);
    fo_reg program = fo_ir_text_param(call->ir, regex.program);
    return fo_sql_apply(call, routine, subject.valid, FO_REGS(program, subject.value));
}

static fo_sql_value lower_rlike(const fo_sql_call *call) {
    return lower_search(call, (fo_regex_groups){0});
}

static fo_sql_value lower_extract(const fo_sql_call *call) {
    int32_t group = (int32_t)fo_node_int(fo_sql_constant_arg(call, 2, "group number"), 0);
    return lower_search(call, (fo_regex_groups){&group, 1});
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_LOWERS("RLike",         "rlike",          T_BOOLEAN, (T_STRING, T_STRING),        lower_rlike,   0, "The pattern is a constant; also regexp and regexp_like."),
    FO_LOWERS("RegExpExtract", "regexp_extract", T_STRING,  (T_STRING, T_STRING, T_INT), lower_extract, 0, "The pattern and group are constants."),
};
// clang-format on

const fo_sql_family fo_sql_regex_family = {"Regular expressions", NULL, functions,
                                           FO_COUNT(functions)};
