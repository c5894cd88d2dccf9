/* re.c: a pattern is one of a known set of constants, each compiled to a program. The origin of a
 * Match keeps that fo_regex as its facts. */
#include "front/python/library.h"
#include "front/python/state.h"
#include "regex/regex.h"

#include <string.h>

#define MATCH_FILE "runtime/python/match.h"

typedef struct search {
    fo_regex_use use;
    const char *routines[2]; /* for the automaton, and for the backtracker */
    fo_py_value pattern, subject, flags, most, extra;
} search;

#define ROUTINES(job) {"fo_dfa_find_" job, "fo_bt_find_" job}

typedef struct compiled {
    bool tried;
    fo_regex regex;
    fo_error failure;
} compiled;

/* NULL after a refusal. */
static const fo_regex *compile(fo_py *py, const search *s, const fo_py_origin *pattern) {
    const fo_node *constant = pattern->constant, *given = fo_py_constant_of(py, s->flags);
    bool precompiled = fo_node_is(constant, "pattern");
    int64_t flags = fo_node_int(fo_node_at(given, 1), s->flags.type.tags == PY_MISSING ? 0 : -1);
    if ((!precompiled && !fo_node_is(constant, "str")) || flags < 0 || (precompiled && flags)) {
        fo_py_refuse(py, "a regular expression and its flags must be constants");
        return NULL;
    }
    compiled *c = fo_py_memo(py, pattern, sizeof *c);
    if (!c->tried)
        c->failure.status = fo_regex_compile_python(
            fo_node_at(constant, 1)->atom, fo_node_int(fo_node_at(constant, 2), flags), s->use,
            fo_py_arena(py), &c->regex, &c->failure);
    c->tried = true;
    if (c->failure.status == FO_OK) return &c->regex;
    fo_py_refuse(py, "%s", c->failure.message);
    return NULL;
}

typedef fo_py_type result_type(const fo_py_call_site *call, const fo_regex *regex);

static fo_py_value lower_search(const fo_py_call_site *call, search s, result_type *type_for) {
    fo_py *py = call->py;
    fo_ir *ir = fo_py_ir(py);
    if (s.pattern.type.vague)
        fo_py_refuse(py, "a regular expression must be a constant, or one of a few");
    fo_reg missing = fo_ir_const(ir, FO_OBJECT, FO_PY_MISSING);
    fo_py_choice choice = fo_py_choose(py);
    FO_EACH_ORIGIN (pattern, py, &s.pattern.type) {
        const fo_regex *regex = compile(py, &s, pattern);
        if (!regex) continue;
        fo_py_when_origin(&choice, s.pattern, pattern);
        bool backtracks = regex->matcher == &fo_regex_backtracker;
        fo_reg result = fo_py_run(
            py, backtracks ? "runtime/python/re_backtracker.h" : "runtime/python/re_automaton.h",
            s.routines[backtracks], FO_OBJECT,
            FO_REGS(fo_ir_text_param(ir, regex->program),
                    fo_ir_const(ir, FO_I32, regex->group_count + 1), s.subject.reg,
                    s.most.reg ? s.most.reg : missing, s.extra.reg ? s.extra.reg : missing));
        fo_py_then(&choice, (fo_py_value){result, type_for(call, regex)});
    }
    return fo_py_chosen(&choice);
}

static fo_py_type match_or_none(const fo_py_call_site *call, const fo_regex *regex) {
    fo_py_origin *match = fo_py_origin_here(call->py, regex, FO_PY_MATCH);
    match->facts = (void *)regex;
    return fo_py_union(fo_py_type_of(match), fo_py_vague(PY_NONE));
}

static fo_py_type as_declared(const fo_py_call_site *call, const fo_regex *regex) {
    return call->result;
}

static fo_py_type found_items(const fo_py_call_site *call, const fo_regex *regex) {
    fo_py_origin *list = fo_py_origin_here(call->py, regex, FO_PY_LIST);
    fo_py_type items = fo_py_items_of(call->py, call->result);
    fo_py_widen(call->py, &list->item,
                fo_py_only(call->py, items, regex->group_count > 1 ? PY_TUPLE : PY_STR));
    return fo_py_type_of(list);
}

static fo_py_value lower_one(const fo_py_call_site *call, fo_regex_use use) {
    const fo_py_value *a = call->args;
    return lower_search(call, (search){use, ROUTINES("scan"), a[0], a[1], a[2], .extra = a[3]},
                        match_or_none);
}

static fo_py_value lower_first(const fo_py_call_site *call) {
    return lower_one(call, FO_REGEX_FIRST);
}
static fo_py_value lower_prefix(const fo_py_call_site *call) {
    return lower_one(call, FO_REGEX_PREFIX);
}
static fo_py_value lower_whole(const fo_py_call_site *call) {
    return lower_one(call, FO_REGEX_WHOLE);
}
static fo_py_value lower_next(const fo_py_call_site *call) {
    return lower_one(call, FO_REGEX_EVERY);
}

static fo_py_value lower_findall(const fo_py_call_site *call) {
    const fo_py_value *a = call->args;
    return lower_search(call,
                        (search){FO_REGEX_EVERY, ROUTINES("findall"), a[0], a[1], .flags = a[2]},
                        found_items);
}

static fo_py_value lower_split(const fo_py_call_site *call) {
    const fo_py_value *a = call->args;
    return lower_search(
        call, (search){FO_REGEX_EVERY, ROUTINES("split_at"), a[0], a[1], a[3], .most = a[2]},
        as_declared);
}

static fo_py_value lower_sub(const fo_py_call_site *call) {
    const fo_py_value *a = call->args;
    const char *named =
        strstr(fo_node_name(fo_node_at(fo_py_constant_of(call->py, a[1]), 1)), "\\g<");
    if (named && named[3] > '9')
        fo_py_refuse(call->py,
                     "\\g<name> in a replacement is not supported; use the group's number");
    return lower_search(
        call, (search){FO_REGEX_EVERY, ROUTINES("substitute"), a[0], a[2], a[4], a[3], a[1]},
        as_declared);
}

static fo_py_value group_at(fo_py *py, fo_py_value match, int32_t group) {
    fo_reg number =
        fo_py_pure(py, "fo_py_int", FO_OBJECT, FO_REGS(fo_ir_const(fo_py_ir(py), FO_I64, group)));
    return (fo_py_value){
        fo_py_run(py, MATCH_FILE, "fo_py_group", FO_OBJECT, FO_REGS(match.reg, number)),
        fo_py_vague(PY_STR | PY_NONE)};
}

static const fo_regex *sole_pattern(fo_py *py, fo_py_value match) {
    const fo_py_origin *origin = fo_py_sole_origin(py, &match.type);
    if (!origin)
        fo_py_refuse(py, "groups are found by name only in a match of one certain pattern");
    return origin ? origin->facts : NULL;
}

static fo_py_value lower_named_group(const fo_py_call_site *call) {
    const fo_regex *regex = sole_pattern(call->py, call->args[0]);
    fo_py_choice choice = fo_py_choose(call->py);
    if (call->args[1].type.vague) fo_py_refuse(call->py, "a group's name must be a constant");
    FO_EACH_ORIGIN (name, call->py, &call->args[1].type) {
        for (int32_t group = 1; regex && group <= regex->group_count; group++) {
            fo_str wanted = fo_node_at(name->constant, 1)->atom;
            if (!wanted.len || !fo_str_equal(regex->group_names[group], wanted)) continue;
            fo_py_when_origin(&choice, call->args[1], name);
            fo_py_then(&choice, group_at(call->py, call->args[0], group));
        }
    }
    return fo_py_chosen(&choice);
}

static fo_py_value lower_groupdict(const fo_py_call_site *call) {
    fo_py *py = call->py;
    const fo_regex *regex = sole_pattern(py, call->args[0]);
    if (!regex) return fo_py_dead_end(py);
    fo_py_value dict = fo_py_call_named(py, "dict", 0, NULL);
    for (int32_t group = 1; group <= regex->group_count; group++) {
        fo_str name = regex->group_names[group];
        if (!name.len) continue;
        fo_reg text =
            fo_ir_text_param(fo_py_ir(py), (fo_bytes){(const uint8_t *)name.data, name.len});
        fo_py_value key = {fo_py_pure(py, "fo_py_str", FO_OBJECT,
                                      FO_REGS(text, fo_ir_const(fo_py_ir(py), FO_BOOL, true))),
                           fo_py_vague(PY_STR)};
        FO_PY_OP(py, "operator.setitem", {dict, NULL}, {key, NULL},
                 {group_at(py, call->args[0], group), NULL});
    }
    return dict;
}

#define SEARCH_PARAMETERS "(/, pattern: str|static, string: str, flags: int|missing)"

// clang-format off
static const fo_py_function functions[] = {
    FO_PY_LOWERS("re.search" SEARCH_PARAMETERS " -> Match|None", lower_first),
    FO_PY_LOWERS("re.match" SEARCH_PARAMETERS " -> Match|None", lower_prefix),
    FO_PY_LOWERS("re.fullmatch" SEARCH_PARAMETERS " -> Match|None", lower_whole),
    FO_PY_LOWERS("re.findall" SEARCH_PARAMETERS " -> list[str|tuple[str]]", lower_findall),
    FO_PY_LOWERS("re.split(/, pattern: str|static, string: str, maxsplit: int|missing, flags: int|missing) -> list[str|None]", lower_split),
    FO_PY_LOWERS("re.sub(/, pattern: str|static, repl: str, string: str, count: int|missing, flags: int|missing) -> str", lower_sub),
    FO_PY_RAISES("re.search(pattern: str|static, string: None|int|float, /, flags: int|missing) -> raises TypeError"),
    FO_PY_RAISES("re.match(pattern: str|static, string: None|int|float, /, flags: int|missing) -> raises TypeError"),
    FO_PY_RAISES("re.fullmatch(pattern: str|static, string: None|int|float, /, flags: int|missing) -> raises TypeError"),
    FO_PY_RAISES("re.findall(pattern: str|static, string: None|int|float, /, flags: int|missing) -> raises TypeError"),
    FO_PY_LOWERS("re._next(pattern: str|static, string: str, flags: int, previous: Match|None) -> Match|None", lower_next),
    FO_PY_RUNS("re._gap(string: str, before: Match|None, after: Match|None) -> str", fo_py_gap),

    FO_PY_RUNS("Match.group(self: Match, group: int|missing) -> str|None", fo_py_group),
    FO_PY_LOWERS("Match.group(self: Match, group: str) -> str|None", lower_named_group),
    FO_PY_RUNS("operator.getitem(self: Match, group: int) -> str|None", fo_py_group),
    FO_PY_LOWERS("operator.getitem(self: Match, group: str) -> str|None", lower_named_group),
    FO_PY_RUNS("Match.groups(self: Match, /, default: any|missing) -> tuple[str|None|default]", fo_py_groups),
    FO_PY_LOWERS("Match.groupdict(self: Match) -> dict[str, str|None]", lower_groupdict),
    FO_PY_RUNS("Match.start(self: Match, group: int|missing) -> int", fo_py_group_start),
    FO_PY_RUNS("Match.end(self: Match, group: int|missing) -> int", fo_py_group_end),
    FO_PY_RUNS("@Match.string(self: Match) -> str", fo_py_match_string),
};
// clang-format on

FO_PY_FAMILY(re, "Regular expressions", MATCH_FILE, functions);
