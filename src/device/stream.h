/* stream.h: one task's work on one device, in order.
 *
 * A stream remembers its first failure. From then on allocations give NULL, downloads give zeros
 * and everything else does nothing, so an algorithm reads as its steps and calls fo_stream_check
 * before it trusts a result. One thread uses a stream at a time. */
#ifndef FO_DEVICE_STREAM_H
#define FO_DEVICE_STREAM_H

#include "device/device.h"

typedef struct fo_stream {
    fo_device *device;
    fo_queue *queue;
    fo_error error;
    struct fo_farewell *farewells;
    bool inside_gate;
    int64_t gate_nanos, compile_nanos; /* spent waiting for its turn, and for kernels */
    int64_t overflowed;                /* the bytes that it has allocated outside the pool */
} fo_stream;

fo_status fo_stream_open(fo_device *device, fo_stream *stream, fo_error *err);
void fo_stream_close(fo_stream *stream); /* after its regions are released */
/* Calls `function` once the stream has closed and all its work is done. If there is no memory to
 * remember that, calls it at once, fails the stream and gives false. */
bool fo_stream_at_close(fo_stream *stream, void (*function)(void *), void *argument);
fo_status fo_stream_check(const fo_stream *stream, fo_error *err);
void fo_stream_out_of_host_memory(fo_stream *stream);

/* Only so many tasks compute on a card at once. A launch enters by itself; enter before it to
 * keep large allocations inside too. Leave before anything slow on the host, such as a read. */
void fo_stream_enter(fo_stream *stream);
void fo_stream_leave(fo_stream *stream);

void fo_stream_set(fo_stream *stream, void *to, uint8_t byte, size_t size);
void fo_stream_copy(fo_stream *stream, void *to, const void *from, size_t size);
/* `from` is free again on return. */
void fo_stream_upload(fo_stream *stream, void *to, const void *from, size_t size);
/* Lets `fill` write straight into the memory that the device reads: a CPU's own, or pieces of a
 * card's pinned ring, in order. A failure of `fill` is returned, and does not fail the stream. */
fo_status fo_stream_fill(fo_stream *stream, void *to, size_t size, fo_fill *fill, void *context,
                         fo_error *err);
/* Both wait for all earlier work. */
void fo_stream_finish(fo_stream *stream);
void fo_stream_download(fo_stream *stream, void *to, const void *from, size_t size);

void fo_stream_launch(fo_stream *stream, void *kernel, int64_t threads, const void *args);
void fo_stream_launch_builtin(fo_stream *stream, fo_builtin *kernel, int64_t threads,
                              const void *args);

/* FO_LAUNCH(stream, fo_gather, rows, .from = a, .to = b) runs a FO_KERNEL of a *_kernels.h. */
#define FO_LAUNCH(stream, kernel, threads, ...)                                                    \
    fo_stream_launch_builtin((stream), &(kernel), (threads), &(kernel##_args){__VA_ARGS__})

#endif
