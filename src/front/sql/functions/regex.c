/* regex.c: a pattern compiles to a program that the kernel gets as a parameter. */
#include "front/sql/function.h"

#include "regex/regex.h"
#include "runtime/matches.h"

#include <ctype.h>
#include <string.h>

/* Compiles argument `index`. Without a matcher, the call has been refused. */
static fo_regex compile(const fo_sql_call *call, size_t index, fo_regex_groups wanted) {
    const fo_node *pattern = fo_sql_constant_arg(call, index, "pattern");
    fo_regex regex = {0};
    fo_error err;
    if (!pattern || call->ir->error.status != FO_OK) return regex;
    if (fo_regex_compile(pattern->atom, wanted, call->ir->arena, &regex, &err) == FO_OK)
        return regex;
    fo_sql_refuse(call->sql, "%s: %s", call->sql_name, err.message);
    return (fo_regex){0};
}

static fo_sql_value lower_search(const fo_sql_call *call, fo_regex_groups wanted) {
    fo_regex regex = compile(call, 1, wanted);
    if (!regex.matcher) return fo_sql_variable(call->sql, call->type);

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

/* What the routines of runtime/matches.h take for a pattern. */
typedef struct search {
    fo_reg program, finder;
} search;

/* The text that a pattern matches if it has no operator; otherwise empty. */
static fo_bytes literal_of(const fo_sql_call *call, fo_str pattern) {
    uint8_t *text = fo_sql_alloc(call, pattern.len + 1);
    size_t size = 0;
    for (const char *at = pattern.data; text && at < pattern.data + pattern.len; at++) {
        if (*at == '\\' && (uint8_t)at[1] < 0x80 && ispunct(at[1]))
            at++;
        else if (strchr("\\.^$|?*+()[]{}", *at))
            return (fo_bytes){0};
        text[size++] = (uint8_t)*at;
    }
    return (fo_bytes){text, size};
}

/* `groups` has a bit for each that is wanted besides the whole match. */
static search search_for(const fo_sql_call *call, size_t index, uint32_t groups) {
    int32_t numbers[32] = {0};
    size_t count = 1;
    for (int32_t group = 1; group < 32; group++)
        if (groups >> group & 1) numbers[count++] = group;
    if (count > FO_MOST_SPANS) fo_sql_refuse(call->sql, "%s uses too many groups", call->sql_name);
    fo_regex regex = compile(call, index, (fo_regex_groups){numbers, count});
    if (!regex.matcher) return (search){0};
    fo_bytes literal = literal_of(call, fo_sql_literal(&call->args[index])->atom);
    int finder = literal.len                            ? FO_FIND_LITERAL
                 : regex.matcher == &fo_regex_automaton ? FO_FIND_BY_AUTOMATON
                                                        : FO_FIND_BY_BACKTRACKER;
    fo_reg program = fo_ir_text_param(call->ir, literal.len ? literal : regex.program);
    return (search){program, fo_ir_const(call->ir, FO_I32, finder)};
}

static fo_sql_value lower_by_whole_matches(const fo_sql_call *call) {
    search pattern = search_for(call, 1, 0);
    fo_sql_call rest = fo_sql_without_arg(call, 1);
    return fo_sql_apply_routine(&rest, FO_REGS(pattern.program, pattern.finder));
}

static fo_sql_value lower_extract_all(const fo_sql_call *call) {
    int64_t group = fo_node_int(fo_sql_constant_arg(call, 2, "group number"), 0);
    if (group < 0 || group > 31)
        fo_sql_refuse(call->sql, "%s needs a group from 0 to 31", call->sql_name);
    search pattern = search_for(call, 1, 1U << (group & 31));
    fo_reg span = fo_ir_const(call->ir, FO_I32, group > 0);
    return fo_sql_apply_routine_to(call, 0, FO_REGS(span, pattern.program, pattern.finder));
}

static bool is_empty_pattern(const fo_sql_call *call, size_t index) {
    const fo_node *pattern = fo_sql_literal(&call->args[index]);
    return pattern && pattern->atom.len == 0;
}

static fo_sql_value lower_split(const fo_sql_call *call) {
    if (!is_empty_pattern(call, 1)) return lower_by_whole_matches(call);
    bool option = fo_node_int(fo_node_value(call->options, "truncates"), 1);
    fo_reg truncates = fo_ir_const(call->ir, FO_BOOL, option);
    fo_sql_call rest = fo_sql_without_arg(call, 1);
    return fo_sql_apply_to_args(&rest, fo_sql_routine(call, "fo_split_characters"),
                                FO_REGS(truncates));
}

static fo_sql_value lower_str_to_map(const fo_sql_call *call) {
    if (is_empty_pattern(call, 1) || is_empty_pattern(call, 2))
        fo_sql_refuse(call->sql, "%s needs delimiters that are not empty", call->sql_name);
    search pairs = search_for(call, 1, 0), pair = search_for(call, 2, 0);
    return fo_sql_apply_routine_to(call, 0,
                                   FO_REGS(pairs.program, pairs.finder, pair.program, pair.finder));
}

/* A bit for each group that a constant replacement names. A row that needs another defers. */
static uint32_t groups_named(const fo_node *replacement, int32_t group_count) {
    uint32_t groups = 1;
    if (!replacement) return groups;
    fo_scanner s = {
        fo_text_of((const uint8_t *)replacement->atom.data, (int32_t)replacement->atom.len), 0};
    while (!fo_scan_ended(&s)) {
        int32_t group = fo_scan_reference(&s, group_count);
        if (group >= 0 && group < 31) groups |= 1U << group;
    }
    return groups;
}

static fo_sql_value lower_replace(const fo_sql_call *call) {
    int32_t group_count = compile(call, 1, (fo_regex_groups){0}).group_count;
    uint32_t groups = groups_named(fo_sql_literal(&call->args[2]), group_count);
    search pattern = search_for(call, 1, groups);
    fo_reg count = fo_ir_number_param(call->ir, FO_I32, group_count);
    fo_reg wanted = fo_ir_number_param(call->ir, FO_I32, groups);
    fo_sql_call rest = fo_sql_without_arg(call, 1);
    return fo_sql_apply_routine(&rest, FO_REGS(count, wanted, pattern.program, pattern.finder));
}

// clang-format off
static const fo_sql_function functions[] = {
    FO_LOWERS("RLike",            "rlike",              T_BOOLEAN, (T_STRING, T_STRING),                  lower_rlike,                              0,            "The pattern is a constant; also regexp and regexp_like."),
    FO_LOWERS("RegExpExtract",    "regexp_extract",     T_STRING,  (T_STRING, T_STRING, T_INT),           lower_extract,                            0,            "The pattern and group are constants; also regexp_substr."),
    FO_ADAPTS("RegExpExtractAll", "regexp_extract_all", T_ARRAY,   (T_STRING, T_STRING, T_INT),           lower_extract_all, fo_regexp_extract_all, FO_ALLOCATES, "The pattern and group are constants; also regexp_count."),
    FO_ADAPTS("RegExpInStr",      "regexp_instr",       T_INT,     (T_STRING, T_STRING, T_INT),           lower_by_whole_matches, fo_regexp_instr,  FO_ALLOCATES, "The pattern is a constant."),
    FO_ADAPTS("RegExpReplace",    "regexp_replace",     T_STRING,  (T_STRING, T_STRING, T_STRING, T_INT), lower_replace, fo_regexp_replace,         FO_ALLOCATES, "The pattern is a constant. Spark answers where the replacement calls a group by name, or is not a constant and uses a group."),
    FO_ADAPTS("StringSplit",      "split",              T_ARRAY,   (T_STRING, T_STRING, T_INT),           lower_split, fo_split,                    FO_ALLOCATES, "The pattern is a constant."),
    FO_ADAPTS("StringToMap",      "str_to_map",         T_MAP,     (T_STRING, T_STRING, T_STRING),        lower_str_to_map, fo_str_to_map,          FO_ALLOCATES, "The patterns are constants. Spark answers where a key comes twice."),
};
// clang-format on

FO_FAMILY(regex, "Regular expressions", "runtime/matches.h", functions);
