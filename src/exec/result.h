/* result.h: rows that an operator has made at once, and gives a batch at a time. */
#ifndef FO_EXEC_RESULT_H
#define FO_EXEC_RESULT_H

#include "exec/operator.h"

typedef struct fo_result {
    fo_batch *batch; /* NULL once all of it is given */
    int64_t next;
} fo_result;

/* The next `rows`, or as many as are left. */
fo_batch *fo_result_take(fo_result *result, fo_stream *stream, int64_t rows);
/* Ends a step with the next rows, or as fo_operator_await does if there are none. */
fo_status fo_result_give(fo_result *result, fo_operator *op, fo_event *event, fo_error *err);

#endif
