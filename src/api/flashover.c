/* flashover.c: the entry points that concern the process and the planner. */
#include "api/report.h"
#include "device/builtin.h"
#include "device/module.h"
#include "device/settings.h"
#include "device/speed.h"
#include "exec/operator.h"
#include "exec/program.h"
#include "front/python/library.h"
#include "front/sql/function.h"
#include "shuffle/serve.h"

#include <stdlib.h>
#include <string.h>

int fo_configure(const char *name, const char *value, fo_report *report) {
    fo_error err;
    return fo_report_status(report, fo_settings_set(name, value, &err), &err, NULL);
}

int fo_probe(const char *name, fo_report *report) {
    fo_device *device;
    fo_buf text = {0};
    fo_error err;
    fo_status status = fo_device_get(name, &device, &err);
    if (status == FO_OK) {
        fo_buf_printf(&text, "%s, with ", device->name);
        status = device->ops->toolchain(device, &text, &err);
    }
    return fo_report_status(report, status, &err, &text);
}

void fo_warm_up(const char *name, int tasks) {
    fo_device *device;
    fo_error met_again_at_first_use;
    if (fo_device_get(name, &device, &met_again_at_first_use) != FO_OK || tasks < 1) return;
    fo_builtin_start_all(device);
    /* A closed queue is kept for the next task, with its pinned memory. */
    fo_stream *streams = calloc((size_t)tasks, sizeof *streams);
    int opened = 0;
    while (streams && opened < tasks &&
           fo_stream_open(device, &streams[opened], &met_again_at_first_use) == FO_OK)
        opened++;
    while (opened > 0) fo_stream_close(&streams[--opened]);
    free(streams);
}

int fo_measure(const char *name, fo_report *report) {
    fo_device *device;
    fo_speeds speeds;
    fo_buf text = {0};
    fo_error err;
    fo_status status = fo_device_get(name, &device, &err);
    if (status == FO_OK) status = fo_speeds_measure(device, &speeds, &err);
    /* As whole numbers, since the locale may write a comma for a point. */
    if (status == FO_OK)
        fo_buf_printf(&text, "%.0fe-6 %.0fe-6", speeds.bus_bytes * 1e6, speeds.doubles * 1e6);
    return fo_report_status(report, status, &err, &text);
}

void fo_drop_stored(int64_t number) { fo_store_drop(number); }

int fo_serve_stored(const char *device, const char *host, const uint8_t *secret,
                    int timeout_seconds, fo_report *report) {
    fo_switchboard_options options = {.host = host,
                                      .patience_nanos = timeout_seconds * (int64_t)1000000000,
                                      .answerer = fo_serve};
    memcpy(options.secret, secret, sizeof options.secret);
    fo_buf address = {0};
    fo_error err;
    fo_status status = fo_device_get(device, &options.device, &err);
    if (status == FO_OK) status = fo_switchboard_start(options, &address, &err);
    return fo_report_status(report, status, &err, &address);
}

void fo_close_store(void) {
    fo_switchboard_stop();
    fo_store_clear();
}

void fo_trim(fo_report *report) {
    fo_module_settle();
    fo_buf text = {0};
    fo_devices_trim(&text);
    fo_report_status(report, FO_OK, NULL, &text);
}

int fo_check(const char *description, fo_report *report) {
    fo_operator *op = NULL;
    fo_error err;
    fo_status status = fo_operator_open(NULL, fo_str_of(description), &op, &err);
    fo_operator_close(op);
    return fo_report_status(report, status, &err, NULL);
}

int fo_show(const char *description, fo_report *report) {
    const fo_program *program = NULL;
    fo_buf text = {0};
    fo_error err;
    fo_status status = fo_program_get(fo_str_of(description), &program, &err);
    if (status == FO_OK && program->plan.computes) {
        fo_buf_printf(&text, "IR:\n");
        fo_ir_print(&program->plan.ir, &text);
        fo_buf_printf(&text, "\nC:\n%s", program->source.data);
    } else {
        fo_buf_printf(&text, "It only picks columns, and needs no code.\n");
    }
    fo_program_release(program);
    return fo_report_status(report, status, &err, &text);
}

/* NULL if there is nothing to compile. A failure is met again at first use. */
static const fo_program *program_for(const char *name, const char *description,
                                     fo_device **device) {
    const fo_program *program = NULL;
    fo_error err;
    if (fo_program_get(fo_str_of(description), &program, &err) == FO_OK && program->plan.computes &&
        fo_device_get(name, device, &err) == FO_OK)
        return program;
    fo_program_release(program);
    return NULL;
}

void fo_prepare(const char *name, const char *description) {
    fo_device *device;
    fo_module *module = NULL;
    fo_error met_again_at_first_use;
    const fo_program *program = program_for(name, description, &device);
    if (program) (void)fo_program_start(program, device, &module, &met_again_at_first_use);
    fo_module_release(module);
    fo_program_release(program);
}

int fo_uncompiled_size(const char *name, const char *description) {
    fo_device *device;
    const fo_program *program = program_for(name, description, &device);
    bool is_missing = program && !fo_module_is_known(device, fo_buf_str(&program->source));
    int size = is_missing ? fo_program_size(program) : 0;
    fo_program_release(program);
    return size;
}

int fo_list_functions(fo_report *report) {
    fo_buf text = {0};
    fo_sql_list_functions(&text);
    return fo_report_status(report, FO_OK, NULL, &text);
}

int fo_list_python_functions(fo_report *report) {
    fo_buf text = {0};
    fo_py_list_functions(&text);
    return fo_report_status(report, FO_OK, NULL, &text);
}
