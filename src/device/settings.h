/* settings.h: the process's settings, which api/flashover.h describes. Any thread may use them. */
#ifndef FO_DEVICE_SETTINGS_H
#define FO_DEVICE_SETTINGS_H

#include "base/status.h"

#include <stdint.h>

typedef enum fo_setting {
    FO_SETTING_CACHE_DIR,
    FO_SETTING_COMPILER,
    FO_SETTING_NVRTC,
    FO_SETTING_GPU_INDEX,
    FO_SETTING_GPU_TASKS,
    FO_SETTING_EXECUTOR,
    FO_SETTING_TASK_SLOTS,
    FO_SETTING_GPU_MEMORY,
    FO_SETTING_HOST_MEMORY,
    FO_SETTING_SPILL_DIRS,
    FO_SETTING_LIBUCP,
    FO_SETTING_COUNT,
} fo_setting;

typedef struct fo_setting_text {
    char text[4096]; /* empty when the setting is not set */
} fo_setting_text;

fo_status fo_settings_set(const char *name, const char *value, fo_error *err);
void fo_settings_text(fo_setting setting, fo_setting_text *out);
int64_t fo_settings_int(fo_setting setting, int64_t otherwise);
/* Grows with each change, so that what was worked out from the settings can be kept until then. */
int fo_settings_version(void);

#endif
