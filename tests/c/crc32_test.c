#include "support.h"

#include "base/crc32.h"

#include <zlib.h>

static void agrees_with_zlib(void **state) {
    uint8_t bytes[1100];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)next_random(&seed);
    for (size_t size = 0; size <= sizeof bytes; size++) {
        const uint8_t *data = bytes + sizeof bytes - size;
        assert_int_equal(fo_crc32_of((fo_bytes){data, size}), crc32_z(0, data, size));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_zlib)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
