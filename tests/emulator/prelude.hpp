/* prelude.hpp: the part of CUDA C++ that the kernels use, for the host's C++ compiler. */
#include "card.h"

#define __device__
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __launch_bounds__(threads)
/* nvrtc.c finds the kernels by this text. */
#define __global__ __attribute__((used, visibility("internal")))
/* Blocks run one at a time, so one copy serves them all. */
#define __shared__ static __attribute__((section("emu_shared")))
extern "C" __attribute__((weak, visibility("hidden"))) char __start_emu_shared[],
    __stop_emu_shared[];

static const emu_card *emu;
#define threadIdx (emu->thread)
#define blockIdx (emu->block)
#define gridDim (emu->blocks)

template <class Parameter> Parameter emu_parameter_of(void (*)(Parameter));

#define EMU_EXPORT(name)                                                                           \
    typedef decltype(emu_parameter_of(name)) name##_parameter;                                     \
    static void name##_run(const void *parameter) { name(*(const name##_parameter *)parameter); }  \
    extern "C" __attribute__((visibility("default"))) const emu_kernel name##_emulated = {         \
        #name, sizeof(name##_parameter), name##_run, &emu, __start_emu_shared, __stop_emu_shared};

/* The masks are ignored: runtime/grid.h always names the whole warp. */
inline void __syncthreads() { emu->block_sync(); }
inline void __syncwarp() { emu->warp(EMU_SYNC, 0, 0); }
inline unsigned __ballot_sync(unsigned, int yes) { return emu->warp(EMU_BALLOT, yes != 0, 0); }
inline unsigned __match_any_sync(unsigned, unsigned x) { return emu->warp(EMU_MATCH, x, 0); }
template <class T> T __shfl_sync(unsigned, T x, int from) {
    return (T)emu->warp(EMU_SHUFFLE, x, from);
}

/* Other threads get their turn just after an atomic, where a claimed slot is not yet filled. */
template <class T> T emu_replace(T *at, T next) {
    T old = *at;
    *at = next;
    emu->yield();
    return old;
}
template <class T> T atomicAdd(T *at, T x) { return emu_replace(at, *at + x); }
template <class T> T atomicMax(T *at, T x) { return emu_replace(at, *at > x ? *at : x); }
template <class T> T atomicCAS(T *at, T old, T x) { return emu_replace(at, *at == old ? x : *at); }

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return (unsigned)(((unsigned long long)high << 32 | low) >> (shift & 31));
}

inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }

/* The host's maths library stands in for the card's. */
extern "C" {
double fabs(double), floor(double), ceil(double), trunc(double), rint(double), sqrt(double);
double cbrt(double), exp(double), exp2(double), expm1(double), log(double), log2(double),
    log10(double);
double log1p(double), sin(double), cos(double), tan(double), asin(double), acos(double);
double atan(double), sinh(double), cosh(double), tanh(double);
double fmod(double, double), pow(double, double), atan2(double, double), hypot(double, double);
double copysign(double, double), fma(double, double, double), round(double), exp2(double);
double asinh(double), acosh(double), atanh(double), erf(double), erfc(double);
float fabsf(float), fmodf(float, float);
}
