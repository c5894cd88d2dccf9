/* card.h: what a kernel's shared object and the stand-in driver know of each other.
 * It includes nothing, because the kernels' source defines the standard types itself. */
#ifndef EMULATOR_CARD_H
#define EMULATOR_CARD_H

typedef enum emu_collective { EMU_SYNC, EMU_BALLOT, EMU_MATCH, EMU_SHUFFLE } emu_collective;

typedef struct emu_index {
    unsigned x;
} emu_index;

typedef struct emu_card {
    emu_index thread, block, blocks; /* of the thread that is running */
    /* Waits for the warp's other lanes, and returns this lane's result. */
    unsigned long long (*warp)(emu_collective kind, unsigned long long value, int from);
    void (*block_sync)(void);
    void (*yield)(void); /* may let other threads of the block run */
} emu_card;

/* A module exports one for each kernel, under the kernel's name followed by "_emulated". */
typedef struct emu_kernel {
    const char *name;
    unsigned long parameter_size;
    void (*run)(const void *parameter);
    const emu_card **card; /* the module's, which the driver sets */
    char *shared, *shared_end;
} emu_kernel;

#endif
