/* shred_kernels.h: from the entries of an array, map or struct to those of one of its members. */
#ifndef FO_FORMATS_PARQUET_SHRED_KERNELS_H
#define FO_FORMATS_PARQUET_SHRED_KERNELS_H

#include "formats/parquet/leaf_kernels.h"
#include "runtime/cell.h"
#include "runtime/form.h"
#include "runtime/grid.h"

typedef struct fo_shred_field_args {
    fo_leaf parent; /* its values are Spark's unsafe bytes, and empty where there are none */
    uint8_t parent_level;
    bool is_map;
    int32_t members, member;
    int64_t *firsts; /* the first of the member's entries for each of a collection's */

    fo_column child;
    uint8_t *repeats;
    uint8_t level, depth;
    bool is_optional;
} fo_shred_field_args, fo_shred_items_args, fo_count_entries_args;

FO_INLINE int32_t fo_member_width(fo_rep rep) {
    return rep == FO_TEXT || rep == FO_I128 ? 0 : fo_rep_width(rep);
}

FO_INLINE void fo_shred_put(const fo_shred_field_args *args, int64_t entry, fo_text view) {
    const fo_column *child = &args->child;
    child->valid[entry] = (uint8_t)(args->level - (args->is_optional && fo_is_null_view(view)));
    if (fo_is_null_view(view)) view = fo_no_text();
    if (child->rep == FO_TEXT)
        FO_VALUES(fo_text, *child)[entry] = view;
    else if (child->rep == FO_I128)
        FO_VALUES(fo_i128, *child)[entry] = fo_big_integer_read(view.data, view.size);
    else
        fo_cell_set_bits(child, entry, fo_load_upto64(view.data, view.size));
}

/* For a parent that is empty or null, or lies in one that is. */
FO_INLINE void fo_shred_put_none(const fo_shred_field_args *args, int64_t entry, int64_t parent) {
    const uint8_t *levels = args->parent.column.valid;
    fo_cell_set_null(&args->child, entry);
    args->child.valid[entry] = levels ? levels[parent] : args->parent_level;
}

FO_KERNEL(fo_shred_field) {
    int32_t width = fo_member_width(args.child.rep);
    FO_EACH (i, args.parent.entries) {
        fo_text self = fo_cell_text(&args.parent.column, i);
        if (self.size > 0)
            fo_shred_put(&args, i, fo_field_view(self, args.members, width, args.member));
        else
            fo_shred_put_none(&args, i, i);
    }
}

/* The array that holds the member, and how many items it has. */
FO_INLINE int32_t fo_shred_array(const fo_shred_field_args *args, int64_t entry, fo_text *array) {
    *array = fo_cell_text(&args->parent.column, entry);
    if (array->size == 0) return 0;
    if (args->is_map) *array = args->member ? fo_map_values(*array) : fo_map_keys(*array);
    return fo_array_count(*array);
}

FO_KERNEL(fo_count_entries) {
    FO_EACH (i, args.parent.entries) {
        fo_text array;
        int32_t count = fo_shred_array(&args, i, &array);
        args.firsts[i] = FO_MAX(count, 1);
    }
}

FO_KERNEL(fo_shred_items) {
    int32_t width = fo_member_width(args.child.rep);
    FO_EACH (i, args.parent.entries) {
        fo_text array;
        int64_t first = args.firsts[i];
        int32_t count = fo_shred_array(&args, i, &array);
        if (count == 0) fo_shred_put_none(&args, first, i);
        FO_ROLLED for (int32_t k = 0; k < count; k++) {
            fo_shred_put(&args, first + k, fo_item_view(array, width, k));
            args.repeats[first + k] = args.depth;
        }
        args.repeats[first] = args.parent.repeats ? args.parent.repeats[i] : 0;
    }
}

#endif
