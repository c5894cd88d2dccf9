/* speed.h: the two speeds in which cards differ most. A GeForce has a narrower bus than a data
 * centre's card, and doubles that are up to a hundred times slower. */
#ifndef FO_DEVICE_SPEED_H
#define FO_DEVICE_SPEED_H

#include "device/device.h"

typedef struct fo_speeds { /* for each nanosecond */
    double bus_bytes, doubles;
} fo_speeds;

/* Takes some milliseconds, once its kernel has compiled. */
fo_status fo_speeds_measure(fo_device *device, fo_speeds *out, fo_error *err);

#endif
