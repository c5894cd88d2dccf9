/* cpu.h: the CPU as a device. Work runs on the caller's thread before the call returns, so a
 * queue is just the device: Spark already runs a task on each core. */
#ifndef FO_DEVICE_CPU_H
#define FO_DEVICE_CPU_H

#include "device/device.h"

fo_status fo_cpu_open(fo_device **out, fo_error *err);

/* Members of its vtable, from cpu_memory.c and cpu_compiler.c. */
fo_status fo_cpu_alloc(fo_queue *queue, size_t size, void **out, fo_error *err);
void fo_cpu_free(fo_queue *queue, void *memory, size_t size);
void fo_cpu_trim(fo_device *device);
fo_status fo_cpu_overflow(fo_queue *queue, size_t size, void **out, fo_error *err);
void fo_cpu_free_overflow(fo_queue *queue, void *memory, size_t size);
fo_status fo_cpu_toolchain(fo_device *device, fo_buf *name, fo_error *err);
fo_status fo_cpu_compile(fo_device *device, fo_str source, fo_buf *image, fo_error *err);
fo_status fo_cpu_draft(fo_device *device, fo_str source, fo_buf *image, fo_error *err);

#endif
