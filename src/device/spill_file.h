/* spill_file.h: files in Spark's local folders. They have no name, so nothing is left behind
 * however the process ends. */
#ifndef FO_DEVICE_SPILL_FILE_H
#define FO_DEVICE_SPILL_FILE_H

#include "base/status.h"

#include <stdbool.h>

/* Whether the settings give a folder to spill to. */
bool fo_spill_is_allowed(void);
fo_status fo_spill_file_open(int *file, fo_error *err);
/* The failure of a write, whose cause is `error_number`. */
fo_status fo_spill_file_failure(int error_number, fo_error *err);

#endif
