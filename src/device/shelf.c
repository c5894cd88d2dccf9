#include "device/shelf.h"

#include "base/status.h"
#include "runtime/bits.h"

enum { SMALLEST = 256 };

#ifdef __SANITIZE_ADDRESS__
#define LARGEST 0 /* let the sanitizer see every block's true size and life */
#else
#define LARGEST ((size_t)1 << FO_SHELF_DOUBLINGS)
#endif

static int doublings_below(size_t size) { return 63 - fo_leading_zeros(size - 1); }
static size_t step_at(size_t size) { return ((size_t)1 << doublings_below(size)) / FO_SHELF_STEPS; }

size_t fo_shelf_size(size_t wanted) {
    if (wanted > LARGEST) return wanted;
    size_t size = FO_MAX(wanted, SMALLEST), step = step_at(size);
    return FO_ROUND_UP(size, step);
}

static fo_buf *blocks_of(fo_shelf *shelf, size_t size) {
    if (size > LARGEST) return NULL;
    size_t steps = size / step_at(size) - FO_SHELF_STEPS - 1;
    return &shelf->blocks[(size_t)doublings_below(size) * FO_SHELF_STEPS + steps];
}

static void *pop(fo_buf *blocks) {
    blocks->len -= sizeof(void *);
    return *(void **)(blocks->data + blocks->len);
}

void *fo_shelf_take(fo_shelf *shelf, size_t size) {
    fo_buf *blocks = blocks_of(shelf, size);
    if (!blocks || blocks->len == 0) return NULL;
    shelf->bytes -= size;
    return pop(blocks);
}

bool fo_shelf_put(fo_shelf *shelf, void *block, size_t size, size_t most) {
    fo_buf *blocks = blocks_of(shelf, size);
    if (!blocks || shelf->bytes + size > most) return false;
    fo_buf_append(blocks, (const void *)&block, sizeof block);
    if (!blocks->failed) shelf->bytes += size;
    return !blocks->failed;
}

void fo_shelf_clear(fo_shelf *shelf, void (*free_block)(void *context, void *block),
                    void *context) {
    for (fo_buf *blocks = shelf->blocks; blocks < shelf->blocks + FO_COUNT(shelf->blocks);
         blocks++) {
        while (blocks->len) free_block(context, pop(blocks));
        fo_buf_release(blocks);
    }
    shelf->bytes = 0;
}
