/* moving.h: totals of frames that move from row to row, in linear or n log n time. Results are
 * columns of `result`. */
#ifndef FO_EXEC_WINDOW_MOVING_H
#define FO_EXEC_WINDOW_MOVING_H

#include "exec/totals.h"
#include "exec/window/frame.h"

typedef struct fo_moving {
    fo_stream *stream;
    fo_batch *result;
    fo_region *scratch;
    const fo_frame *frame;
    fo_frames frames;
} fo_moving;

typedef struct fo_moving_total fo_moving_total;

/* `total` was read from `node`. Gives NULL if there is no such way to compute it. */
fo_status fo_moving_total_parse(fo_operator *op, const fo_schema *schema, const fo_node *node,
                                const fo_total *total, const fo_moving_total **out, fo_error *err);
/* Writes the columns that an aggregate gives for `total`. `inputs` has that aggregate's columns. */
void fo_moving_total_compute(const fo_moving *moving, const fo_moving_total *how, fo_total *total,
                             const fo_batch *inputs, fo_column *out);

/* Writes two columns: the value at `index`, from 1 at the frame's start or -1 at its end, and
 * whether there is one. */
void fo_moving_nth(const fo_moving *moving, fo_column input, int64_t index, bool with_nulls,
                   fo_column *out);

#endif
