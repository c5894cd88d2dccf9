/* segment.h: the frame around a segment's generated loop. */
#ifndef FO_RUNTIME_SEGMENT_H
#define FO_RUNTIME_SEGMENT_H

#include "runtime/grid.h"
#include "runtime/row.h"

/* A segment may redefine FO_STACK_SIZE, the scratch memory that it wants on each thread's stack.
 * Without any it waits on memory, so more warps at once gain more than more registers do. */
#define FO_STACK_SIZE 0
#undef FO_LAUNCH_BOUNDS
#define FO_LAUNCH_BOUNDS FO_GPU_BLOCK, (FO_STACK_SIZE ? 5 : 8)
#if !FO_GPU
#define FO_LARGEST_STACK 0
#endif
#define FO_STACK_ITEMS ((FO_MIN(FO_STACK_SIZE, FO_LARGEST_STACK) + FO_PADDING) / sizeof(fo_object))

typedef union fo_param {
    fo_i128 number; /* a narrower value is in the low bytes */
    fo_text text;
} fo_param;

typedef struct fo_tally {
    uint64_t kept, deferred, retries, starved;
    uint64_t heap_wanted; /* may exceed the heap, and then says how much a retry needs */
} fo_tally;

/* An exit is the instruction at which a row was given up, whether its fuel was gone, and its
 * verdict. */
enum { FO_EXIT_SHIFT = 8, FO_EXIT_STARVED = 0x80, FO_EXIT_VERDICT = 0x7f };

typedef struct fo_segment_args {
    const fo_column *inputs, *outputs;
    const fo_param *params;
    const uint32_t *rows; /* those to work on; NULL for the first `count` */
    int64_t count;
    uint8_t *verdicts;
    uint32_t *exits;  /* written only for the rows that are given up */
    uint8_t *scratch; /* `scratch_size` bytes for each thread; NULL if that is on its stack */
    int64_t scratch_size;
    uint8_t *heap; /* for results that would die with their row's scratch */
    uint64_t heap_size;
    fo_tally *tally;
} fo_segment_args;

/* Names something that the loop reads. A CPU copies it out of memory that its stores might alias; a
 * card has too few registers for that. */
#if FO_GPU
#define FO_BIND(type, name, value) const type &name = value
#else
#define FO_BIND(type, name, value) const type name = value
#endif

/* Leaves a row that was given up, and notes at which instruction. */
#define FO_GIVE_UP(at, leave)                                                                      \
    do {                                                                                           \
        left_at = (at);                                                                            \
        leave;                                                                                     \
    } while (0)

/* Jumps by way of the warp's meetings; see emit/meetings.h. `resume` is the label that a lane waits
 * for. */
#if FO_GPU
#define FO_GO(label, next)                                                                         \
    do {                                                                                           \
        resume = (label);                                                                          \
        goto next;                                                                                 \
    } while (0)
#define FO_LEAVE(next) FO_GO(-1, next)
#define FO_MEET(name)                                                                              \
    name:                                                                                          \
    fo_warp_sync();
#define FO_REPEAT(label, meeting)                                                                  \
    if (fo_ballot(resume == (label))) goto meeting;
#define FO_RESUME(label)                                                                           \
    if (resume == (label)) {                                                                       \
        resume = 0;                                                                                \
        goto L##label;                                                                             \
    }
#define FO_PASS(next)                                                                              \
    if (resume) goto next;
#else
#define FO_GO(label, next) goto L##label
#define FO_LEAVE(next) goto done
#define FO_MEET(name)
#define FO_REPEAT(label, meeting)
#define FO_RESUME(label)
#define FO_PASS(next)
#endif

/* A thread whose rows keep running out of fuel gives the rest less, so that a UDF which loops for
 * ever soon reaches Python, where it can be cancelled. */
FO_INLINE fo_row fo_row_start(const fo_segment_args *args, const fo_tally *tally, void *stack) {
    int32_t fuel = tally->starved < 16 ? FO_ROW_FUEL : FO_ROW_FUEL / 128;
    uint8_t *scratch =
        args->scratch ? args->scratch + fo_thread() * args->scratch_size : (uint8_t *)stack;
    fo_row row = {scratch, scratch + args->scratch_size, fuel, FO_ROW_KEPT, 0, NULL, NULL};
    return row;
}

FO_INLINE fo_text fo_row_keep_text(const fo_segment_args *args, fo_row *row, fo_text text) {
    if (text.size == 0) return fo_text_of(NULL, 0);
    if ((uintptr_t)row->end - (uintptr_t)text.data > (uint64_t)args->scratch_size) return text;
    uint64_t at = fo_atomic_add64(&args->tally->heap_wanted, (uint64_t)text.size);
    if (at + (uint64_t)text.size > args->heap_size) {
        row->verdict = FO_ROW_RETRY;
        return fo_text_of(NULL, 0);
    }
    fo_copy(args->heap + at, text.data, text.size);
    return fo_text_of(args->heap + at, text.size);
}

FO_INLINE void fo_row_finish(const fo_segment_args *args, int64_t index, const fo_row *row,
                             uint32_t left_at, fo_tally *tally) {
    fo_verdict verdict = row->verdict >= FO_ROW_FAILED ? FO_ROW_DEFERRED : row->verdict;
    if (verdict >= FO_ROW_DEFERRED)
        args->exits[index] =
            left_at << FO_EXIT_SHIFT | (row->fuel < 0 ? FO_EXIT_STARVED : 0) | row->verdict;
    tally->starved += row->fuel < 0;
    args->verdicts[index] = (uint8_t)verdict;
    tally->kept += verdict == FO_ROW_KEPT;
    tally->deferred += verdict == FO_ROW_DEFERRED;
    tally->retries += verdict == FO_ROW_RETRY;
}

FO_INLINE void fo_tally_report(const fo_segment_args *args, const fo_tally *tally) {
    fo_grid_count(&args->tally->kept, tally->kept);
    fo_grid_count(&args->tally->deferred, tally->deferred);
    fo_grid_count(&args->tally->retries, tally->retries);
}

#endif
