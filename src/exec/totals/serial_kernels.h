/* serial_kernels.h: takes Spark's buffers of many values apart, and puts them together. Wherever
 * the layout allows, a thread has one entry, so that one large group is no slower than many. */
#ifndef FO_EXEC_TOTALS_SERIAL_KERNELS_H
#define FO_EXEC_TOTALS_SERIAL_KERNELS_H

#include "runtime/bag.h"
#include "runtime/cell.h"
#include "runtime/form.h"
#include "runtime/grid.h"

#define FO_SIZE_BYTES 4   /* before each row of a tally, big-endian; -1 ends it */
#define FO_TALLY_FIXED 24 /* a row's null bits and two words */
#define FO_LIST_FIXED 16  /* a row's null bits and one word */

/* Of a tally's entry with its size, or 0 if that varies. */
FO_INLINE int32_t fo_tally_stride(fo_rep rep) {
    return rep == FO_TEXT ? 0 : FO_SIZE_BYTES + FO_TALLY_FIXED + (rep == FO_I128) * FO_WIDE_ROOM;
}

typedef struct fo_count_entries_args {
    fo_column buffers;
    int64_t rows;
    const uint32_t *groups; /* NULL when all rows are in group 0 */
    fo_set_history *histories;
    bool is_tally;
    int32_t width;   /* of a list's item or a tally's entry; 0 if that varies */
    int64_t *firsts; /* each buffer's number of entries, and then its first one */
    int64_t count;
    uint32_t *entry_groups;
    fo_text *views; /* of each item, or of each row of a tally */
} fo_count_entries_args, fo_find_entries_args, fo_follow_entries_args;

FO_INLINE fo_text fo_list_array(fo_text buffer) {
    return fo_slice(buffer, FO_LIST_FIXED, buffer.size);
}

/* The row whose size is at `at`; a null view at the end. */
FO_INLINE fo_text fo_tally_row(fo_text buffer, int64_t at) {
    if (at + FO_SIZE_BYTES >= buffer.size) return fo_null_view();
    int32_t size = (int32_t)(fo_reverse_bytes(fo_load32(buffer.data + at)) >> 32);
    return fo_text_of(buffer.data + at + FO_SIZE_BYTES, size);
}

/* Counts the rows of a tally, and notes them if there is somewhere to. */
FO_INLINE int64_t fo_follow_tally(const fo_count_entries_args *args, int64_t row) {
    fo_text buffer = fo_cell_text(&args->buffers, row);
    int64_t count = 0;
    for (int64_t at = 0;; count++) {
        fo_text entry = fo_tally_row(buffer, at);
        if (fo_is_null_view(entry)) return count;
        at += FO_SIZE_BYTES + entry.size;
        if (!args->views) continue;
        args->views[args->firsts[row] + count] = entry;
        args->entry_groups[args->firsts[row] + count] = args->groups ? args->groups[row] : 0;
    }
}

FO_KERNEL(fo_count_entries) {
    FO_EACH (row, args.rows) {
        fo_text buffer = fo_cell_text(&args.buffers, row);
        int64_t count = 0;
        if (args.is_tally)
            count = args.width ? buffer.size / args.width : fo_follow_tally(&args, row);
        else if (buffer.size)
            count = fo_array_count(fo_list_array(buffer));
        args.firsts[row] = count;
        uint32_t *largest = &args.histories[args.groups ? args.groups[row] : 0].largest;
        if (*largest < count) fo_atomic_max32(largest, (uint32_t)count);
    }
}

FO_KERNEL(fo_follow_entries) {
    FO_EACH (row, args.rows) fo_follow_tally(&args, row);
}

FO_KERNEL(fo_find_entries) {
    int64_t row = 0;
    FO_EACH (entry, args.count) {
        /* A CPU's next entry is in the same buffer or soon after. */
        for (int64_t high = FO_GPU ? args.rows - 1 : row; row < high;) {
            int64_t probe = row + (high - row) / 2;
            if (args.firsts[probe + 1] <= entry)
                row = probe + 1;
            else
                high = probe;
        }
        while (args.firsts[row + 1] <= entry) row++;
        fo_text buffer = fo_cell_text(&args.buffers, row);
        int64_t index = entry - args.firsts[row];
        args.views[entry] = args.is_tally
                                ? fo_tally_row(buffer, index * args.width)
                                : fo_item_view(fo_list_array(buffer), args.width, (int32_t)index);
        args.entry_groups[entry] = args.groups ? args.groups[row] : 0;
    }
}

typedef struct fo_read_members_args {
    fo_column to;
    const fo_text *views; /* of the values, or of structs if `field_count` is not 0 */
    int64_t rows;
    int32_t field_count, index, width;
} fo_read_members_args;

FO_KERNEL(fo_read_members) {
    FO_EACH (row, args.rows) {
        fo_text view = args.views[row];
        if (args.field_count) view = fo_field_view(view, args.field_count, args.width, args.index);
        if (args.to.valid) args.to.valid[row] = !fo_is_null_view(view);
        if (view.size <= 0) view = fo_no_text();
        if (args.to.rep == FO_TEXT)
            FO_VALUES(fo_text, args.to)[row] = view;
        else if (args.to.rep == FO_I128)
            FO_VALUES(fo_i128, args.to)[row] = fo_big_integer_read(view.data, view.size);
        else
            fo_cell_set_bits(&args.to, row, fo_load_upto64(view.data, view.size));
    }
}

typedef struct fo_measure_entries_args {
    bool is_tally, is_joined;
    int32_t before_array; /* bytes */
    int32_t width;        /* of a value; 0 if that varies */
    fo_text separator;
    const uint32_t *groups;
    fo_column values;
    const int64_t *weights;
    int64_t count, group_count;
    const int64_t *starts;
    int64_t *offsets; /* the bytes that each entry adds to its group, and then their running sum */
    int64_t *places;  /* each group's size, and then its place in `bytes` */
    uint32_t *too_large;
    uint8_t *bytes; /* zeros */
    fo_column out;
} fo_measure_entries_args, fo_measure_groups_args, fo_write_groups_args, fo_write_entries_args;

/* The bytes of a value whose size varies. `digits` has room for a wide decimal and padding. */
FO_INLINE fo_text fo_varying_bytes(const fo_column *values, int64_t row, uint64_t *digits) {
    if (values->rep == FO_TEXT) return fo_cell_text(values, row);
    if (values->rep != FO_I128) return fo_no_text();
    uint8_t *bytes = (uint8_t *)digits;
    return fo_text_of(bytes, fo_big_integer_write(FO_VALUES(fo_i128, *values)[row], bytes));
}

FO_KERNEL(fo_measure_entries) {
    FO_EACH (entry, args.count) {
        uint64_t digits[3];
        int64_t size = fo_varying_bytes(&args.values, entry, digits).size;
        if (args.is_joined)
            size += entry == args.starts[args.groups[entry]] ? 0 : args.separator.size;
        else if (args.is_tally && args.values.rep != FO_TEXT)
            size = fo_tally_stride(args.values.rep);
        else
            size = fo_padded(size) + (args.is_tally ? FO_SIZE_BYTES + FO_TALLY_FIXED : 0);
        args.offsets[entry] = size;
    }
}

/* The size of an array without the values that vary. */
FO_INLINE int64_t fo_array_fixed_bytes(int64_t count, int32_t width) {
    return 8 + fo_null_bytes(count) + fo_padded(count * (width ? width : 8));
}

FO_KERNEL(fo_measure_groups) {
    FO_EACH (group, args.group_count) {
        int64_t first = args.starts[group], end = args.starts[group + 1];
        int64_t size = args.offsets[end] - args.offsets[first];
        if (args.is_tally)
            size += FO_SIZE_BYTES;
        else if (!args.is_joined)
            size += args.before_array + fo_array_fixed_bytes(end - first, args.width);
        args.places[group] = size;
        if (size > INT32_MAX - 16) *args.too_large = true;
    }
}

/* Little-endian, at any address. */
FO_INLINE void fo_put_bytes(uint8_t *to, uint64_t value, int32_t size) {
    for (int32_t i = 0; i < size; i++) to[i] = (uint8_t)(value >> 8 * i);
}

FO_KERNEL(fo_write_groups) {
    FO_EACH (group, args.group_count) {
        int64_t count = args.starts[group + 1] - args.starts[group];
        int64_t size = args.places[group + 1] - args.places[group];
        uint8_t *to = args.bytes + args.places[group];
        FO_VALUES(fo_text, args.out)[group] = fo_text_of(size ? to : NULL, (int32_t)size);
        if (args.is_joined)
            args.out.valid[group] = count > 0;
        else if (args.is_tally)
            fo_put_bytes(to + size - FO_SIZE_BYTES, UINT32_MAX, FO_SIZE_BYTES);
        else
            fo_put_bytes(to + args.before_array, (uint64_t)count, 8);
        if (args.before_array)
            fo_put_bytes(to + 8, (uint64_t)FO_LIST_FIXED << 32 | (size - FO_LIST_FIXED), 8);
    }
}

/* Writes a member at `slot` of its parent. One whose size varies goes at `rest`, and `slot` says
 * where that is. */
FO_INLINE void fo_write_member(const fo_write_entries_args *args, int64_t entry, uint8_t *parent,
                               int64_t slot, int64_t rest) {
    if (args->width) {
        fo_put_bytes(parent + slot, fo_cell_bits(&args->values, entry), args->width);
        return;
    }
    uint64_t digits[3] = {0};
    fo_text bytes = fo_varying_bytes(&args->values, entry, digits);
    fo_put_bytes(parent + slot, (uint64_t)rest << 32 | (uint32_t)bytes.size, 8);
    fo_copy(parent + rest, bytes.data, bytes.size);
}

FO_KERNEL(fo_write_entries) {
    FO_EACH (entry, args.count) {
        uint32_t group = args.groups[entry];
        int64_t first = args.starts[group], count = args.starts[group + 1] - first;
        int64_t offset = args.offsets[entry] - args.offsets[first];
        int64_t size = args.offsets[entry + 1] - args.offsets[entry];
        uint8_t *to = args.bytes + args.places[group];
        if (args.is_joined) {
            fo_text text = fo_cell_text(&args.values, entry);
            fo_copy(to + offset, args.separator.data, size - text.size);
            fo_copy(to + offset + size - text.size, text.data, text.size);
        } else if (args.is_tally) {
            uint8_t *row = to + offset + FO_SIZE_BYTES;
            fo_put_bytes(to + offset, fo_reverse_bytes((uint64_t)(size - FO_SIZE_BYTES)) >> 32,
                         FO_SIZE_BYTES);
            fo_write_member(&args, entry, row, 8, FO_TALLY_FIXED);
            fo_put_bytes(row + 16, (uint64_t)args.weights[entry], 8);
        } else {
            int64_t slot =
                8 + fo_null_bytes(count) + (entry - first) * (args.width ? args.width : 8);
            fo_write_member(&args, entry, to + args.before_array, slot,
                            fo_array_fixed_bytes(count, args.width) + offset);
        }
    }
}

#endif
