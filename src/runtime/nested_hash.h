/* nested_hash.h: Spark's hashes of an array, map or struct. Each member that is not null is hashed
 * with the result so far as its seed, so values that compare equal hash alike. */
#ifndef FO_RUNTIME_NESTED_HASH_H
#define FO_RUNTIME_NESTED_HASH_H

#include "runtime/form.h"
#include "runtime/murmur3.h"
#include "runtime/xxhash64.h"

/* Defines fo_nested_NAME, and fo_NAME_nested for generated code, where a null must not be read. A
 * wide decimal's view is the bytes that Spark hashes. */
#define FO_NESTED_HASH(name, type)                                                                 \
    FO_INLINE type fo_##name##_scalar(const fo_form *form, fo_text view, type seed) {              \
        if (!form->width) return fo_##name##_text(view, seed);                                     \
        if (form->kind == FO_F32) return fo_##name##_f32((float)fo_view_real(view), seed);         \
        if (form->kind == FO_F64) return fo_##name##_f64(fo_view_real(view), seed);                \
        if (form->kind == FO_I64) return fo_##name##_i64(fo_view_integer(view), seed);             \
        return fo_##name##_i32((int32_t)fo_view_integer(view), seed);                              \
    }                                                                                              \
    FO_ROUTINE type fo_nested_##name(const fo_form *form, fo_text value, type seed) {              \
        fo_tour tour;                                                                              \
        fo_tour_start(&tour, form, value);                                                         \
        while (fo_tour_on(&tour))                                                                  \
            if (tour.form && !fo_form_nests(tour.form) && !fo_is_null_view(tour.view))             \
                seed = fo_##name##_scalar(tour.form, tour.view, seed);                             \
        return seed;                                                                               \
    }                                                                                              \
    FO_INLINE type fo_##name##_nested(fo_text value, type seed, fo_text form, bool valid) {        \
        return valid ? fo_nested_##name(fo_form_in(form), value, seed) : seed;                     \
    }

FO_NESTED_HASH(murmur3, int32_t)
FO_NESTED_HASH(xxhash64, int64_t)

#endif
