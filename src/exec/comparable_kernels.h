/* comparable_kernels.h: each step of a tour through a nested value is a mark, and after the mark of
 * a scalar comes its value, most significant byte first. */
#ifndef FO_EXEC_COMPARABLE_KERNELS_H
#define FO_EXEC_COMPARABLE_KERNELS_H

#include "runtime/cell.h"
#include "runtime/form.h"
#include "runtime/grid.h"

enum { FO_MARK_END, FO_MARK_NULL, FO_MARK_VALUE };

/* Only counts while `bytes` is NULL. */
typedef struct fo_encoder {
    uint8_t *bytes;
    int64_t size;
} fo_encoder;

FO_INLINE void fo_encode_byte(fo_encoder *to, uint32_t byte) {
    if (to->bytes) to->bytes[to->size] = (uint8_t)byte;
    to->size++;
}

/* Two zeros end a string, and so a zero within it is followed by a one. */
FO_INLINE void fo_encode_text(fo_encoder *to, fo_text text) {
    for (int32_t i = 0; i < text.size; i++) {
        fo_encode_byte(to, text.data[i]);
        if (!text.data[i]) fo_encode_byte(to, 1);
    }
    fo_encode_byte(to, 0);
    fo_encode_byte(to, 0);
}

FO_INLINE void fo_encode_number(fo_encoder *to, const fo_form *form, fo_text view) {
    int32_t width = form->kind == FO_I128 ? 16 : form->kind == FO_F32 ? 8 : view.size;
    fo_i128 value =
        form->kind == FO_I128 ? fo_big_integer_read(view.data, view.size) : fo_view_integer(view);
    if (fo_is_real((fo_rep)form->kind)) {
        int64_t bits = (int64_t)fo_f64_bits(fo_normalize_f64(fo_view_real(view)));
        value = bits < 0 ? bits ^ INT64_MAX : bits;
    }
    for (int32_t i = width - 1; i >= 0; i--)
        fo_encode_byte(to, (uint32_t)(value >> 8 * i) ^ (i == width - 1 ? 0x80 : 0));
}

FO_ROUTINE int64_t fo_encode_value(const fo_form *form, fo_text value, uint8_t *bytes) {
    fo_encoder to = {bytes, 0};
    fo_tour tour;
    fo_tour_start(&tour, form, value);
    while (fo_tour_on(&tour)) {
        bool is_value = tour.form && !fo_is_null_view(tour.view);
        fo_encode_byte(&to, is_value ? FO_MARK_VALUE : tour.form ? FO_MARK_NULL : FO_MARK_END);
        if (!is_value || fo_form_nests(tour.form)) continue;
        if (tour.form->kind == FO_TEXT)
            fo_encode_text(&to, tour.view);
        else
            fo_encode_number(&to, tour.form, tour.view);
    }
    return to.size;
}

typedef struct fo_encode_nested_args {
    const fo_form *form;
    fo_column values;
    int64_t rows;
    int64_t *offsets;
    uint8_t *bytes; /* NULL to write each size to `offsets` instead */
    uint32_t *too_large;
} fo_encode_nested_args;

FO_KERNEL(fo_encode_nested) {
    FO_EACH (row, args.rows) {
        uint8_t *to = args.bytes ? args.bytes + args.offsets[row] : NULL;
        int64_t size = fo_is_valid(&args.values, row)
                           ? fo_encode_value(args.form, fo_cell_text(&args.values, row), to)
                           : 0;
        if (!args.bytes) args.offsets[row] = size;
        if (size > INT32_MAX) *args.too_large = true;
    }
}

#endif
