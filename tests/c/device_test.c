#include "support.h"

#include "base/file.h"
#include "base/process.h"
#include "device/cuda.h"
#include "device/image.h"
#include "device/kernel_cache.h"
#include "device/module.h"
#include "device/settings.h"

#include <fcntl.h>
#include <glob.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[64];

static int make_cache(void **state) {
    fo_error err;
    strcpy(folder, "/tmp/flashover-test-XXXXXX");
    return mkdtemp(folder) && fo_settings_set("cacheDir", folder, &err) == FO_OK ? 0 : -1;
}

static int remove_cache(void **state) {
    fo_buf output = {0};
    fo_error err;
    fo_status status =
        fo_process_run((const char *[]){"rm", "-r", folder, NULL}, 60, &output, &err);
    fo_buf_release(&output);
    return status == FO_OK && fo_settings_set("cacheDir", "", &err) == FO_OK ? 0 : -1;
}

static glob_t cached_files(void) {
    char pattern[128];
    glob_t found = {0};
    (void)snprintf(pattern, sizeof pattern, "%s/*", folder);
    glob(pattern, 0, NULL, &found);
    return found;
}

static void put(const char *key) {
    fo_kernel_cache_put(fo_str_of(key), (fo_bytes){(const uint8_t *)"image", 5});
}

static bool has(const char *key) {
    fo_buf image = {0};
    bool found = fo_kernel_cache_get(fo_str_of(key), &image);
    if (found) assert_string_equal(image.data, "image");
    fo_buf_release(&image);
    return found;
}

static void the_cache_gives_back_only_a_whole_image_of_the_same_key(void **state) {
    put("key");
    assert_true(has("key"));
    assert_false(has("another key"));
    glob_t files = cached_files();
    assert_int_equal(files.gl_pathc, 1);
    for (off_t size = 11; size >= 0; size--) {
        assert_int_equal(truncate(files.gl_pathv[0], size), 0);
        assert_false(has("key"));
    }
    put("key");
    assert_true(has("key"));
    globfree(&files);
}

static void a_folder_that_others_can_write_is_not_used(void **state) {
    put("key");
    assert_int_equal(chmod(folder, 0777), 0);
    assert_false(has("key"));
    assert_int_equal(chmod(folder, 0755), 0);
    assert_true(has("key"));
}

static void the_oldest_kernels_make_room(void **state) {
    put("old");
    glob_t files = cached_files();
    assert_int_equal(truncate(files.gl_pathv[0], FO_KERNEL_CACHE_BYTES), 0);
    assert_int_equal(utimensat(AT_FDCWD, files.gl_pathv[0], (struct timespec[2]){0}, 0), 0);
    char other[128];
    (void)snprintf(other, sizeof other, "%s/notes.txt", folder);
    assert_true(fo_file_save(AT_FDCWD, other, (fo_bytes){0}));
    put("new");
    assert_true(has("new"));
    assert_int_not_equal(access(files.gl_pathv[0], F_OK), 0);
    assert_int_equal(access(other, F_OK), 0);
    globfree(&files);
}

static void a_source_that_does_not_compile_gives_the_compilers_words(void **state) {
    fo_stream *stream = *state;
    fo_module *module;
    fo_error err;
    void *kernel;
    ASSERT_OK(fo_module_start(stream->device, fo_str_of("#error on purpose\n"), &module, &err));
    assert_int_not_equal(fo_module_kernel(module, "any", &kernel, &err), FO_OK);
    assert_non_null(strstr(err.message, "on purpose"));
    fo_module_release(module);
}

static fo_status compile_sign_of(fo_stream *stream, const char *value, fo_error *err) {
    fo_buf source = {0};
    fo_buf_printf(&source,
                  "#include \"runtime/grid.h\"\n#include \"runtime/jvm/numbers.h\"\n"
                  "typedef struct { int64_t *x; } sign_args;\n"
                  "FO_KERNEL(sign) { int64_t x = *args.x; fo_row row = {}; *args.x = (%s) < 0; }\n",
                  value);
    fo_module *module;
    void *kernel;
    FO_TRY(fo_module_start(stream->device, fo_buf_str(&source), &module, err));
    fo_status status = fo_module_kernel(module, "sign", &kernel, err);
    fo_module_release(module);
    fo_buf_release(&source);
    return status;
}

/* The emulator refuses what a card would run unoptimized. */
static void only_a_spelled_out_abs_costs_the_optimization(void **state) {
    if (!getenv("FO_EMULATOR_NVRTC")) skip();
    fo_error err;
    ASSERT_OK(compile_sign_of(*state, "fo_abs_wrapping(x)", &err));
    ASSERT_OK(compile_sign_of(*state, "fo_abs_exact(&row, x, 64)", &err));
    ASSERT_OK(compile_sign_of(*state, "x < 0 ? fo_jvm_lneg(x) : x", &err));
    assert_int_equal(compile_sign_of(*state, "x < 0 ? (int64_t)(0 - (uint64_t)x) : x", &err),
                     FO_DEVICE);
    assert_non_null(strstr(err.message, "would not be optimized"));
}

static void nvrtc_takes_the_options_for_a_huge_kernel_on_blackwell(void **state) {
    if (!getenv("FO_EMULATOR_NVRTC")) skip();
    fo_cuda *cuda = (fo_cuda *)((fo_stream *)*state)->device;
    int usual = cuda->capability;
    cuda->capability = 120;
    fo_buf value = {0};
    fo_buf_printf(&value, "%1000000s", "x");
    fo_error err;
    ASSERT_OK(compile_sign_of(*state, value.data, &err));
    fo_buf_release(&value);
    cuda->capability = usual;
}

static int run_module(fo_stream *stream, fo_module *module) {
    void *kernel;
    fo_error err;
    int answer = 0, *place = &answer;
    ASSERT_OK(fo_module_kernel(module, "tell", &kernel, &err));
    fo_stream_launch(stream, kernel, 1, (const void *)&place);
    return answer;
}

static void a_draft_is_replaced_once_it_has_run_for_long(void **state) {
    enum { DRAFT = 1, OPTIMIZED };
    fo_str source = fo_str_of("void tell(int **answer) {\n"
                              "#ifdef __OPTIMIZE__\n++**answer;\n#endif\n++**answer;\n}\n");
    fo_stream *stream = *state;
    fo_module *module;
    fo_error err;
    ASSERT_OK(fo_module_start_draft(stream->device, source, &module, &err));
    assert_int_equal(run_module(stream, module), DRAFT);
    fo_module_note_use(module, 1000);
    fo_module_settle();
    assert_int_equal(run_module(stream, module), DRAFT);
    fo_module_note_use(module, 1000000000);
    fo_module_settle();
    assert_true(fo_module_note_use(module, 0));
    assert_int_equal(run_module(stream, module), OPTIMIZED);
    fo_module_release(module);
}

static void the_cache_prefers_an_optimized_image_and_never_gives_a_draft_for_one(void **state) {
    static const bool may_draft[] = {true, false, true}, is_draft[] = {true, false, false};
    fo_device *device;
    fo_error err;
    ASSERT_OK(fo_device_get("cpu", &device, &err));
    for (size_t i = 0; i < FO_COUNT(may_draft); i++) {
        bool got_draft = may_draft[i];
        void *loaded;
        ASSERT_OK(fo_image_load(device, fo_str_of("int x;\n"), &got_draft, &loaded, &err));
        assert_int_equal(got_draft, is_draft[i]);
        assert_true(fo_image_is_cached(device, fo_str_of("int x;\n")));
        device->ops->unload(device, loaded);
    }
}

static void a_program_that_hangs_is_ended(void **state) {
    fo_buf output = {0};
    fo_error err;
    assert_int_equal(fo_process_run((const char *[]){"sleep", "600", NULL}, 0, &output, &err),
                     FO_IO);
    assert_non_null(strstr(err.message, "took more than"));
    fo_buf_release(&output);
}

static void bytes_larger_than_the_pinned_ring_come_back(void **state) {
    enum { SIZE = (13 << 20) + 5 };
    fo_stream *stream = *state;
    uint8_t *sent = malloc(SIZE), *got = calloc(1, SIZE);
    for (size_t i = 0; i < SIZE; i++) sent[i] = (uint8_t)(i % 251);
    fo_region *region = fo_region_new(stream);
    fo_region_upload(region, sent, 100);
    fo_stream_download(stream, got, fo_region_upload(region, sent, SIZE), SIZE);
    assert_int_equal(memcmp(sent, got, SIZE), 0);
    fo_region_release(region);
    free(sent);
    free(got);
}

static void a_stream_that_runs_out_of_memory_stays_failed(void **state) {
    fo_stream *stream = *state;
    fo_region *region = fo_region_new(stream);
    uint64_t *small = FO_ZEROS(region, uint64_t, 1), value = 1;
    assert_null(fo_region_alloc(region, (size_t)stream->device->memory_limit + 1));
    assert_null(fo_region_alloc(region, 1));
    assert_null(fo_batch_new(stream, 1, 1));
    fo_stream_download(stream, &value, small, sizeof value);
    assert_int_equal(value, 0);
    fo_error err;
    assert_int_equal(fo_stream_check(stream, &err), FO_NO_MEMORY);
    assert_non_null(strstr(err.message, "MiB of memory"));
    fo_region_release(region);
}

static int64_t malloc_bytes(void) {
    struct mallinfo2 facts = mallinfo2();
    return (int64_t)(facts.uordblks + facts.hblkhd);
}

static void freed_blocks_make_way_near_the_limit(void **state) {
    enum { LIMIT = 64 << 20 };
#ifdef __SANITIZE_ADDRESS__
    skip(); /* it keeps no freed blocks */
#endif
    fo_stream *stream = *state;
    fo_device *device = stream->device;
    device->ops->trim(device);
    int64_t usual_limit = device->memory_limit, before = malloc_bytes();
    device->memory_limit = LIMIT;
    fo_region *small = fo_region_new(stream), *large = fo_region_new(stream);
    for (int i = 0; i < 6; i++) fo_region_alloc(small, 1 << 20);
    fo_region_release(small);
    assert_non_null(fo_region_alloc(large, 59 << 20));
    int64_t held = malloc_bytes() - before;
    fo_region_release(large);
    device->memory_limit = usual_limit;
    assert_in_range(held, 59 << 20, LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_cache_gives_back_only_a_whole_image_of_the_same_key,
                                        make_cache, remove_cache),
        cmocka_unit_test_setup_teardown(a_folder_that_others_can_write_is_not_used, make_cache,
                                        remove_cache),
        cmocka_unit_test_setup_teardown(the_oldest_kernels_make_room, make_cache, remove_cache),
        cmocka_unit_test(a_program_that_hangs_is_ended),
        cmocka_unit_test_setup_teardown(a_draft_is_replaced_once_it_has_run_for_long,
                                        open_cpu_stream, close_stream),
        cmocka_unit_test_setup_teardown(
            the_cache_prefers_an_optimized_image_and_never_gives_a_draft_for_one, make_cache,
            remove_cache),
        cmocka_unit_test_setup_teardown(freed_blocks_make_way_near_the_limit, open_cpu_stream,
                                        close_stream),
        ON_BOTH_DEVICES(a_source_that_does_not_compile_gives_the_compilers_words),
        ON_THE_GPU(only_a_spelled_out_abs_costs_the_optimization),
        ON_THE_GPU(nvrtc_takes_the_options_for_a_huge_kernel_on_blackwell),
        ON_BOTH_DEVICES(bytes_larger_than_the_pinned_ring_come_back),
        ON_BOTH_DEVICES(a_stream_that_runs_out_of_memory_stays_failed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
