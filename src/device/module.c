#include "device/module.h"

#include "device/kernel_cache.h"
#include "device/settings.h"
#include "device/sources.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MOST_UNUSED = 128,         /* modules that stay loaded for later queries */
    COMPILER_STACK = 64 << 20, /* NVRTC recurses deeply on long functions */
    SETTLE_SECONDS = 20,
};

struct fo_module {
    fo_module *next; /* the list runs from the most recently started */
    fo_device *device;
    fo_buf source;
    int users, settings_version;
    struct timespec deadline;
    bool ready; /* from then on `loaded` and `failure` do not change */
    void *loaded;
    fo_error failure;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;
static fo_module *modules;
static int compiling;

static struct timespec seconds_from_now(int seconds) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_sec += seconds;
    return time;
}

static fo_status build(fo_device *device, fo_str source, void **loaded, fo_error *err) {
    fo_buf key = {0}, image = {0};
    fo_status status = device->ops->toolchain(device, &key, err);
    size_t source_start = key.len;
    if (status == FO_OK) status = fo_source_expand(source, &key, err);
    if (status == FO_OK && !fo_kernel_cache_get(fo_buf_str(&key), &image)) {
        fo_str whole = {key.data + source_start, key.len - source_start};
        status = device->ops->compile(device, whole, &image, err);
        if (status == FO_OK) fo_kernel_cache_put(fo_buf_str(&key), fo_buf_bytes(&image));
    }
    if (status == FO_OK) status = device->ops->load(device, fo_buf_bytes(&image), loaded, err);
    fo_buf_release(&key);
    fo_buf_release(&image);
    return status;
}

static void *build_in_background(void *argument) {
    fo_module *module = argument;
    fo_error *failure = &module->failure;
    failure->status = build(module->device, fo_buf_str(&module->source), &module->loaded, failure);
    pthread_mutex_lock(&lock);
    module->ready = true;
    compiling--;
    pthread_cond_broadcast(&finished);
    pthread_mutex_unlock(&lock);
    return NULL;
}

static bool start_thread(fo_module *module) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, COMPILER_STACK);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    bool started = pthread_create(&thread, &attributes, build_in_background, module) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static void destroy(fo_module *module) {
    if (module->loaded) module->device->ops->unload(module->device, module->loaded);
    fo_buf_release(&module->source);
    free(module);
}

static bool holds(const fo_module *module, const fo_device *device, fo_str source) {
    return module->device == device && fo_str_equal(fo_buf_str(&module->source), source);
}

/* Takes the module out of the list. One that failed is tried again under other settings. */
static fo_module *take_known(const fo_device *device, fo_str source) {
    for (fo_module **link = &modules; *link; link = &(*link)->next) {
        fo_module *module = *link;
        if (!holds(module, device, source)) continue;
        if (module->ready && !module->loaded && module->settings_version != fo_settings_version())
            continue;
        *link = module->next;
        return module;
    }
    return NULL;
}

static fo_module *start_new(fo_device *device, fo_str source) {
    fo_module *module = calloc(1, sizeof *module);
    if (!module) return NULL;
    module->device = device;
    module->settings_version = fo_settings_version();
    module->deadline = seconds_from_now(FO_COMPILE_SECONDS);
    fo_buf_append(&module->source, source.data, source.len);
    if (module->source.failed || !start_thread(module)) {
        destroy(module);
        return NULL;
    }
    compiling++;
    return module;
}

static void drop_oldest_unused(void) {
    int unused = 0;
    for (fo_module **link = &modules; *link;) {
        fo_module *module = *link;
        if (module->ready && module->users == 0 && ++unused > MOST_UNUSED) {
            *link = module->next;
            destroy(module);
        } else {
            link = &module->next;
        }
    }
}

static void settle_at_exit(void) { (void)atexit(fo_module_settle); }

fo_status fo_module_start(fo_device *device, fo_str source, fo_module **out, fo_error *err) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, settle_at_exit);
    pthread_mutex_lock(&lock);
    fo_module *module = take_known(device, source);
    if (!module) {
        drop_oldest_unused();
        module = start_new(device, source);
    }
    if (module) {
        module->users++;
        module->next = modules;
        modules = module;
    }
    pthread_mutex_unlock(&lock);
    *out = module;
    return module ? FO_OK : fo_fail(err, FO_NO_MEMORY, "no memory to compile a kernel");
}

bool fo_module_is_known(fo_device *device, fo_str source) {
    pthread_mutex_lock(&lock);
    const fo_module *module = modules;
    while (module && !holds(module, device, source)) module = module->next;
    pthread_mutex_unlock(&lock);
    fo_buf key = {0}, image = {0};
    fo_error err;
    bool known = module || (device->ops->toolchain(device, &key, &err) == FO_OK &&
                            fo_source_expand(source, &key, &err) == FO_OK &&
                            fo_kernel_cache_get(fo_buf_str(&key), &image));
    fo_buf_release(&key);
    fo_buf_release(&image);
    return known;
}

fo_status fo_module_kernel(fo_module *module, const char *name, void **out, fo_error *err) {
    pthread_mutex_lock(&lock);
    while (!module->ready && pthread_cond_timedwait(&finished, &lock, &module->deadline) == 0)
        continue;
    bool ready = module->ready;
    pthread_mutex_unlock(&lock);
    if (!ready)
        return fo_fail(err, FO_DEVICE, "compiling took more than %d seconds", FO_COMPILE_SECONDS);
    if (!module->loaded) {
        *err = module->failure;
        return err->status;
    }
    return module->device->ops->find(module->device, module->loaded, name, out, err);
}

void fo_module_release(fo_module *module) {
    if (!module) return;
    pthread_mutex_lock(&lock);
    module->users--;
    pthread_mutex_unlock(&lock);
}

/* The module is never released. */
static fo_status start_file(fo_device *device, const char *file, fo_module **out, fo_error *err) {
    char source[256];
    (void)snprintf(source, sizeof source, "#include \"%s\"\n", file);
    return fo_module_start(device, fo_str_of(source), out, err);
}

fo_status fo_module_builtin(fo_device *device, fo_builtin *builtin, void **out, fo_error *err) {
    *out = device->is_gpu ? builtin->on_gpu : (void *)builtin->on_cpu;
    if (*out) return FO_OK;
    fo_module *module;
    FO_TRY(start_file(device, builtin->file, &module, err));
    FO_TRY(fo_module_kernel(module, builtin->name, out, err));
    builtin->on_gpu = *out;
    return FO_OK;
}

void fo_module_start_builtins(fo_device *device) {
    for (const fo_source_file *file = fo_source_files; device->is_gpu && file->name; file++) {
        fo_module *module;
        fo_error met_again_at_first_use;
        if (fnmatch("*_kernels.h", file->name, 0) == 0)
            (void)start_file(device, file->name, &module, &met_again_at_first_use);
    }
}

void fo_module_settle(void) {
    struct timespec deadline = seconds_from_now(SETTLE_SECONDS);
    pthread_mutex_lock(&lock);
    while (compiling > 0 && pthread_cond_timedwait(&finished, &lock, &deadline) == 0) continue;
    pthread_mutex_unlock(&lock);
}
