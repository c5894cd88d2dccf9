/* nested_order.h: how Spark orders arrays, maps and structs: member by member, with null first,
 * and the shorter first if one begins the other. The time is linear in the smaller value. */
#ifndef FO_RUNTIME_NESTED_ORDER_H
#define FO_RUNTIME_NESTED_ORDER_H

#include "runtime/form.h"
#include "runtime/order.h"

/* Neither is null or nested. */
FO_INLINE int32_t fo_compare_scalars(const fo_form *form, fo_text a, fo_text b) {
    if (form->kind == FO_TEXT) return fo_compare_text(a, b);
    if (fo_form_is_real(form)) return fo_compare_f64(fo_view_real(a), fo_view_real(b));
    if (form->kind == FO_I128) {
        fo_i128 x = fo_big_integer_read(a.data, a.size), y = fo_big_integer_read(b.data, b.size);
        return FO_COMPARE(x, y);
    }
    int64_t x = fo_view_integer(a), y = fo_view_integer(b);
    return FO_COMPARE(x, y);
}

/* Neither is null. */
FO_ROUTINE int32_t fo_nested_compare(const fo_form *form, fo_text a, fo_text b) {
    fo_tour x, y;
    fo_tour_start(&x, form, a);
    fo_tour_start(&y, form, b);
    for (;;) {
        bool x_goes_on = fo_tour_on(&x), y_goes_on = fo_tour_on(&y);
        if (!x_goes_on || !y_goes_on) return x_goes_on - y_goes_on;
        if (!x.form != !y.form) return x.form ? 1 : -1;
        if (!x.form) continue;
        int32_t order = fo_is_null_view(y.view) - fo_is_null_view(x.view);
        if (!order && !fo_is_null_view(x.view) && !fo_form_nests(x.form))
            order = fo_compare_scalars(x.form, x.view, y.view);
        if (order) return order;
    }
}

/* Any two views of one type. */
FO_INLINE int32_t fo_compare_views(const fo_form *form, fo_text a, fo_text b) {
    if (fo_is_null_view(a) || fo_is_null_view(b)) return fo_is_null_view(b) - fo_is_null_view(a);
    return fo_form_nests(form) ? fo_nested_compare(form, a, b) : fo_compare_scalars(form, a, b);
}

/* For generated code, where a null is any bytes and must not be read. */
FO_INLINE int32_t fo_compare_nested(fo_text a, fo_text b, fo_text form, bool both_valid) {
    return both_valid && !fo_equal_text(a, b) ? fo_nested_compare(fo_form_in(form), a, b) : 0;
}

#endif
