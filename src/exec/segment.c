/* segment.c: the operator for filters and projections. The kernel answers the rows that it can,
 * Spark answers the deferred ones, and only then do the kept rows move on, in their order. */
#include "base/clock.h"
#include "column/gather.h"
#include "column/pile.h"
#include "column/prefix.h"
#include "device/module.h"
#include "exec/evaluate.h"
#include "exec/reasons.h"
#include "exec/replay.h"

enum {
    REPLAY_BYTES = 1 << 20,
    GATHERED_ROWS = 1 << 20,
    GATHERED_REPLAY_BYTES = 8 << 20,
    FAIR_TRIAL_ROWS = 1 << 16, /* before a kernel that defers nearly all of them is given up */
};

typedef struct segment {
    fo_operator op;
    const fo_program *program;
    fo_module *module; /* NULL if there is nothing to compute, or once it is given up */
    fo_evaluator evaluator;
    fo_rep *answer_reps; /* the outputs', and a boolean: whether the row is dropped */

    fo_pile gathered;
    fo_batch *waiting; /* input that is not yet evaluated */
    fo_evaluation current;
    const uint32_t *deferred_rows;
    fo_row_writer questions;
    fo_buf asked;
    int64_t answered;
    bool must_raise;
} segment;

static fo_status open_segment(fo_operator *op, const fo_node *description, fo_error *err) {
    segment *self = (segment *)op;
    FO_TRY(fo_program_get(op->description, &self->program, err));
    const fo_segment_plan *plan = &self->program->plan;
    if (!op->stream || !plan->computes) return FO_OK;
    self->answer_reps = FO_NEW(&op->arena, fo_rep, plan->output_count + 1);
    if (!self->answer_reps) return fo_fail(err, FO_NO_MEMORY, "no memory for a segment");
    for (size_t c = 0; c < plan->output_count; c++) self->answer_reps[c] = plan->outputs[c].rep;
    self->answer_reps[plan->output_count] = FO_BOOL;
    fo_evaluator_open(&self->evaluator, op->stream, self->program);
    return fo_program_start(self->program, op->stream->device, &self->module, err);
}

static void give_up_kernel(segment *self) {
    fo_module_release(self->module);
    self->module = NULL;
    self->evaluator.kernel = NULL;
}

static void choose_kernel(segment *self) {
    fo_operator *op = &self->op;
    int64_t replayed = op->metrics[FO_METRIC_REPLAYED_ROWS];
    int64_t seen = op->metrics[FO_METRIC_INPUT_ROWS] - self->waiting->rows;
    if (seen >= FAIR_TRIAL_ROWS && replayed > seen / 10 * 9) give_up_kernel(self);
    fo_evaluator_load(&self->evaluator, &self->module, &op->warning);
}

/* If there is a faster kernel by now, the next batch loads it. */
static void note_use(segment *self, int64_t nanos) {
    int64_t began = fo_clock_nanos();
    if (fo_module_note_use(self->module, nanos)) self->evaluator.kernel = NULL;
    self->op.stream->compile_nanos += fo_clock_nanos() - began;
}

static void evaluate_waiting(segment *self) {
    fo_stream *stream = self->op.stream;
    fo_batch *input = self->waiting;
    choose_kernel(self);
    fo_evaluation *current = &self->current;
    int64_t began = fo_clock_nanos();
    *current = fo_evaluate(&self->evaluator, input);
    int64_t spent = fo_clock_nanos() - began;
    int64_t rows = current->outputs ? current->outputs->rows : input->rows;
    if (current->outputs && current->deferred) {
        self->deferred_rows = fo_select_rows(stream, current->outputs->region, current->verdicts,
                                             rows, FO_ROW_DEFERRED, current->deferred);
        fo_batch *deferred = fo_batch_gather(stream, input, self->deferred_rows, current->deferred);
        fo_row_writer_start(&self->questions, stream, deferred);
        fo_batch_release(deferred);
        self->answered = 0;
        self->op.reasons.len = 0;
        fo_reasons_list(&self->evaluator, current, self->deferred_rows, &self->op.reasons);
    }
    if (self->module) note_use(self, spent);
    self->waiting =
        rows < input->rows ? fo_batch_slice(stream, input, rows, input->rows - rows) : NULL;
    fo_batch_release(input);
}

/* Spark failed on the first row that it did not answer, so no row from that one on counts. */
static void end_before_failure(segment *self) {
    uint32_t failed_row;
    fo_stream_download(self->op.stream, &failed_row, self->deferred_rows + self->answered,
                       sizeof failed_row);
    self->current.outputs->rows = failed_row;
    self->current.deferred = self->answered;
    self->must_raise = true;
}

static fo_status take_answers(segment *self, fo_error *err) {
    fo_stream *stream = self->op.stream;
    const fo_segment_plan *plan = &self->program->plan;
    fo_evaluation *current = &self->current;
    int64_t count = self->op.in.count;
    if (count > self->questions.next - self->answered)
        return fo_fail(err, FO_INVALID, "a replay has more answers than rows");
    fo_batch *answers;
    FO_TRY(fo_rows_read(stream, self->answer_reps, plan->output_count + 1, self->op.in.bytes, count,
                        &answers, err));

    const uint32_t *rows = self->deferred_rows + self->answered;
    for (size_t c = 0; c < plan->output_count; c++)
        if (plan->outputs[c].input < 0)
            fo_column_scatter(stream, current->outputs->columns[c], answers->columns[c], rows,
                              count);
    _Static_assert(FO_ROW_KEPT == false && FO_ROW_DROPPED == true, "the last answer is a verdict");
    fo_column verdicts = {FO_BOOL, current->verdicts, NULL},
              dropped = answers->columns[plan->output_count];
    fo_column_scatter(stream, verdicts, dropped, rows, count);
    current->kept += fo_count_rows(stream, dropped.values, count, FO_ROW_KEPT);
    fo_region_hold(current->outputs->region, answers->region);
    fo_batch_release(answers);

    self->answered += count;
    if (self->answered < self->questions.next) {
        end_before_failure(self);
        current->kept =
            fo_count_rows(stream, current->verdicts, current->outputs->rows, FO_ROW_KEPT);
    }
    return FO_OK;
}

/* NULL if no row is kept. */
static fo_batch *take_kept(segment *self) {
    fo_evaluation done = self->current;
    self->current = (fo_evaluation){0};
    fo_row_writer_release(&self->questions);
    if (done.kept > 0 && done.kept == done.outputs->rows) return done.outputs;
    fo_stream *stream = self->op.stream;
    fo_batch *kept = NULL;
    if (done.kept > 0) {
        const uint32_t *rows = fo_select_rows(stream, done.outputs->region, done.verdicts,
                                              done.outputs->rows, FO_ROW_KEPT, done.kept);
        kept = fo_batch_gather(stream, done.outputs, rows, done.kept);
    }
    fo_batch_release(done.outputs);
    return kept;
}

static fo_status pick_columns(segment *self, fo_event *event, fo_error *err) {
    fo_operator *op = &self->op;
    const fo_segment_plan *plan = &self->program->plan;
    fo_batch *picked = fo_batch_new(op->stream, plan->output_count, op->in.count);
    for (size_t c = 0; picked && c < plan->output_count; c++)
        picked->columns[c] = op->in.batch->columns[plan->outputs[c].input];
    if (picked) fo_region_hold(picked->region, op->in.batch->region);
    return fo_operator_emit(op, picked, event, err);
}

static void take_input(segment *self) {
    fo_operator *op = &self->op;
    const fo_device *device = op->stream->device;
    fo_batch *batch = op->in.batch ? fo_batch_retain(op->in.batch) : NULL;
    if (!self->program->plan.gathers || !op->metrics[FO_METRIC_REPLAYED_ROWS]) {
        self->waiting = batch;
        return;
    }
    fo_pile_add(&self->gathered, op->stream, batch);
    if (!batch || self->gathered.rows >= GATHERED_ROWS ||
        device->memory_used > device->memory_limit / 8)
        self->waiting = fo_pile_take(&self->gathered, op->stream);
}

static fo_status step_segment(fo_operator *op, fo_event *event, fo_error *err) {
    segment *self = (segment *)op;
    if (op->last_event == FO_EVENT_REPLAY) FO_TRY(take_answers(self, err));
    if (op->in.batch && !self->program->plan.computes) return pick_columns(self, event, err);
    if (op->in.batch || (op->input_ended && self->gathered.rows)) take_input(self);
    size_t replay_bytes = self->program->plan.gathers ? GATHERED_REPLAY_BYTES : REPLAY_BYTES;

    while (op->stream->error.status == FO_OK) {
        if (self->current.outputs) {
            if (self->answered < self->current.deferred)
                return fo_replay_next(op, &self->questions, replay_bytes, &self->asked, event);
            fo_batch *kept = take_kept(self);
            if (kept) return fo_operator_emit(op, kept, event, err);
        } else if (self->must_raise) {
            *event = FO_EVENT_RAISE;
            return FO_OK;
        } else if (self->waiting) {
            evaluate_waiting(self);
        } else {
            return fo_operator_await(op, event);
        }
    }
    return fo_stream_check(op->stream, err);
}

static void close_segment(fo_operator *op) {
    segment *self = (segment *)op;
    fo_row_writer_release(&self->questions);
    fo_buf_release(&self->asked);
    fo_batch_release(self->current.outputs);
    fo_batch_release(self->waiting);
    fo_pile_release(&self->gathered);
    fo_evaluator_close(&self->evaluator);
    fo_module_release(self->module);
    fo_program_release(self->program);
}

const fo_operator_kind fo_segment_operator = {"segment", sizeof(segment), open_segment,
                                              step_segment, close_segment};
