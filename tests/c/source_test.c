/* Where rows come from, and the operators that count them. */
#include "drive.h"

#include <stdlib.h>
#include <string.h>

static void limits_cut_across_batches(void **state) {
    static const operator_case cases[] = {
        {"within one", "int", "(limit 2)", "1;2;3;|4;", "1;2;"},
        {"a stretch", "int", "(limit 5) (offset 2)", "1;|2;3;|null;5;6;", "3;null;5;"},
        {"only an offset", "int", "(offset 1)", "1;|2;", "2;"},
        {"all skipped", "int", "(limit 2) (offset 2)", "1;2;3;", ""},
        {"none", "int", "(limit 0)", "1;", ""},
    };
    check_cases(*state, "limit", cases, FO_COUNT(cases));
}

static void numbers_go_on_and_wrap(void **state) {
    static const operator_case numbered[] = {
        {"across batches", "int", "(first 7)", "1;2;|3;", "1,7;2,8;3,9;"},
    };
    check_cases(*state, "number", numbered, FO_COUNT(numbered));
    static const operator_case ranges[] = {
        {"down", "", "(first 1) (step -3) (rows 3)", "", "1;-2;-5;"},
        {"to the end", "", "(first 9223372036854775807) (step 9) (rows 1)", "",
         "9223372036854775807;"},
        {"empty", "", "(rows 0)", "", ""},
    };
    check_cases(*state, "range", ranges, FO_COUNT(ranges));
}

#define BYTES(text) {(const uint8_t *)(text), sizeof(text) - 1}

/* Each is four rows. */
static const struct {
    const char *type;
    fo_bytes column;
    const char *rows;
} cached[] = {
    {"smallint",
     BYTES("\1\0\0\0\2\0\0\0"
           "\0\0\0\0"
           "\1\0\2\0\3\0"),
     "1;2;null;3;"},
    {"string",
     BYTES("\0\0\0\0"
           "\1\0\0\0"
           "\1\0\0\0x\3\0\0\0"
           "\0\0\0\0\1\0\0\0"),
     "'x';'x';'x';'';"},
    {"int",
     BYTES("\0\0\0\0"
           "\2\0\0\0"
           "\2\0\0\0\7\0\0\0\11\0\0\0"
           "\1\0\0\0\1\0\1\0"),
     "9;7;9;9;"},
    {"int",
     BYTES("\0\0\0\0"
           "\4\0\0\0"
           "\200\5\0\0\0"
           "\377"
           "\200\0\1\0\0"
           "\2"),
     "5;4;256;258;"},
    {"binary",
     BYTES("\3\0\0\0\0\0\0\0\1\0\0\0\3\0\0\0"
           "\2\0\0\0xy"),
     "null;null;'xy';null;"},
};

/* The batch has exactly its size, so that a sanitizer sees any read past it. */
static fo_status unpack_cached(fo_stream *stream, const char *type, fo_bytes column, fo_buf *out) {
    uint32_t size = (uint32_t)column.len;
    uint8_t *batch = malloc(sizeof size + size);
    assert_non_null(batch);
    memcpy(batch, &size, sizeof size);
    memcpy(batch + sizeof size, column.data, size);
    fo_operator *op = open_operator(stream, "unpack", type, "(cached)");
    fo_operator_give(op, (fo_parcel){.bytes = {batch, sizeof size + size}, .count = 4});
    fo_operator_end_input(op);
    fo_event event;
    fo_error err;
    fo_status status = fo_operator_step(op, &event, &err);
    if (status == FO_OK) print_batch(stream, op->out.batch, out);
    fo_operator_close(op);
    free(batch);
    return status;
}

static void cached_columns_are_read_or_rejected(void **state) {
    for (size_t i = 0; i < FO_COUNT(cached); i++) {
        fo_bytes whole = cached[i].column;
        fo_buf got = {0};
        assert_int_equal(unpack_cached(*state, cached[i].type, whole, &got), FO_OK);
        assert_string_equal(fo_buf_str(&got).data, cached[i].rows);
        for (size_t at = 0; at < whole.len; at++) {
            fo_bytes cut = {whole.data, at};
            assert_int_equal(unpack_cached(*state, cached[i].type, cut, &got), FO_CORRUPT);
            uint8_t changed[64];
            memcpy(changed, whole.data, whole.len);
            for (int flipped = 1; flipped < 256; flipped = 2 * flipped + 1) {
                changed[at] = whole.data[at] ^ (uint8_t)flipped;
                fo_status status =
                    unpack_cached(*state, cached[i].type, (fo_bytes){changed, whole.len}, &got);
                assert_true(status == FO_OK || status == FO_CORRUPT);
            }
        }
        fo_buf_release(&got);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_DEVICES(limits_cut_across_batches),
        ON_BOTH_DEVICES(numbers_go_on_and_wrap),
        ON_BOTH_DEVICES(cached_columns_are_read_or_rejected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
