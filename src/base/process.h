/* process.h: runs another program, with no shell between. */
#ifndef FO_BASE_PROCESS_H
#define FO_BASE_PROCESS_H

#include "base/status.h"
#include "base/str.h"

/* Appends all that it prints to `output`. FO_IO if it cannot start, ends with a failure, or has not
 * ended after `seconds`, in which case it is killed along with its children. */
fo_status fo_process_run(const char *const *argv, int seconds, fo_buf *output, fo_error *err);

#endif
