#include "device/cuda.h"

#include "device/settings.h"

#include <stdio.h>

enum { OLDEST_CAPABILITY = 75 };

fo_status fo_cuda_check(fo_cuda *cuda, int result, const char *call, fo_error *err) {
    if (result == 0) return FO_OK;
    if (result == FO_CU_ERROR_OUT_OF_MEMORY)
        return fo_fail(
            err, FO_NO_MEMORY,
            "the card is out of memory. If it is shared, lower spark.flashover.gpuMemory");
    const char *text = NULL;
    cuda->cu.cuGetErrorString(result, &text);
    /* Results from 700 are faults in a kernel, after which the context refuses all work. */
    if (result >= 700 && result < 800) cuda->device.dead = true;
    return fo_fail(err, FO_DEVICE, "%s failed: %s (CUDA error %d)", call, text ? text : "", result);
}

void *fo_cuda_alloc_plain(fo_device *device, size_t size) {
    fo_cuda *cuda = (fo_cuda *)device;
    void *memory;
    cuda->cu.cuCtxSetCurrent(cuda->context);
    return cuda->cu.cuMemAlloc(&memory, size) == 0 ? memory : NULL;
}

void fo_cuda_free_plain(fo_device *device, void *memory) {
    fo_cuda *cuda = (fo_cuda *)device;
    cuda->cu.cuCtxSetCurrent(cuda->context);
    cuda->cu.cuMemFree(memory);
}

void *fo_cuda_pin(fo_device *device, size_t size) {
    fo_cuda *cuda = (fo_cuda *)device;
    void *memory;
    cuda->cu.cuCtxSetCurrent(cuda->context);
    return cuda->cu.cuMemHostAlloc(&memory, size, FO_CU_MAP_TO_DEVICE) == 0 ? memory : NULL;
}

void fo_cuda_unpin(fo_device *device, void *memory) {
    fo_cuda *cuda = (fo_cuda *)device;
    cuda->cu.cuCtxSetCurrent(cuda->context);
    cuda->cu.cuMemFreeHost(memory);
}

static fo_status load(fo_device *device, fo_bytes image, void **module, fo_error *err) {
    return FO_CU((fo_cuda *)device, cuModuleLoadData, module, image.data);
}

static void unload(fo_device *device, void *module) {
    fo_cuda *cuda = (fo_cuda *)device;
    cuda->cu.cuCtxSetCurrent(cuda->context);
    cuda->cu.cuModuleUnload(module);
}

static fo_status find(fo_device *device, void *module, const char *name, void **kernel,
                      fo_error *err) {
    return FO_CU((fo_cuda *)device, cuModuleGetFunction, kernel, module, name);
}

static fo_status choose_card(fo_cuda *cuda, int *card, fo_error *err) {
    int result = cuda->cu.cuInit(0), count = 0;
    if (result != FO_CU_ERROR_NO_DEVICE) FO_TRY(fo_cuda_check(cuda, result, "cuInit", err));
    if (result == 0) cuda->cu.cuDeviceGetCount(&count);
    if (count == 0)
        return fo_fail(err, FO_DEVICE,
                       "no card: the NVIDIA driver sees none. Check nvidia-smi and "
                       "CUDA_VISIBLE_DEVICES");
    /* Without an assigned card, executors of one host spread over its cards. */
    int index =
        (int)fo_settings_int(FO_SETTING_GPU_INDEX, fo_settings_int(FO_SETTING_EXECUTOR, 0) % count);
    if (index < 0 || index >= count)
        return fo_fail(err, FO_DEVICE, "no card number %d: the driver sees %d", index, count);
    return fo_cuda_check(cuda, cuda->cu.cuDeviceGet(card, index), "cuDeviceGet", err);
}

static int attribute(const fo_cuda *cuda, int card, int which) {
    int value = 0;
    cuda->cu.cuDeviceGetAttribute(&value, which, card);
    return value;
}

/* The primary context is the one that PyTorch and other libraries in this process use too. */
static fo_status open_context(fo_cuda *cuda, int card, fo_error *err) {
    int result = cuda->cu.cuDevicePrimaryCtxRetain(&cuda->context, card);
    FO_TRY(fo_cuda_check(cuda, result, "cuDevicePrimaryCtxRetain", err));
    fo_cu_pool_properties properties = {.allocation_type = FO_CU_ALLOCATION_PINNED,
                                        .location_type = FO_CU_LOCATION_DEVICE,
                                        .location_id = card};
    FO_TRY(FO_CU(cuda, cuMemPoolCreate, &cuda->pool, &properties));
    uint64_t keep_all = UINT64_MAX;
    return FO_CU(cuda, cuMemPoolSetAttribute, cuda->pool, FO_CU_POOL_RELEASE_THRESHOLD, &keep_all);
}

/* The rest is for the driver's stacks, and for whatever else comes to need the card, such as a
 * screen. */
static int64_t usual_limit(int64_t free_bytes) {
    return free_bytes - FO_MIN(FO_MAX(free_bytes / 10, (int64_t)3 << 29), free_bytes / 2);
}

fo_status fo_cuda_open(fo_device **out, fo_error *err) {
    static fo_device_ops ops = {.load = load, .unload = unload, .find = find};
    static fo_cuda state = {
        .device = {.ops = &ops, .is_gpu = true, .warp = FO_GPU_WARP, .block = FO_GPU_BLOCK},
        .idle_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    fo_cuda *cuda = &state;
    fo_cuda_add_compiler_ops(&ops);
    fo_cuda_add_queue_ops(&ops);
    int card, driver = 0;
    FO_TRY(fo_cu_driver_load(&cuda->cu, err));
    FO_TRY(choose_card(cuda, &card, err));
    cuda->device.card = card;
    char model[80] = "";
    cuda->cu.cuDeviceGetName(model, sizeof model - 1, card);
    cuda->capability = 10 * attribute(cuda, card, FO_CU_COMPUTE_CAPABILITY_MAJOR) +
                       attribute(cuda, card, FO_CU_COMPUTE_CAPABILITY_MINOR);
    if (cuda->capability < OLDEST_CAPABILITY)
        return fo_fail(err, FO_DEVICE, "%s is too old: Flashover needs Turing or later", model);
    cuda->cu.cuDriverGetVersion(&driver);
    FO_TRY(fo_nvrtc_load(driver / 1000, &cuda->nvrtc, err));
    FO_TRY(open_context(cuda, card, err));

    size_t free_bytes, total_bytes;
    FO_TRY(FO_CU(cuda, cuMemGetInfo, &free_bytes, &total_bytes));
    cuda->device.resident_threads = (int64_t)attribute(cuda, card, FO_CU_MULTIPROCESSOR_COUNT) *
                                    attribute(cuda, card, FO_CU_MAX_THREADS_PER_MULTIPROCESSOR);
    cuda->device.usual_limit = usual_limit((int64_t)free_bytes);
    /* The driver takes the stacks of all resident threads from what we leave. */
    cuda->device.largest_stack =
        (int64_t)total_bytes / 25 / FO_MAX(cuda->device.resident_threads, 1) / 1024 * 1024;
    (void)snprintf(cuda->device.name, sizeof cuda->device.name,
                   "%s (%zu MiB, driver for CUDA %d.%d)", model, total_bytes >> 20, driver / 1000,
                   driver % 1000 / 10);
    *out = &cuda->device;
    return FO_OK;
}
