/* A process that only maps a card's memory opens no fo_device, so this calls the driver itself. */
#include "device/mapping.h"

#include "device/cuda_api.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_CARDS = 64 };

static fo_cu_driver cu;
static fo_error no_driver;

static void load_driver(void) {
    if (fo_cu_driver_load(&cu, &no_driver) == FO_OK) cu.cuInit(0);
}

static fo_status check(int result, const char *call, fo_error *err) {
    if (result == 0) return FO_OK;
    const char *text = NULL;
    cu.cuGetErrorString(result, &text);
    return fo_fail(err, FO_DEVICE, "%s failed: %s (CUDA error %d)", call, text ? text : "", result);
}

#define CALL(function, ...) check(cu.function(__VA_ARGS__), #function, err)

static fo_status need_driver(fo_error *err) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_driver);
    if (no_driver.status != FO_OK) *err = no_driver;
    return no_driver.status;
}

/* Pushed, since the thread may be one on which PyTorch has chosen another card. */
static fo_status enter_card(int card, fo_error *err) {
    static void *_Atomic contexts[MOST_CARDS];
    if (card < 0 || card >= MOST_CARDS) return fo_fail(err, FO_DEVICE, "no card number %d", card);
    void *context = contexts[card];
    if (!context) FO_TRY(CALL(cuDevicePrimaryCtxRetain, &context, card));
    contexts[card] = context;
    return CALL(cuCtxPushCurrent, context);
}

static void leave_card(void) {
    void *context;
    cu.cuCtxPopCurrent(&context);
}

static fo_status map_on_card(uint64_t handle, int card, size_t size, fo_mapping *out,
                             fo_error *err) {
    void *address;
    FO_TRY(CALL(cuMemAddressReserve, &address, size, 0, NULL, 0));
    fo_cu_access access = {FO_CU_LOCATION_DEVICE, card, FO_CU_READ_WRITE};
    fo_status status = CALL(cuMemMap, address, size, 0, handle, 0);
    if (status == FO_OK && (status = CALL(cuMemSetAccess, address, size, &access, 1)) != FO_OK)
        cu.cuMemUnmap(address, size);
    if (status == FO_OK)
        *out = (fo_mapping){address, size, card};
    else
        cu.cuMemAddressFree(address, size);
    return status;
}

static fo_status allocate_on_card(int card, size_t size, fo_mapping *out, int *file,
                                  fo_error *err) {
    fo_cu_allocation_properties properties = {.allocation_type = FO_CU_ALLOCATION_PINNED,
                                              .handle_types = FO_CU_HANDLE_FILE,
                                              .location_type = FO_CU_LOCATION_DEVICE,
                                              .location_id = card};
    size_t page;
    uint64_t handle;
    FO_TRY(CALL(cuMemGetAllocationGranularity, &page, &properties, 0));
    size = (size / page + 1) * page;
    FO_TRY(CALL(cuMemCreate, &handle, size, &properties, 0));
    fo_status status = CALL(cuMemExportToShareableHandle, file, handle, FO_CU_HANDLE_FILE, 0);
    if (status == FO_OK) (void)fcntl(*file, F_SETFD, FD_CLOEXEC);
    if (status == FO_OK && (status = map_on_card(handle, card, size, out, err)) != FO_OK)
        close(*file);
    cu.cuMemRelease(handle);
    return status;
}

static fo_status map_on_host(int file, size_t size, fo_mapping *out, fo_error *err) {
    void *address = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file, 0);
    if (address == MAP_FAILED)
        return fo_fail(err, FO_NO_MEMORY, "cannot map shared memory: %s", strerror(errno));
    *out = (fo_mapping){address, size, FO_ON_HOST};
    return FO_OK;
}

fo_status fo_mapping_file_new(size_t size, int *file, fo_error *err) {
    *file = memfd_create("flashover-batch", MFD_CLOEXEC);
    if (*file >= 0 && ftruncate(*file, (off_t)size) == 0) return FO_OK;
    fo_status status = fo_fail(err, FO_NO_MEMORY, "no shared memory: %s", strerror(errno));
    if (*file >= 0) close(*file);
    return status;
}

static fo_status allocate_on_host(size_t size, fo_mapping *out, int *file, fo_error *err) {
    FO_TRY(fo_mapping_file_new(size, file, err));
    fo_status status = map_on_host(*file, size, out, err);
    if (status != FO_OK) close(*file);
    return status;
}

fo_status fo_mapping_new(int card, size_t size, fo_mapping *out, int *file, fo_error *err) {
    if (card == FO_ON_HOST) return allocate_on_host(size + 1, out, file, err);
    FO_TRY(need_driver(err));
    FO_TRY(enter_card(card, err));
    fo_status status = allocate_on_card(card, size, out, file, err);
    leave_card();
    return status;
}

static fo_status map_imported(uint64_t handle, size_t size, fo_mapping *out, fo_error *err) {
    fo_cu_allocation_properties properties = {0};
    FO_TRY(CALL(cuMemGetAllocationPropertiesFromHandle, &properties, handle));
    FO_TRY(enter_card(properties.location_id, err));
    fo_status status = map_on_card(handle, properties.location_id, size, out, err);
    leave_card();
    return status;
}

fo_status fo_mapping_open(int file, bool on_card, size_t size, fo_mapping *out, fo_error *err) {
    if (!on_card) return map_on_host(file, size, out, err);
    FO_TRY(need_driver(err));
    uint64_t handle;
    FO_TRY(CALL(cuMemImportFromShareableHandle, &handle, (intptr_t)file, FO_CU_HANDLE_FILE));
    fo_status status = map_imported(handle, size, out, err);
    cu.cuMemRelease(handle);
    return status;
}

static fo_status copy(int card, bool to_host, void *to, const void *from, size_t size,
                      fo_error *err) {
    if (card == FO_ON_HOST) {
        memcpy(to, from, size);
        return FO_OK;
    }
    FO_TRY(need_driver(err));
    FO_TRY(enter_card(card, err));
    fo_status status = check(cu.cuCtxSynchronize(), "waiting for the card", err);
    if (status == FO_OK)
        status = to_host ? CALL(cuMemcpyDtoH, to, from, size)
                         : CALL(cuMemcpyDtoDAsync, to, from, size, NULL);
    if (status == FO_OK) status = check(cu.cuCtxSynchronize(), "copying on the card", err);
    leave_card();
    return status;
}

fo_status fo_card_download(int card, void *to, const void *from, size_t size, fo_error *err) {
    return copy(card, true, to, from, size, err);
}

fo_status fo_card_copy(int card, void *to, const void *from, size_t size, fo_error *err) {
    return copy(card, false, to, from, size, err);
}

void fo_mapping_close(fo_mapping *mapping, bool may_be_in_use) {
    fo_error ignored;
    if (mapping->address && mapping->card == FO_ON_HOST) {
        munmap(mapping->address, mapping->size);
    } else if (mapping->address && enter_card(mapping->card, &ignored) == FO_OK) {
        if (may_be_in_use) cu.cuCtxSynchronize();
        cu.cuMemUnmap(mapping->address, mapping->size);
        cu.cuMemAddressFree(mapping->address, mapping->size);
        leave_card();
    }
    mapping->address = NULL;
}
