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
    int64_t position, size, entries, rows;
    /* A part of a chunk has its dictionary, a gap that `size` leaves out, and some pages. Its
     * `entries` are known once those are listed. */
    bool is_part;
    int64_t gap_start, gap_size, skipped_rows;
    fo_local_file *file; /* NULL if the chunk's bytes are in `fetched` */
    fo_buf fetched;

    /* From fo_chunk_list_pages. A dictionary can only be the first. */
    fo_page_header *pages;
    size_t page_count;
} fo_chunk;

typedef struct fo_file_range {
    int64_t position, size;
} fo_file_range;

/* Where the chunk's bytes from `offset` on lie in the file, as far as they are adjacent. */
fo_file_range fo_chunk_range(const fo_chunk *chunk, int64_t offset);

/* Reads every page's header, and checks that the pages suit the field and have its entries. */
fo_status fo_chunk_list_pages(fo_chunk *chunk, fo_arena *arena, fo_error *err);

/* These take a part of the chunk, by its position in the file. A view may be into `spare`. */
fo_status fo_chunk_read(const fo_chunk *chunk, int64_t position, void *to, size_t size,
                        fo_error *err);
fo_status fo_chunk_view(const fo_chunk *chunk, int64_t position, size_t size, fo_buf *spare,
                        const uint8_t **out, fo_error *err);

#endif
