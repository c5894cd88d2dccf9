/* arrow.h: lays columns out as Arrow does, with the types that Spark gives them there. */
#ifndef FO_SHARE_ARROW_H
#define FO_SHARE_ARROW_H

#include "column/batch.h"
#include "front/sql/type.h"
#include "share/ticket.h"

/* The pieces lie in `region`, or in the columns that were added. */
typedef struct fo_arrow_layout {
    fo_region *region;
    fo_buf nodes; /* of fo_array_node */
    fo_buf pieces;
    int64_t size;
} fo_arrow_layout;

/* Whether this type, and all within it, can be laid out. */
fo_status fo_arrow_check(const fo_node *type, fo_error *err);

/* An array with no nulls or values of its own: a struct, or a list of a fixed size. */
void fo_arrow_add_parent(fo_arrow_layout *layout, int64_t rows, int64_t child_count);
/* A null float is NaN as well, for readers that know no nulls. */
void fo_arrow_add_values(fo_arrow_layout *layout, fo_column column, int64_t rows);
void fo_arrow_add(fo_arrow_layout *layout, const fo_node *type, fo_column column, int64_t rows);
/* `copy` is fo_stream_copy or fo_stream_download. */
void fo_arrow_copy(const fo_arrow_layout *layout, uint8_t *to,
                   void (*copy)(fo_stream *, void *, const void *, size_t));
/* Copies it into memory that another process can map, and replaces `ticket` by one for that. */
fo_status fo_arrow_offer(const fo_arrow_layout *layout, fo_ticket head, int64_t owner, bool to_host,
                         fo_buf *ticket, fo_error *err);
void fo_arrow_layout_release(fo_arrow_layout *layout);

#endif
