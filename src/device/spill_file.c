#include "device/spill_file.h"

#include "base/str.h"
#include "device/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool fo_spill_is_allowed(void) {
    fo_setting_text folders;
    fo_settings_text(FO_SETTING_SPILL_DIRS, &folders);
    return folders.text[0] != '\0';
}

/* The folders, one on each line, take turns. */
static fo_str next_folder(const char *lines) {
    static _Atomic unsigned turns;
    unsigned count = 1;
    for (const char *at = lines; *at; at++) count += *at == '\n';
    for (unsigned skip = turns++ % count; skip > 0; skip--) lines += strcspn(lines, "\n") + 1;
    return (fo_str){lines, strcspn(lines, "\n")};
}

fo_status fo_spill_file_open(int *file, fo_error *err) {
    fo_setting_text folders;
    fo_settings_text(FO_SETTING_SPILL_DIRS, &folders);
    fo_str folder = next_folder(folders.text);
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s/flashover-XXXXXX", FO_STR_ARGS(folder));
    *file = mkostemp(path, O_CLOEXEC);
    if (*file < 0)
        return fo_fail(err, FO_IO, "Flashover cannot spill to %.*s: %s", FO_STR_ARGS(folder),
                       strerror(errno));
    unlink(path);
    return FO_OK;
}

fo_status fo_spill_file_failure(int error_number, fo_error *err) {
    return fo_fail(err, FO_IO, "Flashover cannot spill to Spark's local folders: %s",
                   strerror(error_number));
}
