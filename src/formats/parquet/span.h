/* span.h: some adjacent pages of a chunk, and their way from the file to a column on the device.
 *
 * All the spans of a batch go together, so that a card gets a few large launches and one wait. */
#ifndef FO_FORMATS_PARQUET_SPAN_H
#define FO_FORMATS_PARQUET_SPAN_H

#include "formats/parquet/chunk.h"

typedef struct fo_span {
    const fo_chunk *chunk;
    const fo_page_header *headers; /* a dictionary alone, or data pages */
    size_t page_count;
    const struct fo_span *dictionary; /* decoded already, or earlier in the same list */
    int64_t first_entry;              /* those before it are left for the caller to write */
    fo_region *region;                /* gets the column, and the bytes of its strings */

    fo_column column; /* `valid` has the definition levels */
    uint8_t *repeats; /* the repetition levels, if there are any */
    int64_t entries;  /* with those before `first_entry` */
    int64_t rows;     /* that start in its pages */
    bool has_nulls;
} fo_span;

/* What is kept from one batch to the next. Zero is empty. */
typedef struct fo_span_state {
    fo_buf stored, page; /* for the host's codecs */
    fo_buf zstd_blocks;
    bool levels_ran_out; /* in a page, which was the last failure */
} fo_span_state;

/* Whether the device always needs the chunk's pages decompressed already. Those then take up its
 * memory while the task is outside the gate. */
bool fo_span_arrives_whole(const fo_device *device, const fo_chunk *chunk);

/* Reads and decompresses the spans, and points `pages`, one for each of theirs in order, at the
 * bytes. Those that no string will point at go in `scratch`. A card sets `*damaged` later. */
fo_status fo_spans_load(fo_stream *stream, fo_span *const *spans, size_t count, fo_page *pages,
                        fo_span_state *state, fo_region *scratch, bool *damaged, fo_error *err);

/* Loads and decodes the spans. */
fo_status fo_spans_decode(fo_stream *stream, fo_span *const *spans, size_t count,
                          fo_span_state *state, fo_error *err);

#endif
