/* nest_kernels.h: finds a field's values among a leaf's entries, and writes arrays and maps.
 *
 * Spark's UnsafeArrayData is a count, a bit for each null, the elements at their own width, and
 * then the bytes of strings and wide decimals, located as in a row. A map is the size of its array
 * of keys, that array, and the array of values. Each part is padded with zeros to whole words. */
#ifndef FO_FORMATS_PARQUET_NEST_KERNELS_H
#define FO_FORMATS_PARQUET_NEST_KERNELS_H

#include "column/rows_kernels.h"
#include "formats/parquet/leaf_kernels.h"

FO_INLINE bool fo_leaf_reaches(const fo_leaf *leaf, int64_t entry, uint8_t level) {
    return !leaf->column.valid || leaf->column.valid[entry] >= level;
}

typedef struct fo_mark_starts_args {
    fo_leaf leaf;
    uint8_t depth, floor; /* see fo_field */
    int64_t *marks;
} fo_mark_starts_args;

FO_KERNEL(fo_mark_starts) {
    FO_EACH (i, args.leaf.entries)
        args.marks[i] =
            args.leaf.repeats[i] <= args.depth && fo_leaf_reaches(&args.leaf, i, args.floor);
}

typedef struct fo_place_values_args {
    fo_leaf leaf;
    uint8_t level;
    const int64_t *places; /* the sums of the marks; NULL if every entry is marked */
    fo_column to;
    bool is_stored;       /* and so the values are copied, besides whether they are null */
    const int64_t *inner; /* for an array or map, its elements' places; else NULL */
    int64_t *firsts;      /* gets each value's first element, and the end of the last */
} fo_place_values_args;

FO_KERNEL(fo_place_values) {
    int64_t entries = args.leaf.entries;
    if (args.inner && fo_thread() == 0) args.firsts[args.places[entries]] = args.inner[entries];
    FO_EACH (i, entries) {
        int64_t place = args.places ? args.places[i] : i;
        if (args.places && args.places[i + 1] == place) continue;
        if (args.is_stored) fo_cell_copy(&args.to, place, &args.leaf.column, i);
        if (args.inner) args.firsts[place] = args.inner[i];
        args.to.valid[place] = fo_leaf_reaches(&args.leaf, i, args.level);
    }
}

/* The bytes that an element keeps after the fixed part. `spare` has room for a wide decimal's. */
FO_INLINE fo_text fo_element_bytes(const fo_column *column, int64_t row, uint8_t *spare) {
    if (column->rep == FO_TEXT) return fo_cell_text(column, row);
    return fo_text_of(spare, fo_big_integer_write(fo_cell_wide(column, row), spare));
}

/* Writes `count` elements from `first` on as an array, in zeroed `words` unless that is NULL. Gives
 * the number of words. */
FO_ROUTINE int64_t fo_write_array(const fo_column *column, int64_t first, int32_t count,
                                  uint64_t *words) {
    int32_t width = fo_rep_width(column->rep);
    int64_t header = 1 + ((int64_t)count + 63) / 64;
    int64_t used = header + fo_whole_words((int64_t)count * FO_MIN(width, 8));
    if (words) {
        words[0] = (uint64_t)count;
        for (int32_t i = 0; i < count; i++)
            if (!fo_is_valid(column, first + i)) words[1 + i / 64] |= 1ULL << i % 64;
        if (width <= 8)
            fo_copy((uint8_t *)(words + header), FO_VALUES(uint8_t, *column) + first * width,
                    (int64_t)count * width);
    }
    for (int32_t i = 0; width > 8 && i < count; i++) {
        if (!fo_is_valid(column, first + i)) continue;
        uint8_t __attribute__((aligned(8))) spare[32];
        fo_text bytes = fo_element_bytes(column, first + i, spare);
        if (words) {
            words[header + i] = (uint64_t)used * 8 << 32 | (uint32_t)bytes.size;
            fo_copy((uint8_t *)(words + used), bytes.data, bytes.size);
        }
        used += fo_whole_words(bytes.size);
    }
    return used;
}

typedef struct fo_write_collections_args {
    const fo_column *children; /* the elements, or the keys and the values */
    bool is_map;
    const int64_t *firsts;
    int64_t count;
    int64_t *offsets; /* in `bytes`; without those, this gets the sizes */
    uint8_t *bytes;
} fo_write_collections_args;

FO_KERNEL(fo_write_collections) {
    FO_EACH (i, args.count) {
        int64_t first = args.firsts[i], used = args.is_map;
        int32_t count = (int32_t)(args.firsts[i + 1] - first);
        uint64_t *words = args.bytes ? (uint64_t *)(args.bytes + args.offsets[i]) : NULL;
        used += fo_write_array(&args.children[0], first, count, words ? words + used : NULL);
        if (args.is_map) {
            if (words) words[0] = (uint64_t)(used - 1) * 8;
            used += fo_write_array(&args.children[1], first, count, words ? words + used : NULL);
        }
        if (!words) args.offsets[i] = used * 8;
    }
}

typedef struct fo_point_nested_args {
    fo_column column;
    int64_t count;
    const int64_t *offsets;
    const uint8_t *bytes;
    int32_t skipped; /* at the start of each value's bytes */
} fo_point_nested_args;

FO_KERNEL(fo_point_nested) {
    FO_EACH (i, args.count) {
        int64_t start = args.offsets[i] + args.skipped;
        fo_text *views = FO_VALUES(fo_text, args.column);
        views[i] = args.column.valid[i]
                       ? fo_text_of(args.bytes + start, (int32_t)(args.offsets[i + 1] - start))
                       : fo_text_of(NULL, 0);
    }
}

#endif
