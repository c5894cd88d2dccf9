#include "device/settings.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const char *const names[FO_SETTING_COUNT] = {
    [FO_SETTING_CACHE_DIR] = "cacheDir",
    [FO_SETTING_COMPILER] = "compiler",
    [FO_SETTING_NVRTC] = "nvrtc",
    [FO_SETTING_GPU_INDEX] = "gpuIndex",
    [FO_SETTING_GPU_TASKS] = "concurrentGpuTasks",
    [FO_SETTING_EXECUTOR] = "executor",
    [FO_SETTING_TASK_SLOTS] = "taskSlots",
    [FO_SETTING_GPU_MEMORY] = "gpuMemory",
    [FO_SETTING_HOST_MEMORY] = "hostMemory",
    [FO_SETTING_SPILL_DIRS] = "spillDirs",
    [FO_SETTING_LIBUCP] = "libucp",
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static fo_setting_text values[FO_SETTING_COUNT];
static _Atomic int version = 1;

fo_status fo_settings_set(const char *name, const char *value, fo_error *err) {
    size_t setting = 0;
    while (setting < FO_SETTING_COUNT && strcmp(names[setting], name) != 0) setting++;
    if (setting == FO_SETTING_COUNT) return fo_fail(err, FO_INVALID, "%s is not a setting", name);
    size_t size = strlen(value) + 1;
    if (size > sizeof values->text) return fo_fail(err, FO_INVALID, "%s is too long", name);
    pthread_mutex_lock(&lock);
    if (strcmp(values[setting].text, value) != 0) version++;
    memcpy(values[setting].text, value, size);
    pthread_mutex_unlock(&lock);
    return FO_OK;
}

void fo_settings_text(fo_setting setting, fo_setting_text *out) {
    pthread_mutex_lock(&lock);
    *out = values[setting];
    pthread_mutex_unlock(&lock);
}

int64_t fo_settings_int(fo_setting setting, int64_t otherwise) {
    pthread_mutex_lock(&lock);
    const char *text = values[setting].text;
    int64_t value = *text ? strtoll(text, NULL, 10) : otherwise;
    pthread_mutex_unlock(&lock);
    return value;
}

int fo_settings_version(void) { return version; }
