/* support.h: what the C tests share. */
#ifndef FO_TESTS_SUPPORT_H
#define FO_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "exec/operator.h"

#include <cmocka.h>

/* Two entries of a list of tests: `test` with *state a fo_stream on the CPU, and on the card or
 * its emulator. Each fails if it leaves device memory allocated. */
#define ON_BOTH_DEVICES(test)                                                                      \
    {#test " on the cpu", test, open_cpu_stream, close_stream, NULL}, ON_THE_GPU(test)
#define ON_THE_GPU(test) {#test " on the gpu", test, open_gpu_stream, close_stream, NULL}

int open_cpu_stream(void **state);
int open_gpu_stream(void **state);
int close_stream(void **state);

/* Fails the test with the message in `err`, which must be in scope. */
#define ASSERT_OK(call)                                                                            \
    do {                                                                                           \
        if ((call) != FO_OK) fail_msg("%s: %s", #call, err.message);                               \
    } while (0)

/* Makes operators spill once they claim more than `bytes`; 0 ends that. */
void spill_beyond(fo_device *device, int64_t bytes);
/* Gives a card an annex that takes batches until it has `bytes`, for the rest of the test. */
void annex_up_to(fo_device *device, int64_t bytes);
/* Sorts rows that print_batch has printed. */
void sort_printed(fo_buf *rows);

/* The next number of a sequence that depends only on the seed. */
uint64_t next_random(uint64_t *seed);

/* Appends the batch as text: values apart by commas, and each row ended by a semicolon. A null is
 * `null`, and text is in single quotes. */
void print_batch(fo_stream *stream, const fo_batch *batch, fo_buf *out);

/* The batch that print_batch would print as `rows`, whose columns have the SQL `types`, such as
 * "int (decimal 9 2)". */
fo_batch *parse_batch(fo_stream *stream, const char *types, const char *rows);

#endif
