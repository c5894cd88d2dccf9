#include "device/speed.h"

#include "base/clock.h"
#include "device/region.h"
#include "device/speed_kernels.h"

enum { TRIES = 3, UPLOAD_BYTES = 16 << 20, TURNS = 2048 };

/* Whatever the pinned memory holds will do. */
static fo_status fill_nothing(void *context, void *to, size_t offset, size_t size, fo_error *err) {
    return FO_OK;
}

static double nanos_to_finish(fo_stream *stream, int64_t began) {
    fo_stream_finish(stream);
    return (double)(fo_clock_nanos() - began + 1);
}

/* The best try counts, since the first loads the kernel and any may meet other work. */
fo_status fo_speeds_measure(fo_device *device, fo_speeds *out, fo_error *err) {
    fo_stream stream;
    FO_TRY(fo_stream_open(device, &stream, err));
    fo_region *region = fo_region_new(&stream);
    double *memory = fo_region_alloc(region, UPLOAD_BYTES);
    int64_t rows = FO_MIN(device->resident_threads, UPLOAD_BYTES / (int64_t)sizeof *memory);
    *out = (fo_speeds){0};
    for (int tries = 0; tries < TRIES; tries++) {
        int64_t began = fo_clock_nanos();
        (void)fo_stream_fill(&stream, memory, UPLOAD_BYTES, fill_nothing, NULL, err);
        double bus = UPLOAD_BYTES / nanos_to_finish(&stream, began);
        began = fo_clock_nanos();
        FO_LAUNCH(&stream, fo_churn_doubles, rows, rows, TURNS, 0.5, memory);
        double doubles =
            (double)(rows * TURNS * FO_DOUBLES_IN_A_TURN) / nanos_to_finish(&stream, began);
        *out = (fo_speeds){FO_MAX(out->bus_bytes, bus), FO_MAX(out->doubles, doubles)};
    }
    fo_region_release(region);
    fo_status status = fo_stream_check(&stream, err);
    fo_stream_close(&stream);
    return status;
}
