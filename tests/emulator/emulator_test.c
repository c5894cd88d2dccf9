/* The emulator shows the faults that it claims to. */
#include "driver.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

int nvrtcCreateProgram(void **, const char *, const char *, int, const void *, const void *);
int nvrtcCompileProgram(void *, int, const char *const *);
int nvrtcGetCUBINSize(void *, size_t *), nvrtcGetCUBIN(void *, char *),
    nvrtcDestroyProgram(void **);
CUresult cuDevicePrimaryCtxRetain(void **, int), cuCtxSetCurrent(void *);
CUresult cuMemPoolCreate(void **, void *), cuMemAllocFromPoolAsync(void **, size_t, void *, void *);
CUresult cuMemHostAlloc(void **, size_t, unsigned),
    cuMemsetD8Async(void *, uint8_t, size_t, void *);
CUresult cuMemcpyDtoHAsync_v2(void *, const void *, size_t, void *);
CUresult cuStreamCreate(void **, unsigned), cuStreamSynchronize(void *);
CUresult cuModuleLoadData(void **, const void *),
    cuModuleGetFunction(void **, void *, const char *);
CUresult cuLaunchKernel(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                        unsigned, void *, void **, void **);

static const char source[] =
    "struct args { unsigned *out; };\n"
    "#define KERNEL(name) extern \"C\" __global__ void __launch_bounds__(128) name(args a)\n"
    "#define T threadIdx.x\n"
    "KERNEL(ballot) { a.out[T] = __ballot_sync(~0U, T % 32 <= T / 32); }\n"
    "KERNEL(match) { a.out[T] = __match_any_sync(~0U, T % 4); }\n"
    "KERNEL(shuffle) { a.out[T] = __shfl_sync(~0U, T, 31 - T % 32); }\n"
    "KERNEL(mirror) {\n"
    "  __shared__ unsigned s[128]; s[T] = T; __syncthreads(); a.out[T] = s[127 - T]; }\n"
    "KERNEL(unwritten) { __shared__ unsigned s[128]; if (!a.out) s[T] = 1; a.out[T] = s[T]; }\n"
    "KERNEL(arrive) { a.out[atomicAdd(a.out + 128, 1U)] = T; }\n"
    "KERNEL(diverge) { if (T != 5) __syncwarp(); }\n";

static void *module, *stream, *memory;
static uint32_t *pinned;
enum { BYTES = (EMU_BLOCK + 1) * sizeof *pinned };

static int open_card(void **state) {
    void *context, *pool, *program;
    size_t size;
    if (nvrtcCreateProgram(&program, source, "test", 0, NULL, NULL) ||
        nvrtcCompileProgram(program, 1, (const char *[]){"-arch=sm_75"}) ||
        nvrtcGetCUBINSize(program, &size))
        return -1;
    char *image = malloc(size);
    bool failed = !image || nvrtcGetCUBIN(program, image) || nvrtcDestroyProgram(&program) ||
                  cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
                  cuModuleLoadData(&module, image) || cuStreamCreate(&stream, 0) ||
                  cuMemPoolCreate(&pool, NULL) || cuMemHostAlloc((void **)&pinned, BYTES, 0) ||
                  cuMemAllocFromPoolAsync(&memory, BYTES, pool, stream);
    free(image);
    return failed ? -1 : 0;
}

static CUresult run(const char *name) {
    void *kernel;
    assert_int_equal(cuModuleGetFunction(&kernel, module, name), 0);
    assert_int_equal(cuMemsetD8Async(memory, 0, BYTES, stream), 0);
    assert_int_equal(
        cuLaunchKernel(kernel, 1, 1, 1, EMU_BLOCK, 1, 1, 0, stream, (void *[]){&memory}, NULL), 0);
    assert_int_equal(cuMemcpyDtoHAsync_v2(pinned, memory, BYTES, stream), 0);
    return cuStreamSynchronize(stream);
}

static void work_waits_and_new_memory_is_garbage(void **state) {
    pinned[0] = 1;
    assert_int_equal(cuMemcpyDtoHAsync_v2(pinned, memory, BYTES, stream), 0);
    assert_int_equal(pinned[0], 1);
    assert_int_equal(cuStreamSynchronize(stream), 0);
    assert_int_equal(pinned[0], 0xa5a5a5a5);
    assert_int_equal(cuMemsetD8Async(memory, 0, BYTES + 1, stream), CUDA_ERROR_INVALID_VALUE);
}

static void collectives_give_a_cards_results(void **state) {
    static const struct {
        const char *kernel;
        int thread;
        uint32_t want;
    } cases[] = {
        {"ballot", 0, 1},    {"ballot", 127, 15}, {"match", 34, 0x44444444},
        {"shuffle", 33, 62}, {"mirror", 3, 124},  {"unwritten", 9, 0xa5a5a5a5},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(run(cases[i].kernel), 0);
        uint32_t got = pinned[cases[i].thread];
        if (got != cases[i].want) fail_msg("%s gave %x", cases[i].kernel, got);
    }
}

static void threads_run_in_another_order_each_time(void **state) {
    uint32_t first[EMU_BLOCK];
    assert_int_equal(run("arrive"), 0);
    memcpy(first, pinned, sizeof first);
    assert_int_equal(run("arrive"), 0);
    assert_int_equal(pinned[EMU_BLOCK], EMU_BLOCK);
    assert_memory_not_equal(first, pinned, sizeof first);
}

static void a_missed_collective_fails_the_card(void **state) {
    assert_int_equal(run("diverge"), CUDA_ERROR_LAUNCH_FAILED);
    assert_int_equal(cuStreamSynchronize(stream), CUDA_ERROR_LAUNCH_FAILED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_waits_and_new_memory_is_garbage),
        cmocka_unit_test(collectives_give_a_cards_results),
        cmocka_unit_test(threads_run_in_another_order_each_time),
        cmocka_unit_test(a_missed_collective_fails_the_card),
    };
    return cmocka_run_group_tests(tests, open_card, NULL);
}
