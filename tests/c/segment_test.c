#include "drive.h"

#include "api/flashover.h"
#include "column/rows.h"
#include "exec/program.h"

#include <string.h>

#define CALL(name, type, args) "(call " name " " type " (with) " args ")"
#define A "(column 0)"
#define B "(column 1)"
#define INT(n) "(literal int " #n ")"
#define TEXT(s) "(literal string \"" s "\")"

static void evaluates_expressions(void **state) {
    static const operator_case cases[] = {
        {"picking columns", "int string", "(output " B " " A ")", "1,'a';", "'a',1;"},
        {"three-valued logic", "boolean boolean",
         "(output " CALL("And", "boolean", A B) CALL("Or", "boolean", A B)
             CALL("EqualNullSafe", "boolean", A B) ")",
         "null,0;null,1;null,null;0,null;1,null;1,0;1,1;",
         "0,null,0;null,1,0;null,null,1;0,null,0;null,1,0;0,1,0;1,1,1;"},
        {"a filter drops false and null, before a let", "int string",
         "(keep " CALL("GreaterThan", "boolean", A INT(1)) ") (let " CALL(
             "Coalesce", "string", B TEXT("\\22); exit(1); //")) ") (output (column 2) " A ")",
         "1,'a';null,'b';2,null;|0,'c';|3,'d';", "'\"); exit(1); //',2;'d',3;"},
        {"a long IN list", "int",
         "(output " CALL("In", "boolean",
                         A INT(9) INT(-4) INT(7) INT(1) INT(2) INT(3) INT(30) INT(20) INT(10)
                             INT(12) INT(14) INT(16)) ")",
         "-5;-4;8;9;30;31;null;", "0;1;0;1;1;0;null;"},
    };
    check_cases(*state, "segment", cases, FO_COUNT(cases));
}

/* The routine defers a subject that is not UTF-8. */
#define WORD CALL("RegExpExtract", "string", B TEXT("(.+)!") INT(1))
#define KEEP_WORDS "(keep " CALL("IsNotNull", "boolean", WORD) ") (output " A WORD ")"
#define SOME_DEFER "1,'a!';2,'\xff!';3,null;4,'\xfe!';5,'b!';6,'\xfd!';7,'c!';"

static void answer(fo_operator *op, const char *answers, fo_buf *bytes) {
    fo_batch *batch = parse_batch(op->stream, "int string boolean", answers);
    fo_row_writer writer = {0};
    fo_row_writer_start(&writer, op->stream, batch);
    int64_t count = fo_row_writer_next(&writer, op->stream, INT32_MAX, bytes);
    fo_operator_give(op, (fo_parcel){.bytes = fo_buf_bytes(bytes), .count = count});
    fo_row_writer_release(&writer);
    fo_batch_release(batch);
}

static void assert_replays(fo_stream *stream, const char *answers, const char *want,
                           fo_event last) {
    fo_operator *op = open_operator(stream, "segment", "int string", KEEP_WORDS);
    fo_buf asked = {0}, bytes = {0}, got = {0};
    give_rows(op, "int string", SOME_DEFER);
    assert_int_equal(step(op), FO_EVENT_REPLAY);
    fo_batch *questions;
    fo_error err;
    ASSERT_OK(fo_rows_read(stream, (fo_rep[]){FO_I32, FO_TEXT}, 2, op->out.bytes, op->out.count,
                           &questions, &err));
    print_batch(stream, questions, &asked);
    assert_string_equal(asked.data, "2,'\xff!';4,'\xfe!';6,'\xfd!';");

    answer(op, answers, &bytes);
    assert_int_equal(step(op), FO_EVENT_OUTPUT);
    print_batch(stream, op->out.batch, &got);
    assert_string_equal(got.data, want);
    assert_int_equal(step(op), last);
    assert_int_equal(op->metrics[FO_METRIC_INPUT_ROWS], 7);
    assert_int_equal(op->metrics[FO_METRIC_REPLAYED_ROWS], 3);
    fo_batch_release(questions);
    fo_buf_release(&asked);
    fo_buf_release(&bytes);
    fo_buf_release(&got);
    fo_operator_close(op);
}

static void answers_take_their_rows_places(void **state) {
    assert_replays(*state, "2,'two',0;null,null,1;6,null,0;", "1,'a';2,'two';5,'b';6,null;7,'c';",
                   FO_EVENT_INPUT);
}

static void an_error_waits_behind_the_rows_before_it(void **state) {
    assert_replays(*state, "2,'two',0;null,null,1;", "1,'a';2,'two';5,'b';", FO_EVENT_RAISE);
    assert_replays(*state, "", "1,'a';", FO_EVENT_RAISE);
}

static void rows_retry_with_more_scratch_and_heap(void **state) {
    static const int sizes[] = {0, 3, 300, 1, 5000, 2, 100000};
    fo_buf input = {0}, want = {0}, got = {0};
    for (int i = 0; i < 200; i++) {
        int size = i < (int)FO_COUNT(sizes) ? sizes[i] : 40;
        fo_buf_printf(&input, "'%0*d';", size, i);
        fo_buf_printf(&want, "'%0*d%0*d';", size, i, size, i);
    }
    run_operator(*state, "segment", "string", "(output " CALL("Concat", "string", A A) ")",
                 input.data, &got);
    assert_string_equal(got.data, want.data);
    fo_buf_release(&input);
    fo_buf_release(&want);
    fo_buf_release(&got);
}

static void rows_keep_their_reasons_once_a_draft_is_replaced(void **state) {
#define DEFERS "(output (call Deferred int (with)))"
    fo_stream *stream = *state;
    const fo_program *program;
    fo_module *module;
    fo_error err;
    ASSERT_OK(fo_program_get(fo_str_of("(segment (types int) " DEFERS ")"), &program, &err));
    ASSERT_OK(fo_program_start(program, stream->device, &module, &err));
    fo_module_settle();
    assert_true(fo_module_note_use(module, 1000000000));
    fo_operator *op = open_operator(stream, "segment", "int", DEFERS);
    give_rows(op, "int", "1;2;");
    assert_int_equal(step(op), FO_EVENT_REPLAY);
    assert_non_null(strstr(op->reasons.data, "2 a case that is not compiled"));
    fo_operator_close(op);
    fo_module_release(module);
    fo_program_release(program);
}

static void without_a_compiler_spark_answers_every_row(void **state) {
    fo_report report = {0};
    assert_int_equal(fo_configure("compiler", "no-such-compiler", &report), FO_OK);
    fo_operator *op =
        open_operator(*state, "segment", "smallint", "(output " CALL("IsNull", "boolean", A) ")");
    give_rows(op, "smallint", "1;2;");
    fo_outcome outcome;
    assert_int_equal(fo_step(op, &outcome, &report), FO_OK);
    assert_int_equal(outcome.event, FO_EVENT_REPLAY);
    assert_int_equal(outcome.count, 2);
    assert_non_null(strstr(report.text, "no C compiler"));
    fo_operator_close(op);
    assert_int_equal(fo_configure("compiler", "", &report), FO_OK);
    fo_report_release(&report);
}

static void refusals_give_their_reason(void **state) {
    static const struct {
        const char *description, *reason;
    } cases[] = {
        {"(segment (types int) (output (call Levitate int (with (sql \"levitate\")) " A ")))",
         "the function levitate is not supported"},
        {"(segment (types nested) (output " CALL("Add", "int", A A) "))",
         "not supported from (nested, nested)"},
        {"(segment (types string) (output " CALL("RLike", "boolean", A A) "))",
         "needs a constant pattern"},
        {"(sort (types \"string collate X\") (keys))",
         "the type string collate X is not supported"},
        {"(aggregate (types (nested array variant)) (keys 0) (totals))", "variant"},
    };
    fo_report report = {0};
    for (size_t i = 0; i < FO_COUNT(cases); i++)
        if (fo_check(cases[i].description, &report) != FO_UNSUPPORTED ||
            !strstr(report.text, cases[i].reason))
            fail_msg("%s: %s", cases[i].description, report.text);
    fo_report_release(&report);
}

static void other_literals_give_the_same_source(void **state) {
    fo_report first = {0}, second = {0};
    assert_int_equal(fo_show("(segment (types string) (keep " CALL("EqualTo", "boolean",
                                                                   A TEXT("secret")) ") (output))",
                             &first),
                     FO_OK);
    assert_int_equal(fo_show("(segment (types string) (keep " CALL("EqualTo", "boolean",
                                                                   A TEXT("x")) ") (output))",
                             &second),
                     FO_OK);
    assert_string_equal(first.text, second.text);
    assert_null(strstr(first.text, "secret"));
    fo_report_release(&first);
    fo_report_release(&second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_DEVICES(evaluates_expressions),
        ON_BOTH_DEVICES(answers_take_their_rows_places),
        ON_BOTH_DEVICES(an_error_waits_behind_the_rows_before_it),
        ON_BOTH_DEVICES(rows_retry_with_more_scratch_and_heap),
        cmocka_unit_test_setup_teardown(without_a_compiler_spark_answers_every_row, open_cpu_stream,
                                        close_stream),
        cmocka_unit_test_setup_teardown(rows_keep_their_reasons_once_a_draft_is_replaced,
                                        open_cpu_stream, close_stream),
        cmocka_unit_test(refusals_give_their_reason),
        cmocka_unit_test(other_literals_give_the_same_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
