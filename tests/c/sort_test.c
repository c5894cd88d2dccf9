#include "drive.h"

#include <stdlib.h>
#include <string.h>

#define UP "(0 ascending nulls-first)"

static void sorts_as_spark_does(void **state) {
    static const operator_case cases[] = {
        {"no rows", "int", "(keys " UP ")", "", ""},
        {"signs and nulls", "int", "(keys " UP ")", "3;null;-2147483648;|2147483647;-1;",
         "null;-2147483648;-1;3;2147483647;"},
        {"descending", "tinyint", "(keys (0 descending nulls-last))", "0;null;-128;127;",
         "127;0;-128;null;"},
        {"NaN is last, and zeros tie", "double int", "(keys " UP ")",
         "nan,1;0,2;inf,3;-0,4;-inf,5;0,6;-1,7;", "-inf,5;-1,7;0,2;-0,4;0,6;inf,3;nan,1;"},
        {"floats", "float", "(keys (0 descending nulls-first))", "1.5;nan;null;-2.5;",
         "null;nan;1.5;-2.5;"},
        {"unsigned bytes", "string", "(keys " UP ")", "'é';'z';'';null;'Z';",
         "null;'';'Z';'z';'é';"},
        {"past the prefix", "string int", "(keys " UP " (1 descending nulls-last))",
         "'same long prefix 2',1;'same long prefix 10',1;'same long prefix 2',2;'same long "
         "prefix',0;",
         "'same long prefix',0;'same long prefix 10',1;'same long prefix 2',2;'same long prefix "
         "2',1;"},
        {"wide decimals that differ in their last bits", "(decimal 38 0)", "(keys " UP ")",
         "90000000000000000000002;-1;90000000000000000000001;",
         "-1;90000000000000000000001;90000000000000000000002;"},
        {"limit and offset", "int", "(keys " UP ") (limit 3) (offset 1)", "5;1;|4;2;3;", "2;3;"},
        {"offset past the end", "int", "(keys " UP ") (offset 4)", "2;1;", ""},
        {"limit of none", "int", "(keys " UP ") (limit 0)", "2;1;", ""},
    };
    check_cases(*state, "sort", cases, FO_COUNT(cases));
}

typedef struct record {
    int number, word, place;
} record;

static int expected_order(const void *x, const void *y) {
    const record *a = x, *b = y;
    if (a->number != b->number) return b->number - a->number;
    return a->word != b->word ? a->word - b->word : a->place - b->place;
}

static void print_record(record r, fo_buf *out) {
    fo_buf_printf(out, "%d,'a shared start %03d',%d;", r.number, r.word, r.place);
}

static void many_rows_sort_stably_with_any_limit(void **state) {
    enum { ROWS = 9001 };
    static record records[ROWS];
    fo_buf input = {0};
    uint64_t seed = 1;
    for (int i = 0; i < ROWS; i++) {
        records[i] =
            (record){(int)(next_random(&seed) % 41) - 20, (int)(next_random(&seed) % 30), i};
        print_record(records[i], &input);
        if (i % 1500 == 0) fo_buf_printf(&input, "|");
    }
    qsort(records, ROWS, sizeof *records, expected_order);
    static const int limits[] = {1, 150, ROWS};
    for (size_t i = 0; i < FO_COUNT(limits); i++) {
        fo_buf details = {0}, want = {0}, got = {0};
        fo_buf_printf(&details,
                      "(keys (0 descending nulls-last) (1 ascending nulls-first)) (limit %d)",
                      limits[i]);
        for (int row = 0; row < limits[i]; row++) print_record(records[row], &want);
        run_operator(*state, "sort", "bigint string int", details.data, input.data, &got);
        assert_string_equal(got.data, want.data);
        fo_buf_release(&details);
        fo_buf_release(&want);
        fo_buf_release(&got);
    }
    fo_buf_release(&input);
}

typedef struct cells {
    const char *type, *ascending[4];
} cells;

/* Every combination of the keys' values, many times over, so that the keys are packed. */
static void packed_keys_keep_their_order(void **state) {
    static const cells kinds[] = {
        {"string", {"null", "''", "'a long shared start 1'", "'a long shared start 2'"}},
        {"bigint", {"null", "-3", "0", "1000"}},
        {"bigint", {"-9223372036854775808", "-1", "0", "9223372036854775807"}},
        {"(decimal 38 0)", {"null", "-1", "1", "90000000000000000000001"}},
        {"float", {"null", "1.5", "2.5", "nan"}},
        {"tinyint", {"null", "125", "126", "127"}},
    };
    enum { ROWS = 320 };
    for (const cells *a = kinds; a < kinds + FO_COUNT(kinds); a++) {
        const cells *b = a == kinds ? kinds + FO_COUNT(kinds) - 1 : a - 1;
        fo_buf types = {0}, input = {0}, want = {0}, got = {0};
        fo_buf_printf(&types, "%s bigint %s bigint", a->type, b->type);
        for (int i = 0; i < ROWS; i++) {
            int sorted = i / (ROWS / 16), place = i % (ROWS / 16) * 16 + (sorted ^ 3);
            fo_buf_printf(&input, "%s,7,%s,%d;", a->ascending[i / 4 % 4], b->ascending[i % 4], i);
            fo_buf_printf(&want, "%s,7,%s,%d;", a->ascending[place / 4 % 4],
                          b->ascending[place % 4], place);
        }
        run_operator(*state, "sort", types.data,
                     "(keys " UP " (1 ascending nulls-last) (2 descending nulls-last))", input.data,
                     &got);
        assert_string_equal(got.data, want.data);
        fo_buf_release(&types);
        fo_buf_release(&input);
        fo_buf_release(&want);
        fo_buf_release(&got);
    }
}

static void a_sample_is_small_and_even(void **state) {
    enum { ROWS = 10000, WANTED = 50 };
    fo_buf input = {0}, got = {0};
    for (int i = 0; i < ROWS; i++) fo_buf_printf(&input, "%d;%s", i, i % 777 ? "" : "|");
    run_operator(*state, "sample", "int", "(rows 50)", input.data, &got);
    int count = 0, in_tenth[10] = {0};
    double weights = 0;
    for (char *at = got.data; *at; at++, count++) {
        in_tenth[strtol(at, &at, 10) / (ROWS / 10)]++;
        weights += strtod(at + 1, &at);
    }
    assert_in_range(count, WANTED, 3 * WANTED);
    assert_in_range((int)weights, ROWS - 1, ROWS);
    for (int i = 0; i < 10; i++) assert_in_range(in_tenth[i], count / 10 - 2, count / 10 + 3);
    fo_buf_release(&input);
    fo_buf_release(&got);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_DEVICES(sorts_as_spark_does),
        ON_BOTH_DEVICES(many_rows_sort_stably_with_any_limit),
        ON_BOTH_DEVICES(packed_keys_keep_their_order),
        ON_BOTH_DEVICES(a_sample_is_small_and_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
