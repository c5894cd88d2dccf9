/* device.h: the CPU and the card, behind one vtable.
 *
 * A process has one of each, opened at first use and kept: a card's context takes a second to
 * make, and Spark sessions come and go. Operators work through a stream (stream.h). */
#ifndef FO_DEVICE_DEVICE_H
#define FO_DEVICE_DEVICE_H

#include "base/status.h"
#include "base/str.h"
#include "runtime/grid.h"

#include <pthread.h>

typedef struct fo_device fo_device;
typedef struct fo_queue fo_queue; /* runs what it is given in order, maybe after the call returns */

/* Writes bytes `offset` to `offset + size` of an upload into host memory at `to`. */
typedef fo_status fo_fill(void *context, void *to, size_t offset, size_t size, fo_error *err);

typedef struct fo_device_ops {
    fo_status (*open_queue)(fo_device *device, fo_queue **out, fo_error *err);
    void (*close_queue)(fo_queue *queue); /* waits for its work */

    /* Memory may be freed while work that uses it is still in the same queue. */
    fo_status (*alloc)(fo_queue *queue, size_t size, void **out, fo_error *err);
    void (*free)(fo_queue *queue, void *memory, size_t size);
    void (*trim)(fo_device *device); /* gives idle memory back to the system */
    /* Slower memory that its kernels can use alike: a spill file's for a CPU, the host's for a
     * card. FO_NO_MEMORY if the settings allow no more. */
    fo_status (*overflow)(fo_queue *queue, size_t size, void **out, fo_error *err);
    void (*free_overflow)(fo_queue *queue, void *memory, size_t size);

    fo_status (*set)(fo_queue *queue, void *to, uint8_t byte, size_t size, fo_error *err);
    fo_status (*copy)(fo_queue *queue, void *to, const void *from, size_t size, fo_error *err);
    fo_status (*upload)(fo_queue *queue, void *to, size_t size, fo_fill *fill, void *context,
                        fo_error *err);
    fo_status (*finish)(fo_queue *queue, fo_error *err); /* waits for all its work */
    /* Returns when the bytes have arrived. */
    fo_status (*download)(fo_queue *queue, void *to, const void *from, size_t size, fo_error *err);

    /* Names the compiler, its options and the target: the same source then gives the same image.
     * Fails, saying how to get one, where there is no compiler. */
    fo_status (*toolchain)(fo_device *device, fo_buf *name, fo_error *err);
    fo_status (*compile)(fo_device *device, fo_str source, fo_buf *image, fo_error *err);
    /* Compiles much sooner, to slower code. NULL if the device has no such way. */
    fo_status (*draft)(fo_device *device, fo_str source, fo_buf *image, fo_error *err);
    fo_status (*load)(fo_device *device, fo_bytes image, void **module, fo_error *err);
    void (*unload)(fo_device *device, void *module);
    fo_status (*find)(fo_device *device, void *module, const char *name, void **kernel,
                      fo_error *err);
    /* Runs a kernel on at most `threads` threads, rounded up to whole blocks. */
    fo_status (*launch)(fo_queue *queue, void *kernel, int64_t threads, const void *args,
                        fo_error *err);
} fo_device_ops;

struct fo_device { /* the first member of each device's state */
    const fo_device_ops *ops;
    char name[160];
    bool is_gpu;
    int card;                 /* its number, for the driver */
    int warp, block;          /* FO_WARP and FO_BLOCK, as its kernels see them */
    int64_t resident_threads; /* how many it runs at once; no launch gets more */
    int64_t largest_stack;    /* the scratch that a thread's stack may hold: FO_LARGEST_STACK */
    /* The size of batch that suits it: a CPU's cache, or enough to fill a card. */
    int64_t batch_rows, batch_bytes;

    /* pool.h keeps these. `usual_limit` is the limit where no setting gives one. */
    int64_t usual_limit, memory_limit, annex_limit, task_slots;
    _Atomic int64_t memory_used, memory_peak, memory_claimed, memory_overflowed;
    _Atomic int open_streams, waiting_streams;
    _Atomic bool dead; /* after an error that a card does not recover from */

    /* The gate bounds the tasks that compute at once; a limit of 0 is no gate. */
    pthread_mutex_t gate;
    pthread_cond_t gate_moved;
    int tasks_inside, task_limit;
};

/* Longer than any kernel within the size budget takes, on a busy machine. */
enum { FO_COMPILE_SECONDS = 90 };

/* `name` is "cpu" or "gpu". FO_DEVICE says what is missing, and is remembered until the settings
 * change. */
fo_status fo_device_get(const char *name, fo_device **out, fo_error *err);
/* Trims each open device, and appends the most memory that it has held, in words. */
void fo_devices_trim(fo_buf *peaks);

#endif
