/* grid.h: kernels, and the threads that run them.
 *
 * A CPU is a grid of one block, of one warp, of one thread: Spark's task thread. So a kernel
 * written with these primitives is a parallel program on a card and a plain loop on a CPU. A
 * launch may get fewer threads than it asks for; the FO_EACH loops cover the work regardless.
 * Every lane of a warp must reach a warp primitive, and every thread of a block fo_block_sync. */
#ifndef FO_RUNTIME_GRID_H
#define FO_RUNTIME_GRID_H

#include "runtime/bits.h"

/* The card's shape, for host code that sizes a launch. Kernels use FO_WARP and FO_BLOCK. */
#define FO_GPU_WARP 32
#define FO_GPU_BLOCK 128

/* FO_KERNEL(name) { ... } defines a kernel whose one parameter, `args`, is a name_args. The library
 * runs on any x86-64, and has a FO_VECTOR_KERNEL a second time for AVX2 and its bit counts. */
#if FO_GPU
#define FO_LAUNCH_BOUNDS FO_GPU_BLOCK
#define FO_KERNEL(name)                                                                            \
    extern "C" __global__ void __launch_bounds__(FO_LAUNCH_BOUNDS) name(const name##_args args)
#define FO_VECTOR_KERNEL FO_KERNEL
#elif defined(FO_LIBRARY)
/* A kernel that does not depend on the query. It is part of the library for the CPU, and a card
 * compiles the file that holds it. */
typedef struct fo_builtin {
    const char *name, *file;
    void (*on_cpu)(const void *args);
    void *_Atomic on_gpu; /* set at first use */
} fo_builtin;
#define FO_BUILTIN(name, choice)                                                                   \
    static inline __attribute__((always_inline)) void name##_body(name##_args args);               \
    static void name##_entry(const void *args) { choice name##_body(*(const name##_args *)args); } \
    static __attribute__((unused)) fo_builtin name = {#name, __FILE__, name##_entry, NULL};        \
    static inline void name##_body(const name##_args args)
#define FO_KERNEL(name) FO_BUILTIN(name, )
#define FO_VECTOR_KERNEL(name)                                                                     \
    static inline __attribute__((always_inline)) void name##_body(name##_args args);               \
    static __attribute__((target("avx2"), flatten)) void name##_avx2(const void *args) {           \
        name##_body(*(const name##_args *)args);                                                   \
    }                                                                                              \
    FO_BUILTIN(name, if (__builtin_cpu_supports("avx2")) name##_avx2(args); else)
#else
#define FO_KERNEL(name)                                                                            \
    static void name##_body(name##_args args);                                                     \
    void name(const void *args) { name##_body(*(const name##_args *)args); }                       \
    static void name##_body(const name##_args args)
#endif

#if FO_GPU

#define FO_WARP FO_GPU_WARP
#define FO_BLOCK FO_GPU_BLOCK
#define FO_SHARED __shared__

FO_INLINE int fo_block_thread(void) { return (int)threadIdx.x; }
FO_INLINE int64_t fo_block(void) { return blockIdx.x; }
FO_INLINE int64_t fo_blocks(void) { return gridDim.x; }
FO_INLINE void fo_block_sync(void) { __syncthreads(); }
FO_INLINE void fo_warp_sync(void) { __syncwarp(); }

/* The lanes for which `yes` holds, and those that pass the same `value`, a bit each. */
FO_INLINE uint32_t fo_ballot(bool yes) { return __ballot_sync(~0U, yes); }
FO_INLINE uint32_t fo_match(uint32_t value) { return __match_any_sync(~0U, value); }
/* What lane `from` passes. */
FO_INLINE uint32_t fo_shuffle32(uint32_t value, int from) { return __shfl_sync(~0U, value, from); }
FO_INLINE uint64_t fo_shuffle64(uint64_t value, int from) { return __shfl_sync(~0U, value, from); }

/* Each returns the old value. */
FO_INLINE uint32_t fo_atomic_add32(uint32_t *at, uint32_t x) { return atomicAdd(at, x); }
FO_INLINE uint64_t fo_atomic_add64(uint64_t *at, uint64_t x) { return atomicAdd(at, x); }
FO_INLINE double fo_atomic_add_f64(double *at, double x) { return atomicAdd(at, x); }
FO_INLINE uint32_t fo_atomic_max32(uint32_t *at, uint32_t x) { return atomicMax(at, x); }
FO_INLINE uint64_t fo_atomic_max64(uint64_t *at, uint64_t x) { return atomicMax(at, x); }
FO_INLINE uint32_t fo_atomic_swap_if32(uint32_t *at, uint32_t expected, uint32_t x) {
    return atomicCAS(at, expected, x);
}
FO_INLINE uint64_t fo_atomic_swap_if64(uint64_t *at, uint64_t expected, uint64_t x) {
    return atomicCAS(at, expected, x);
}

#else

#define FO_WARP 1
#define FO_BLOCK 1
#define FO_SHARED

FO_INLINE int fo_block_thread(void) { return 0; }
FO_INLINE int64_t fo_block(void) { return 0; }
FO_INLINE int64_t fo_blocks(void) { return 1; }
FO_INLINE void fo_block_sync(void) {}
FO_INLINE void fo_warp_sync(void) {}

FO_INLINE uint32_t fo_ballot(bool yes) { return yes; }
FO_INLINE uint32_t fo_match(uint32_t value) { return (void)value, 1; }
FO_INLINE uint32_t fo_shuffle32(uint32_t value, int from) { return (void)from, value; }
FO_INLINE uint64_t fo_shuffle64(uint64_t value, int from) { return (void)from, value; }

#define FO_REPLACE(type, next)                                                                     \
    type old = *at;                                                                                \
    *at = (next);                                                                                  \
    return old

FO_INLINE uint32_t fo_atomic_add32(uint32_t *at, uint32_t x) { FO_REPLACE(uint32_t, old + x); }
FO_INLINE uint64_t fo_atomic_add64(uint64_t *at, uint64_t x) { FO_REPLACE(uint64_t, old + x); }
FO_INLINE double fo_atomic_add_f64(double *at, double x) { FO_REPLACE(double, old + x); }
FO_INLINE uint32_t fo_atomic_max32(uint32_t *at, uint32_t x) {
    FO_REPLACE(uint32_t, FO_MAX(old, x));
}
FO_INLINE uint64_t fo_atomic_max64(uint64_t *at, uint64_t x) {
    FO_REPLACE(uint64_t, FO_MAX(old, x));
}
FO_INLINE uint32_t fo_atomic_swap_if32(uint32_t *at, uint32_t expected, uint32_t x) {
    FO_REPLACE(uint32_t, old == expected ? x : old);
}
FO_INLINE uint64_t fo_atomic_swap_if64(uint64_t *at, uint64_t expected, uint64_t x) {
    FO_REPLACE(uint64_t, old == expected ? x : old);
}

#endif

FO_INLINE int fo_lane(void) { return fo_block_thread() % FO_WARP; }
FO_INLINE int64_t fo_thread(void) { return fo_block() * FO_BLOCK + fo_block_thread(); }
FO_INLINE int64_t fo_threads(void) { return fo_blocks() * FO_BLOCK; }

/* Share the items 0 to n - 1 among the threads, warps or blocks of the grid, the lanes of a warp,
 * or the threads of a block. */
#define FO_EACH(i, n) for (int64_t i = fo_thread(); i < (n); i += fo_threads())
#define FO_EACH_WARP(i, n)                                                                         \
    for (int64_t i = fo_thread() / FO_WARP; i < (n); i += fo_threads() / FO_WARP)
#define FO_EACH_BLOCK(i, n) for (int64_t i = fo_block(); i < (n); i += fo_blocks())
#define FO_EACH_LANE(i, n) FO_ROLLED for (int32_t i = fo_lane(); i < (n); i += FO_WARP)
#define FO_EACH_IN_BLOCK(i, n) for (int32_t i = fo_block_thread(); i < (n); i += FO_BLOCK)

/* Like FO_EACH, but whole warps take each turn, so `i` may be past the end. */
#define FO_EACH_BY_WARP(i, n) FO_EACH (i, (n) + fo_lane())

/* How many of `lanes` come before this one. */
FO_INLINE int fo_lanes_before(uint32_t lanes) {
    return fo_popcount(lanes & ((1U << fo_lane()) - 1));
}

/* The sum of `value` over this lane and those before it. */
FO_INLINE uint64_t fo_warp_running_sum(uint64_t value) {
    for (int step = 1; step < FO_WARP; step *= 2) {
        uint64_t earlier = fo_shuffle64(value, FO_MAX(fo_lane() - step, 0));
        if (fo_lane() >= step) value += earlier;
    }
    return value;
}

FO_INLINE uint64_t fo_warp_sum(uint64_t value) {
    return fo_shuffle64(fo_warp_running_sum(value), FO_WARP - 1);
}

/* Adds every lane's `count` to a total that the whole grid shares. */
FO_ROUTINE void fo_grid_count(uint64_t *total, uint64_t count) {
    count = fo_warp_sum(count);
    if (count && fo_lane() == 0) fo_atomic_add64(total, count);
}

#endif
