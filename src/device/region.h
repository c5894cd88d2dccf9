/* region.h: device memory that dies together.
 *
 * A region is counted, and may hold other regions, such as those that its strings point into.
 * Every function accepts the NULL that a failed stream gives. */
#ifndef FO_DEVICE_REGION_H
#define FO_DEVICE_REGION_H

#include "device/stream.h"

typedef struct fo_region fo_region;

fo_region *fo_region_new(fo_stream *stream);
fo_region *fo_region_retain(fo_region *region);
void fo_region_release(fo_region *region);
fo_stream *fo_region_stream(const fo_region *region);
/* Makes another stream the one that frees the region, which holds no other. */
void fo_region_move(fo_region *region, fo_stream *stream);
/* From now on its memory comes from the card's annex, as far as the system allows. */
void fo_region_send_to_annex(fo_region *region);
/* Keeps `other` alive for as long as `region` is. */
void fo_region_hold(fo_region *region, fo_region *other);

/* Device memory, aligned and padded as FO_PADDING says. */
void *fo_region_alloc(fo_region *region, size_t size);
void *fo_region_zeros(fo_region *region, size_t size);
void *fo_region_upload(fo_region *region, const void *from, size_t size);
/* Zeroed host memory with the region's lifetime. */
void *fo_region_host(fo_region *region, size_t size);
/* The device memory that the region itself owns. */
int64_t fo_region_bytes(const fo_region *region);

#define FO_ALLOC(region, type, count)                                                              \
    ((type *)fo_region_alloc((region), (size_t)(count) * sizeof(type)))
#define FO_ZEROS(region, type, count)                                                              \
    ((type *)fo_region_zeros((region), (size_t)(count) * sizeof(type)))

#endif
