/* draft_kernels.h: a page that has yet to be encoded, and how a leaf is cut into those. */
#ifndef FO_FORMATS_PARQUET_DRAFT_KERNELS_H
#define FO_FORMATS_PARQUET_DRAFT_KERNELS_H

#include "formats/parquet/value_kernels.h"

typedef struct fo_draft {
    fo_column values;                /* without the nulls */
    const uint32_t *indices;         /* of those in a dictionary, or NULL for a plain page */
    const uint8_t *levels, *repeats; /* without `levels`, every entry is a value */
    int32_t rows, entries, count;
    uint8_t top_level, top_repeat;
    bool is_dictionary;
    fo_stored stored;
    int32_t width;
    int32_t leaf;
} fo_draft;

typedef struct fo_sum_text_args {
    const fo_text *views;
    int64_t count;
    uint64_t *total;
} fo_sum_text_args;

FO_KERNEL(fo_sum_text) {
    uint64_t bytes = 0;
    FO_EACH (i, args.count) bytes += (uint64_t)args.views[i].size;
    fo_grid_count(args.total, bytes);
}

typedef struct fo_divide_down_args {
    const int64_t *from;
    int64_t *to;
    int64_t count, divisor;
} fo_divide_down_args;

FO_KERNEL(fo_divide_down) {
    FO_EACH (i, args.count)
        args.to[i] = args.from[i] / args.divisor - (args.from[i] % args.divisor < 0);
}

typedef struct fo_page_start {
    int64_t entry, value;
} fo_page_start;

typedef struct fo_find_page_starts_args {
    const uint32_t *row_starts;    /* NULL if each entry is a row */
    const uint32_t *value_entries; /* NULL if each entry is a value */
    int64_t values, page_rows, pages;
    fo_page_start *starts;
} fo_find_page_starts_args;

FO_KERNEL(fo_find_page_starts) {
    FO_EACH (page, args.pages) {
        int64_t row = page * args.page_rows, entry = args.row_starts ? args.row_starts[row] : row;
        int64_t low = args.value_entries ? 0 : entry, high = args.value_entries ? args.values : 0;
        while (low < high) {
            int64_t middle = (low + high) / 2;
            if (args.value_entries[middle] < entry)
                low = middle + 1;
            else
                high = middle;
        }
        args.starts[page].entry = entry;
        args.starts[page].value = low;
    }
}

#endif
