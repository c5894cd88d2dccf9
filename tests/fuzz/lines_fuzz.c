/* Four bytes choose a split of the rest. Its lines must be those that a plain loop finds. */
#include "split_lines.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const ends[] = {"", "\n", "\r\n", "a\tb"};
    static void *stream;
    if (!stream) open_cpu_stream(&stream);
    if (size <= 4) return 0;
    line_split split = {.file = {data + 4, size - 4},
                        .end = size - 4,
                        .line_end = ends[data[0] % FO_COUNT(ends)],
                        .first_piece = data[1] + 1};
    split.is_quoted = *split.line_end && data[0] & 4;
    if (!split.is_quoted) {
        split.start = data[2] % split.file.len;
        split.end = split.start + data[3] % (split.file.len - split.start) + 1;
    }
    fo_buf got = {0}, want = {0};
    read_split(stream, &split, &got);
    expect_split(&split, &want);
    if (!fo_str_equal(fo_buf_str(&got), fo_buf_str(&want))) abort();
    fo_buf_release(&got);
    fo_buf_release(&want);
    return 0;
}
