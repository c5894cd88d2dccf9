/* cpu_memory.c: the CPU's memory, and the files that stand in for it when the pool is full. */
#include "device/cpu.h"

#include "device/pool.h"
#include "device/shelf.h"
#include "device/spill_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* malloc itself keeps smaller blocks. */
enum { SMALLEST_SHELVED = 1 << 14, HUGE_PAGE = 1 << 21 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static fo_shelf shelf;

fo_status fo_cpu_alloc(fo_queue *queue, size_t size, void **out, fo_error *err) {
    if (size >= SMALLEST_SHELVED) {
        size = fo_shelf_size(size);
        pthread_mutex_lock(&lock);
        *out = fo_shelf_take(&shelf, size);
        pthread_mutex_unlock(&lock);
        if (*out) return FO_OK;
        if (fo_pool_is_tight((fo_device *)queue)) fo_cpu_trim((fo_device *)queue);
    }
    bool huge = size >= 2 * (size_t)HUGE_PAGE;
    if (posix_memalign(out, huge ? HUGE_PAGE : 16, size) != 0)
        return fo_fail(err, FO_NO_MEMORY, "the system refused %zu more bytes of memory", size);
    if (huge) madvise(*out, size, MADV_HUGEPAGE);
    return FO_OK;
}

void fo_cpu_free(fo_queue *queue, void *memory, size_t size) {
    bool kept = false;
    if (size >= SMALLEST_SHELVED) {
        pthread_mutex_lock(&lock);
        kept = fo_shelf_put(&shelf, memory, fo_shelf_size(size),
                            fo_pool_most_idle((const fo_device *)queue));
        pthread_mutex_unlock(&lock);
    }
    if (!kept) free(memory);
}

static void free_block(void *context, void *block) { free(block); }

void fo_cpu_trim(fo_device *device) {
    pthread_mutex_lock(&lock);
    fo_shelf_clear(&shelf, free_block, NULL);
    pthread_mutex_unlock(&lock);
}

/* The disk's room is taken first, since a page that found none later would kill the process. */
fo_status fo_cpu_overflow(fo_queue *queue, size_t size, void **out, fo_error *err) {
    if (!fo_spill_is_allowed()) return fo_fail(err, FO_NO_MEMORY, "nothing may be spilled");
    int file;
    FO_TRY(fo_spill_file_open(&file, err));
    int failure = posix_fallocate(file, 0, (off_t)size);
    if (!failure) *out = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (!failure && *out == MAP_FAILED) failure = errno;
    close(file);
    return failure ? fo_spill_file_failure(failure, err) : FO_OK;
}

void fo_cpu_free_overflow(fo_queue *queue, void *memory, size_t size) { munmap(memory, size); }
