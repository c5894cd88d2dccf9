/* cpu_memory.c: keeps freed blocks for the next batch. malloc gives large blocks back to the
 * kernel, and faulting their pages in again costs more than most operators spend on them. */
#include "device/cpu.h"

#include "device/spill_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#define SMALLEST_KEPT SIZE_MAX /* let the sanitizer see every block's true size and life */
#else
#define SMALLEST_KEPT ((size_t)1 << 14)
#endif

enum { STEPS_PER_DOUBLING = 4, HUGE_PAGE = 1 << 21, MOST_IDLE_BYTES = 1 << 29 };

typedef struct idle_block {
    struct idle_block *next;
} idle_block;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static idle_block *idle[64 * STEPS_PER_DOUBLING];
static size_t idle_bytes;

/* Rounds `size` up to its class, and returns that class's list. */
static idle_block **size_class(size_t *size) {
    int power = 63 - fo_leading_zeros(*size - 1);
    size_t step = ((size_t)1 << power) / STEPS_PER_DOUBLING;
    size_t steps = (*size + step - 1) / step;
    *size = steps * step;
    return &idle[(size_t)(power - 1) * STEPS_PER_DOUBLING + steps - 1];
}

fo_status fo_cpu_alloc(fo_queue *queue, size_t size, void **out, fo_error *err) {
    if (size >= SMALLEST_KEPT) {
        idle_block **list = size_class(&size);
        pthread_mutex_lock(&lock);
        idle_block *block = *list;
        if (block) {
            *list = block->next;
            idle_bytes -= size;
        }
        pthread_mutex_unlock(&lock);
        *out = block;
        if (block) return FO_OK;
    }
    bool huge = size >= 2 * (size_t)HUGE_PAGE;
    if (posix_memalign(out, huge ? HUGE_PAGE : 16, size) != 0)
        return fo_fail(err, FO_NO_MEMORY, "the system refused %zu more bytes of memory", size);
    if (huge) madvise(*out, size, MADV_HUGEPAGE);
    return FO_OK;
}

void fo_cpu_free(fo_queue *queue, void *memory, size_t size) {
    bool kept = false;
    if (size >= SMALLEST_KEPT) {
        idle_block **list = size_class(&size), *block = memory;
        pthread_mutex_lock(&lock);
        kept = idle_bytes + size <= MOST_IDLE_BYTES;
        if (kept) {
            block->next = *list;
            *list = block;
            idle_bytes += size;
        }
        pthread_mutex_unlock(&lock);
    }
    if (!kept) free(memory);
}

void fo_cpu_trim(fo_device *device) {
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < FO_COUNT(idle); i++) {
        while (idle[i]) {
            idle_block *block = idle[i];
            idle[i] = block->next;
            free(block);
        }
    }
    idle_bytes = 0;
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
