/* report.h: how a status and its text leave the library. */
#ifndef FO_API_REPORT_H
#define FO_API_REPORT_H

#include "api/flashover.h"
#include "base/status.h"
#include "base/str.h"

/* Reports `err` if `status` is a failure, and otherwise `text`, which may be NULL. Releases `text`
 * and returns the status. */
int fo_report_status(fo_report *report, fo_status status, const fo_error *err, fo_buf *text);

#endif
