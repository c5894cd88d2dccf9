#include "device/stream.h"

#include "base/clock.h"
#include "device/builtin.h"
#include "device/settings.h"

#include <stdlib.h>
#include <string.h>

struct fo_farewell {
    struct fo_farewell *next;
    void (*function)(void *);
    void *argument;
};

/* Calls a member of the vtable, unless the stream has failed. */
#define RUN(stream, op, ...)                                                                       \
    do {                                                                                           \
        if ((stream)->error.status == FO_OK)                                                       \
            (void)(stream)->device->ops->op((stream)->queue, __VA_ARGS__, &(stream)->error);       \
    } while (0)

fo_status fo_stream_open(fo_device *device, fo_stream *stream, fo_error *err) {
    *stream = (fo_stream){.device = device};
    FO_TRY(device->ops->open_queue(device, &stream->queue, err));
    device->open_streams++;
    return FO_OK;
}

void fo_stream_close(fo_stream *stream) {
    stream->device->ops->close_queue(stream->queue);
    fo_stream_leave(stream);
    stream->device->open_streams--;
    while (stream->farewells) {
        struct fo_farewell *farewell = stream->farewells;
        stream->farewells = farewell->next;
        farewell->function(farewell->argument);
        free(farewell);
    }
}

bool fo_stream_at_close(fo_stream *stream, void (*function)(void *), void *argument) {
    struct fo_farewell *added = malloc(sizeof *added);
    if (!added) {
        fo_stream_out_of_host_memory(stream);
        function(argument);
        return false;
    }
    *added = (struct fo_farewell){stream->farewells, function, argument};
    stream->farewells = added;
    return true;
}

fo_status fo_stream_check(const fo_stream *stream, fo_error *err) {
    if (stream->error.status != FO_OK) *err = stream->error;
    return stream->error.status;
}

void fo_stream_out_of_host_memory(fo_stream *stream) {
    if (stream->error.status == FO_OK)
        fo_error_set(&stream->error, FO_NO_MEMORY, "the host is out of memory");
}

void fo_stream_enter(fo_stream *stream) {
    fo_device *device = stream->device;
    if (stream->inside_gate || device->task_limit == 0) return;
    int64_t began = fo_clock_nanos();
    int64_t limit = fo_settings_int(FO_SETTING_GPU_TASKS, device->task_limit);
    pthread_mutex_lock(&device->gate);
    while (device->tasks_inside >= FO_MAX(limit, 1))
        pthread_cond_wait(&device->gate_moved, &device->gate);
    device->tasks_inside++;
    pthread_mutex_unlock(&device->gate);
    stream->inside_gate = true;
    stream->gate_nanos += fo_clock_nanos() - began;
}

void fo_stream_leave(fo_stream *stream) {
    if (!stream->inside_gate) return;
    fo_device *device = stream->device;
    pthread_mutex_lock(&device->gate);
    device->tasks_inside--;
    pthread_cond_signal(&device->gate_moved);
    pthread_mutex_unlock(&device->gate);
    stream->inside_gate = false;
}

void fo_stream_set(fo_stream *stream, void *to, uint8_t byte, size_t size) {
    if (size) RUN(stream, set, to, byte, size);
}

void fo_stream_copy(fo_stream *stream, void *to, const void *from, size_t size) {
    if (size) RUN(stream, copy, to, from, size);
}

static fo_status fill_from_memory(void *context, void *to, size_t offset, size_t size,
                                  fo_error *err) {
    memcpy(to, (const uint8_t *)context + offset, size);
    return FO_OK;
}

void fo_stream_upload(fo_stream *stream, void *to, const void *from, size_t size) {
    if (size) RUN(stream, upload, to, size, fill_from_memory, (void *)from);
}

fo_status fo_stream_fill(fo_stream *stream, void *to, size_t size, fo_fill *fill, void *context,
                         fo_error *err) {
    FO_TRY(fo_stream_check(stream, err));
    if (size == 0) return FO_OK;
    fo_status status = stream->device->ops->upload(stream->queue, to, size, fill, context, err);
    if (status == FO_DEVICE) stream->error = *err;
    return status;
}

void fo_stream_finish(fo_stream *stream) {
    if (stream->error.status == FO_OK)
        (void)stream->device->ops->finish(stream->queue, &stream->error);
}

void fo_stream_download(fo_stream *stream, void *to, const void *from, size_t size) {
    if (size == 0 || !to) return;
    RUN(stream, download, to, from, size);
    if (stream->error.status != FO_OK) memset(to, 0, size);
}

void fo_stream_launch(fo_stream *stream, void *kernel, int64_t threads, const void *args) {
    if (threads <= 0) return;
    fo_stream_enter(stream);
    RUN(stream, launch, kernel, threads, args);
}

void fo_stream_launch_builtin(fo_stream *stream, fo_builtin *kernel, int64_t threads,
                              const void *args) {
    if (stream->error.status != FO_OK || threads <= 0) return;
    bool must_wait = stream->device->is_gpu && !kernel->on_gpu;
    int64_t began = must_wait ? fo_clock_nanos() : 0;
    void *loaded;
    if (fo_builtin_load(stream->device, kernel, &loaded, &stream->error) != FO_OK) return;
    if (must_wait) stream->compile_nanos += fo_clock_nanos() - began;
    fo_stream_launch(stream, loaded, threads, args);
}
