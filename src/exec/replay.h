/* replay.h: how an operator puts rows to Spark. */
#ifndef FO_EXEC_REPLAY_H
#define FO_EXEC_REPLAY_H

#include "column/rows.h"
#include "exec/operator.h"

/* Ends a step with the next `size` bytes or so of `questions`, which `asked` then holds. */
static inline fo_status fo_replay_next(fo_operator *op, fo_row_writer *questions, int64_t size,
                                       fo_buf *asked, fo_event *event) {
    op->out.count = fo_row_writer_next(questions, op->stream, size, asked);
    op->out.bytes = fo_buf_bytes(asked);
    op->metrics[FO_METRIC_REPLAYED_ROWS] += op->out.count;
    fo_stream_leave(op->stream);
    *event = FO_EVENT_REPLAY;
    return FO_OK;
}

#endif
