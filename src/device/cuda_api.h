/* cuda_api.h: the parts of CUDA's driver API and of NVRTC that we call. Both are found at run time,
 * so that one build serves machines with and without a card. Handles and device addresses are
 * pointers, and each function returns 0 on success. */
#ifndef FO_DEVICE_CUDA_API_H
#define FO_DEVICE_CUDA_API_H

#include "base/status.h"

#include <stddef.h>
#include <stdint.h>

enum {
    FO_CU_ERROR_OUT_OF_MEMORY = 2,
    FO_CU_ERROR_NO_DEVICE = 100,
    FO_CU_MULTIPROCESSOR_COUNT = 16,
    FO_CU_MAX_THREADS_PER_MULTIPROCESSOR = 39,
    FO_CU_COMPUTE_CAPABILITY_MAJOR = 75,
    FO_CU_COMPUTE_CAPABILITY_MINOR = 76,
    FO_CU_STREAM_NON_BLOCKING = 1,
    FO_CU_EVENT_DISABLE_TIMING = 2,
    FO_CU_ALLOCATION_PINNED = 1,
    FO_CU_LOCATION_DEVICE = 1,
    FO_CU_POOL_RELEASE_THRESHOLD = 4,
    FO_CU_MAP_TO_DEVICE = 2,
    FO_CU_HANDLE_FILE = 1,
    FO_CU_READ_WRITE = 3,
};

typedef struct fo_cu_pool_properties { /* CUmemPoolProps */
    int allocation_type, handle_types, location_type, location_id;
    unsigned char unused[72];
} fo_cu_pool_properties;

typedef struct fo_cu_allocation_properties { /* CUmemAllocationProp */
    int allocation_type, handle_types, location_type, location_id;
    void *unused[2];
} fo_cu_allocation_properties;

typedef struct fo_cu_access { /* CUmemAccessDesc */
    int location_type, location_id, flags;
} fo_cu_access;

/*    name, the suffix of its symbol, parameters */
#define FO_CU_FUNCTIONS(F)                                                                         \
    F(cuInit, "", (unsigned))                                                                      \
    F(cuDriverGetVersion, "", (int *))                                                             \
    F(cuGetErrorString, "", (int, const char **))                                                  \
    F(cuDeviceGetCount, "", (int *))                                                               \
    F(cuDeviceGet, "", (int *, int))                                                               \
    F(cuDeviceGetName, "", (char *, int, int))                                                     \
    F(cuDeviceGetAttribute, "", (int *, int, int))                                                 \
    F(cuDevicePrimaryCtxRetain, "", (void **, int))                                                \
    F(cuCtxSetCurrent, "", (void *))                                                               \
    F(cuCtxPushCurrent, "_v2", (void *))                                                           \
    F(cuCtxPopCurrent, "_v2", (void **))                                                           \
    F(cuCtxSynchronize, "", (void))                                                                \
    F(cuMemGetAllocationGranularity, "", (size_t *, const fo_cu_allocation_properties *, int))     \
    F(cuMemCreate, "", (uint64_t *, size_t, const fo_cu_allocation_properties *, uint64_t))        \
    F(cuMemRelease, "", (uint64_t))                                                                \
    F(cuMemExportToShareableHandle, "", (int *, uint64_t, int, uint64_t))                          \
    F(cuMemImportFromShareableHandle, "", (uint64_t *, intptr_t, int))                             \
    F(cuMemGetAllocationPropertiesFromHandle, "", (fo_cu_allocation_properties *, uint64_t))       \
    F(cuMemAddressReserve, "", (void **, size_t, size_t, void *, uint64_t))                        \
    F(cuMemAddressFree, "", (void *, size_t))                                                      \
    F(cuMemMap, "", (void *, size_t, size_t, uint64_t, uint64_t))                                  \
    F(cuMemUnmap, "", (void *, size_t))                                                            \
    F(cuMemSetAccess, "", (void *, size_t, const fo_cu_access *, size_t))                          \
    F(cuMemcpyDtoH, "_v2", (void *, const void *, size_t))                                         \
    F(cuMemGetInfo, "_v2", (size_t *, size_t *))                                                   \
    F(cuMemPoolCreate, "", (void **, const fo_cu_pool_properties *))                               \
    F(cuMemPoolSetAttribute, "", (void *, int, void *))                                            \
    F(cuMemPoolTrimTo, "", (void *, size_t))                                                       \
    F(cuMemAllocFromPoolAsync, "", (void **, size_t, void *, void *))                              \
    F(cuMemFreeAsync, "", (void *, void *))                                                        \
    F(cuMemAlloc, "_v2", (void **, size_t))                                                        \
    F(cuMemFree, "_v2", (void *))                                                                  \
    F(cuMemHostAlloc, "", (void **, size_t, unsigned))                                             \
    F(cuMemFreeHost, "", (void *))                                                                 \
    F(cuMemsetD8Async, "", (void *, unsigned char, size_t, void *))                                \
    F(cuMemcpyHtoDAsync, "_v2", (void *, const void *, size_t, void *))                            \
    F(cuMemcpyDtoHAsync, "_v2", (void *, const void *, size_t, void *))                            \
    F(cuMemcpyDtoDAsync, "_v2", (void *, const void *, size_t, void *))                            \
    F(cuStreamCreate, "", (void **, unsigned))                                                     \
    F(cuStreamDestroy, "_v2", (void *))                                                            \
    F(cuStreamSynchronize, "", (void *))                                                           \
    F(cuEventCreate, "", (void **, unsigned))                                                      \
    F(cuEventDestroy, "_v2", (void *))                                                             \
    F(cuEventRecord, "", (void *, void *))                                                         \
    F(cuEventSynchronize, "", (void *))                                                            \
    F(cuModuleLoadData, "", (void **, const void *))                                               \
    F(cuModuleUnload, "", (void *))                                                                \
    F(cuModuleGetFunction, "", (void **, void *, const char *))                                    \
    F(cuLaunchKernel, "",                                                                          \
      (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,       \
       void **, void **))

#define FO_NVRTC_FUNCTIONS(F)                                                                      \
    F(nvrtcVersion, "", (int *, int *))                                                            \
    F(nvrtcCreateProgram, "",                                                                      \
      (void **, const char *, const char *, int, const char *const *, const char *const *))        \
    F(nvrtcCompileProgram, "", (void *, int, const char *const *))                                 \
    F(nvrtcGetProgramLogSize, "", (void *, size_t *))                                              \
    F(nvrtcGetProgramLog, "", (void *, char *))                                                    \
    F(nvrtcGetPTXSize, "", (void *, size_t *))                                                     \
    F(nvrtcGetPTX, "", (void *, char *))                                                           \
    F(nvrtcGetCUBINSize, "", (void *, size_t *))                                                   \
    F(nvrtcGetCUBIN, "", (void *, char *))                                                         \
    F(nvrtcDestroyProgram, "", (void **))

#define FO_CU_MEMBER(name, suffix, parameters) int(*name) parameters; /* NOLINT: a declarator */
typedef struct fo_cu_driver {
    FO_CU_FUNCTIONS(FO_CU_MEMBER)
} fo_cu_driver;
typedef struct fo_nvrtc {
    FO_NVRTC_FUNCTIONS(FO_CU_MEMBER)
} fo_nvrtc;
#undef FO_CU_MEMBER

fo_status fo_cu_driver_load(fo_cu_driver *out, fo_error *err);
/* Finds an NVRTC whose code a driver for CUDA `driver_major` can run. */
fo_status fo_nvrtc_load(int driver_major, fo_nvrtc *out, fo_error *err);

#endif
