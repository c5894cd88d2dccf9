/* stream.c: the stand-in driver's streams and events.
 *
 * Work waits until someone waits for it, which is the latest that a card may do it. So a buffer
 * that is reused too soon, or a result that is read too soon, gives a wrong answer every time. */
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct work {
    enum { SET, COPY, FREE, LAUNCH } kind;
    void *to;
    const void *from;
    size_t size;
    uint8_t byte;
    const emu_kernel *kernel;
    unsigned blocks;

    const void *stream;
    uint64_t serial;
    struct work *next;
    _Alignas(16) char kept[]; /* a copy of `from`, where the caller may reuse that at once */
} work;

typedef struct event {
    const void *stream;
    uint64_t serial;
} event;

static work *waiting, **waiting_end = &waiting;
static uint64_t last_serial;

static CUresult submit(const void *stream, work task, bool keep_source) {
    work *made = malloc(sizeof *made + (keep_source ? task.size : 0));
    if (!made) return CUDA_ERROR_OUT_OF_MEMORY;
    *made = task;
    if (keep_source) made->from = memcpy(made->kept, task.from, task.size);
    made->stream = stream;
    made->serial = ++last_serial;
    *waiting_end = made;
    waiting_end = &made->next;
    return CUDA_SUCCESS;
}

static bool perform(const work *task) {
    switch (task->kind) {
    case SET: memset(task->to, task->byte, task->size); break;
    case COPY: memcpy(task->to, task->from, task->size); break;
    case FREE: emu_memory_free(task->to); break;
    case LAUNCH: return emu_run_grid(task->kernel, task->blocks, task->from);
    }
    return true;
}

static CUresult finish_up_to(const void *stream, uint64_t serial) {
    bool healthy = true, opened = false;
    work **link = &waiting;
    while (*link) {
        work *task = *link;
        if ((stream && task->stream != stream) || task->serial > serial) {
            link = &task->next;
            continue;
        }
        if (!opened) emu_memory_open(opened = true);
        healthy = healthy && perform(task);
        *link = task->next;
        free(task);
    }
    waiting_end = link;
    if (opened) emu_memory_open(false);
    if (!healthy) emu_break_card();
    return healthy ? CUDA_SUCCESS : CUDA_ERROR_LAUNCH_FAILED;
}

CUresult emu_finish(const void *stream) { return finish_up_to(stream, last_serial); }

EMU_API cuStreamCreate(void **stream, unsigned flags) {
    EMU_ENTER();
    return (*stream = malloc(1)) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

EMU_API cuStreamSynchronize(const void *stream) {
    EMU_ENTER();
    return emu_finish(stream);
}

EMU_API cuStreamDestroy_v2(void *stream) {
    CUresult result = cuStreamSynchronize(stream);
    free(stream);
    return result;
}

EMU_API cuEventCreate(event **out, unsigned flags) {
    EMU_ENTER();
    return (*out = calloc(1, sizeof **out)) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

EMU_API cuEventDestroy_v2(event *self) {
    free(self);
    return CUDA_SUCCESS;
}

EMU_API cuEventRecord(event *self, const void *stream) {
    EMU_ENTER();
    *self = (event){stream, last_serial};
    return CUDA_SUCCESS;
}

EMU_API cuEventSynchronize(const event *self) {
    EMU_ENTER();
    return finish_up_to(self->stream, self->serial);
}

EMU_API cuMemFreeAsync(void *at, const void *stream) {
    EMU_ENTER();
    if (!emu_memory_holds(at, 1)) return CUDA_ERROR_INVALID_VALUE;
    return submit(stream, (work){FREE, .to = at}, false);
}

EMU_API cuMemsetD8Async(void *to, uint8_t byte, size_t size, const void *stream) {
    EMU_ENTER();
    if (size == 0) return CUDA_SUCCESS;
    if (!emu_memory_holds(to, size)) return CUDA_ERROR_INVALID_VALUE;
    return submit(stream, (work){SET, .to = to, .size = size, .byte = byte}, false);
}

/* As with a card, a copy from or to memory that is not pinned is done with it on return. */
static CUresult copy(void *to, bool to_card, const void *from, bool from_card, size_t size,
                     const void *stream) {
    EMU_ENTER();
    if (size == 0) return CUDA_SUCCESS;
    if (emu_memory_holds(to, size) != to_card || emu_memory_holds(from, size) != from_card)
        return CUDA_ERROR_INVALID_VALUE;
    bool keep_source = !from_card && !emu_memory_is_pinned(from, size);
    CUresult result =
        submit(stream, (work){COPY, .to = to, .from = from, .size = size}, keep_source);
    if (result != CUDA_SUCCESS || to_card || emu_memory_is_pinned(to, size)) return result;
    return emu_finish(stream);
}

EMU_API cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t size, const void *stream) {
    return copy(to, true, from, false, size, stream);
}

void emu_note_download(size_t size) {
    const char *path = getenv("FO_EMULATOR_DOWNLOADS");
    FILE *log = path ? fopen(path, "ae") : NULL;
    if (!log) return;
    (void)fprintf(log, "%zu\n", size);
    (void)fclose(log);
}

EMU_API cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t size, const void *stream) {
    emu_note_download(size);
    return copy(to, false, from, true, size, stream);
}

EMU_API cuMemcpyDtoDAsync_v2(void *to, const void *from, size_t size, const void *stream) {
    return copy(to, true, from, true, size, stream);
}

EMU_API cuLaunchKernel(const emu_kernel *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                       unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                       const void *stream, void **parameters, void **extra) {
    enum { LARGEST_PARAMETER = 4096 };
    EMU_ENTER();
    bool flat = grid_y == 1 && grid_z == 1 && block_y == 1 && block_z == 1;
    if (!flat || grid_x == 0 || block_x != EMU_BLOCK || shared_bytes || extra ||
        kernel->parameter_size > LARGEST_PARAMETER)
        return CUDA_ERROR_INVALID_VALUE;
    work task = {LAUNCH, .from = parameters[0], .size = kernel->parameter_size, .kernel = kernel,
                 .blocks = grid_x};
    return submit(stream, task, true);
}
