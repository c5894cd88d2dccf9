#include "support.h"

#include "ir/ir.h"

#include <string.h>

static void passes_drop_what_is_unread_or_unreached(void **state) {
    fo_arena arena = {0};
    fo_ir ir = {.arena = &arena};
    fo_label again = fo_ir_label(&ir), end = fo_ir_label(&ir);
    fo_reg done = fo_ir_register(&ir, FO_BOOL);
    fo_ir_place(&ir, again);
    fo_ir_jump_if(&ir, done, end);
    fo_ir_call(&ir, (fo_routine){"", "pure", 0}, FO_I32, 0, 0, NULL);
    fo_ir_call(&ir, (fo_routine){"", "risky", FO_FALLIBLE}, FO_I32, 0, 0, NULL);
    fo_ir_move(&ir, done, fo_ir_const(&ir, FO_BOOL, true)); /* read only by the next turn */
    fo_ir_loop(&ir, again);
    fo_ir_end(&ir, FO_IR_DROP);
    fo_ir_place(&ir, end);
    fo_ir_end(&ir, FO_IR_KEEP);

    fo_error err;
    fo_buf text = {0};
    ASSERT_OK(fo_ir_finish(&ir, &err));
    fo_ir_print(&ir, &text);
    assert_string_equal(text.data, "L1:\n"
                                   "    IF r1 -> L2\n"
                                   "    r3: i32 = CALL risky\n"
                                   "    r4: bool = CONST 1\n"
                                   "    r1: bool = MOVE r4\n"
                                   "    LOOP -> L1\n"
                                   "L2:\n"
                                   "    KEEP\n");
    fo_buf_release(&text);
    fo_arena_release(&arena);
}

static void the_verifier_names_each_fault(void **state) {
    enum { INT = 1, REAL, TEXT };
    const struct {
        fo_ir_inst inst;
        const char *fault;
    } cases[] = {
        {{FO_IR_MOVE, INT, .arg_count = 1, .args = (fo_reg[]){REAL}}, "operand of the wrong type"},
        {{FO_IR_NOT, INT, .arg_count = 1, .args = (fo_reg[]){INT}}, "result of the wrong type"},
        {{FO_IR_MOVE, .result = TEXT}, "number of operands"},
        {{FO_IR_CONVERT, INT, .arg_count = 1, .args = (fo_reg[]){REAL}}, "float to an integer"},
        {{FO_IR_PARAM, .result = INT}, "its parameter"},
        {{FO_IR_JUMP, .label = 1}, "does not follow it"},
        {{FO_IR_LABEL, .label = 1}, "twice"},
    };
    for (size_t i = 0; i < FO_COUNT(cases); i++) {
        fo_arena arena = {0};
        fo_ir ir = {.arena = &arena};
        fo_ir_register(&ir, FO_I32);
        fo_ir_register(&ir, FO_F64);
        fo_ir_register(&ir, FO_TEXT);
        fo_ir_place(&ir, fo_ir_label(&ir));
        fo_ir_add(&ir, cases[i].inst);
        fo_ir_end(&ir, FO_IR_KEEP);
        fo_error err = {0};
        if (fo_ir_verify(&ir, &err) != FO_INVALID || !strstr(err.message, cases[i].fault))
            fail_msg("%s: %s", cases[i].fault, err.message);
        fo_arena_release(&arena);
    }
}

static void descriptions_parse_or_are_refused(void **state) {
    static const struct {
        const char *text;
        fo_status status;
    } cases[] = {{"(a (b 1) \"\\00\")", FO_OK}, {"", FO_INVALID},    {"(a", FO_INVALID},
                 {"(a))", FO_INVALID},          {"\"a", FO_INVALID}, {"\"\\g0\"", FO_INVALID},
                 {"\"\\0\"", FO_INVALID}};
    fo_arena arena = {0};
    const fo_node *root;
    fo_error err;
    for (size_t i = 0; i < FO_COUNT(cases); i++)
        if (fo_node_parse(fo_str_of(cases[i].text), &arena, &root, &err) != cases[i].status)
            fail_msg("%s", cases[i].text);
    char deep[FO_NODE_MAX_DEPTH + 1];
    memset(deep, '(', sizeof deep);
    assert_int_equal(fo_node_parse((fo_str){deep, sizeof deep}, &arena, &root, &err),
                     FO_UNSUPPORTED);
    fo_arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_drop_what_is_unread_or_unreached),
        cmocka_unit_test(the_verifier_names_each_fault),
        cmocka_unit_test(descriptions_parse_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
