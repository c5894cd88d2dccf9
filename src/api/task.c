/* task.c: the entry points that a task's thread calls. */
#include "api/report.h"
#include "base/clock.h"
#include "exec/operator.h"

#include <stdlib.h>

int fo_task_open(const char *name, fo_task **out, fo_report *report) {
    fo_device *device;
    fo_error err;
    fo_task *task = malloc(sizeof *task);
    fo_status status = task ? fo_device_get(name, &device, &err)
                            : fo_fail(&err, FO_NO_MEMORY, "no memory for a task");
    if (status == FO_OK) status = fo_stream_open(device, task, &err);
    if (status == FO_OK)
        *out = task;
    else
        free(task);
    return fo_report_status(report, status, &err, NULL);
}

void fo_task_close(fo_task *task) {
    fo_stream_close(task);
    free(task);
}

int fo_open(fo_task *task, const char *description, fo_operator **out, fo_report *report) {
    fo_error err;
    fo_status status = fo_operator_open(task, fo_str_of(description), out, &err);
    return fo_report_status(report, status, &err, NULL);
}

void fo_close(fo_operator *op) { fo_operator_close(op); }

int fo_step(fo_operator *op, fo_outcome *out, fo_report *report) {
    fo_event event = FO_EVENT_DONE;
    fo_error err;
    fo_thread_time = (fo_time_spent){0};
    fo_status status = fo_operator_step(op, &event, &err);
    op->metrics[FO_METRIC_READ_NANOS] += fo_thread_time.read_nanos;
    op->metrics[FO_METRIC_COPY_NANOS] += fo_thread_time.copy_nanos;
    op->metrics[FO_METRIC_WORK_NANOS] -= fo_thread_time.read_nanos + fo_thread_time.copy_nanos;
    if (status != FO_OK) fo_stream_leave(op->stream);
    *out = (fo_outcome){(int)event,         op->out.count,     op->out.tag,
                        op->out.bytes.data, op->out.bytes.len, op->metrics};
    fo_buf warning = {0};
    if (op->warning.status != FO_OK) fo_buf_printf(&warning, "%s", op->warning.message);
    op->warning.status = FO_OK;
    return fo_report_status(report, status, &err, &warning);
}

void fo_take_reasons(fo_operator *op, fo_report *report) {
    fo_buf reasons = op->reasons;
    op->reasons = (fo_buf){0};
    fo_report_status(report, FO_OK, NULL, &reasons);
}

/* The batch moves, so that its memory is free as soon as its consumer is done with it. */
void fo_give_batch(fo_operator *op, fo_operator *from) {
    fo_operator_give(op, (fo_parcel){.batch = from->out.batch});
    fo_batch_release(from->out.batch);
    from->out.batch = NULL;
}

uint8_t *fo_give_bytes(fo_operator *op, size_t size, int64_t count, int64_t tag) {
    op->inbox.len = 0;
    uint8_t *bytes = fo_buf_extend(&op->inbox, size);
    if (bytes)
        fo_operator_give(op, (fo_parcel){.bytes = {bytes, size}, .count = count, .tag = tag});
    return bytes;
}

void fo_give_end(fo_operator *op) { fo_operator_end_input(op); }
