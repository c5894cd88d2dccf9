/* memory.c: the stand-in driver's card memory and pinned memory.
 *
 * The card's memory is one mapping, closed except while the card works, so host code that reads
 * it directly crashes as it would with a real card. ASan knows the bounds of each allocation. */
#include "driver.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define CARD_BYTES ((size_t)2 << 30)
enum { ALIGNMENT = 256, GAP = 256, PAGE = 4096, MAPPED_TO_CARD = 2 };

typedef struct span {
    char *start;
    size_t size;
    struct span *next;
} span;

static char *card;
static size_t card_used, card_reach;         /* in use, and the most that was ever opened */
static span *allocated, *pinned, *mapped_in; /* the first is in order of address */

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }
static size_t footprint(size_t size) { return round_up(size, ALIGNMENT) + GAP; }

static bool covers(const span *list, const void *at, size_t size) {
    for (; list; list = list->next) {
        size_t offset = (uintptr_t)at - (uintptr_t)list->start;
        if (offset <= list->size && size <= list->size - offset) return true;
    }
    return false;
}

static bool insert(span **link, char *start, size_t size) {
    span *made = malloc(sizeof *made);
    if (!made) return false;
    *made = (span){start, size, *link};
    *link = made;
    return true;
}

/* Returns the size that the span had, or 0 if none starts there. */
static size_t take_out(span **link, const void *start) {
    while (*link && (*link)->start != start) link = &(*link)->next;
    span *found = *link;
    if (!found) return 0;
    size_t size = found->size;
    *link = found->next;
    free(found);
    return size;
}

bool emu_memory_holds(const void *at, size_t size) {
    return covers(allocated, at, size) || covers(mapped_in, at, size);
}
bool emu_memory_add_mapped(void *at, size_t size) { return insert(&mapped_in, at, size); }
size_t emu_memory_remove_mapped(const void *at) { return take_out(&mapped_in, at); }
bool emu_memory_is_pinned(const void *at, size_t size) { return covers(pinned, at, size); }

void emu_memory_open(bool open) {
    if (card) mprotect(card, card_reach, open ? PROT_READ | PROT_WRITE : PROT_NONE);
}

void emu_memory_free(void *at) {
    size_t size = take_out(&allocated, at);
    if (size == 0) abort(); /* freed twice */
    card_used -= footprint(size);
    if (__asan_poison_memory_region) __asan_poison_memory_region(at, footprint(size));
}

/* Sets the bytes to garbage, opening only their own pages to do so. */
static void prepare(char *start, size_t size) {
    size_t first = (size_t)(start - card) / PAGE * PAGE;
    size_t end = round_up((size_t)(start - card) + footprint(size), PAGE);
    if (end > card_reach) card_reach = end;
    if (__asan_poison_memory_region) {
        __asan_poison_memory_region(start - GAP, GAP + footprint(size));
        __asan_unpoison_memory_region(start, size);
    }
    mprotect(card + first, end - first, PROT_READ | PROT_WRITE);
    memset(start, EMU_GARBAGE, size);
    mprotect(card + first, end - first, PROT_NONE);
}

static char *first_fit(size_t size) {
    char *start = card + GAP;
    span **link = &allocated;
    for (; *link && (size_t)((*link)->start - start) < footprint(size); link = &(*link)->next)
        start = (*link)->start + footprint((*link)->size);
    if (footprint(size) > (size_t)(card + CARD_BYTES - start)) return NULL;
    if (!insert(link, start, size)) return NULL;
    card_used += footprint(size);
    prepare(start, size);
    return start;
}

EMU_API cuMemPoolCreate(void **pool, const void *properties) {
    EMU_ENTER();
    if (!card) {
        int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
        void *mapped = mmap(NULL, CARD_BYTES, PROT_NONE, flags, -1, 0);
        if (mapped == MAP_FAILED) return CUDA_ERROR_OUT_OF_MEMORY;
        card = mapped;
    }
    *pool = card;
    return CUDA_SUCCESS;
}

EMU_API cuMemPoolSetAttribute(const void *pool, int attribute, const void *value) {
    return pool && value ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

EMU_API cuMemPoolTrimTo(const void *pool, size_t keep) {
    return pool ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

EMU_API cuMemGetInfo_v2(size_t *available, size_t *total) {
    EMU_ENTER();
    *available = CARD_BYTES - card_used;
    *total = CARD_BYTES;
    return CUDA_SUCCESS;
}

EMU_API cuMemAllocFromPoolAsync(void **out, size_t size, const void *pool, const void *stream) {
    EMU_ENTER();
    *out = NULL;
    if (!pool || pool != card) return CUDA_ERROR_INVALID_VALUE;
    if (size == 0) return CUDA_SUCCESS;
    if (size > CARD_BYTES) return CUDA_ERROR_OUT_OF_MEMORY;
    /* A stream can reuse what it has freed, even if the free is still waiting. */
    if (!(*out = first_fit(size)) && emu_finish(stream) == CUDA_SUCCESS) *out = first_fit(size);
    return *out ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

EMU_API cuMemAlloc_v2(void **out, size_t size) {
    EMU_ENTER();
    *out = card && size <= CARD_BYTES ? first_fit(size) : NULL;
    return *out ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

EMU_API cuMemFree_v2(void *at) {
    EMU_ENTER();
    CUresult result = emu_finish(NULL);
    emu_memory_free(at);
    return result;
}

EMU_API cuMemHostAlloc(void **out, size_t size, unsigned flags) {
    EMU_ENTER();
    if (size == 0) return CUDA_ERROR_INVALID_VALUE;
    *out = aligned_alloc(PAGE, round_up(size, PAGE));
    if (*out && insert(flags & MAPPED_TO_CARD ? &mapped_in : &pinned, *out, size))
        return CUDA_SUCCESS;
    free(*out);
    return CUDA_ERROR_OUT_OF_MEMORY;
}

EMU_API cuMemFreeHost(void *at) {
    EMU_ENTER();
    CUresult result = emu_finish(NULL);
    if (take_out(&pinned, at) + take_out(&mapped_in, at) == 0) return CUDA_ERROR_INVALID_VALUE;
    free(at);
    return result;
}
