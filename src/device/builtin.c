#include "device/builtin.h"

#include "device/module.h"
#include "device/sources.h"

#include <fnmatch.h>
#include <stdio.h>

/* The module is never released. */
static fo_status start_file(fo_device *device, const char *file, fo_module **out, fo_error *err) {
    char source[256];
    (void)snprintf(source, sizeof source, "#include \"%s\"\n", file);
    return fo_module_start(device, fo_str_of(source), out, err);
}

fo_status fo_builtin_load(fo_device *device, fo_builtin *builtin, void **out, fo_error *err) {
    *out = device->is_gpu ? builtin->on_gpu : (void *)builtin->on_cpu;
    if (*out) return FO_OK;
    fo_module *module;
    FO_TRY(start_file(device, builtin->file, &module, err));
    FO_TRY(fo_module_kernel(module, builtin->name, out, err));
    builtin->on_gpu = *out;
    return FO_OK;
}

void fo_builtin_start_all(fo_device *device) {
    for (const fo_source_file *file = fo_source_files; device->is_gpu && file->name; file++) {
        fo_module *module;
        fo_error met_again_at_first_use;
        if (fnmatch("*_kernels.h", file->name, 0) == 0)
            (void)start_file(device, file->name, &module, &met_again_at_first_use);
    }
}
