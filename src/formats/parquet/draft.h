/* draft.h: cuts a leaf into the drafts of its pages. */
#ifndef FO_FORMATS_PARQUET_DRAFT_H
#define FO_FORMATS_PARQUET_DRAFT_H

#include "formats/parquet/draft_kernels.h"
#include "formats/parquet/field.h"
#include "formats/parquet/leaf_kernels.h"

typedef struct fo_page_limits {
    int64_t rows, bytes; /* the second is an aim, for the average page as plain values */
} fo_page_limits;

/* The size of the columns' values and strings. */
int64_t fo_columns_bytes(fo_region *scratch, const fo_column *columns, size_t count, int64_t rows);

/* Appends to `drafts` plain pages, whose values are adjacent. They live as long as `region`. */
void fo_draft_pages(fo_region *region, const fo_field *field, fo_leaf leaf, int64_t rows,
                    fo_page_limits limits, fo_buf *drafts);
fo_draft fo_draft_dictionary(const fo_field *field, void *values, int64_t count);

#endif
