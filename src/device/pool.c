#include "device/pool.h"

#include "device/annex.h"
#include "device/settings.h"

#include <stdatomic.h>
#include <time.h>

enum {
    SMALLEST_GPU_BATCH = 8 << 20,
    LARGEST_GPU_BATCH = 256 << 20,
    ROWS_WORTH_A_LAUNCH = 512 << 10,
    USUAL_GPU_TASKS = 4,
    MOST_GPU_TASKS = 16
};

/* A task that holds memory may itself be waiting for the JVM, so no wait is for ever. */
enum { PAUSE_NANOS = 2000000, PAUSES_BEFORE_OVERFLOW = 100, MOST_PAUSES = 10000 };

static int64_t task_slots(void) { return FO_MAX(fo_settings_int(FO_SETTING_TASK_SLOTS, 2), 1); }

void fo_pool_fit(fo_device *device) {
    fo_setting cap = device->is_gpu ? FO_SETTING_GPU_MEMORY : FO_SETTING_HOST_MEMORY;
    int64_t limit = device->memory_limit = fo_settings_int(cap, device->usual_limit);
    device->task_slots = task_slots();
    if (!device->is_gpu) return;
    /* The other half is for what overflows. */
    device->annex_limit = fo_settings_int(FO_SETTING_HOST_MEMORY, 0) / 2;
    /* Every task holds the file bytes of its next batch, and one inside the gate a few batches. */
    int64_t bytes = limit / (3 * (device->task_slots + USUAL_GPU_TASKS));
    device->batch_bytes = FO_MAX(FO_MIN(bytes, LARGEST_GPU_BATCH), SMALLEST_GPU_BATCH);
    device->batch_rows = FO_MAX(device->batch_bytes / 64, FO_MIN(bytes / 32, ROWS_WORTH_A_LAUNCH));
    /* Decoding waits on memory more than it computes, so a card with room takes more tasks. */
    int64_t fitting = limit / (5 * device->batch_bytes);
    int64_t spare = FO_MIN(fitting - device->task_slots, MOST_GPU_TASKS);
    device->task_limit = (int)FO_MAX(FO_MAX(FO_MIN(fitting, USUAL_GPU_TASKS), spare), 1);
}

size_t fo_pool_most_idle(const fo_device *device) { return (size_t)device->memory_limit / 8; }

bool fo_pool_is_tight(const fo_device *device) {
    return device->memory_used > device->memory_limit - (int64_t)fo_pool_most_idle(device);
}

static fo_status try_alloc(fo_stream *stream, size_t size, void **out, fo_error *err) {
    fo_device *device = stream->device;
    int64_t used = atomic_fetch_add(&device->memory_used, (int64_t)size) + (int64_t)size;
    fo_status status =
        used <= device->memory_limit
            ? device->ops->alloc(stream->queue, size, out, err)
            : fo_fail(err, FO_NO_MEMORY,
                      "Flashover needs more than its %lld MiB of memory on %s. Raise "
                      "spark.flashover.%s, use more partitions, or set "
                      "spark.flashover.enabled=false for this query",
                      (long long)(device->memory_limit >> 20), device->name,
                      device->is_gpu ? "gpuMemory" : "hostMemory");
    if (status != FO_OK) device->memory_used -= (int64_t)size;
    int64_t peak = device->memory_peak;
    while (status == FO_OK && used > peak &&
           !atomic_compare_exchange_weak(&device->memory_peak, &peak, used))
        continue;
    return status;
}

/* Outside the gate, since the tasks that wait there hold memory too. */
static fo_status await_memory(fo_stream *stream, int most_pauses, fo_allocation *wanted,
                              fo_error *err) {
    fo_device *device = stream->device;
    fo_status status = FO_NO_MEMORY;
    if (device->open_streams < 2 || (int64_t)wanted->size >= device->memory_limit) return status;
    fo_stream_leave(stream);
    device->waiting_streams++;
    bool is_last_try = false;
    for (int pauses = 0; status == FO_NO_MEMORY && !is_last_try; pauses++) {
        is_last_try = pauses == most_pauses || device->waiting_streams >= device->open_streams;
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOS}, NULL);
        status = try_alloc(stream, wanted->size, &wanted->memory, err);
    }
    device->waiting_streams--;
    return status;
}

/* A refusal leaves `err` saying which pool is full. */
static fo_status overflow(fo_stream *stream, fo_allocation *wanted, fo_error *err) {
    fo_error failure;
    fo_status status =
        stream->device->ops->overflow(stream->queue, wanted->size, &wanted->memory, &failure);
    if (status == FO_OK) {
        wanted->overflows = true;
        stream->device->memory_overflowed += (int64_t)wanted->size;
        stream->overflowed += (int64_t)wanted->size;
    } else if (status != FO_NO_MEMORY) {
        *err = failure;
    }
    return status;
}

fo_allocation fo_pool_alloc(fo_stream *stream, size_t size) {
    if (stream->error.status != FO_OK) return (fo_allocation){0};
    fo_allocation wanted = {.size = size};
    fo_error err;
    fo_status status = try_alloc(stream, size, &wanted.memory, &err);
    /* While anything overflows, the pool is not full just for a moment. */
    if (status == FO_NO_MEMORY && stream->device->memory_overflowed == 0)
        status = await_memory(stream, PAUSES_BEFORE_OVERFLOW, &wanted, &err);
    if (status == FO_NO_MEMORY) status = overflow(stream, &wanted, &err);
    if (status == FO_NO_MEMORY) status = await_memory(stream, MOST_PAUSES, &wanted, &err);
    if (status == FO_OK) return wanted;
    stream->error = err;
    return (fo_allocation){0};
}

void fo_pool_free(fo_stream *stream, fo_allocation allocation) {
    fo_device *device = stream->device;
    if (allocation.slab) {
        fo_annex_free(stream, allocation);
    } else if (allocation.overflows) {
        device->ops->free_overflow(stream->queue, allocation.memory, allocation.size);
        device->memory_overflowed -= (int64_t)allocation.size;
    } else if (allocation.memory) {
        device->ops->free(stream->queue, allocation.memory, allocation.size);
        device->memory_used -= (int64_t)allocation.size;
    }
}

/* Each may keep a little whatever the others have taken, or it would spill in crumbs. */
bool fo_claim_set(fo_claim *claim, fo_device *device, int64_t bytes) {
    int64_t all = device->memory_claimed += bytes - claim->bytes;
    *claim = (fo_claim){device, bytes};
    return all <= device->memory_limit / 2 ||
           bytes <= device->memory_limit / (8 * device->task_slots);
}

void fo_claim_release(fo_claim *claim) {
    if (claim->device) fo_claim_set(claim, claim->device, 0);
}
