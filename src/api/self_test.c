/* self_test.c: takes one row the whole way: to the device, through a fresh kernel, and back. */
#include "api/report.h"
#include "exec/operator.h"

#include <string.h>

#define AT_LEAST_42 "(call Greatest bigint (with) (column 0) (literal bigint 42))"

static const char *const descriptions[] = {
    "(from-rows (types bigint))",
    "(segment (types bigint) (output " AT_LEAST_42 "))",
    "(to-rows (types bigint))",
};

static fo_status run(fo_stream *stream, fo_operator **ops, fo_error *err) {
    static const int64_t given[] = {16, 0, 7}, wanted[] = {16, 0, 42}; /* size, null bits, value */
    fo_parcel parcel = {.bytes = {(const uint8_t *)given, sizeof given}, .count = 1};
    for (size_t i = 0; i < FO_COUNT(descriptions); i++) {
        fo_event event;
        FO_TRY(fo_operator_open(stream, fo_str_of(descriptions[i]), &ops[i], err));
        fo_operator_give(ops[i], parcel);
        FO_TRY(fo_operator_step(ops[i], &event, err));
        if (ops[i]->warning.status != FO_OK)
            return fo_fail(err, FO_DEVICE, "%s", ops[i]->warning.message);
        parcel = ops[i]->out;
        if (event != FO_EVENT_OUTPUT) return fo_fail(err, FO_DEVICE, "the kernel gave no answer");
    }
    if (parcel.bytes.len == sizeof wanted && memcmp(parcel.bytes.data, wanted, sizeof wanted) == 0)
        return FO_OK;
    return fo_fail(err, FO_DEVICE, "the kernel gave a wrong answer");
}

int fo_self_test(const char *name, fo_report *report) {
    fo_task *task;
    int opened = fo_task_open(name, &task, report);
    if (opened != FO_OK) return opened;
    fo_operator *ops[FO_COUNT(descriptions)] = {0};
    fo_error err;
    fo_status status = run(task, ops, &err);
    for (size_t i = 0; i < FO_COUNT(ops); i++) fo_operator_close(ops[i]);
    fo_task_close(task);
    return fo_report_status(report, status, &err, NULL);
}
