/* header.h: reads a page's header, which is a struct in Thrift's compact protocol. */
#ifndef FO_FORMATS_PARQUET_HEADER_H
#define FO_FORMATS_PARQUET_HEADER_H

#include "base/status.h"
#include "base/str.h"
#include "formats/parquet/page_layout_kernels.h"

/* Larger pages are FO_UNSUPPORTED: a page is decoded whole. */
enum { FO_PAGE_MAX_BYTES = 1 << 30, FO_PAGE_MAX_ENTRIES = 1 << 24 };

typedef enum fo_page_kind { FO_PAGE_V1 = 0, FO_PAGE_DICTIONARY = 2, FO_PAGE_V2 = 3 } fo_page_kind;

typedef struct fo_page_header {
    int64_t position; /* in the file; for the caller to set */
    fo_page_kind kind;
    fo_encoding encoding;
    int32_t entries; /* values and nulls: one for each row, unless the column is repeated */
    int32_t header_size;
    int32_t levels_size;       /* version 2 keeps these bytes in front of the data, uncompressed */
    int32_t repeats_size;      /* the first of those, which are repetition levels */
    int32_t stored_size, size; /* of the data, in the file and decompressed */
    bool compressed;           /* with the chunk's codec */
    bool rle_levels;
} fo_page_header;

/* Sets `*cut_short`, and fails, if the header may go on beyond `bytes`. */
fo_status fo_page_header_parse(fo_bytes bytes, fo_page_header *out, bool *cut_short, fo_error *err);

/* Where the page's levels and data start, and where they end. */
static inline int64_t fo_page_body(const fo_page_header *page) {
    return page->position + page->header_size;
}

static inline int64_t fo_page_end(const fo_page_header *page) {
    return fo_page_body(page) + page->levels_size + page->stored_size;
}

#endif
