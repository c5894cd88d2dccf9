/* row.h: what a routine may ask of the row that it works on: memory, fuel, and a way out.
 *
 * A routine that takes an fo_row * may give the row up. It then returns any value that is safe to
 * hold, and the generated code leaves the row at once. */
#ifndef FO_RUNTIME_ROW_H
#define FO_RUNTIME_ROW_H

#include "runtime/layout.h"

typedef enum fo_verdict {
    FO_ROW_KEPT,
    FO_ROW_DROPPED,  /* by a filter */
    FO_ROW_DEFERRED, /* Spark answers it */
    FO_ROW_RETRY,    /* it needs more scratch memory, or more room for its results */
    FO_ROW_FAILED,   /* a routine has no value; unless its caller handles that, the row defers */
    FO_ROW_OUTGROWN, /* it defers because an integer needs more than 64 bits */
} fo_verdict;

/* Steps that a row may spend on work that is not linear in its input, such as backtracking. */
#define FO_ROW_FUEL 1000000

typedef struct fo_row {
    uint8_t *free, *end; /* the unused part of this thread's scratch; the next row starts afresh */
    int32_t fuel;
    fo_verdict verdict;
    uint32_t raised;             /* in a UDF, the exception with which a routine failed */
    const uint8_t *last_sum_end; /* where the text that a UDF's last `+` made ends */
    void *dead_list;             /* a UDF's, whose memory the next new one may take */
} fo_row;

/* Tells a CPU's compiler that this path is rare. It would take each way out of a row for a coin
 * toss, and so think that a loop with many of them hardly runs. */
#if FO_GPU
FO_INLINE void fo_rarely(void) {}
#else
FO_ROUTINE __attribute__((cold)) void fo_rarely(void) { __asm__ volatile(""); }
#endif

FO_INLINE void fo_row_give_up(fo_row *row, fo_verdict verdict) {
    fo_rarely();
    row->verdict = verdict;
}

/* Always safe: for whatever the routine is not sure of. */
FO_INLINE void fo_row_defer(fo_row *row) { fo_row_give_up(row, FO_ROW_DEFERRED); }
/* Only where Spark surely has no value either, and gives null or an error. */
FO_INLINE void fo_row_fail(fo_row *row) { fo_row_give_up(row, FO_ROW_FAILED); }

/* Scratch memory on an 8-byte boundary, or NULL after asking for a retry. */
FO_INLINE uint8_t *fo_row_alloc(fo_row *row, int64_t size) {
    int64_t rounded = (size + 7) & ~7LL;
    if (rounded > row->end - row->free) {
        fo_row_give_up(row, FO_ROW_RETRY);
        return NULL;
    }
    row->free += rounded;
    return row->free - rounded;
}

/* A card interleaves the stacks of a warp's lanes, so scratch there is fast if they use the same
 * offsets. This skips to where the fullest of the lanes that are running has come. */
FO_INLINE void fo_row_line_up(fo_row *row) {
#ifdef __CUDA_ARCH__
    if (!__isLocal(row->end - 1)) return;
    uint32_t lanes = __activemask(), left = (uint32_t)(row->end - row->free);
#if __CUDA_ARCH__ >= 800
    uint32_t least = __reduce_min_sync(lanes, left);
#else
    uint32_t least = 0;
    for (uint32_t fuller = lanes; fuller; fuller = __ballot_sync(lanes, left < least))
        least = __shfl_sync(lanes, left, __ffs(fuller) - 1);
#endif
    row->free = row->end - least;
#endif
}

/* Scratch memory for a UDF's objects, on a 16-byte boundary. */
FO_INLINE uint8_t *fo_row_alloc_aligned(fo_row *row, int64_t size) {
    fo_row_line_up(row);
    row->free += (0 - (uintptr_t)row->free) & 15; /* the end of scratch is aligned too */
    return fo_row_alloc(row, size);
}

/* False, with the row deferred, once its fuel is gone. */
FO_INLINE bool fo_row_spend(fo_row *row, int32_t steps) {
    row->fuel -= steps;
    if (row->fuel < 0) fo_row_defer(row);
    return row->fuel >= 0;
}

#endif
