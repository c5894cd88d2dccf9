#include "device/module.h"

#include "device/image.h"
#include "device/settings.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MOST_UNUSED = 128,         /* modules that stay loaded for later queries */
    COMPILER_STACK = 64 << 20, /* NVRTC recurses deeply on long functions */
    SETTLE_SECONDS = 20,
};

/* A draft is replaced once it has run for about a quarter of the time that this will take. */
enum { DRAFT_NANOS = 25000000, DRAFT_NANOS_PER_BYTE = 2000 };

struct fo_module {
    fo_module *next; /* the list runs from the most recently started */
    fo_device *device;
    fo_buf source;
    int users, settings_version;
    struct timespec deadline;
    bool ready; /* from then on `loaded` and `failure` do not change */
    void *loaded;
    fo_error failure;

    bool is_draft, improves; /* until work on `better` begins, and during it */
    int64_t used_nanos;
    void *better;

    /* The last kernel that was looked up. A card's driver has tasks queue for that. */
    const char *found_name;
    void *found_in, *found;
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

static void *build_in_background(void *argument) {
    fo_module *module = argument;
    fo_error *failure = &module->failure;
    failure->status = fo_image_load(module->device, fo_buf_str(&module->source), &module->is_draft,
                                    &module->loaded, failure);
    pthread_mutex_lock(&lock);
    module->ready = true;
    compiling--;
    pthread_cond_broadcast(&finished);
    pthread_mutex_unlock(&lock);
    return NULL;
}

static void *improve_in_background(void *argument) {
    fo_module *module = argument;
    void *better = NULL;
    fo_error draft_goes_on;
    (void)fo_image_load(module->device, fo_buf_str(&module->source), &(bool){false}, &better,
                        &draft_goes_on);
    pthread_mutex_lock(&lock);
    module->better = better;
    module->improves = false;
    compiling--;
    pthread_cond_broadcast(&finished);
    pthread_mutex_unlock(&lock);
    return NULL;
}

static bool start_thread(void *(*work)(void *), fo_module *module) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, COMPILER_STACK);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    bool started = pthread_create(&thread, &attributes, work, module) == 0;
    pthread_attr_destroy(&attributes);
    compiling += started;
    return started;
}

static void destroy(fo_module *module) {
    if (module->loaded) module->device->ops->unload(module->device, module->loaded);
    if (module->better) module->device->ops->unload(module->device, module->better);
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

static fo_module *start_new(fo_device *device, fo_str source, bool may_draft) {
    fo_module *module = calloc(1, sizeof *module);
    if (!module) return NULL;
    module->device = device;
    module->is_draft = may_draft;
    module->settings_version = fo_settings_version();
    module->deadline = seconds_from_now(FO_COMPILE_SECONDS);
    fo_buf_append(&module->source, source.data, source.len);
    if (module->source.failed || !start_thread(build_in_background, module)) {
        destroy(module);
        return NULL;
    }
    return module;
}

static void drop_oldest_unused(void) {
    int unused = 0;
    for (fo_module **link = &modules; *link;) {
        fo_module *module = *link;
        if (module->ready && !module->improves && module->users == 0 && ++unused > MOST_UNUSED) {
            *link = module->next;
            destroy(module);
        } else {
            link = &module->next;
        }
    }
}

static void settle_at_exit(void) { (void)atexit(fo_module_settle); }

static fo_status start(fo_device *device, fo_str source, bool may_draft, fo_module **out,
                       fo_error *err) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, settle_at_exit);
    pthread_mutex_lock(&lock);
    fo_module *module = take_known(device, source);
    if (!module) {
        drop_oldest_unused();
        module = start_new(device, source, may_draft);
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

fo_status fo_module_start(fo_device *device, fo_str source, fo_module **out, fo_error *err) {
    return start(device, source, false, out, err);
}

fo_status fo_module_start_draft(fo_device *device, fo_str source, fo_module **out, fo_error *err) {
    return start(device, source, true, out, err);
}

/* The core that a busy draft would waste is better given to the compiler. */
bool fo_module_note_use(fo_module *module, int64_t nanos) {
    int64_t allowed = DRAFT_NANOS + DRAFT_NANOS_PER_BYTE * (int64_t)module->source.len;
    pthread_mutex_lock(&lock);
    module->used_nanos += nanos;
    if (module->is_draft && module->used_nanos > allowed) {
        module->is_draft = false;
        module->deadline = seconds_from_now(FO_COMPILE_SECONDS);
        module->improves = start_thread(improve_in_background, module);
    }
    while (module->improves && module->used_nanos > 2 * allowed &&
           pthread_cond_timedwait(&finished, &lock, &module->deadline) == 0)
        continue;
    bool is_replaced = module->better;
    pthread_mutex_unlock(&lock);
    return is_replaced;
}

bool fo_module_is_known(fo_device *device, fo_str source) {
    pthread_mutex_lock(&lock);
    const fo_module *module = modules;
    while (module && !holds(module, device, source)) module = module->next;
    pthread_mutex_unlock(&lock);
    return module || fo_image_is_cached(device, source);
}

static fo_status find(fo_module *module, const char *name, void **out, fo_error *err) {
    pthread_mutex_lock(&lock);
    void *loaded = module->better ? module->better : module->loaded;
    *out = module->found_name == name && module->found_in == loaded ? module->found : NULL;
    pthread_mutex_unlock(&lock);
    if (*out) return FO_OK;
    FO_TRY(module->device->ops->find(module->device, loaded, name, out, err));
    pthread_mutex_lock(&lock);
    module->found_name = name;
    module->found_in = loaded;
    module->found = *out;
    pthread_mutex_unlock(&lock);
    return FO_OK;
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
    return find(module, name, out, err);
}

void fo_module_release(fo_module *module) {
    if (!module) return;
    pthread_mutex_lock(&lock);
    module->users--;
    pthread_mutex_unlock(&lock);
}

void fo_module_settle(void) {
    struct timespec deadline = seconds_from_now(SETTLE_SECONDS);
    pthread_mutex_lock(&lock);
    while (compiling > 0 && pthread_cond_timedwait(&finished, &lock, &deadline) == 0) continue;
    pthread_mutex_unlock(&lock);
}
