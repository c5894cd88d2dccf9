/* compare.h: how any two of Python's values compare.
 *
 * Python takes an object inside a container to equal itself without looking. Values here have no
 * identity, so where that matters, which is for two NaNs, the row defers. */
#ifndef FO_RUNTIME_PYTHON_COMPARE_H
#define FO_RUNTIME_PYTHON_COMPARE_H

#include "runtime/order.h"
#include "runtime/python/value.h"

/* Bits, so that an operator is the set of outcomes for which it holds. */
typedef enum fo_py_order {
    FO_PY_LESS = 1,
    FO_PY_EQUAL = 2,
    FO_PY_GREATER = 4,
    FO_PY_UNORDERED = 8,  /* by a NaN: every test but != is false */
    FO_PY_SAME = 16,      /* equal, but < raises TypeError */
    FO_PY_DIFFERENT = 32, /* unequal, and < raises TypeError */
} fo_py_order;

#define FO_PY_EQUALS (FO_PY_EQUAL | FO_PY_SAME)
#define FO_PY_INCOMPARABLE (FO_PY_SAME | FO_PY_DIFFERENT)

#define FO_PY_INTEGERS (1 << FO_PY_BOOL | 1 << FO_PY_INT)
#define FO_PY_NUMBERS (FO_PY_INTEGERS | 1 << FO_PY_FLOAT)
#define FO_PY_TEXTS (1 << FO_PY_STR | 1 << FO_PY_BYTES)
#define FO_PY_TUPLES (1 << FO_PY_TUPLE | 1 << FO_PY_RECORD)
#define FO_PY_SEQUENCES (FO_PY_TUPLES | 1 << FO_PY_LIST)
#define FO_PY_NUMPY_SCALARS                                                                        \
    (1 << FO_PY_FLOAT64 | 1 << FO_PY_INT64 | 1 << FO_PY_INT32 | 1 << FO_PY_BOOL_)
#define FO_PY_NUMPY_VALUES                                                                         \
    (FO_PY_NUMPY_SCALARS | 1 << FO_PY_NDARRAY | 1 << FO_PY_DENSE | 1 << FO_PY_SPARSE)
#define FO_PY_MOMENTS                                                                              \
    (1 << FO_PY_DATE | 1 << FO_PY_DATETIME | 1 << FO_PY_TIME | 1 << FO_PY_TIMEDELTA)

/* Values that are nested more deeply defer. */
#define FO_PY_MAX_DEPTH 8

#define FO_PY_ORDER_OF(a, b) ((a) < (b) ? FO_PY_LESS : (a) == (b) ? FO_PY_EQUAL : FO_PY_GREATER)

FO_INLINE bool fo_py_both(fo_object a, fo_object b, int32_t tags) {
    return fo_py_has_tag(a, tags) && fo_py_has_tag(b, tags);
}

FO_INLINE bool fo_py_is_nan(fo_object x) {
    double real = fo_py_f64(x);
    return x.tag == FO_PY_FLOAT && real != real;
}

/* Of a bool, int or float. */
FO_INLINE double fo_py_real(fo_object x) {
    return x.tag == FO_PY_FLOAT ? fo_py_f64(x) : (double)x.word;
}

/* Exact: an int is rounded to a float only where that cannot change the answer. */
FO_INLINE int32_t fo_py_order_numbers(fo_object a, fo_object b) {
    if (a.tag != FO_PY_FLOAT && b.tag != FO_PY_FLOAT) return FO_PY_ORDER_OF(a.word, b.word);
    double x = fo_py_real(a), y = fo_py_real(b);
    if (x != y) return x < y ? FO_PY_LESS : x > y ? FO_PY_GREATER : FO_PY_UNORDERED;
    if (a.tag == b.tag) return FO_PY_EQUAL;
    if (x >= 0x1p63) return a.tag == FO_PY_FLOAT ? FO_PY_GREATER : FO_PY_LESS;
    return a.tag == FO_PY_FLOAT ? FO_PY_ORDER_OF((int64_t)x, b.word)
                                : FO_PY_ORDER_OF(a.word, (int64_t)y);
}

FO_INLINE int32_t fo_py_order_texts(fo_object a, fo_object b) {
    int32_t sign = fo_compare_text(fo_py_text(a), fo_py_text(b));
    return FO_PY_ORDER_OF(sign, 0);
}

FO_INLINE bool fo_py_are_alike_sequences(fo_object a, fo_object b) {
    return fo_py_both(a, b, FO_PY_TUPLES) || fo_py_both(a, b, 1 << FO_PY_LIST);
}

/* Of all but two tuples or two lists. */
FO_ROUTINE int32_t fo_py_order_leaves(fo_row *row, fo_object a, fo_object b) {
    if (fo_py_both(a, b, FO_PY_NUMBERS)) return fo_py_order_numbers(a, b);
    if (fo_py_has_tag(a, FO_PY_NUMPY_VALUES) || fo_py_has_tag(b, FO_PY_NUMPY_VALUES)) {
        a = fo_py_plain(a), b = fo_py_plain(b);
        /* NumPy rounds an integer to compare it with a float. */
        bool is_small = fo_py_real(a) < 0x1p53 && fo_py_real(a) > -0x1p53;
        if (fo_py_both(a, b, FO_PY_NUMBERS) && (a.tag == b.tag || is_small))
            return fo_py_order_numbers(a, b);
    } else if (a.tag == b.tag) {
        if (fo_py_has_tag(a, FO_PY_TEXTS)) return fo_py_order_texts(a, b);
        if (a.tag == FO_PY_NONE) return FO_PY_SAME;
        if (fo_py_has_tag(a, FO_PY_MOMENTS) && a.size == b.size && a.extra == b.extra)
            return FO_PY_ORDER_OF(a.word, b.word);
    } else if (a.tag != FO_PY_STATIC && b.tag != FO_PY_STATIC &&
               !fo_py_both(a, b, FO_PY_NUMBERS | 1 << FO_PY_DECIMAL) &&
               !fo_py_both(a, b, 1 << FO_PY_SET | 1 << FO_PY_VIEW)) {
        return FO_PY_DIFFERENT;
    }
    fo_row_defer(row);
    return FO_PY_UNORDERED;
}

/* The first items that differ decide, or else the lengths. */
FO_ROUTINE int32_t fo_py_order_sequences(fo_row *row, fo_object a, fo_object b) {
    struct {
        const fo_object *a, *b;
        int32_t left, by_length;
    } stack[FO_PY_MAX_DEPTH];
    for (int32_t top = -1;;) {
        if (fo_py_are_alike_sequences(a, b)) {
            int32_t m = fo_py_count(a), n = fo_py_count(b);
            if (++top == FO_PY_MAX_DEPTH || !fo_row_spend(row, 1 + FO_MIN(m, n) / 16)) break;
            stack[top].a = fo_py_items(a);
            stack[top].b = fo_py_items(b);
            stack[top].left = FO_MIN(m, n);
            stack[top].by_length = FO_PY_ORDER_OF(m, n);
        } else {
            if (fo_py_is_nan(fo_py_plain(a)) && fo_py_is_nan(fo_py_plain(b))) break;
            int32_t order = fo_py_order_leaves(row, a, b);
            if (!(order & FO_PY_EQUALS) || top < 0) return order;
        }
        for (; stack[top].left == 0; top--)
            if (stack[top].by_length != FO_PY_EQUAL || top == 0) return stack[top].by_length;
        stack[top].left--;
        a = *stack[top].a++;
        b = *stack[top].b++;
    }
    fo_row_defer(row);
    return FO_PY_UNORDERED;
}

/* An fo_py_order, which is FO_PY_UNORDERED if the row is given up. */
FO_INLINE int32_t fo_py_compare(fo_row *row, fo_object a, fo_object b) {
    return fo_py_are_alike_sequences(a, b) ? fo_py_order_sequences(row, a, b)
                                           : fo_py_order_leaves(row, a, b);
}

/* Equality as `in`, index() and a dict's keys see it. False if the row is given up. */
FO_INLINE bool fo_py_same_item(fo_row *row, fo_object a, fo_object b) {
    if (fo_py_both(a, b, FO_PY_INTEGERS)) return a.word == b.word;
    if (a.tag == FO_PY_STR && b.tag == FO_PY_STR && a.size != b.size) return false;
    if (fo_py_is_nan(fo_py_plain(a)) && fo_py_is_nan(fo_py_plain(b))) fo_row_defer(row);
    return fo_py_compare(row, a, b) & FO_PY_EQUALS;
}

#endif
