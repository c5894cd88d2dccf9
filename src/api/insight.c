#include "api/insight.h"

#include "api/report.h"
#include "insight/meter.h"
#include "insight/redact.h"
#include "insight/summary.h"
#include "insight/support.h"

#include <stdlib.h>

struct fo_event_log {
    fo_log log;
    fo_index udfs;
};

fo_event_log *fo_event_log_open(void) { return calloc(1, sizeof(fo_event_log)); }

int fo_event_log_feed(fo_event_log *log, const uint8_t *bytes, size_t size, fo_report *report) {
    fo_error err;
    return fo_report_status(report, fo_log_take(&log->log, (fo_bytes){bytes, size}, &err), &err,
                            NULL);
}

int fo_event_log_end_file(fo_event_log *log, const char *name, fo_report *report) {
    fo_error err;
    return fo_report_status(report, fo_log_take_end(&log->log, name, &err), &err, NULL);
}

int fo_event_log_judge_udf(fo_event_log *log, const char *name, int compiles, fo_report *report) {
    fo_error err;
    fo_place place = compiles ? FO_PLACE_NATIVE : FO_PLACE_SPARK;
    fo_status status = fo_index_put(&log->udfs, fo_index_key(fo_str_of(name)), place)
                           ? FO_OK
                           : fo_fail(&err, FO_NO_MEMORY, "no memory to note a UDF");
    return fo_report_status(report, status, &err, NULL);
}

int fo_event_log_sum_up(const fo_event_log *log, int as_run, fo_report *report) {
    fo_buf json = {0};
    fo_error err;
    fo_status status = fo_summarize(&log->log, as_run, &log->udfs, &json, &err);
    return fo_report_status(report, status, &err, &json);
}

void fo_event_log_close(fo_event_log *log) {
    fo_log_release(&log->log);
    fo_index_release(&log->udfs);
    free(log);
}

int fo_redact(const char *text, fo_report *report) {
    fo_buf redacted = {0};
    fo_redact_text(fo_str_of(text), &redacted);
    return fo_report_status(report, FO_OK, NULL, &redacted);
}

fo_meter *fo_meter_open(const char *powercap) { return fo_meter_start(powercap); }

int fo_meter_read(fo_meter *meter, fo_report *report) {
    fo_buf json = {0};
    fo_meter_take(meter, &json);
    return fo_report_status(report, FO_OK, NULL, &json);
}

void fo_meter_close(fo_meter *meter) { fo_meter_stop(meter); }
