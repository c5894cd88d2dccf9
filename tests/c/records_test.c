#include "support.h"

#include "exec/evaluate.h"

#include <string.h>

typedef struct record_case {
    const char *line, *row; /* as print_batch has it; or "dropped" or "deferred" */
} record_case;

static fo_batch *lines_of(fo_stream *stream, const record_case *cases, size_t count) {
    fo_batch *batch = fo_batch_new(stream, 1, (int64_t)count);
    fo_text *lines = fo_region_host(batch->region, count * sizeof *lines);
    for (size_t i = 0; i < count; i++) {
        size_t size = strlen(cases[i].line);
        lines[i] = fo_text_of(fo_region_upload(batch->region, cases[i].line, size), (int32_t)size);
    }
    batch->columns[0] =
        (fo_column){FO_TEXT, fo_region_upload(batch->region, lines, count * sizeof *lines), NULL};
    return batch;
}

static void check(fo_stream *stream, const char *description, const record_case *cases,
                  size_t count) {
    fo_error err = {0};
    const fo_program *program;
    fo_module *module;
    fo_evaluator evaluator;
    ASSERT_OK(fo_program_get(fo_str_of(description), &program, &err));
    ASSERT_OK(fo_module_start(stream->device, fo_buf_str(&program->source), &module, &err));
    fo_evaluator_open(&evaluator, stream, program);
    fo_evaluator_load(&evaluator, &module, &err);
    ASSERT_OK(err.status);
    fo_batch *lines = lines_of(stream, cases, count);
    fo_evaluation done = fo_evaluate(&evaluator, lines);
    for (size_t i = 0; i < count; i++) {
        uint8_t verdict;
        fo_stream_download(stream, &verdict, done.verdicts + i, 1);
        fo_buf got = {0};
        fo_batch *row = fo_batch_slice(stream, done.outputs, (int64_t)i, 1);
        if (verdict == FO_ROW_KEPT)
            print_batch(stream, row, &got);
        else
            fo_buf_printf(&got, verdict == FO_ROW_DROPPED ? "dropped" : "deferred");
        if (strcmp(got.data, cases[i].row) != 0) fail_msg("%s gives %s", cases[i].line, got.data);
        fo_batch_release(row);
        fo_buf_release(&got);
    }
    fo_batch_release(done.outputs);
    fo_batch_release(lines);
    fo_evaluator_close(&evaluator);
    fo_module_release(module);
    fo_program_release(program);
}

static void reads_csv(void **state) {
    static const record_case cases[] = {
        {"1,skipped,plain,2.5,1970-01-02,1970-01-01T00:00:01.5Z,\"1,234.565\",TRUE",
         "1,'plain',2.5,1,1500000,123457,1;"},
        {"-12345678901,\"a,b\",\"say \\\"hi\\\", \\\\ \\n\"",
         "-12345678901,'say \"hi\", \\ \\n',null,null,null,null,null;"},
        {"1.0,,NA,x,1970-02-30,soon,-,maybe,more", "null,null,null,null,null,null,null;"},
        {"+7,,\"\",1e3,1970-1-3,1970-01-01 01:00:00", "7,'',1000,2,0,null,null;"},
        {" \t", "dropped"},
        {"#1,a comment", "dropped"},
        {"1,,\"never closed", "deferred"},
        {"1,,\"stray\"quote", "deferred"},
        {"1,,caf\xe9", "deferred"},
        {"1,\"ends in \\\\\",\",\"", "deferred"},
    };
    check(*state,
          "(segment (types string) (read csv (nested struct (l bigint) (s string) (x double)"
          " (d date) (t timestamp) (n (decimal 9 2)) (b boolean)) (column 0) (malformed null)"
          " (zone 3600) (separator \",\") (quote 34) (escape 92) (comment 35) (nullValue NA)"
          " (nanValue NaN) (negativeInf -Inf) (positiveInf Inf) (positions 0 2 3 4 5 6 7)))",
          cases, FO_COUNT(cases));
}

static void reads_json(void **state) {
    static const record_case cases[] = {
        {"{\"o\": {\"a\": [[1, null], []], \"x\": 1.5, \"i\": 9}, \"i\": -3, \"s\": "
         "\"\\u00e9\\\"\"}",
         "'{\"i\":-3,\"s\":\"\xc3\xa9\\\"\",\"o\":{\"x\":1.5,\"a\":[[1,null],[]]}}';"},
        {"{\"other\":[{\"i\":1},[],true,-0.5e+3,\"}\"],\"s\":[1.50, {}],\"o\":{\"m\":{\"k\":2}}} "
         "more",
         "'{\"s\":\"[1.50, {}]\",\"o\":{\"m\":{\"k\":2}}}';"},
        {"{\"i\":1.5,\"\\u0073\":\"named with an escape\",\"o\":{\"x\":\"text\",\"a\":3}}",
         "'{\"s\":\"named with an escape\",\"o\":{}}';"},
        {"{\"i\":null,\"i\":1}", "deferred"},
        {"{\"o\":{\"a\":[[\"text\"]]}}", "deferred"},
        {"{\"other\":[1,]}", "deferred"},
        {"{\"other\":01}", "deferred"},
        {"{\"other\":\"\xe9\"}", "deferred"},
        {"{\"s\":\"cut short", "deferred"},
        {"[{\"i\":1}]", "deferred"},
    };
    check(*state,
          "(segment (types string) (output (call StructsToJson string (with (writing"
          " (ignoreNullFields 1))) (call JsonToStructs (nested struct (i int) (s string) (o (nested"
          " struct (x double) (a (nested array (nested array int))) (m (nested map string int)))))"
          " (with (reading (malformed null) keeps-spelling)) (column 0)))))",
          cases, FO_COUNT(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {ON_BOTH_DEVICES(reads_csv), ON_BOTH_DEVICES(reads_json)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
