/* parquet_writer.h: writes a Parquet column chunk's pages, around values that a test encodes. */
#ifndef FO_TESTS_PARQUET_WRITER_H
#define FO_TESTS_PARQUET_WRITER_H

#include "formats/parquet/codec.h"
#include "formats/parquet/header.h"

typedef struct test_page {
    fo_page_kind kind;
    int encoding;
    int32_t rows;
    fo_bytes levels; /* empty for a required column */
    fo_bytes values;
    fo_bytes repeats; /* empty unless the column is repeated */
} test_page;

extern const char *const codec_names[FO_CODEC_LZ4_HADOOP + 1];

void write_page(fo_buf *chunk, fo_codec codec, test_page page);

#endif
