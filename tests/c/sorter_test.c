#include "support.h"

#pragma GCC diagnostic ignored "-Wimplicit-fallthrough" /* which is how a coroutine goes on */
#include "runtime/sorter.h"

/* Runs that fall, stay level and rise. */
static int32_t value_at(int32_t i, int32_t run) {
    return i % run * (i / run % 3 - 1) * 3 + i / run * 37 % 101;
}

static int64_t mix(int64_t digest, int64_t value) { return (digest * 31 + value) % 1000000007; }

/* The digests are of the questions that Arrays.sort of JDK 17 asks, and then of its result. */
static void asks_what_java_asks(void **state) {
    static const struct {
        int32_t count, run, lies_one_in;
        int64_t digest;
        bool breaks_contract;
    } cases[] = {
        {31, 1, 5, 13655790, false},      {500, 1, 0, 463416748, false},
        {5000, 70, 0, 860875585, false},  {5000, 333, 0, 949726541, false},
        {3000, 45, 900, 90655663, false}, {800, 40, 6, 76298312, true},
        {20000, 7, 0, 246308068, false},
    };
    static uint64_t scratch[1 << 15];
    (void)state;
    for (size_t c = 0; c < FO_COUNT(cases); c++) {
        fo_row row = {.free = (uint8_t *)scratch, .end = (uint8_t *)scratch + sizeof scratch};
        fo_text picks = fo_picks_by_step(&row, 0, cases[c].count, 1);
        fo_text sorter = fo_sorter_start(&row, picks);
        int64_t digest = 0;
        for (int32_t order = 0; fo_sorter_asks(&row, sorter, order);) {
            int32_t left = fo_sorter_left(sorter), right = fo_sorter_right(sorter);
            digest = mix(digest, left * 7 + right);
            order = value_at(left, cases[c].run) - value_at(right, cases[c].run);
            if (cases[c].lies_one_in && digest % cases[c].lies_one_in == 0) order = -order;
        }
        assert_int_equal(row.verdict, cases[c].breaks_contract ? FO_ROW_DEFERRED : FO_ROW_KEPT);
        if (cases[c].breaks_contract) continue;
        for (int32_t i = 0; i < picks.size; i++) digest = mix(digest, fo_pick_at(picks, i));
        assert_int_equal(digest, cases[c].digest);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(asks_what_java_asks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
