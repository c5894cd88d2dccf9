#include "regex/regex.h"

#include "regex/automaton.h"
#include "regex/backtracker.h"
#include "regex/java.h"
#include "regex/prefix.h"
#include "regex/python.h"

const fo_regex_matcher fo_regex_automaton = {"runtime/regex_automaton.h", "fo_dfa_find",
                                             "fo_dfa_test", "fo_dfa_extract"};
const fo_regex_matcher fo_regex_backtracker = {"runtime/regex_backtracker.h", "fo_bt_find",
                                               "fo_bt_test", "fo_bt_extract"};

static fo_status write_program(const fo_regex_tree *tree, fo_regex_groups wanted,
                               const fo_regex_matcher *matcher, fo_arena *scratch, fo_buf *out,
                               fo_error *err) {
    bool backtracks = matcher == &fo_regex_backtracker;
    fo_regex_code code;
    fo_prefix prefix;
    FO_TRY(fo_regex_code_of(tree, wanted, backtracks, scratch, &code, err));
    if (!backtracks && !code.regular) {
        return fo_fail(err, FO_UNSUPPORTED, "the pattern needs backtracking");
    }
    FO_TRY(fo_prefix_of(&code, scratch, &prefix, err));
    if (!backtracks) return fo_automaton_write(&code, &prefix, scratch, out, err);
    fo_backtracker_write(&code, &prefix, out);
    return FO_OK;
}

static fo_status compile_tree(const fo_regex_tree *tree, fo_regex_groups wanted,
                              const fo_regex_matcher *matcher, fo_arena *arena, fo_regex *out,
                              fo_error *err) {
    fo_arena scratch = {0};
    fo_buf program = {0};
    fo_status st = write_program(tree, wanted, matcher, &scratch, &program, err);
    if (st == FO_UNSUPPORTED && matcher == &fo_regex_automaton) {
        matcher = &fo_regex_backtracker;
        st = write_program(tree, wanted, matcher, &scratch, &program, err);
    }
    if (st == FO_OK) {
        const uint8_t *copy =
            program.failed ? NULL : fo_arena_copy(arena, program.data, program.len);
        *out = (fo_regex){{copy, program.len}, tree->group_count, matcher, NULL};
        if (!copy) st = FO_REGEX_NO_MEMORY(err);
    }
    fo_buf_release(&program);
    fo_arena_release(&scratch);
    return st;
}

static fo_status compile(fo_str pattern, fo_regex_groups wanted, const fo_regex_matcher *matcher,
                         fo_arena *arena, fo_regex *out, fo_error *err) {
    fo_arena scratch = {0};
    fo_regex_tree tree;
    fo_status st = fo_regex_parse_java(pattern, &scratch, &tree, err);
    if (st == FO_OK) st = compile_tree(&tree, wanted, matcher, arena, out, err);
    fo_arena_release(&scratch);
    return st;
}

fo_status fo_regex_compile(fo_str pattern, fo_regex_groups wanted, fo_arena *arena, fo_regex *out,
                           fo_error *err) {
    return compile(pattern, wanted, &fo_regex_automaton, arena, out, err);
}

fo_status fo_regex_compile_backtracker(fo_str pattern, fo_regex_groups wanted, fo_arena *arena,
                                       fo_regex *out, fo_error *err) {
    return compile(pattern, wanted, &fo_regex_backtracker, arena, out, err);
}

fo_status fo_regex_compile_python(fo_str pattern, int64_t flags, fo_regex_use use, fo_arena *arena,
                                  fo_regex *out, fo_error *err) {
    fo_regex_tree tree;
    FO_TRY(fo_regex_parse_python(pattern, flags, use, arena, &tree, err));
    size_t count = (size_t)tree.group_count + 1;
    int32_t *numbers = FO_NEW(arena, int32_t, count);
    fo_str *names = FO_NEW(arena, fo_str, count);
    if (!numbers || !names) return FO_REGEX_NO_MEMORY(err);
    for (size_t g = 0; g < count; g++) {
        numbers[g] = (int32_t)g;
        names[g] = tree.groups[g].name;
    }
    FO_TRY(compile_tree(&tree, (fo_regex_groups){numbers, count}, &fo_regex_automaton, arena, out,
                        err));
    out->group_names = names;
    return FO_OK;
}
