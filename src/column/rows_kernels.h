/* rows_kernels.h: Spark's UnsafeRow is a bit for each null, a word for each field, and then the
 * bytes of strings and wide decimals, which their fields locate as offset << 32 | size. Spark
 * compares rows by their bytes, so the unused ones are exactly as it writes them. */
#ifndef FO_COLUMN_ROWS_KERNELS_H
#define FO_COLUMN_ROWS_KERNELS_H

#include "runtime/big_integer.h"
#include "runtime/cell.h"
#include "runtime/grid.h"

typedef struct fo_measure_rows_args {
    const fo_column *columns;
    int32_t column_count;
    int64_t first, count;
    int64_t *offsets; /* of each row's size, which its bytes follow */
    uint8_t *bytes;   /* where row `first` lies */
} fo_measure_rows_args, fo_write_rows_args, fo_read_rows_args;

FO_INLINE int32_t fo_null_words(int32_t column_count) { return (column_count + 63) / 64; }
FO_INLINE int64_t fo_whole_words(int64_t size) { return (size + 7) / 8; }

FO_KERNEL(fo_measure_rows) {
    FO_EACH (row, args.count) {
        int64_t words = 1 + fo_null_words(args.column_count) + args.column_count;
        for (int32_t c = 0; c < args.column_count; c++) {
            const fo_column *column = &args.columns[c];
            if (column->rep == FO_TEXT) words += fo_whole_words(fo_cell_text(column, row).size);
            if (column->rep == FO_I128) words += 2; /* even when null, to be updated in place */
        }
        args.offsets[row] = 8 * words;
    }
}

/* Returns the field, and moves `used` past any words that the value adds to the row. */
FO_INLINE uint64_t fo_write_field(const fo_column *column, int64_t row, uint64_t *words,
                                  int64_t *used) {
    uint64_t *tail = words + *used, place = (uint64_t)*used * 8 << 32;
    if (column->rep == FO_I128) {
        tail[0] = tail[1] = 0;
        *used += 2;
        if (!fo_is_valid(column, row)) return place;
        return place | (uint32_t)fo_big_integer_write(fo_cell_wide(column, row), (uint8_t *)tail);
    }
    if (column->rep != FO_TEXT) return fo_cell_bits(column, row);
    if (!fo_is_valid(column, row)) return 0;
    fo_text text = fo_cell_text(column, row);
    *used += fo_whole_words(text.size);
    if (text.size) words[*used - 1] = 0;
    fo_copy((uint8_t *)tail, text.data, text.size);
    return place | (uint32_t)text.size;
}

FO_KERNEL(fo_write_rows) {
    int32_t null_words = fo_null_words(args.column_count);
    FO_EACH (i, args.count) {
        int64_t row = args.first + i, used = null_words + args.column_count;
        uint64_t *words =
            (uint64_t *)(args.bytes + (args.offsets[row] - args.offsets[args.first])) + 1;
        for (int32_t w = 0; w < null_words; w++) words[w] = 0;
        for (int32_t c = 0; c < args.column_count; c++) {
            if (!fo_is_valid(&args.columns[c], row)) words[c / 64] |= 1ULL << c % 64;
            words[null_words + c] = fo_write_field(&args.columns[c], row, words, &used);
        }
        words[-1] = (uint64_t)used * 8;
    }
}

/* What a field locates, or nothing if that is outside its row. */
FO_INLINE fo_text fo_field_bytes(const uint64_t *words, uint64_t field) {
    uint32_t offset = (uint32_t)(field >> 32), size = (uint32_t)field;
    if (size == 0 || (uint64_t)offset + size > words[-1]) return fo_text_of(NULL, 0);
    return fo_text_of((const uint8_t *)words + offset, (int32_t)size);
}

FO_KERNEL(fo_read_rows) {
    int32_t null_words = fo_null_words(args.column_count);
    FO_EACH (row, args.count) {
        const uint64_t *words = (const uint64_t *)(args.bytes + args.offsets[row]) + 1;
        for (int32_t c = 0; c < args.column_count; c++) {
            const fo_column *column = &args.columns[c];
            bool valid = !(words[c / 64] >> c % 64 & 1);
            uint64_t field = valid ? words[null_words + c] : 0;
            column->valid[row] = valid;
            if (column->rep == FO_TEXT) {
                FO_VALUES(fo_text, *column)[row] = fo_field_bytes(words, field);
            } else if (column->rep == FO_I128) {
                fo_text digits = fo_field_bytes(words, field);
                FO_VALUES(fo_i128, *column)[row] = fo_big_integer_read(digits.data, digits.size);
            } else {
                fo_cell_set_bits(column, row, column->rep == FO_BOOL ? (uint8_t)field != 0 : field);
            }
        }
    }
}

#endif
