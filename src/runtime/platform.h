/* platform.h: what lets one source serve both devices.
 *
 * Everything in runtime/, and every *_kernels.h, is written in the common subset of C11 and C++,
 * because NVRTC compiles only C++: casts from void * are explicit, there are no designated
 * initialisers or compound literals, and no system header is included. Such a file is compiled
 * three ways: into the library (FO_LIBRARY), by cc at run time, and by NVRTC (FO_GPU). */
#ifndef FO_RUNTIME_PLATFORM_H
#define FO_RUNTIME_PLATFORM_H

#ifdef FO_LIBRARY
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#else
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
typedef unsigned long uintptr_t;
#define INT32_MAX 2147483647
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX 4294967295U
#define INT64_MAX 9223372036854775807LL
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX 18446744073709551615ULL
#ifndef NULL
#define NULL 0
#endif
#ifndef __cplusplus
#define bool _Bool
#define true 1
#define false 0
#endif
#endif

typedef __int128 fo_i128;
typedef unsigned __int128 fo_u128;

/* FO_INLINE is for small routines. FO_ROUTINE keeps a large one out of line, since compile time
 * grows with each copy. FO_TABLE is constant data. */
#ifdef __CUDACC_RTC__
#define FO_GPU 1
#define FO_INLINE static __device__ __forceinline__
#define FO_ROUTINE static __device__ __noinline__
#define FO_TABLE static __device__ const
#define FO_ROLLED _Pragma("unroll 1") /* unrolling would double the time to compile */
#else
#define FO_GPU 0
#define FO_INLINE static inline __attribute__((unused))
#if defined(FO_LIBRARY) || defined(__OPTIMIZE__)
#define FO_ROUTINE static __attribute__((noinline, unused))
#else
#define FO_ROUTINE FO_INLINE /* a draft inlines nothing, and would compile even what is unused */
#endif
#define FO_TABLE static __attribute__((unused)) const
#define FO_ROLLED
#endif

/* `x`, of which NVRTC then knows nothing. It must not recognize an absolute value, which costs a
 * kernel its optimization (device/cuda_compiler.c): take fo_abs_wrapping or fo_magnitude. */
FO_INLINE int64_t fo_opaque(int64_t x) {
#ifdef __CUDA_ARCH__
    asm("" : "+l"(x));
#endif
    return x;
}

/* Every device allocation starts on a 16-byte boundary and is followed by this many readable
 * bytes, so code may load whole words across the end of a string or page. */
#define FO_PADDING 64

#define FO_LIKELY(condition) __builtin_expect(!!(condition), 1)

#define FO_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FO_MAX(a, b) ((a) > (b) ? (a) : (b))

#endif
