/* ask.c: the operator that has Spark compute what does not compile. Only the columns that Spark
 * needs leave the device, and its answers become further columns. */
#include "exec/replay.h"
#include "exec/schema.h"
#include "front/sql/type.h"

/* The pieces grow, so that a LIMIT or an error does not wait for many answers. */
enum { FIRST_PIECE = 16 << 10, LARGEST_PIECE = 8 << 20 };

typedef struct ask {
    fo_operator op;
    size_t *needed, needed_count;
    fo_rep *answer_reps;
    size_t answer_count;

    fo_batch *batch;
    fo_row_writer questions;
    fo_buf asked;
    int64_t piece, answered;
} ask;

static fo_status open_ask(fo_operator *op, const fo_node *description, fo_error *err) {
    ask *self = (ask *)op;
    fo_schema schema;
    FO_TRY(fo_schema_parse(op, description, &schema, err));
    const fo_node *needed = fo_node_find(description, "columns"),
                  *answers = fo_node_find(description, "answers");
    FO_TRY(fo_schema_columns(&schema, needed, &self->needed, &self->needed_count, err));
    self->answer_count = fo_node_arity(answers);
    return fo_sql_reps_parse(answers, &op->arena, &self->answer_reps, err);
}

static void start_batch(ask *self) {
    fo_stream *stream = self->op.stream;
    self->batch = fo_batch_retain(self->op.in.batch);
    self->answered = 0;
    fo_batch *needed = fo_batch_pick(stream, self->batch, self->needed, self->needed_count);
    fo_row_writer_start(&self->questions, stream, needed);
    fo_batch_release(needed);
}

static void end_batch(ask *self) {
    fo_row_writer_release(&self->questions);
    fo_batch_release(self->batch);
    self->batch = NULL;
}

static fo_status emit_answered(ask *self, fo_event *event, fo_error *err) {
    fo_operator *op = &self->op;
    int64_t count = self->questions.next - self->answered;
    fo_batch *answers;
    FO_TRY(fo_rows_read(op->stream, self->answer_reps, self->answer_count, op->in.bytes, count,
                        &answers, err));
    fo_batch *rows = fo_batch_slice(op->stream, self->batch, self->answered, count);
    fo_batch *both = fo_batch_widen(op->stream, rows, self->answer_count);
    for (size_t c = 0; both && c < self->answer_count; c++)
        both->columns[rows->column_count + c] = answers->columns[c];
    if (both) fo_region_hold(both->region, answers->region);
    fo_batch_release(rows);
    fo_batch_release(answers);
    self->answered += count;
    if (self->answered == self->batch->rows) end_batch(self);
    return fo_operator_emit(op, both, event, err);
}

static fo_status step_ask(fo_operator *op, fo_event *event, fo_error *err) {
    ask *self = (ask *)op;
    if (op->last_event == FO_EVENT_REPLAY) return emit_answered(self, event, err);
    if (op->in.batch) start_batch(self);
    if (!self->batch) return fo_operator_await(op, event);
    self->piece = self->piece ? FO_MIN(2 * self->piece, LARGEST_PIECE) : FIRST_PIECE;
    return fo_replay_next(op, &self->questions, self->piece, &self->asked, event);
}

static void close_ask(fo_operator *op) {
    end_batch((ask *)op);
    fo_buf_release(&((ask *)op)->asked);
}

const fo_operator_kind fo_ask_operator = {"ask", sizeof(ask), open_ask, step_ask, close_ask};
