/* image.h: from source to code that is loaded on a device, by way of the kernel cache. */
#ifndef FO_DEVICE_IMAGE_H
#define FO_DEVICE_IMAGE_H

#include "device/device.h"

/* `*is_draft` says whether a draft will do, and then whether it is one. */
fo_status fo_image_load(fo_device *device, fo_str source, bool *is_draft, void **loaded,
                        fo_error *err);
/* As a draft or not. */
bool fo_image_is_cached(fo_device *device, fo_str source);

#endif
