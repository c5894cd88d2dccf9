/* shared.h: the reader's side of a shared batch, and its forms in Arrow's C Device interface and in
 * DLPack. Each form keeps the memory alive by itself, and any thread may release it. */
#ifndef FO_SHARE_SHARED_H
#define FO_SHARE_SHARED_H

#include "device/mapping.h"
#include "share/ticket.h"

/* In both interfaces. */
enum { FO_DEVICE_CPU = 1, FO_DEVICE_CUDA = 2, FO_DEVICE_PINNED = 3, FO_DEVICE_MANAGED = 13 };

typedef struct fo_arrow_array { /* ArrowArray */
    int64_t length, null_count, offset, buffer_count, child_count;
    const void **buffers;
    struct fo_arrow_array **children, *dictionary;
    void (*release)(struct fo_arrow_array *);
    void *owner;
} fo_arrow_array;

typedef struct fo_arrow_device_array { /* ArrowDeviceArray */
    fo_arrow_array array;
    int64_t device_id;
    int32_t device_type;
    void *sync_event;
    int64_t reserved[3];
} fo_arrow_device_array;

typedef struct fo_tensor { /* DLManagedTensor */
    void *data;
    int32_t device_type, device_id, dimensions;
    uint8_t type_code, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
    void *owner;
    void (*release)(struct fo_tensor *);
} fo_tensor;

typedef struct fo_shared {
    _Atomic int64_t users;
    fo_mapping mapping;
    fo_ticket *ticket;
} fo_shared;

fo_status fo_shared_open(fo_bytes ticket, fo_shared **out, fo_error *err);
fo_status fo_shared_download(const fo_shared *on_card, fo_shared **out, fo_error *err);
void fo_shared_close(fo_shared *shared);

const fo_array_node *fo_shared_column(const fo_shared *shared, int64_t column);
/* Of a column of numbers, or of a matrix. */
const fo_array_node *fo_numbers_of(const fo_array_node *column);

/* These give false or NULL if memory runs out. An export's `column` is -1 for the whole batch. */
bool fo_shared_export(fo_shared *shared, int64_t column, fo_arrow_device_array *out);
fo_tensor *fo_shared_tensor(fo_shared *shared, int64_t column, int type_code, int bits);

#endif
