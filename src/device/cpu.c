#include "device/cpu.h"

#include "base/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A shared object is loaded from memory, so a cache or /tmp mounted noexec does no harm. The file
 * stays open because the loader knows objects by their path, which holds its number. */
typedef struct shared_object {
    int file;
    void *handle;
} shared_object;

static fo_status open_queue(fo_device *device, fo_queue **out, fo_error *err) {
    *out = (fo_queue *)device;
    return FO_OK;
}

static void close_queue(fo_queue *queue) {}
static fo_status finish(fo_queue *queue, fo_error *err) { return FO_OK; }

static fo_status set(fo_queue *queue, void *to, uint8_t byte, size_t size, fo_error *err) {
    memset(to, byte, size);
    return FO_OK;
}

static fo_status copy(fo_queue *queue, void *to, const void *from, size_t size, fo_error *err) {
    memcpy(to, from, size);
    return FO_OK;
}

static fo_status upload(fo_queue *queue, void *to, size_t size, fo_fill *fill, void *context,
                        fo_error *err) {
    return fill(context, to, 0, size, err);
}

static void unload(fo_device *device, void *module) {
    shared_object *object = module;
    if (object->handle) dlclose(object->handle);
    if (object->file >= 0) close(object->file);
    free(object);
}

static fo_status load(fo_device *device, fo_bytes image, void **module, fo_error *err) {
    shared_object *object = calloc(1, sizeof *object);
    if (!object) return fo_fail(err, FO_NO_MEMORY, "no memory to load a kernel");
    object->file = memfd_create("flashover-kernel", MFD_CLOEXEC);
    if (object->file < 0 || !fo_file_write(object->file, image)) {
        fo_error_set(err, FO_DEVICE, "cannot load a kernel: %s", strerror(errno));
    } else {
        char path[64];
        (void)snprintf(path, sizeof path, "/proc/self/fd/%d", object->file);
        object->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        if (!object->handle) fo_error_set(err, FO_DEVICE, "cannot load a kernel: %s", dlerror());
    }
    if (!object->handle) {
        unload(device, object);
        return FO_DEVICE;
    }
    *module = object;
    return FO_OK;
}

static fo_status find(fo_device *device, void *module, const char *name, void **kernel,
                      fo_error *err) {
    *kernel = dlsym(((shared_object *)module)->handle, name);
    return *kernel ? FO_OK : fo_fail(err, FO_INVALID, "there is no kernel called %s", name);
}

static fo_status launch(fo_queue *queue, void *kernel, int64_t threads, const void *args,
                        fo_error *err) {
    ((void (*)(const void *))kernel)(args);
    return FO_OK;
}

static const fo_device_ops ops = {
    .open_queue = open_queue,
    .close_queue = close_queue,
    .alloc = fo_cpu_alloc,
    .free = fo_cpu_free,
    .trim = fo_cpu_trim,
    .overflow = fo_cpu_overflow,
    .free_overflow = fo_cpu_free_overflow,
    .set = set,
    .copy = copy,
    .upload = upload,
    .finish = finish,
    .download = copy,
    .toolchain = fo_cpu_toolchain,
    .compile = fo_cpu_compile,
    .draft = fo_cpu_draft,
    .load = load,
    .unload = unload,
    .find = find,
    .launch = launch,
};

fo_status fo_cpu_open(fo_device **out, fo_error *err) {
    static fo_device cpu = {
        .ops = &ops,
        .name = "the CPU",
        .warp = 1,
        .block = 1,
        .resident_threads = 1,
        .batch_rows = 1 << 15,
        .batch_bytes = 1 << 20,
    };
    /* The other half is left to the JVM and the page cache. */
    cpu.usual_limit = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
    *out = &cpu;
    return FO_OK;
}
