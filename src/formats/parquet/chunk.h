/* chunk.h: a column chunk, which is one column's pages within a row group. */
#ifndef FO_FORMATS_PARQUET_CHUNK_H
#define FO_FORMATS_PARQUET_CHUNK_H

#include "formats/parquet/codec.h"
#include "formats/parquet/field.h"
#include "formats/parquet/header.h"
#include "formats/parquet/local_file.h"

typedef struct fo_chunk {
    const fo_field *field;
    fo_codec codec;
    int64_t position, size, entries;
    fo_local_file *file; /* NULL if the chunk's bytes are in `fetched` */
    fo_buf fetched;

    /* From fo_chunk_list_pages. A dictionary can only be the first. */
    fo_page_header *pages;
    size_t page_count;
} fo_chunk;

/* Reads every page's header, and checks that the pages suit the field and have its entries. */
fo_status fo_chunk_list_pages(fo_chunk *chunk, fo_arena *arena, fo_error *err);

/* These take a part of the chunk, by its position in the file. A view may be into `spare`. */
fo_status fo_chunk_read(const fo_chunk *chunk, int64_t position, void *to, size_t size,
                        fo_error *err);
fo_status fo_chunk_view(const fo_chunk *chunk, int64_t position, size_t size, fo_buf *spare,
                        const uint8_t **out, fo_error *err);

#endif
