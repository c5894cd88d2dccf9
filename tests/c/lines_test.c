#include "split_lines.h"

#include <string.h>

static void finds_the_lines_of_any_split(void **state) {
    static const char *const ends[] = {"", "", "\n", "\r\n", "ab\r"};
    static const char alphabet[] =
        "\n\r\"\\abaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";
    uint64_t seed = 1;
    for (int turn = 0; turn < 120; turn++) {
        uint8_t bytes[300];
        size_t letters = turn % 2 ? 6 : sizeof alphabet - 1, size = next_random(&seed) % 300 + 1;
        for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = alphabet[next_random(&seed) % letters];
        if (turn % 7 == 0) memcpy(bytes, (uint8_t[]){0xef, 0xbb, 0xbf}, 3);
        line_split split = {.file = {bytes, size},
                            .end = size,
                            .line_end = ends[turn % FO_COUNT(ends)],
                            .first_piece = (int)(next_random(&seed) % 130 + 1)};
        split.is_quoted = *split.line_end && turn % 3 == 0;
        if (!split.is_quoted) {
            split.start = turn % 3 == 1 ? 0 : next_random(&seed) % size;
            split.end = split.start + next_random(&seed) % (size - split.start) + 1;
        }
        fo_buf got = {0}, want = {0};
        read_split(*state, &split, &got);
        expect_split(&split, &want);
        if (!fo_str_equal(fo_buf_str(&got), fo_buf_str(&want)))
            fail_msg("turn %d: %s, not %s", turn, got.data, want.data);
        fo_buf_release(&got);
        fo_buf_release(&want);
    }
}

static void refuses_a_line_end_that_overlaps_itself(void **state) {
    fo_operator *op;
    fo_error err;
    assert_int_equal(fo_operator_open(NULL, fo_str_of("(lines (end \"aba\"))"), &op, &err),
                     FO_UNSUPPORTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH_DEVICES(finds_the_lines_of_any_split),
        cmocka_unit_test(refuses_a_line_end_that_overlaps_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
