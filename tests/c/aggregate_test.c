#include "drive.h"
#include "exec/groups.h"

#include <stdlib.h>
#include <string.h>

#define NINES "99999999999999999999999999999999999999"
#define HALF "4602678819172646912" /* its bits */

static void totals_without_keys(void **state) {
    static const operator_case cases[] = {
        {"no rows", "int", "(keys) (totals (count) (sum 0) (min 0) (first 0))", "",
         "0,null,0,null,null,0;"},
        {"nulls are skipped", "int", "(keys) (totals (count) (count 0) (sum 0) (min 0) (max 0))",
         "null;4;|-7;null;", "4,2,-3,0,-7,4;"},
        {"only the result can be too large", "bigint", "(keys) (totals (sum 0))",
         "9223372036854775807;9223372036854775807;|-9223372036854775807;",
         "9223372036854775807,0;"},
        {"a sum outgrows one word", "bigint", "(keys) (totals (sum 0))",
         "-4611686018427387904;-1;|4611686018427387903;-3;", "-5,0;"},
        {"a long wraps", "bigint", "(keys) (totals (sum 0))", "9223372036854775807;1;",
         "-9223372036854775808,1;"},
        {"a decimal passes 128 bits and returns", "(decimal 38 0)",
         "(keys) (totals (sum 0 (decimal 38 0)))",
         NINES ";" NINES ";" NINES ";|-" NINES ";-" NINES ";", NINES ",0;"},
        {"a decimal that wraps into range is too large", "(decimal 38 0)",
         "(keys) (totals (sum 0 (decimal 38 0)))", NINES ";" NINES ";" NINES ";", "null,1;"},
        {"a narrow decimal", "(decimal 2 1)",
         "(keys) (totals (sum 0 (decimal 2 1)) (sum 0 (decimal 3 1)))", "-99;-1;",
         "null,1,-100,0;"},
        {"doubles", "double", "(keys) (totals (sum 0) (min 0) (max 0))", "0.5;null;|-0;0;2;",
         "2.5,-0,2;"},
        {"NaN is greatest", "double", "(keys) (totals (min 0) (max 0))", "nan;inf;", "inf,nan;"},
        {"strings outlive their batch", "string", "(keys) (totals (min 0) (max 0))",
         "'m';'b';|'c';'x';|'d';", "'b','x';"},
        {"first and last", "string",
         "(keys) (totals (first 0) (last 0) (first 0 with-nulls) (last 0 with-nulls))",
         "null;'a';'b';|'c';'d';null;", "'a',1,'d',1,null,1,null,1;"},
        {"the ends of the integers", "bigint", "(keys) (totals (min 0) (max 0))",
         "-9223372036854775808;|9223372036854775807;", "-9223372036854775808,9223372036854775807;"},
        {"the latest of equals carries", "string string", "(keys) (totals (min 0 1) (first 0 1))",
         "null,'n';'a','p';|'a','q';'a','r';'b','s';", "'a','r','a','p',1;"},
        {"months overflow 32 bits", "year_month_interval",
         "(keys) (totals (sum 0 year_month_interval) (checked-sum 0))", "2147483647;1;",
         "-2147483648,1,null;"},
        {"a checked sum does not recover", "bigint", "(keys) (totals (checked-sum 0))",
         "9223372036854775807;1;|-5;", "null;"},
        {"bits", "tinyint", "(keys) (totals (and 0) (or 0) (xor 0))", "-2;null;|7;", "6,-1,-7;"},
        {"moments", "double", "(keys) (totals (moments 0 (columns 5)) (product 0))", "1;null;|3;",
         "2,2,2,0,2,3;"},
        {"percentiles and the mode", "int bigint",
         "(keys) (totals (tally 0 1 (item int) (percentiles (continuous " HALF ") (discrete " HALF
         "))) (tally 0 (item int) mode descending))",
         "4,1;null,9;1,1;|2,2;4,2;1,0;", "3,2,4;"},
        {"a tally has one NaN and two zeros", "float",
         "(keys) (totals (tally 0 (item float) mode))", "-nan;0;0;-0;-0;|nan;-nan;", "nan;"},
        {"joined", "string", "(keys) (totals (list 0 (item string) (joined \"-\")))",
         "'';'b';null;|'a';", "'-b-a';"},
        {"nothing joined", "string", "(keys) (totals (list 0 (item string) (joined \"-\")))", "",
         "null;"},
    };
    check_cases(*state, "aggregate", cases, FO_COUNT(cases));
}

/* Each key's first row comes in a batch of its own, which fixes the order of the groups. */
static void equal_keys_meet(void **state) {
    static const operator_case cases[] = {
        {"no rows", "int", "(keys 0) (totals (count))", "", ""},
        {"null is not zero", "int", "(keys 0) (totals (count))", "0;|null;0;null;|null;",
         "0,2;null,3;"},
        {"null is not empty", "string", "(keys 0) (totals (count))", "'';|null;'';",
         "'',2;null,1;"},
        {"NaNs and zeros", "double", "(keys 0) (totals (count))", "nan;|0;|-nan;-0;", "nan,2;0,2;"},
        {"parts do not run together", "string string", "(keys 0 1) (totals)",
         "'ab','c';|'a','bc';'ab','c';", "'ab','c';'a','bc';"},
        {"wide decimals", "(decimal 38 0)", "(keys 0) (totals (count))",
         "1;|18446744073709551617;1;", "1,2;18446744073709551617,1;"},
    };
    check_cases(*state, "aggregate", cases, FO_COUNT(cases));
}

static void many_groups_grow_the_table(void **state) {
    enum { ROWS = 12000, KEYS = 3000 };
    typedef struct totals {
        long count, sum, least, last;
    } totals;
    totals *want = calloc(KEYS, sizeof *want);
    fo_buf input = {0}, got = {0};
    uint64_t seed = 2;
    for (int i = 0; i < ROWS; i++) {
        uint64_t key = next_random(&seed) % (i % 2 ? KEYS : 3); /* some keys are hot */
        long value = (long)(next_random(&seed) % 2001) - 1000;
        totals old = want[key];
        want[key] = (totals){old.count + 1, old.sum + value,
                             old.count ? FO_MIN(old.least, value) : value, value};
        fo_buf_printf(&input, "'%d',%ld,%ld;%s", (int)key, value, value, i % 1000 == 10 ? "|" : "");
    }
    run_operator(*state, "aggregate", "string int double",
                 "(keys 0) (totals (count) (sum 1) (sum 2) (min 1) (last 1))", input.data, &got);
    for (char *at = got.data; *at; at++) {
        totals *group = &want[strtol(at + 1, &at, 10)];
        const long row[] = {group->count, group->sum, 0, group->sum, group->least, group->last, 1};
        at++;
        for (size_t c = 0; c < FO_COUNT(row); c++)
            assert_int_equal(strtol(at + 1, &at, 10), row[c]);
        group->count = 0;
    }
    for (int key = 0; key < KEYS; key++) assert_int_equal(want[key].count, 0);
    free(want);
    fo_buf_release(&input);
    fo_buf_release(&got);
}

/* A card cuts large groups into pieces, and sorts many groups where it would count a few. */
static void folds_keep_the_order_of_large_and_many_groups(void **state) {
    enum { ROWS = 10000, SMALL_GROUPS = 4200 };
    fo_buf input = {0}, got = {0};
    for (int i = 0; i < ROWS; i++) {
        int key = i < 2 * SMALL_GROUPS && i % 2 ? 2 + i / 2 : i % 3 == 0;
        fo_buf_printf(&input, "%d,%s,%d;", key, key == 0 && i < 4000 ? "null" : "0.1", i);
    }
    run_operator(*state, "aggregate", "int double bigint",
                 "(keys 0) (totals (moments 1 (columns 3)) (count 1) (checked-sum 2) (sum 2))",
                 input.data, &got);
    int groups = 0;
    for (char *at = got.data; *at; at += strcspn(at, ";") + 1, groups++) {
        double row[7];
        for (size_t c = 0; c < FO_COUNT(row); c++) row[c] = strtod(at + (c > 0), &at);
        assert_true(row[1] == row[4] && row[2] == 0.1 && row[3] == 0 && row[5] == row[6]);
    }
    assert_int_equal(groups, SMALL_GROUPS + 2);
    fo_buf_release(&input);
    fo_buf_release(&got);
}

static fo_batch *aggregate_once(fo_stream *stream, const char *types, const char *details,
                                fo_batch *input) {
    fo_operator *op = open_operator(stream, "aggregate", types, details);
    fo_operator_give(op, (fo_parcel){.batch = input});
    assert_int_equal(step(op), FO_EVENT_INPUT);
    fo_operator_end_input(op);
    assert_int_equal(step(op), FO_EVENT_OUTPUT);
    fo_batch *output = fo_batch_retain(op->out.batch);
    fo_operator_close(op);
    fo_batch_release(input);
    return output;
}

static void buffers_are_read_as_they_were_written(void **state) {
    fo_batch *rows = parse_batch(*state, "int string (decimal 38 0)",
                                 "1,'a longer one',-" NINES ";1,'b',7;2,null,null;3,'b',7;");
    fo_batch *buffers = aggregate_once(
        *state, "int string (decimal 38 0)",
        "(keys 0) (totals (list 1 (item string)) (tally 1 (item string)) (tally 2 (item (decimal "
        "38 0))) (set 1 (item string)) (bloom 1 (probes 3) (words 2)))",
        rows);
    fo_batch *results = aggregate_once(
        *state, "int binary binary binary binary binary",
        "(keys) (totals (list 1 merge (item string) (joined \"+\") (keys (0 ascending))) (tally 2 "
        "merge (item string) mode) (tally 3 merge (item (decimal 38 0)) mode) (set 4 merge (item "
        "string) result) (bloom 5 merge (probes 3) (words 2) result))",
        buffers);
    fo_batch *printable = fo_batch_pick(*state, results, NULL, 3);
    fo_buf got = {0};
    print_batch(*state, printable, &got);
    assert_string_equal(got.data, "'a longer one+b+b','b',7;");
    fo_text set, filter;
    fo_stream_download(*state, &set, results->columns[3].values, sizeof set);
    fo_stream_download(*state, &filter, results->columns[4].values, sizeof filter);
    assert_int_equal(set.size, 16 + 2 * 8 + 16 + 8);
    assert_int_equal(filter.size, 16 + 2 * 8);
    fo_buf_release(&got);
    fo_batch_release(printable);
    fo_batch_release(results);
}

static fo_batch *scattered_keys(fo_stream *stream, uint64_t *seed, int64_t count) {
    fo_batch *batch = fo_batch_new(stream, 1, count);
    batch->columns[0] = fo_column_alloc(batch->region, FO_I64, count, false);
    for (int64_t i = 0; i < count; i++)
        FO_VALUES(uint64_t, batch->columns[0])[i] = next_random(seed);
    return batch;
}

/* Among so many, some dozens of keys share their 32 bits of hash. */
static void a_wrong_guess_is_corrected(void **state) {
    enum { KEYS = 400000 };
    uint64_t seed = 7;
    fo_batch *known = scattered_keys(*state, &seed, KEYS),
             *others = scattered_keys(*state, &seed, KEYS);
    fo_groups groups = {0};
    const uint32_t *found = fo_groups_find(&groups, *state, known->region, known);
    assert_int_equal(groups.count, KEYS);
    assert_memory_equal(found, fo_groups_find(&groups, *state, known->region, known),
                        KEYS * sizeof *found);
    assert_memory_equal(found, fo_groups_look_up(&groups, *state, known->region, known),
                        KEYS * sizeof *found);
    const uint32_t *missing = fo_groups_look_up(&groups, *state, others->region, others);
    for (int i = 0; i < KEYS; i++) {
        assert_int_equal(missing[i], KEYS);
        assert_int_equal(FO_VALUES(uint64_t, groups.keys->columns[0])[found[i]],
                         FO_VALUES(uint64_t, known->columns[0])[i]);
    }
    fo_groups_release(&groups);
    fo_batch_release(known);
    fo_batch_release(others);
}

static void a_partial_aggregate_gives_clustered_groups_early(void **state) {
    enum { ROWS = 1 << 16 };
    fo_batch *batch = fo_batch_new(*state, 1, ROWS);
    batch->columns[0] = fo_column_alloc(batch->region, FO_I32, ROWS, false);
    for (int i = 0; i < ROWS; i++) FO_VALUES(int32_t, batch->columns[0])[i] = i / 2;
    fo_operator *op = open_operator(*state, "aggregate", "int", "(keys 0) (totals) partial");
    fo_operator_give(op, (fo_parcel){.batch = batch});
    assert_int_equal(step(op), FO_EVENT_OUTPUT);
    assert_int_equal(op->out.count, ROWS / 2);
    fo_operator_close(op);
    fo_batch_release(batch);
}

/* Keys so long that a few hundred fill a partial aggregate's share of memory. */
static void a_partial_aggregate_that_does_not_reduce_passes_rows_on(void **state) {
    enum { KEYS = 140, KEY_BYTES = 1 << 20 };
    fo_stream *stream = *state;
    fo_batch *batch = fo_batch_new(stream, 1, KEYS);
    const uint8_t *zeros = FO_ZEROS(batch->region, uint8_t, KEY_BYTES + KEYS);
    fo_text keys[KEYS];
    for (int i = 0; i < KEYS; i++) keys[i] = fo_text_of(zeros, KEY_BYTES + i);
    batch->columns[0] =
        (fo_column){FO_TEXT, fo_region_upload(batch->region, keys, sizeof keys), NULL};

    fo_operator *op =
        open_operator(stream, "aggregate", "string", "(keys 0) (totals (count)) partial");
    fo_operator_give(op, (fo_parcel){.batch = batch});
    assert_int_equal(step(op), FO_EVENT_OUTPUT);
    assert_int_equal(op->out.count, KEYS);
    assert_int_equal(step(op), FO_EVENT_INPUT);
    give_rows(op, "string", "'a';'a';");
    assert_int_equal(step(op), FO_EVENT_OUTPUT);
    fo_buf got = {0};
    print_batch(stream, op->out.batch, &got);
    assert_string_equal(got.data, "'a',1;'a',1;");
    fo_operator_end_input(op);
    assert_int_equal(step(op), FO_EVENT_DONE);
    fo_buf_release(&got);
    fo_operator_close(op);
    fo_batch_release(batch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_DEVICES(totals_without_keys),
        ON_BOTH_DEVICES(equal_keys_meet),
        ON_BOTH_DEVICES(many_groups_grow_the_table),
        ON_BOTH_DEVICES(folds_keep_the_order_of_large_and_many_groups),
        ON_BOTH_DEVICES(buffers_are_read_as_they_were_written),
        cmocka_unit_test_setup_teardown(a_wrong_guess_is_corrected, open_cpu_stream, close_stream),
        cmocka_unit_test_setup_teardown(a_partial_aggregate_gives_clustered_groups_early,
                                        open_cpu_stream, close_stream),
        cmocka_unit_test_setup_teardown(a_partial_aggregate_that_does_not_reduce_passes_rows_on,
                                        open_cpu_stream, close_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
