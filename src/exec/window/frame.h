/* frame.h: a ROWS or RANGE clause, applied to sorted rows. Results are in `region`. */
#ifndef FO_EXEC_WINDOW_FRAME_H
#define FO_EXEC_WINDOW_FRAME_H

#include "exec/window/standing.h"

typedef struct fo_frame {
    fo_edge lower, upper;
} fo_frame;

/* From (frame EDGE EDGE ...). */
fo_status fo_frame_parse(const fo_schema *schema, const fo_window_keys *keys, const fo_node *node,
                         fo_frame *out, fo_error *err);
bool fo_frame_is_whole(const fo_frame *frame);
/* No frame has more rows than this. */
int64_t fo_frame_most_rows(const fo_frame *frame);

fo_frames fo_frame_apply(const fo_frame *frame, const fo_window_keys *keys, fo_stream *stream,
                         fo_region *region, const fo_batch *batch, const fo_standing *standing);
/* Writes two boolean columns: whether Spark computes the row's lower bound, and its upper one. */
void fo_frames_mark_used_bounds(const fo_frames *frames, fo_stream *stream, fo_region *region,
                                const fo_standing *standing, fo_column *out);

#endif
