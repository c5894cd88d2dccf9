/* libm.h: the maths library, which a card has built in and cc knows without a header. */
#ifndef FO_RUNTIME_LIBM_H
#define FO_RUNTIME_LIBM_H

#include "runtime/bits.h"

#if FO_GPU
#define FO_LIBM(name) name
#else
#define FO_LIBM(name) __builtin_##name
#endif

#define FO_INFINITY fo_f64_of(0x7ff0000000000000ULL)
#define FO_NAN fo_f64_of(0x7ff8000000000000ULL)

FO_INLINE bool fo_is_finite(double x) { return FO_LIBM(fabs)(x) < FO_INFINITY; }

#endif
