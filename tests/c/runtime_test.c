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

int main(void) {
    const struct CMUnitTest tests[] = {ON_BOTH_DEVICES(compiles_every_runtime_file_at_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
