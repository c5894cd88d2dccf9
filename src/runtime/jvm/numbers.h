/* numbers.h: the JVM's arithmetic instructions, by their own names, and java.lang.Math where
 * Spark's functions in runtime/math.h differ from it. */
#ifndef FO_RUNTIME_JVM_NUMBERS_H
#define FO_RUNTIME_JVM_NUMBERS_H

#include "runtime/jvm/objects.h"
#include "runtime/math.h"

#define FO_JVM_BINARY(name, type, value)                                                           \
    FO_INLINE type fo_jvm_##name(type a, type b) { return (type)(value); }
#define FO_JVM_SHIFT(name, type, value)                                                            \
    FO_INLINE type fo_jvm_##name(type a, int32_t b) { return (type)(value); }

/* The lifter checks for a divisor of zero. */
#define FO_JVM_INTEGERS(letter, type, wrapping, mask)                                              \
    FO_JVM_BINARY(letter##add, type, (wrapping)a + (wrapping)b)                                    \
    FO_JVM_BINARY(letter##sub, type, (wrapping)a - (wrapping)b)                                    \
    FO_JVM_BINARY(letter##mul, type, ((wrapping)a) * (wrapping)b)                                  \
    FO_JVM_BINARY(letter##div, type, b == -1 ? 0 - (wrapping)a : (wrapping)(a / b))                \
    FO_JVM_BINARY(letter##rem, type, b == -1 ? 0 : a % b)                                          \
    FO_JVM_BINARY(letter##and, type, (a & b))                                                      \
    FO_JVM_BINARY(letter## or, type, a | b)                                                        \
    FO_JVM_BINARY(letter## xor, type, a ^ b)                                                       \
    FO_JVM_BINARY(letter##min, type, FO_MIN(a, b))                                                 \
    FO_JVM_BINARY(letter##max, type, FO_MAX(a, b))                                                 \
    FO_JVM_SHIFT(letter##shl, type, (wrapping)a << (b & (mask)))                                   \
    FO_JVM_SHIFT(letter##shr, type, a >> (b & (mask)))                                             \
    FO_JVM_SHIFT(letter##ushr, type, (wrapping)a >> (b & (mask)))                                  \
    FO_INLINE type fo_jvm_##letter##neg(type a) { return (type)fo_negate_wrapping(a); }

#define FO_JVM_REALS(letter, type)                                                                 \
    FO_JVM_BINARY(letter##add, type, a + b)                                                        \
    FO_JVM_BINARY(letter##sub, type, a - b)                                                        \
    FO_JVM_BINARY(letter##mul, type, (a * b))                                                      \
    FO_JVM_BINARY(letter##div, type, a / b)                                                        \
    FO_JVM_BINARY(letter##rem, type, FO_LIBM(fmod)((double)a, (double)b))                          \
    FO_INLINE type fo_jvm_##letter##neg(type a) { return -a; }

// clang-format off
FO_JVM_INTEGERS(i, int32_t, uint32_t, 31) FO_JVM_INTEGERS(l, int64_t, uint64_t, 63)
FO_JVM_REALS(f, float) FO_JVM_REALS(d, double)

FO_INLINE int32_t fo_jvm_lcmp(int64_t a, int64_t b) { return a < b ? -1 : a != b; }
// clang-format on
FO_INLINE int32_t fo_jvm_dcmpl(double a, double b) { return a > b ? 1 : a == b ? 0 : -1; }
FO_INLINE int32_t fo_jvm_dcmpg(double a, double b) { return a < b ? -1 : a == b ? 0 : 1; }
FO_INLINE int32_t fo_jvm_i2b(int32_t x) { return (int8_t)x; }
FO_INLINE int32_t fo_jvm_i2c(int32_t x) { return (uint16_t)x; }
FO_INLINE int32_t fo_jvm_i2s(int32_t x) { return (int16_t)x; }
FO_INLINE int32_t fo_jvm_d2i(double x) { return (int32_t)fo_real_to_integer(x, 32); }
FO_INLINE int64_t fo_jvm_d2l(double x) { return fo_real_to_integer(x, 64); }

FO_INLINE int64_t fo_jvm_double_bits(double x) { return (int64_t)fo_f64_bits(x); }
FO_INLINE double fo_jvm_double_of(int64_t bits) { return fo_f64_of((uint64_t)bits); }
FO_INLINE int32_t fo_jvm_float_bits(float x) { return (int32_t)fo_f32_bits(x); }
FO_INLINE float fo_jvm_float_of(int32_t bits) { return fo_f32_of((uint32_t)bits); }

FO_INLINE double fo_jvm_floor(double x) { return FO_LIBM(floor)(x); }
FO_INLINE double fo_jvm_ceil(double x) { return FO_LIBM(ceil)(x); }
FO_INLINE double fo_jvm_log(double x) { return FO_LIBM(log)(x); }
FO_INLINE double fo_jvm_log1p(double x) { return FO_LIBM(log1p)(x); }
FO_INLINE double fo_jvm_atan2(double y, double x) { return FO_LIBM(atan2)(y, x); }

FO_INLINE double fo_jvm_log10(fo_row *row, double x) {
    return x > 0 ? fo_log10(row, x) : FO_LIBM(log10)(x);
}

#endif
