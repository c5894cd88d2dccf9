/* insight.h: the entry points that read event logs and energy meters, for the command line.
 * They follow the conventions of flashover.h, and need no JVM or device. */
#ifndef FO_API_INSIGHT_H
#define FO_API_INSIGHT_H

#include "api/flashover.h"

typedef struct fo_event_log fo_event_log;

/* NULL if memory runs out. */
FO_API fo_event_log *fo_event_log_open(void);
/* Takes the next bytes of a file of the log, compressed or not. Fails if it is no event log. */
FO_API int fo_event_log_feed(fo_event_log *log, const uint8_t *bytes, size_t size,
                             fo_report *report);
/* Ends each file. `name` is for warnings. */
FO_API int fo_event_log_end_file(fo_event_log *log, const char *name, fo_report *report);
/* Says whether the UDFs of this name compile, which a log cannot. */
FO_API int fo_event_log_judge_udf(fo_event_log *log, const char *name, int compiles,
                                  fo_report *report);
/* Reports the application as JSON: where its work ran if `as_run`, or else where it would. */
FO_API int fo_event_log_sum_up(const fo_event_log *log, int as_run, fo_report *report);
FO_API void fo_event_log_close(fo_event_log *log);

/* Reports the text without the secrets that a log's would lose. */
FO_API int fo_redact(const char *text, fo_report *report);

/* NULL if memory runs out. `powercap` is usually /sys/class/powercap. */
FO_API struct fo_meter *fo_meter_open(const char *powercap);
/* Reports, as JSON, the energy drawn since the meter was opened. Call it every second or so. */
FO_API int fo_meter_read(struct fo_meter *meter, fo_report *report);
FO_API void fo_meter_close(struct fo_meter *meter);

#endif
