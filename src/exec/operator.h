/* operator.h: what every operator is.
 *
 * An operator never calls its neighbours or the JVM. Its `step` works until it has something to
 * give or needs something, and says which. Whoever drives it then reads `out`, or fills `in`, and
 * steps again. docs/operators.md has each operator's description and the bytes that it trades. */
#ifndef FO_EXEC_OPERATOR_H
#define FO_EXEC_OPERATOR_H

#include "base/node.h"
#include "column/batch.h"

typedef enum fo_event {
    FO_EVENT_DONE,
    FO_EVENT_OUTPUT, /* `out` has a batch or bytes */
    FO_EVENT_INPUT,  /* give a batch or bytes, or the end of the input */
    FO_EVENT_REPLAY, /* `out` has rows for Spark to answer; give the answers as bytes */
    FO_EVENT_RAISE,  /* the next row is the one on which a replay failed: throw that error */
    FO_EVENT_READ,   /* give `out.count` bytes of the file, from position `out.tag` */
} fo_event;

typedef struct fo_parcel {
    fo_batch *batch;
    fo_bytes bytes; /* in host memory */
    int64_t count;  /* of rows */
    int64_t tag;    /* for shuffle output, the partition */
} fo_parcel;

typedef enum fo_metric {
    FO_METRIC_INPUT_ROWS,
    FO_METRIC_OUTPUT_ROWS,
    FO_METRIC_REPLAYED_ROWS,
    FO_METRIC_GPU_BATCHES,
    FO_METRIC_BYTES_READ,
    FO_METRIC_WORK_NANOS,    /* in `step`, less the next four */
    FO_METRIC_COMPILE_NANOS, /* waiting for kernels to compile or load */
    FO_METRIC_GATE_NANOS,    /* waiting for its turn on the card */
    FO_METRIC_READ_NANOS,    /* reading files; fo_step counts this and the next */
    FO_METRIC_COPY_NANOS,    /* copying to and from a card */
    FO_METRIC_SPILLED_BYTES,
    FO_METRIC_COUNT,
} fo_metric;

typedef struct fo_operator fo_operator;

typedef struct fo_operator_kind {
    const char *name; /* the first word of its description */
    size_t size;      /* of its state, whose first member is the fo_operator */
    /* Reads the description, which lives as long as the operator. While planning there is no
     * stream, and the only question is whether this returns FO_UNSUPPORTED. May be NULL. */
    fo_status (*open)(fo_operator *op, const fo_node *description, fo_error *err);
    fo_status (*step)(fo_operator *op, fo_event *event, fo_error *err);
    void (*close)(fo_operator *op); /* may be NULL; also called after `open` has failed */
} fo_operator_kind;

struct fo_operator {
    const fo_operator_kind *kind;
    fo_stream *stream;
    fo_arena arena;
    fo_str description; /* as text, during `open` */
    /* `in` is lent for one step: retain the batch, or copy the bytes, to keep them. `has_input`
     * is true for that step alone. A batch of input is never empty. */
    fo_parcel in;
    bool has_input, input_ended;
    fo_buf inbox; /* where a driver outside the library writes the bytes of `in` */
    /* The operator hands over `out.batch`, and keeps `out.bytes` alive until its next step. */
    fo_parcel out;
    fo_event last_event;
    /* Rows, batches, times and spills are counted by fo_operator_step; the rest by the operator. */
    int64_t metrics[FO_METRIC_COUNT];
    int64_t spilled;  /* the bytes that it has written to spill files */
    fo_error warning; /* for the log, if its status is not FO_OK */
    fo_buf reasons;   /* for fo_take_reasons */
};

bool fo_operator_exists(const char *name);
/* `stream` is NULL while planning. */
fo_status fo_operator_open(fo_stream *stream, fo_str description, fo_operator **out, fo_error *err);
/* Retains the batch and borrows the bytes, until the next step returns. */
void fo_operator_give(fo_operator *op, fo_parcel input);
void fo_operator_end_input(fo_operator *op);
/* After a failure the operator can only be closed. */
fo_status fo_operator_step(fo_operator *op, fo_event *event, fo_error *err);
void fo_operator_close(fo_operator *op); /* accepts NULL */

/* Ends a step by handing over `batch`, or with the stream's failure if it is NULL. */
fo_status fo_operator_emit(fo_operator *op, fo_batch *batch, fo_event *event, fo_error *err);
/* Ends a step that has no output: asks for input, or is done if there is no more. */
fo_status fo_operator_await(const fo_operator *op, fo_event *event);

#endif
