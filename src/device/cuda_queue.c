/* cuda_queue.c: a CUDA stream, and the small ring of pinned memory through which its bytes pass.
 * The host fills one slot of the ring while the card reads another. */
#include "device/cuda.h"

#include "base/clock.h"
#include "device/annex.h"
#include "device/settings.h"
#include "device/shelf.h"

#include <stdlib.h>
#include <string.h>

enum { SLOTS = 3, SLOT_BYTES = 2 << 20, SMALLEST_TIMED_DOWNLOAD = 256 << 10 };

struct fo_queue {
    fo_cuda *cuda;
    void *stream;
    uint8_t *ring;
    void *slot_read[SLOTS]; /* events: the card has read all that the slot held */
    size_t slot, slot_used;
    fo_shelf shelf; /* its own, as work that used a block may still be in the stream */
    fo_queue *next_idle;
};

static void free_block(void *context, void *block) {
    const fo_queue *queue = context;
    queue->cuda->cu.cuCtxSetCurrent(queue->cuda->context);
    queue->cuda->cu.cuMemFreeAsync(block, queue->stream);
}

static void destroy(fo_queue *queue) {
    const fo_cu_driver *cu = &queue->cuda->cu;
    fo_shelf_clear(&queue->shelf, free_block, queue);
    for (size_t i = 0; i < SLOTS; i++)
        if (queue->slot_read[i]) cu->cuEventDestroy(queue->slot_read[i]);
    if (queue->ring) cu->cuMemFreeHost(queue->ring);
    if (queue->stream) cu->cuStreamDestroy(queue->stream);
    free(queue);
}

static fo_status create(fo_queue *queue, fo_error *err) {
    fo_cuda *cuda = queue->cuda;
    FO_TRY(FO_CU(cuda, cuStreamCreate, &queue->stream, FO_CU_STREAM_NON_BLOCKING));
    for (size_t i = 0; i < SLOTS; i++)
        FO_TRY(FO_CU(cuda, cuEventCreate, &queue->slot_read[i], FO_CU_EVENT_DISABLE_TIMING));
    return FO_CU(cuda, cuMemHostAlloc, (void **)&queue->ring, (size_t)SLOTS * SLOT_BYTES, 0);
}

static fo_status open_queue(fo_device *device, fo_queue **out, fo_error *err) {
    fo_cuda *cuda = (fo_cuda *)device;
    pthread_mutex_lock(&cuda->idle_lock);
    fo_queue *queue = cuda->idle_queues;
    if (queue) cuda->idle_queues = queue->next_idle;
    pthread_mutex_unlock(&cuda->idle_lock);
    if (!queue) {
        queue = calloc(1, sizeof *queue);
        if (!queue) return fo_fail(err, FO_NO_MEMORY, "no memory for a CUDA stream");
        queue->cuda = cuda;
        fo_status status = create(queue, err);
        if (status != FO_OK) {
            destroy(queue);
            return status;
        }
    }
    *out = queue;
    return FO_OK;
}

static fo_status finish(fo_queue *queue, fo_error *err) {
    FO_TRY(FO_CU(queue->cuda, cuStreamSynchronize, queue->stream));
    queue->slot_used = 0;
    return FO_OK;
}

static void close_queue(fo_queue *queue) {
    fo_cuda *cuda = queue->cuda;
    fo_error ignored;
    if (finish(queue, &ignored) != FO_OK) {
        destroy(queue);
        return;
    }
    pthread_mutex_lock(&cuda->idle_lock);
    queue->next_idle = cuda->idle_queues;
    cuda->idle_queues = queue;
    pthread_mutex_unlock(&cuda->idle_lock);
}

/* False if they were empty. */
static bool clear_idle_shelves(fo_cuda *cuda) {
    bool had_any = false;
    fo_error met_again_at_next_use;
    pthread_mutex_lock(&cuda->idle_lock);
    for (fo_queue *queue = cuda->idle_queues; queue; queue = queue->next_idle) {
        if (queue->shelf.bytes == 0) continue;
        had_any = true;
        fo_shelf_clear(&queue->shelf, free_block, queue);
        (void)finish(queue, &met_again_at_next_use);
    }
    pthread_mutex_unlock(&cuda->idle_lock);
    return had_any;
}

static void trim(fo_device *device) {
    fo_cuda *cuda = (fo_cuda *)device;
    clear_idle_shelves(cuda);
    fo_annex_trim(device);
    cuda->cu.cuCtxSetCurrent(cuda->context);
    cuda->cu.cuMemPoolTrimTo(cuda->pool, 0);
}

/* Those of other busy queues are not ours to touch. False if the rest were empty. */
static bool clear_shelves(fo_queue *queue) {
    bool had_own = queue->shelf.bytes > 0;
    fo_shelf_clear(&queue->shelf, free_block, queue);
    return clear_idle_shelves(queue->cuda) || had_own;
}

static fo_status alloc(fo_queue *queue, size_t size, void **out, fo_error *err) {
    fo_cuda *cuda = queue->cuda;
    size = fo_shelf_size(size);
    if ((*out = fo_shelf_take(&queue->shelf, size))) return FO_OK;
    if (fo_pool_is_tight(&cuda->device)) clear_shelves(queue);
    fo_status status = FO_CU(cuda, cuMemAllocFromPoolAsync, out, size, cuda->pool, queue->stream);
    if (status != FO_NO_MEMORY || !clear_shelves(queue)) return status;
    return FO_CU(cuda, cuMemAllocFromPoolAsync, out, size, cuda->pool, queue->stream);
}

/* A full shelf starts afresh, or sizes that no query wants any more would stay on it for good. */
static void free_memory(fo_queue *queue, void *memory, size_t size) {
    const fo_device *device = &queue->cuda->device;
    size_t most = fo_pool_most_idle(device) / (size_t)device->task_slots;
    size = fo_shelf_size(size);
    if (size <= most / 4 && queue->shelf.bytes + size > most)
        fo_shelf_clear(&queue->shelf, free_block, queue);
    if (size > most / 4 || !fo_shelf_put(&queue->shelf, memory, size, most))
        free_block(queue, memory);
}

static fo_status overflow(fo_queue *queue, size_t size, void **out, fo_error *err) {
    fo_device *device = &queue->cuda->device;
    int64_t wanted = device->memory_overflowed + (int64_t)size;
    int64_t spare = fo_settings_int(FO_SETTING_HOST_MEMORY, 0) - wanted;
    if (spare < device->annex_limit && spare < fo_annex_trim(device))
        return fo_fail(err, FO_NO_MEMORY, "the host has no more memory for the card");
    return FO_CU(queue->cuda, cuMemHostAlloc, out, size, FO_CU_MAP_TO_DEVICE);
}

static void free_overflow(fo_queue *queue, void *memory, size_t size) {
    fo_error met_again_at_next_use;
    (void)finish(queue, &met_again_at_next_use);
    fo_cuda_unpin(&queue->cuda->device, memory);
}

static fo_status set(fo_queue *queue, void *to, uint8_t byte, size_t size, fo_error *err) {
    return FO_CU(queue->cuda, cuMemsetD8Async, to, byte, size, queue->stream);
}

static fo_status copy(fo_queue *queue, void *to, const void *from, size_t size, fo_error *err) {
    return FO_CU(queue->cuda, cuMemcpyDtoDAsync, to, from, size, queue->stream);
}

static fo_status next_slot(fo_queue *queue, fo_error *err) {
    FO_TRY(FO_CU(queue->cuda, cuEventRecord, queue->slot_read[queue->slot], queue->stream));
    queue->slot = (queue->slot + 1) % SLOTS;
    queue->slot_used = 0;
    return FO_CU(queue->cuda, cuEventSynchronize, queue->slot_read[queue->slot]);
}

static fo_status upload(fo_queue *queue, void *to, size_t size, fo_fill *fill, void *context,
                        fo_error *err) {
    for (size_t done = 0; done < size;) {
        size_t piece = FO_MIN(size - done, SLOT_BYTES);
        int64_t began = fo_clock_nanos();
        if (piece > SLOT_BYTES - queue->slot_used) FO_TRY(next_slot(queue, err));
        fo_thread_time.copy_nanos += fo_clock_nanos() - began;
        uint8_t *pinned = queue->ring + queue->slot * SLOT_BYTES + queue->slot_used;
        FO_TRY(fill(context, pinned, done, piece, err));
        began = fo_clock_nanos();
        FO_TRY(FO_CU(queue->cuda, cuMemcpyHtoDAsync, (uint8_t *)to + done, pinned, piece,
                     queue->stream));
        fo_thread_time.copy_nanos += fo_clock_nanos() - began;
        queue->slot_used += (piece + 63) & ~(size_t)63;
        done += piece;
    }
    return FO_OK;
}

/* The stream's order keeps these writes to the ring behind earlier uploads from it. */
static fo_status download(fo_queue *queue, void *to, const void *from, size_t size, fo_error *err) {
    /* The wait for earlier kernels is computing, and is all that a small download takes. */
    bool is_timed = size >= SMALLEST_TIMED_DOWNLOAD;
    if (is_timed) FO_TRY(finish(queue, err));
    int64_t began = fo_clock_nanos();
    for (size_t done = 0; done < size;) {
        size_t piece = FO_MIN(size - done, (size_t)SLOTS * SLOT_BYTES);
        FO_TRY(FO_CU(queue->cuda, cuMemcpyDtoHAsync, queue->ring, (const uint8_t *)from + done,
                     piece, queue->stream));
        FO_TRY(finish(queue, err));
        memcpy((uint8_t *)to + done, queue->ring, piece);
        done += piece;
    }
    if (is_timed) fo_thread_time.copy_nanos += fo_clock_nanos() - began;
    return FO_OK;
}

static fo_status launch(fo_queue *queue, void *kernel, int64_t threads, const void *args,
                        fo_error *err) {
    threads = FO_MIN(threads, queue->cuda->device.resident_threads);
    unsigned blocks = (unsigned)((threads + FO_GPU_BLOCK - 1) / FO_GPU_BLOCK);
    void *parameters[] = {(void *)args};
    return FO_CU(queue->cuda, cuLaunchKernel, kernel, blocks, 1, 1, FO_GPU_BLOCK, 1, 1, 0,
                 queue->stream, parameters, NULL);
}

void fo_cuda_add_queue_ops(fo_device_ops *ops) {
    ops->open_queue = open_queue;
    ops->close_queue = close_queue;
    ops->alloc = alloc;
    ops->free = free_memory;
    ops->trim = trim;
    ops->overflow = overflow;
    ops->free_overflow = free_overflow;
    ops->set = set;
    ops->copy = copy;
    ops->upload = upload;
    ops->finish = finish;
    ops->download = download;
    ops->launch = launch;
}
