/* builtin.h: the kernels of the *_kernels.h files. The library has them for the CPU, and a card
 * compiles each file as a module. */
#ifndef FO_DEVICE_BUILTIN_H
#define FO_DEVICE_BUILTIN_H

#include "device/device.h"

/* The kernel that runs `builtin` on this device. It is never unloaded. */
fo_status fo_builtin_load(fo_device *device, fo_builtin *builtin, void **out, fo_error *err);
/* Starts on every file of built-in kernels that the device has to compile. */
void fo_builtin_start_all(fo_device *device);

#endif
