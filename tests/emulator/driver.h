/* driver.h: the parts of the stand-in for libcuda. See README.md for what it checks.
 * Everything here but emu_enter is called with the driver's one lock held. */
#ifndef EMULATOR_DRIVER_H
#define EMULATOR_DRIVER_H

#include "card.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*        name, code */
#define EMU_RESULTS(RESULT)                                                                        \
    RESULT(CUDA_SUCCESS, 0)                                                                        \
    RESULT(CUDA_ERROR_INVALID_VALUE, 1)                                                            \
    RESULT(CUDA_ERROR_OUT_OF_MEMORY, 2)                                                            \
    RESULT(CUDA_ERROR_NO_DEVICE, 100)                                                              \
    RESULT(CUDA_ERROR_INVALID_DEVICE, 101)                                                         \
    RESULT(CUDA_ERROR_INVALID_IMAGE, 200)                                                          \
    RESULT(CUDA_ERROR_INVALID_CONTEXT, 201)                                                        \
    RESULT(CUDA_ERROR_NOT_FOUND, 500)                                                              \
    RESULT(CUDA_ERROR_LAUNCH_FAILED, 719)

#define EMU_RESULT_CODE(name, code) name = (code),
typedef enum CUresult { EMU_RESULTS(EMU_RESULT_CODE) } CUresult;

#define EMU_API __attribute__((visibility("default"))) CUresult

enum { EMU_WARP = 32, EMU_BLOCK = 128, EMU_GARBAGE = 0xa5 };

/* Takes the lock until the caller returns. Like a card, refuses a thread that has no context, and
 * every call after a failed launch. */
#define EMU_ENTER()                                                                                \
    __attribute__((cleanup(emu_leave))) CUresult entered = emu_enter();                            \
    if (entered != CUDA_SUCCESS) return entered

CUresult emu_enter(void);
void emu_leave(const CUresult *entered);
void emu_break_card(void);

/* memory.c. The card's memory can be touched only while it is open. */
void emu_memory_open(bool open);
bool emu_memory_holds(const void *at, size_t size);
bool emu_memory_is_pinned(const void *at, size_t size);
void emu_memory_free(void *at);
bool emu_memory_add_mapped(void *at, size_t size);
size_t emu_memory_remove_mapped(const void *at);

/* stream.c. Does the work that is waiting in one stream, or with NULL in all of them. */
CUresult emu_finish(const void *stream);
void emu_note_download(size_t size);

/* grid.c. False, after saying why on stderr, if threads missed a collective. */
bool emu_run_grid(const emu_kernel *kernel, unsigned blocks, const void *parameter);

/* The sanitizer's own, where there is one in the process. */
__attribute__((weak)) void __asan_poison_memory_region(const volatile void *at, size_t size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *at, size_t size);

#endif
