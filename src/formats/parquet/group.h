/* group.h: reads a row group as batches of about the device's size.
 *
 * Pages are decoded whole, and those of different columns do not line up. So a column's rows beyond
 * the end of a batch are kept, decoded, and moved to the front of the pages that it decodes next.
 */
#ifndef FO_FORMATS_PARQUET_GROUP_H
#define FO_FORMATS_PARQUET_GROUP_H

#include "formats/parquet/span.h"

/* Zero is a closed group. */
typedef struct fo_group {
    fo_stream *stream;
    int64_t rows_left;
    struct fo_column_reader *readers;
    size_t reader_count;
    fo_span **wanted;
    fo_span_state state;
    fo_arena arena;
} fo_group;

/* Borrows the chunks, whose pages are listed, until it is closed. Close it even if this fails. */
fo_status fo_group_open(fo_group *group, fo_stream *stream, const fo_chunk *chunks, size_t count,
                        int64_t rows, fo_error *err);
/* While there are rows left, gives some: a column for each chunk, and `extra` more to be filled. */
fo_status fo_group_read(fo_group *group, size_t extra, fo_batch **out, fo_error *err);
void fo_group_close(fo_group *group);

#endif
