/* row_group.h: the row group that is being written.
 *
 * Rows are encoded as they come, and wait on the host as compressed pages. Once the group is
 * sealed it gives those in the file's order, and is then empty again. */
#ifndef FO_EXEC_WRITE_ROW_GROUP_H
#define FO_EXEC_WRITE_ROW_GROUP_H

#include "formats/parquet/encode.h"

/* Zero may be closed. */
typedef struct fo_row_group {
    fo_stream *stream;
    fo_field_tree tree;
    fo_page_limits page;
    int64_t most_rows, most_bytes, dictionary_bytes;

    fo_encoder encoder;
    struct fo_chunk_writer *chunks;
    fo_buf *records; /* of each chunk's pages, with its dictionary last */
    fo_buf drafts;
    int64_t rows, plain_bytes;

    bool is_sealed;
    size_t next_chunk, given_bytes; /* of that chunk's records */
} fo_row_group;

/* Takes the options of docs/writing.md. */
fo_status fo_row_group_open(fo_row_group *group, fo_stream *stream, const fo_node *description,
                            fo_arena *arena, fo_error *err);
void fo_row_group_close(fo_row_group *group);

/* Takes at least one of the batch's rows from `*next` on, and seals the group if it is full. */
fo_status fo_row_group_add(fo_row_group *group, const fo_batch *batch, int64_t *next,
                           fo_error *err);
/* For a group that has rows. */
fo_status fo_row_group_seal(fo_row_group *group, fo_error *err);
/* A record of encode.h, which lasts until the next call. Empty after the last. */
fo_bytes fo_row_group_next_page(fo_row_group *group);

#endif
