/* cuda.h: an NVIDIA card as a device. cuda.c opens it, cuda_compiler.c compiles for it, and
 * cuda_queue.c moves bytes and launches kernels. */
#ifndef FO_DEVICE_CUDA_H
#define FO_DEVICE_CUDA_H

#include "device/cuda_api.h"
#include "device/device.h"

typedef struct fo_cuda {
    fo_device device;
    fo_cu_driver cu;
    fo_nvrtc nvrtc;
    void *context, *pool;
    int capability; /* 86 for sm_86 */
    pthread_mutex_t idle_lock;
    fo_queue *idle_queues; /* kept, because pinning their memory is slow */
} fo_cuda;

fo_status fo_cuda_open(fo_device **out, fo_error *err);

/* Outside the pool, for any thread and stream. NULL if the card is full. */
void *fo_cuda_alloc_plain(fo_device *device, size_t size);
void fo_cuda_free_plain(fo_device *device, void *memory);
/* Host memory that the card's kernels can use. NULL if the system pins no more. */
void *fo_cuda_pin(fo_device *device, size_t size);
void fo_cuda_unpin(fo_device *device, void *memory);

/* Turns a driver's result into a status. */
fo_status fo_cuda_check(fo_cuda *cuda, int result, const char *call, fo_error *err);

/* Calls the driver from whichever thread this is, with `err` in scope. */
#define FO_CU(cuda, call, ...)                                                                     \
    ((cuda)->cu.cuCtxSetCurrent((cuda)->context),                                                  \
     fo_cuda_check((cuda), (cuda)->cu.call(__VA_ARGS__), #call, err))

/* These fill in their parts of the vtable. */
void fo_cuda_add_compiler_ops(fo_device_ops *ops);
void fo_cuda_add_queue_ops(fo_device_ops *ops);

#endif
