#include "formats/parquet/packing_kernels.h"
#include "formats/parquet/unpack_host.h"
#include "support.h"

static void vectors_unpack_every_width_as_single_loads_do(void **state) {
    static const int32_t counts[] = {1, 7, 8, 61, FO_UNPACKED_AT_ONCE};
    uint8_t packed[4 * FO_UNPACKED_AT_ONCE + FO_PADDING];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof packed; i++) packed[i] = (uint8_t)next_random(&seed);
    for (int width = 1; width <= 32; width++) {
        for (size_t c = 0; c < FO_COUNT(counts); c++) {
            uint32_t numbers[FO_UNPACKED_AT_ONCE], highest = 0;
            uint32_t reported = fo_unpack_on_host(packed, width, counts[c], numbers);
            for (int32_t i = 0; i < counts[c]; i++) {
                if (numbers[i] != fo_unpack32(packed, i, width))
                    fail_msg("number %d of %d bits is wrong", i, width);
                highest = FO_MAX(highest, numbers[i]);
            }
            assert_int_equal(reported, highest);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_unpack_every_width_as_single_loads_do)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
