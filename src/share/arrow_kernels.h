/* arrow_kernels.h: the parts of Arrow's layout that differ from ours. */
#ifndef FO_SHARE_ARROW_KERNELS_H
#define FO_SHARE_ARROW_KERNELS_H

#include "exec/generate_kernels.h"

typedef struct fo_pack_bits_args {
    const uint8_t *bytes;
    int64_t count;
    uint8_t *bits;
} fo_pack_bits_args;

FO_KERNEL(fo_pack_bits) {
    FO_EACH (at, (args.count + 7) / 8) {
        uint32_t bits = 0;
        for (int64_t i = 8 * at; i < FO_MIN(8 * at + 8, args.count); i++)
            bits |= (uint32_t)(args.bytes[i] != 0) << (i & 7);
        args.bits[at] = (uint8_t)bits;
    }
}

typedef struct fo_restate_args {
    fo_column to, from;
    int64_t rows;
} fo_restate_args;

/* Integers in another width, or floats with NaN in their null rows. */
FO_KERNEL(fo_restate) {
    FO_EACH (row, args.rows) {
        if (!fo_is_real(args.to.rep))
            fo_cell_set_wide(&args.to, row, fo_cell_wide(&args.from, row));
        else if (fo_is_valid(&args.from, row))
            fo_cell_set_bits(&args.to, row, fo_cell_bits(&args.from, row));
        else
            fo_cell_set_bits(&args.to, row, args.to.rep == FO_F32 ? 0x7fc00000 : 0x7ff8ULL << 48);
    }
}

typedef struct fo_read_field_args {
    fo_column to, source;
    int32_t count, index;
    int64_t rows;
} fo_read_field_args;

FO_KERNEL(fo_read_field) {
    FO_EACH (row, args.rows) {
        fo_text parent = fo_cell_text(&args.source, row);
        bool valid = fo_is_valid(&args.source, row) && fo_field_is_valid(parent, args.index);
        fo_set_member(&args.to, row, valid, parent,
                      valid ? fo_field_word(parent, args.count, args.index) : 0);
    }
}

typedef struct fo_read_array_args {
    fo_column to;
    int64_t first, rows;
    const uint8_t *validity, *values, *text;
    int32_t text_size;
    bool is_packed; /* booleans as bits */
} fo_read_array_args;

FO_INLINE bool fo_bit_at(const uint8_t *bits, int64_t at) { return bits[at >> 3] >> (at & 7) & 1; }

/* Another library wrote the offsets, so they are not trusted. */
FO_KERNEL(fo_read_array) {
    fo_column from = {args.to.rep, (void *)args.values, NULL};
    FO_EACH (row, args.rows) {
        int64_t at = args.first + row;
        bool is_null = args.validity && !fo_bit_at(args.validity, at);
        if (is_null && args.to.valid) {
            fo_cell_set_null(&args.to, row);
        } else if (args.to.rep == FO_BOOL) {
            bool value = is_null || (args.is_packed ? fo_bit_at(args.values, at) : args.values[at]);
            fo_cell_set_bits(&args.to, row, value);
        } else if (args.to.rep == FO_TEXT) {
            const int32_t *offsets = (const int32_t *)args.values + at;
            int32_t end = FO_MIN(offsets[1], args.text_size), start = FO_MAX(offsets[0], 0);
            fo_text *views = FO_VALUES(fo_text, args.to);
            views[row] =
                start < end ? fo_text_of(args.text + start, end - start) : fo_text_of(NULL, 0);
        } else {
            fo_cell_set_bits(&args.to, row, fo_cell_bits(&from, at));
        }
    }
}

#endif
