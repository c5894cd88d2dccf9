/* order.h: how Spark orders values. Each comparison is negative, zero or positive. */
#ifndef FO_RUNTIME_ORDER_H
#define FO_RUNTIME_ORDER_H

#include "runtime/bits.h"
#include "runtime/layout.h"

#define FO_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* NaN equals itself and follows infinity; the two zeros are equal. */
FO_INLINE int32_t fo_compare_f64(double a, double b) {
    return a != a || b != b ? (a != a) - (b != b) : FO_COMPARE(a, b);
}

FO_INLINE int32_t fo_compare_f32(float a, float b) {
    return a != a || b != b ? (a != a) - (b != b) : FO_COMPARE(a, b);
}

/* The one value that stands for all that compare equal to `x`. */
FO_INLINE double fo_normalize_f64(double x) {
    return x != x ? fo_f64_of(0x7ff8000000000000ULL) : x == 0 ? 0.0 : x;
}

FO_INLINE float fo_normalize_f32(float x) {
    return x != x ? fo_f32_of(0x7fc00000U) : x == 0 ? 0.0F : x;
}

/* By unsigned bytes, which for UTF-8 is by code points. */
FO_INLINE int32_t fo_compare_text(fo_text a, fo_text b) {
    int32_t shared = FO_MIN(a.size, b.size);
    FO_ROLLED for (int32_t left = shared; left > 0; left -= 8) {
        uint64_t x = fo_load_upto64(a.data + (shared - left), left);
        uint64_t y = fo_load_upto64(b.data + (shared - left), left);
        if (x != y) return fo_reverse_bytes(x) < fo_reverse_bytes(y) ? -1 : 1;
    }
    return FO_COMPARE(a.size, b.size);
}

FO_INLINE bool fo_equal_text(fo_text a, fo_text b) {
    return a.size == b.size && (a.data == b.data || fo_compare_text(a, b) == 0);
}

#endif
