#include "support.h"

#include "device/module.h"
#include "device/sources.h"

#include <string.h>

/* A query may need any of them together, so no two may define one name either. */
static void compiles_every_runtime_file_at_once(void **state) {
    fo_stream *stream = *state;
    fo_buf source = {0};
    for (const fo_source_file *file = fo_source_files; file->name; file++)
        if (strncmp(file->name, "runtime/", strlen("runtime/")) == 0)
            fo_buf_printf(&source, "#include \"%s\"\n", file->name);
    fo_buf_printf(&source, "typedef int nothing_args;\nFO_KERNEL(nothing) {}\n");

    fo_error err;
    fo_module *module;
    void *kernel;
    ASSERT_OK(fo_module_start(stream->device, fo_buf_str(&source), &module, &err));
    ASSERT_OK(fo_module_kernel(module, "nothing", &kernel, &err));
    fo_module_release(module);
    fo_buf_release(&source);
}

/* Counts the slices of a text for which a routine that reads whole words is wrong. */
static const char slices_kernel[] =
    "#include \"runtime/ascii.h\"\n#include \"runtime/grid.h\"\n#include \"runtime/search.h\"\n"
    "typedef struct { const uint8_t *text; uint64_t *wrong; } slices_args;\n"
    "FO_KERNEL(slices) {\n"
    "    FO_EACH (turn, 40 * 50) {\n"
    "        fo_text s = fo_text_of(args.text + turn % 40, (int32_t)turn / 40);\n"
    "        fo_row row = {NULL, NULL, 1000};\n"
    "        bool is_ascii = true;\n"
    "        for (int at = 0; at < s.size; at++) is_ascii &= s.data[at] < 0x80;\n"
    "        uint64_t wrong = fo_is_ascii(s) != is_ascii;\n"
    "        for (int k = 0; k < 90; k++) {\n"
    "            fo_text part = fo_text_of(args.text + k, k % 7);\n"
    "            int at = k % 5;\n"
    "            while (at <= s.size && !fo_occurs_at(s, part, at)) at++;\n"
    "            wrong += fo_search(&row, s, part, k % 5) != (at <= s.size ? at : -1);\n"
    "        }\n"
    "        fo_atomic_add64(args.wrong, wrong);\n"
    "    }\n"
    "}\n";

static void text_routines_hold_at_every_alignment(void **state) {
    fo_stream *stream = *state;
    uint8_t text[100];
    uint64_t seed = 1, wrong;
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = i == 23 ? 0xc3 : 'a' + next_random(&seed) % 2;
    fo_region *region = fo_region_new(stream);
    void *args[] = {fo_region_upload(region, text, sizeof text), FO_ZEROS(region, uint64_t, 1)};

    fo_error err;
    fo_module *module;
    void *kernel;
    ASSERT_OK(fo_module_start(stream->device, fo_str_of(slices_kernel), &module, &err));
    ASSERT_OK(fo_module_kernel(module, "slices", &kernel, &err));
    fo_stream_launch(stream, kernel, FO_GPU_BLOCK, (const void *)args);
    fo_stream_download(stream, &wrong, args[1], sizeof wrong);
    ASSERT_OK(fo_stream_check(stream, &err));
    assert_int_equal(wrong, 0);
    fo_module_release(module);
    fo_region_release(region);
}

int main(void) {
    const struct CMUnitTest tests[] = {ON_BOTH_DEVICES(compiles_every_runtime_file_at_once),
                                       ON_BOTH_DEVICES(text_routines_hold_at_every_alignment)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
