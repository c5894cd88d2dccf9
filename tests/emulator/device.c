/* device.c: the stand-in driver's card, context and modules. */
#include "driver.h"

#include <dlfcn.h>
#include <elf.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool has_context;
static bool broken;

CUresult emu_enter(void) {
    pthread_mutex_lock(&lock);
    if (!has_context) return CUDA_ERROR_INVALID_CONTEXT;
    return broken ? CUDA_ERROR_LAUNCH_FAILED : CUDA_SUCCESS;
}

void emu_leave(const CUresult *entered) { pthread_mutex_unlock(&lock); }

void emu_break_card(void) { broken = true; }

EMU_API cuInit(unsigned flags) {
    return getenv("FO_EMULATOR_NO_DEVICE") ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

/* The real NVRTC asks any driver that it finds for its cache, and does without on a refusal. */
EMU_API cuGetExportTable(const void **table, const void *id) { return CUDA_ERROR_NOT_FOUND; }

EMU_API cuDriverGetVersion(int *version) {
    *version = 13000;
    return CUDA_SUCCESS;
}

EMU_API cuGetErrorString(CUresult result, const char **out) {
#define NAME_OF(name, code) result == (name) ? #name:
    *out = EMU_RESULTS(NAME_OF) NULL;
    return *out ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

EMU_API cuDeviceGetCount(int *count) {
    *count = cuInit(0) == CUDA_SUCCESS;
    return CUDA_SUCCESS;
}

EMU_API cuDeviceGet(int *device, int index) {
    *device = index;
    return index == 0 ? cuInit(0) : CUDA_ERROR_INVALID_DEVICE;
}

EMU_API cuDeviceGetName(char *name, int size, int device) {
    snprintf(name, (size_t)size, "Emulated GPU");
    return CUDA_SUCCESS;
}

EMU_API cuDeviceGetAttribute(int *value, int attribute, int device) {
    enum { PROCESSORS = 16, THREADS_PER_PROCESSOR = 39, MAJOR = 75, MINOR = 76, HAS_POOLS = 115 };
    const char *chosen = getenv("FO_EMULATOR_CAPABILITY");
    int capability = chosen ? (int)strtol(chosen, NULL, 10) : 75;
    switch (attribute) {
    case PROCESSORS: *value = 2; break;
    case THREADS_PER_PROCESSOR: *value = 1024; break;
    case MAJOR: *value = capability / 10; break;
    case MINOR: *value = capability % 10; break;
    case HAS_POOLS: *value = 1; break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

EMU_API cuDevicePrimaryCtxRetain(void **context, int device) {
    *context = &lock;
    return CUDA_SUCCESS;
}

EMU_API cuCtxSetCurrent(void *context) {
    has_context = context == &lock;
    return has_context || !context ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

/* The stack is one deep. */
static _Thread_local bool had_context;

EMU_API cuCtxPushCurrent_v2(void *context) {
    had_context = has_context;
    return cuCtxSetCurrent(context);
}

EMU_API cuCtxPopCurrent_v2(void **context) {
    *context = &lock;
    has_context = had_context;
    return CUDA_SUCCESS;
}

/* The file stays open while the module is loaded, since dlopen knows a library by its path. */
typedef struct module {
    int fd;
    void *library;
} module;

static void module_close(module *self) {
    if (self->library) dlclose(self->library);
    close(self->fd);
    free(self);
}

EMU_API cuModuleLoadData(module **out, const void *image) {
    EMU_ENTER();
    Elf64_Ehdr header;
    if (memcmp(image, ELFMAG, SELFMAG) != 0) return CUDA_ERROR_INVALID_IMAGE;
    memcpy(&header, image, sizeof header);
    size_t size = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;

    module *self = calloc(1, sizeof *self);
    if (!self) return CUDA_ERROR_OUT_OF_MEMORY;
    self->fd = memfd_create("module", MFD_CLOEXEC);
    char path[48];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), self->fd);
    if (write(self->fd, image, size) == (ssize_t)size) self->library = dlopen(path, RTLD_NOW);
    if (!self->library) {
        module_close(self);
        return CUDA_ERROR_INVALID_IMAGE;
    }
    *out = self;
    return CUDA_SUCCESS;
}

EMU_API cuModuleUnload(module *self) {
    EMU_ENTER();
    CUresult result = emu_finish(NULL);
    module_close(self);
    return result;
}

EMU_API cuModuleGetFunction(const emu_kernel **out, const module *self, const char *name) {
    EMU_ENTER();
    char symbol[256];
    snprintf(symbol, sizeof symbol, "%s_emulated", name);
    *out = dlsym(self->library, symbol);
    return *out ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}
