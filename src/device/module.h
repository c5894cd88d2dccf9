/* module.h: source that is, or is about to be, loaded on a device.
 *
 * A process compiles each source once, on a thread of its own, so that compiling overlaps the
 * first reads; the kernel cache spares later processes even that. Any thread may call these. */
#ifndef FO_DEVICE_MODULE_H
#define FO_DEVICE_MODULE_H

#include "device/device.h"

typedef struct fo_module fo_module;

/* Returns at once. `source` may include what device/sources.h carries. */
fo_status fo_module_start(fo_device *device, fo_str source, fo_module **out, fo_error *err);
/* The same for code that may see few rows. It starts as a draft, where the device has those. */
fo_status fo_module_start_draft(fo_device *device, fo_str source, fo_module **out, fo_error *err);
/* Counts time spent in its kernel, and may wait for a faster one. True if there is one. */
bool fo_module_note_use(fo_module *module, int64_t nanos);
/* Whether this process has started on the source, or the kernel cache has it. */
bool fo_module_is_known(fo_device *device, fo_str source);
/* Waits for the module, up to FO_COMPILE_SECONDS from its start. The kernel lives as long as it.
 * `name` is a literal. */
fo_status fo_module_kernel(fo_module *module, const char *name, void **out, fo_error *err);
void fo_module_release(fo_module *module); /* accepts NULL */

/* Waits a while for compiles that are under way: a process must not exit beneath NVRTC. */
void fo_module_settle(void);

#endif
