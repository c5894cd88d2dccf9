/* operators.h: the six comparisons, with a routine for each kind of operand so that typed code is
 * short. */
#ifndef FO_RUNTIME_PYTHON_OPERATORS_H
#define FO_RUNTIME_PYTHON_OPERATORS_H

#include "runtime/python/compare.h"

/* A single character, as a loop over a str gives, is settled without a loop. */
FO_INLINE bool fo_py_equal_texts(fo_object a, fo_object b) {
    if (FO_LIKELY(a.size == 1 && b.size == 1)) return *fo_py_text(a).data == *fo_py_text(b).data;
    return a.size == b.size && fo_py_order_texts(a, b) == FO_PY_EQUAL;
}

FO_INLINE fo_object fo_py_eq_texts(fo_row *row, fo_object a, fo_object b) {
    return fo_py_bool(a.tag == b.tag && (a.tag == FO_PY_NONE || fo_py_equal_texts(a, b)));
}
FO_INLINE fo_object fo_py_ne_texts(fo_row *row, fo_object a, fo_object b) {
    return fo_py_bool(!fo_py_eq_texts(row, a, b).word);
}

FO_INLINE fo_object fo_py_eq_values(fo_row *row, fo_object a, fo_object b) {
    return fo_py_bool(fo_py_compare(row, a, b) & FO_PY_EQUALS);
}
FO_INLINE fo_object fo_py_ne_values(fo_row *row, fo_object a, fo_object b) {
    return fo_py_bool(!fo_py_eq_values(row, a, b).word);
}

#define FO_PY_NUMBER_TESTS(name, operator, outcomes)                                               \
    FO_INLINE fo_object fo_py_##name##_ints(fo_row *row, fo_object a, fo_object b) {               \
        return fo_py_bool(a.word operator b.word);                                                 \
    }                                                                                              \
    FO_INLINE fo_object fo_py_##name##_numbers(fo_row *row, fo_object a, fo_object b) {            \
        if (fo_py_is_exact_real(a) && fo_py_is_exact_real(b))                                      \
            return fo_py_bool(fo_py_real(a) operator fo_py_real(b));                               \
        return fo_py_bool(fo_py_order_numbers(a, b) & (outcomes));                                 \
    }

#define FO_PY_ORDER_TESTS(name, operator, outcomes)                                                \
    FO_PY_NUMBER_TESTS(name, operator, outcomes)                                                   \
    FO_INLINE fo_object fo_py_##name##_texts(fo_row *row, fo_object a, fo_object b) {              \
        return fo_py_bool(fo_py_order_texts(a, b) & (outcomes));                                   \
    }                                                                                              \
    FO_INLINE fo_object fo_py_##name##_values(fo_row *row, fo_object a, fo_object b) {             \
        int32_t order = fo_py_compare(row, a, b);                                                  \
        if (order & FO_PY_INCOMPARABLE) return fo_py_raise(row, FO_PY_TypeError);                  \
        return fo_py_bool(order & (outcomes));                                                     \
    }

FO_INLINE bool fo_py_is_exact_real(fo_object x) {
    return x.tag == FO_PY_FLOAT || (x.word > -(1LL << 53) && x.word < 1LL << 53);
}

/* Choosing between words needs no branch. */
FO_INLINE fo_object fo_py_choose_int(fo_row *row, bool first, fo_object a, fo_object b) {
    return fo_py_int(first ? a.word : b.word);
}

FO_PY_NUMBER_TESTS(eq, ==, FO_PY_EQUAL)
FO_PY_NUMBER_TESTS(ne, !=, ~FO_PY_EQUAL)
FO_PY_ORDER_TESTS(lt, <, FO_PY_LESS)
FO_PY_ORDER_TESTS(le, <=, FO_PY_LESS | FO_PY_EQUAL)
FO_PY_ORDER_TESTS(gt, >, FO_PY_GREATER)
FO_PY_ORDER_TESTS(ge, >=, FO_PY_GREATER | FO_PY_EQUAL)

#endif
