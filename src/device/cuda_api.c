#include "device/cuda_api.h"

#include "device/settings.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_CUDA = 12 };

typedef struct symbol {
    const char *name;
    void *slot;
} symbol;

#define SYMBOL(name, suffix, parameters) {#name suffix, (void *)&out->name},

static fo_status resolve(void *library, const symbol *symbols, size_t count, fo_error *err) {
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address)
            return fo_fail(err, FO_DEVICE, "CUDA has no %s. Install a driver for CUDA %d or later",
                           symbols[i].name, OLDEST_CUDA);
        memcpy(symbols[i].slot, (const void *)&address, sizeof address);
    }
    return FO_OK;
}

fo_status fo_cu_driver_load(fo_cu_driver *out, fo_error *err) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library) library = dlopen("/usr/lib/wsl/lib/libcuda.so.1", RTLD_NOW);
    if (!library)
        return fo_fail(err, FO_DEVICE,
                       "no NVIDIA driver: libcuda.so.1 was not found. If this machine has a card, "
                       "install a driver for CUDA %d or later",
                       OLDEST_CUDA);
    const symbol symbols[] = {FO_CU_FUNCTIONS(SYMBOL)};
    return resolve(library, symbols, FO_COUNT(symbols), err);
}

/* NVRTC opens its built-ins by name, and finds them outside the loader's path only if they are
 * loaded already. */
static void load_builtins(const fo_nvrtc *nvrtc, int major, int minor) {
    Dl_info place;
    if (!dladdr((void *)nvrtc->nvrtcVersion, &place) || !strrchr(place.dli_fname, '/')) return;
    int folder = (int)(strrchr(place.dli_fname, '/') - place.dli_fname);
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s/libnvrtc-builtins.so.%d.%d", folder, place.dli_fname,
                   major, minor);
    dlopen(path, RTLD_NOW);
}

static bool try_nvrtc(const char *path, int driver_major, fo_nvrtc *out, fo_error *err) {
    void *library = dlopen(path, RTLD_NOW);
    const symbol symbols[] = {FO_NVRTC_FUNCTIONS(SYMBOL)};
    if (!library || resolve(library, symbols, FO_COUNT(symbols), err) != FO_OK) return false;
    int major = 0, minor = 0;
    out->nvrtcVersion(&major, &minor);
    if (major < OLDEST_CUDA || major > driver_major) {
        fo_error_set(err, FO_DEVICE,
                     "NVRTC %d.%d does not fit this driver, which is for CUDA %d. Update the "
                     "driver, or `pip install nvidia-cuda-nvrtc-cu12`",
                     major, minor, driver_major);
        return false;
    }
    load_builtins(out, major, minor);
    return true;
}

fo_status fo_nvrtc_load(int driver_major, fo_nvrtc *out, fo_error *err) {
    fo_error_set(err, FO_DEVICE,
                 "no NVRTC: libnvrtc was not found. Install Flashover's `gpu` extra or the CUDA "
                 "toolkit, or name the library in spark.flashover.nvrtc");
    fo_setting_text named;
    fo_settings_text(FO_SETTING_NVRTC, &named);
    if (*named.text && try_nvrtc(named.text, driver_major, out, err)) return FO_OK;
    const char *toolkit = getenv("CUDA_HOME");
    for (int major = driver_major; major >= OLDEST_CUDA; major--) {
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%s/lib64/libnvrtc.so.%d",
                       toolkit ? toolkit : "/usr/local/cuda", major);
        if (try_nvrtc(strrchr(path, '/') + 1, driver_major, out, err)) return FO_OK;
        if (try_nvrtc(path, driver_major, out, err)) return FO_OK;
    }
    return FO_DEVICE;
}
