/* grid.c: runs a kernel's blocks one at a time, each as 128 fibers.
 *
 * A fiber runs until it waits in a collective, ends, or has done an atomic. The next one is drawn
 * at random, as is the order of blocks, so code that relies on an order soon gets another. */
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { STACK_BYTES = 256 << 10, GUARD_BYTES = 4096, WARPS = EMU_BLOCK / EMU_WARP };

typedef struct fiber {
    void *stack_pointer;
    emu_collective kind; /* what it brought to the collective that it waits in */
    uint64_t value, result;
    int from;
} fiber;

static emu_card card;
static char *stacks;
static uint64_t random_state;

static struct {
    const emu_kernel *kernel;
    const void *parameter;
    void *host_stack_pointer;
    fiber fibers[EMU_BLOCK];
    unsigned ready[EMU_BLOCK], ready_count;
    int at_warp[WARPS], at_block, ended;
} block;

/* Pushes the registers that a call preserves, stores the stack pointer, and resumes `next`. */
void emu_switch(void **save, void *next) __attribute__((visibility("hidden")));
__asm__(".pushsection .text\n"
        "emu_switch:\n"
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi)\n"
        "mov %rsi, %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "ret\n"
        ".popsection");
enum { SAVED_REGISTERS = 6 };

static unsigned random_below(unsigned bound) {
    random_state = random_state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (unsigned)((random_state >> 32) * bound >> 32);
}

static void wake(unsigned first, unsigned count) {
    for (unsigned i = 0; i < count; i++) block.ready[block.ready_count++] = first + i;
}

/* Goes on with any ready fiber, or with the host if there is none. */
static void run_next(void **save) {
    void **next = &block.host_stack_pointer;
    if (block.ready_count > 0) {
        unsigned drawn = random_below(block.ready_count);
        card.thread.x = block.ready[drawn];
        block.ready[drawn] = block.ready[--block.ready_count];
        next = &block.fibers[card.thread.x].stack_pointer;
    }
    if (next != save) emu_switch(save, *next);
}

static void suspend(void) { run_next(&block.fibers[card.thread.x].stack_pointer); }

static void yield(void) {
    if (random_below(2)) return;
    wake(card.thread.x, 1);
    suspend();
}

static void block_sync(void) {
    if (++block.at_block == EMU_BLOCK) {
        block.at_block = 0;
        wake(0, EMU_BLOCK);
    }
    suspend();
}

static uint32_t lanes_with(const fiber *lanes, uint64_t value) {
    uint32_t found = 0;
    for (int i = 0; i < EMU_WARP; i++) found |= (uint32_t)(lanes[i].value == value) << i;
    return found;
}

/* False if the lanes wait in different collectives, where a card would hang. */
static bool settle(fiber *lanes) {
    uint32_t ballot = lanes_with(lanes, 1);
    for (int i = 0; i < EMU_WARP; i++) {
        if (lanes[i].kind != lanes[0].kind) return false;
        switch (lanes[i].kind) {
        case EMU_SYNC:
        case EMU_BALLOT: lanes[i].result = ballot; break;
        case EMU_MATCH: lanes[i].result = lanes_with(lanes, lanes[i].value); break;
        case EMU_SHUFFLE: lanes[i].result = lanes[lanes[i].from & (EMU_WARP - 1)].value; break;
        }
    }
    return true;
}

static unsigned long long warp(emu_collective kind, unsigned long long value, int from) {
    fiber *self = &block.fibers[card.thread.x];
    self->kind = kind;
    self->value = value;
    self->from = from;
    unsigned index = card.thread.x / EMU_WARP, first = index * EMU_WARP;
    if (++block.at_warp[index] == EMU_WARP && settle(&block.fibers[first])) {
        block.at_warp[index] = 0;
        wake(first, EMU_WARP);
    }
    suspend();
    return self->result;
}

static void fiber_main(void) {
    block.kernel->run(block.parameter);
    block.ended++;
    suspend();
}

static bool start(void) {
    size_t size = (size_t)EMU_BLOCK * STACK_BYTES;
    void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return false;
    stacks = mapped;
    for (size_t at = 0; at < size; at += STACK_BYTES) mprotect(stacks + at, GUARD_BYTES, PROT_NONE);
    const char *seed = getenv("FO_EMULATOR_SEED");
    random_state = seed ? strtoull(seed, NULL, 10) : 0;
    card = (emu_card){.warp = warp, .block_sync = block_sync, .yield = yield};
    return true;
}

static bool run_block(void) {
    /* Volatile, or it would become a memset, which ASan stops at its own red zones. */
    for (volatile char *at = block.kernel->shared; at < block.kernel->shared_end; at++)
        *at = (char)EMU_GARBAGE;
    for (size_t i = 0; i < EMU_BLOCK; i++) {
        /* Staggered, so that the stacks do not compete for the same cache lines. */
        void **top = (void **)(stacks + (i + 1) * STACK_BYTES - i * 320);
        top[-1] = NULL; /* where a return address would be, which aligns the frame */
        top[-2] = (void *)fiber_main;
        block.fibers[i].stack_pointer = top - 2 - SAVED_REGISTERS;
    }
    block.ended = 0;
    wake(0, EMU_BLOCK);
    run_next(&block.host_stack_pointer);
    if (block.ended == EMU_BLOCK) return true;
    fprintf(
        stderr,
        "emulated GPU: not every thread of %s, block %u, reached the same collective: %d ended, "
        "%d wait for the block, and %d, %d, %d and %d for their warps\n",
        block.kernel->name, card.block.x, block.ended, block.at_block, block.at_warp[0],
        block.at_warp[1], block.at_warp[2], block.at_warp[3]);
    return false;
}

bool emu_run_grid(const emu_kernel *kernel, unsigned blocks, const void *parameter) {
    if (!stacks && !start()) return false;
    *kernel->card = &card;
    block.kernel = kernel;
    block.parameter = parameter;
    card.blocks.x = blocks;
    /* Steps of a prime above any grid's size visit each block once. */
    uint64_t first = random_below(blocks), step = random_below(2) ? 4294967291U : 2147483659U;
    for (uint64_t i = 0; i < blocks; i++) {
        card.block.x = (unsigned)((first + i * step) % blocks);
        if (!run_block()) return false;
    }
    return true;
}
