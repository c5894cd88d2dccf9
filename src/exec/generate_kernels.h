/* generate_kernels.h: turns the items of arrays and maps into rows. The work is shared by output
 * rows, so one long array keeps as many threads busy as many short ones do. */
#ifndef FO_EXEC_GENERATE_KERNELS_H
#define FO_EXEC_GENERATE_KERNELS_H

#include "runtime/cell.h"
#include "runtime/grid.h"
#include "runtime/nested.h"

/* Which array of a value is read. */
typedef enum fo_items { FO_OF_ARRAY, FO_MAP_KEYS, FO_MAP_VALUES } fo_items;

FO_INLINE fo_text fo_items_of(const fo_column *column, int64_t row, fo_items items) {
    fo_text value = fo_cell_text(column, row);
    if (items == FO_OF_ARRAY) return value;
    return items == FO_MAP_KEYS ? fo_map_keys(value) : fo_map_values(value);
}

/* A column of numbers gives the count itself. */
FO_INLINE int64_t fo_item_count(const fo_column *column, int64_t row, fo_items items) {
    if (column->rep != FO_TEXT) return FO_MAX(fo_cell_integer(column, row), 0);
    return fo_is_valid(column, row) ? fo_array_count(fo_items_of(column, row, items)) : 0;
}

typedef struct fo_count_items_args {
    fo_column source;
    fo_items items;
    bool outer;
    int64_t rows;
    int64_t *starts; /* each row's count, and then its first row of the output */

    int64_t first, count; /* the part of the output that is being made */
    int64_t share;        /* the rows of it that a thread makes */
    uint32_t *parents;
    fo_column positions; /* null for the row that stands for no items */
} fo_count_items_args, fo_place_items_args;

FO_KERNEL(fo_count_items) {
    FO_EACH (row, args.rows) {
        int64_t count = fo_item_count(&args.source, row, args.items);
        args.starts[row] = FO_MAX(count, (int64_t)args.outer);
    }
}

FO_KERNEL(fo_place_items) {
    FO_EACH (part, (args.count + args.share - 1) / args.share) {
        int64_t i = part * args.share, end = FO_MIN(i + args.share, args.count), parent = 0;
        for (int64_t high = args.rows; high - parent > 1;) {
            int64_t probe = parent + (high - parent) / 2;
            if (args.starts[probe] <= args.first + i)
                parent = probe;
            else
                high = probe;
        }
        for (; i < end; i++) {
            while (args.starts[parent + 1] <= args.first + i) parent++;
            args.parents[i] = (uint32_t)parent;
            FO_VALUES(int32_t, args.positions)[i] = (int32_t)(args.first + i - args.starts[parent]);
            if (args.outer)
                args.positions.valid[i] = fo_item_count(&args.source, parent, args.items) > 0;
        }
    }
}

/* `word` is a field or an item of `parent`. */
FO_INLINE void fo_set_member(const fo_column *to, int64_t row, bool valid, fo_text parent,
                             int64_t word) {
    if (!valid) word = 0;
    to->valid[row] = valid;
    if (to->rep == FO_TEXT)
        FO_VALUES(fo_text, *to)[row] = fo_located_text(parent, word);
    else if (to->rep == FO_I128)
        FO_VALUES(fo_i128, *to)[row] = fo_located_wide(parent, word);
    else
        fo_cell_set_bits(to, row, to->rep == FO_BOOL ? (uint8_t)word != 0 : (uint64_t)word);
}

typedef struct fo_read_items_args {
    fo_column to, source;
    fo_items items;
    int64_t count;
    const uint32_t *parents;
    fo_column positions;
} fo_read_items_args;

FO_KERNEL(fo_read_items) {
    int32_t width = FO_MIN(fo_rep_width(args.to.rep), 8);
    FO_EACH (i, args.count) {
        bool has_item = fo_is_valid(&args.positions, i);
        int32_t position = FO_VALUES(int32_t, args.positions)[i];
        fo_text array =
            has_item ? fo_items_of(&args.source, args.parents[i], args.items) : fo_no_text();
        bool valid = has_item && fo_item_is_valid(array, position);
        fo_set_member(&args.to, i, valid, array, valid ? fo_item_word(array, width, position) : 0);
    }
}

#endif
