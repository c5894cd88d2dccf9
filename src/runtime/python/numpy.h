/* numpy.h: NumPy's values, and MLlib's vectors. Each is one of Python's under another tag.
 *
 * FLOAT64, INT64, INT32, BOOL_   a float, an int or a bool
 * NDARRAY, DENSE                 a list of such scalars, which all have the tag in `extra`
 * SPARSE                         a tuple of the size, and arrays of the indices and the values */
#ifndef FO_RUNTIME_PYTHON_NUMPY_H
#define FO_RUNTIME_PYTHON_NUMPY_H

#include "runtime/python/compare.h"

#define FO_NP_RETAG(name, tag)                                                                     \
    FO_INLINE fo_object fo_np_##name(fo_row *row, fo_object x) { return fo_py_retag(x, tag); }
FO_NP_RETAG(float64, FO_PY_FLOAT64)
FO_NP_RETAG(int64, FO_PY_INT64)
FO_NP_RETAG(bool, FO_PY_BOOL_)
FO_NP_RETAG(whole, FO_PY_INT)
FO_NP_RETAG(dense, FO_PY_DENSE)
FO_NP_RETAG(undense, FO_PY_NDARRAY)
FO_NP_RETAG(sparse, FO_PY_SPARSE)
FO_NP_RETAG(parts, FO_PY_TUPLE)

/* NumPy's versions differ on whether a larger one wraps, widens or fails. */
FO_INLINE fo_object fo_np_int32(fo_row *row, fo_object x) {
    return x.word == (int32_t)x.word ? fo_py_retag(x, FO_PY_INT32) : fo_py_defer(row);
}

FO_INLINE fo_object fo_np_plain(fo_row *row, fo_object x) { return fo_py_plain(x); }

FO_INLINE fo_object fo_np_plain_if(fo_object x, int32_t tag) {
    return fo_py_plain(x).tag == tag ? fo_py_plain(x) : x;
}

FO_INLINE fo_object fo_np_real(fo_row *row, fo_object x) {
    return fo_py_float(fo_py_real(fo_py_plain(x)));
}

FO_INLINE fo_object fo_np_array(fo_row *row, fo_object items, fo_object like) {
    return fo_object_of(FO_PY_NDARRAY, items.word, items.size, like.tag);
}

FO_INLINE fo_object fo_np_items(fo_row *row, fo_object x) {
    return fo_object_of(FO_PY_LIST, x.word, x.size, 0);
}

FO_INLINE fo_object fo_np_one(fo_row *row, fo_object x) {
    return fo_py_retag(x.extra == FO_PY_FLOAT64 ? fo_py_float(1) : fo_py_int(1), x.extra);
}

#define FO_NP_LANES 8
#define FO_NP_BLOCK 128

FO_INLINE double fo_np_sum_block(const fo_object *items, int32_t count) {
    double lane[FO_NP_LANES] = {0};
    int32_t whole = count - count % FO_NP_LANES;
    for (int32_t at = 0; at < whole; at += FO_NP_LANES)
        for (int32_t i = 0; i < FO_NP_LANES; i++) lane[i] += fo_py_f64(items[at + i]);
    double sum =
        ((lane[0] + lane[1]) + (lane[2] + lane[3])) + ((lane[4] + lane[5]) + (lane[6] + lane[7]));
    for (int32_t at = whole; at < count; at++) sum += fo_py_f64(items[at]);
    return sum;
}

/* NumPy halves a list of floats until its parts are blocks. */
FO_ROUTINE fo_object fo_np_pairwise_sum(fo_row *row, fo_object list) {
    struct {
        double left;
        int32_t right; /* how many items the right half has, or 0 once it is begun */
    } halves[26];
    const fo_object *items = fo_py_items(list);
    int32_t count = fo_py_count(list), depth = 0;
    if (!fo_row_spend(row, count / 16)) return fo_py_missing();
    for (;;) {
        for (; count > FO_NP_BLOCK; depth++) {
            int32_t left = count / 2 - count / 2 % FO_NP_LANES;
            halves[depth].left = 0;
            halves[depth].right = count - left;
            count = left;
        }
        double sum = fo_np_sum_block(items, count);
        items += count;
        for (; depth > 0 && halves[depth - 1].right == 0; depth--) sum += halves[depth - 1].left;
        if (depth == 0) return fo_py_float(sum);
        count = halves[depth - 1].right;
        halves[depth - 1].left = sum;
        halves[depth - 1].right = 0;
    }
}

#endif
