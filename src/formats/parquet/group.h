/* group.h: reads a row group's leaves, in batches of about the device's size.
 *
 * Pages are decoded whole, and those of different leaves do not line up. So a leaf's entries beyond
 * the end of a batch are kept, decoded, and moved to the front of its next pages. */
#ifndef FO_FORMATS_PARQUET_GROUP_H
#define FO_FORMATS_PARQUET_GROUP_H

#include "formats/parquet/leaf_kernels.h"
#include "formats/parquet/span.h"

/* Zero is a closed group. */
typedef struct fo_group {
    fo_stream *stream;
    int64_t rows, rows_left;
    fo_leaf *leaves; /* of the last batch, one for each chunk */
    struct fo_leaf_reader *readers;
    size_t reader_count;
    fo_span **wanted;
    fo_span_state state;
    fo_arena arena;
} fo_group;

/* Borrows the chunks, whose pages are listed, until it is closed. Close it even if this fails. */
fo_status fo_group_open(fo_group *group, fo_stream *stream, const fo_chunk *chunks, size_t count,
                        int64_t rows, fo_error *err);
/* While there are rows left, puts some in `leaves`. The batch holds their memory, and has
 * `column_count` columns for the caller to fill. */
fo_status fo_group_read(fo_group *group, size_t column_count, fo_batch **out, fo_error *err);
void fo_group_close(fo_group *group);

#endif
