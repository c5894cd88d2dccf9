#include "device/device.h"

#include "device/cpu.h"
#include "device/cuda.h"
#include "device/pool.h"
#include "device/settings.h"

#include <string.h>

typedef struct slot {
    const char *name;
    pthread_mutex_t lock; /* one each, so that the CPU does not wait for a card to open */
    fo_status (*open)(fo_device **out, fo_error *err);
    fo_device *_Atomic device;
    fo_error failure;
    int version; /* of the settings with which it failed to open, or was fitted */
} slot;

static slot slots[] = {
    {"cpu", PTHREAD_MUTEX_INITIALIZER, .open = fo_cpu_open},
    {"gpu", PTHREAD_MUTEX_INITIALIZER, .open = fo_cuda_open},
};

static slot *slot_of(const char *name) {
    size_t i = FO_COUNT(slots) - 1;
    while (i > 0 && strcmp(slots[i].name, name) != 0) i--;
    return &slots[i];
}

static void open_once(slot *s) {
    fo_device *device;
    if (s->device || s->open(&device, &s->failure) != FO_OK) return;
    pthread_mutex_init(&device->gate, NULL);
    pthread_cond_init(&device->gate_moved, NULL);
    s->device = device;
}

static void follow_settings(slot *s) {
    int version = fo_settings_version();
    if (s->version == version) return;
    s->version = version;
    open_once(s);
    if (s->device) fo_pool_fit(s->device);
}

fo_status fo_device_get(const char *name, fo_device **out, fo_error *err) {
    slot *s = slot_of(name);
    pthread_mutex_lock(&s->lock);
    follow_settings(s);
    fo_device *device = s->device;
    if (!device) *err = s->failure;
    pthread_mutex_unlock(&s->lock);
    if (!device) return FO_DEVICE;
    if (device->dead)
        return fo_fail(err, FO_DEVICE, "%s has failed, and needs a new process", device->name);
    *out = device;
    return FO_OK;
}

void fo_devices_trim(fo_buf *peaks) {
    for (size_t i = 0; i < FO_COUNT(slots); i++) {
        fo_device *device = slots[i].device;
        if (!device) continue;
        device->ops->trim(device);
        fo_buf_printf(peaks, "%s%lld MiB on %s", peaks->len ? "; " : "",
                      (long long)(device->memory_peak >> 20), device->name);
    }
}
