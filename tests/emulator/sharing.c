/* sharing.c: the stand-in driver's memory that other processes can map. A handle is the descriptor
 * of a file in memory. Unlike the rest of the card's memory, the host can read it. */
#include "driver.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GRANULE = 2 << 20, HANDLE_IS_FILE = 1 };

EMU_API cuMemGetAllocationGranularity(size_t *size, const void *properties, int option) {
    *size = GRANULE;
    return CUDA_SUCCESS;
}

EMU_API cuMemCreate(uint64_t *handle, size_t size, const void *properties, uint64_t flags) {
    if (size == 0 || size % GRANULE) return CUDA_ERROR_INVALID_VALUE;
    int file = memfd_create("emulated-card", MFD_CLOEXEC);
    *handle = (uint64_t)file;
    return file >= 0 && ftruncate(file, (off_t)size) == 0 ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

EMU_API cuMemRelease(uint64_t handle) {
    return close((int)handle) == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

EMU_API cuMemExportToShareableHandle(int *file, uint64_t handle, int type, uint64_t flags) {
    *file = type == HANDLE_IS_FILE ? dup((int)handle) : -1;
    return *file >= 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

EMU_API cuMemImportFromShareableHandle(uint64_t *handle, intptr_t file, int type) {
    int own;
    CUresult result = cuMemExportToShareableHandle(&own, (uint64_t)file, type, 0);
    *handle = (uint64_t)own;
    return result;
}

/* The one card is number 0, which the caller's zeros already say. */
EMU_API cuMemGetAllocationPropertiesFromHandle(void *properties, uint64_t handle) {
    return CUDA_SUCCESS;
}

EMU_API cuMemAddressReserve(void **at, size_t size, size_t alignment, void *wish, uint64_t flags) {
    *at = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return *at == MAP_FAILED ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_SUCCESS;
}

EMU_API cuMemAddressFree(void *at, size_t size) {
    return munmap(at, size) == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

EMU_API cuMemMap(void *at, size_t size, size_t offset, uint64_t handle, uint64_t flags) {
    EMU_ENTER();
    void *mapped = mmap(at, size, PROT_NONE, MAP_SHARED | MAP_FIXED, (int)handle, (off_t)offset);
    return mapped == at && emu_memory_add_mapped(at, size) ? CUDA_SUCCESS
                                                           : CUDA_ERROR_INVALID_VALUE;
}

EMU_API cuMemSetAccess(void *at, size_t size, const void *access, size_t count) {
    return mprotect(at, size, PROT_READ | PROT_WRITE) == 0 ? CUDA_SUCCESS
                                                           : CUDA_ERROR_INVALID_VALUE;
}

EMU_API cuMemUnmap(void *at, size_t size) {
    EMU_ENTER();
    mprotect(at, size, PROT_NONE);
    return emu_memory_remove_mapped(at) == size ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

EMU_API cuMemcpyDtoH_v2(void *to, const void *from, size_t size) {
    EMU_ENTER();
    if (!emu_memory_holds(from, size)) return CUDA_ERROR_INVALID_VALUE;
    emu_note_download(size);
    memcpy(to, from, size);
    return CUDA_SUCCESS;
}

EMU_API cuCtxSynchronize(void) {
    EMU_ENTER();
    return emu_finish(NULL);
}
