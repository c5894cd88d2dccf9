/* page_layout_kernels.h: what the host and the page decoder tell each other. */
#ifndef FO_FORMATS_PARQUET_PAGE_LAYOUT_KERNELS_H
#define FO_FORMATS_PARQUET_PAGE_LAYOUT_KERNELS_H

#include "formats/parquet/value_kernels.h"

/* The encodings that Spark's vectorised reader takes, numbered as in a page header. */
typedef enum fo_encoding {
    FO_ENCODING_PLAIN = 0,
    FO_ENCODING_OLD_INDICES = 2, /* PLAIN_DICTIONARY; the decoder is given its newer name */
    FO_ENCODING_RLE = 3,
    FO_ENCODING_DELTAS = 5,   /* DELTA_BINARY_PACKED */
    FO_ENCODING_LENGTHS = 6,  /* DELTA_LENGTH_BYTE_ARRAY */
    FO_ENCODING_PREFIXED = 7, /* DELTA_BYTE_ARRAY */
    FO_ENCODING_INDICES = 8,  /* RLE_DICTIONARY */
} fo_encoding;

typedef struct fo_page {
    fo_conversion how;
    fo_encoding encoding; /* one that suits the stored type */
    int32_t entries;
    uint8_t top_level, top_repeat; /* the highest of each kind of level; 0 if there are none */
    const uint8_t *levels, *data;  /* without `levels`, any levels are at the start of `data` */
    int32_t levels_size, repeats_size, size;
    const void *dictionary; /* decoded and converted */
    int32_t dictionary_size;

    void *values;
    uint8_t *valid, *repeats; /* get the definition and repetition levels, a byte each */
    int64_t *numbers; /* scratch for the delta encodings: one for each entry, two if prefixed */
    uint8_t *text;    /* see `text_wanted` */
} fo_page;

typedef struct fo_page_result {
    int64_t text_wanted; /* if not 0, decode the page again with that much room in `text` */
    int32_t rows;        /* that start in it */
    int32_t values;      /* the entries that are not null, or how the levels failed */
    int32_t values_at;   /* in `data` */
    bool failed;
} fo_page_result;

#endif
