/* series.c: the operator for pandas UDFs whose answer to a row depends on the others in its batch.
 *
 * Spark hands Python runs of a fixed number of rows. So this cuts its input at the same places,
 * tells the kernel which runs hold a null, and has Spark answer every run in which a row defers. */
#include "column/pile.h"
#include "device/module.h"
#include "exec/evaluate.h"
#include "exec/replay.h"
#include "exec/schema.h"
#include "exec/series_kernels.h"

enum { MOST_ASKED_ROWS = 1 << 17, MOST_ASKED_BYTES = 512 << 20 };

typedef struct columns {
    size_t *at, count;
} columns;

typedef struct series {
    fo_operator op;
    int64_t run;
    columns arguments, watched;
    const fo_program *program;
    fo_rep *answer_reps;
    fo_module *module; /* NULL if Spark answers everything */
    fo_evaluator evaluator;

    fo_pile waiting;
    fo_batch *rows;    /* whole runs, of which the first `done` rows have been given */
    fo_batch *results; /* the kernel's, for the first of them */
    uint32_t *defers;  /* for each run, on the host; it lives with `results` */
    int64_t done;
    fo_row_writer questions;
    fo_buf asked;
    bool must_raise;
} series;

static fo_status open_series(fo_operator *op, const fo_node *description, fo_error *err) {
    series *self = (series *)op;
    fo_schema schema;
    FO_TRY(fo_schema_parse(op, description, &schema, err));
    FO_TRY(fo_schema_columns(&schema, fo_node_find(description, "arguments"), &self->arguments.at,
                             &self->arguments.count, err));
    FO_TRY(fo_schema_columns(&schema, fo_node_find(description, "watched"), &self->watched.at,
                             &self->watched.count, err));
    self->run = fo_node_int(fo_node_value(description, "rows"), 0);
    const fo_node *segment = fo_node_value(description, "segment");
    if (self->run <= 0 || self->run > INT32_MAX || !segment || !segment->atom.data)
        return fo_fail(err, FO_INVALID, "a series operator lacks its rows or its segment");
    FO_TRY(fo_program_get(segment->atom, &self->program, err));
    const fo_segment_plan *plan = &self->program->plan;
    self->answer_reps = FO_NEW(&op->arena, fo_rep, plan->output_count);
    if (!self->answer_reps) return fo_fail(err, FO_NO_MEMORY, "no memory for a segment");
    for (size_t c = 0; c < plan->output_count; c++) self->answer_reps[c] = plan->outputs[c].rep;
    if (!op->stream) return FO_OK;
    fo_evaluator_open(&self->evaluator, op->stream, self->program);
    if (fo_node_find(description, "without-kernel")) return FO_OK;
    return fo_module_start(op->stream->device, fo_buf_str(&self->program->source), &self->module,
                           err);
}

static int64_t runs_in(const series *self, int64_t rows) {
    return (rows + self->run - 1) / self->run;
}

/* `marks` may be NULL, and then none is wanted. */
static uint32_t *mark_runs(const series *self, fo_region *region, const uint8_t *marks,
                           uint8_t wanted, int64_t rows) {
    uint32_t *runs = FO_ZEROS(region, uint32_t, runs_in(self, self->rows->rows));
    if (marks)
        FO_LAUNCH(self->op.stream, fo_mark_runs, rows, .marks = marks, .wanted = wanted,
                  .size = (uint32_t)self->run, .rows = (uint32_t)rows, .runs = runs);
    return runs;
}

static fo_batch *kernel_input(const series *self) {
    fo_stream *stream = self->op.stream;
    int64_t rows = self->rows->rows;
    fo_batch *picked = fo_batch_pick(stream, self->rows, self->arguments.at, self->arguments.count);
    fo_batch *input = fo_batch_widen(stream, picked, self->watched.count);
    fo_batch_release(picked);
    for (size_t w = 0; input && w < self->watched.count; w++) {
        const uint8_t *valid = self->rows->columns[self->watched.at[w]].valid;
        const uint32_t *runs = mark_runs(self, input->region, valid, false, rows);
        fo_column has_null = fo_column_alloc(input->region, FO_BOOL, rows, false);
        FO_LAUNCH(stream, fo_spread_runs, rows, .runs = runs, .size = (uint32_t)self->run,
                  .rows = (uint32_t)rows, .marks = has_null.values);
        input->columns[self->arguments.count + w] = has_null;
    }
    return input;
}

/* Keeps the first `count` rows, and puts the rest back. */
static void keep_rows(series *self, int64_t count) {
    fo_stream *stream = self->op.stream;
    fo_batch *all = self->rows, *later = fo_pile_take(&self->waiting, stream);
    self->rows = fo_batch_slice(stream, all, 0, count);
    if (count < all->rows)
        fo_pile_add(&self->waiting, stream, fo_batch_slice(stream, all, count, all->rows - count));
    if (later) fo_pile_add(&self->waiting, stream, later);
    fo_batch_release(all);
}

static void evaluate_runs(series *self) {
    fo_stream *stream = self->op.stream;
    fo_stream_enter(stream);
    self->done = 0;
    self->rows = fo_pile_take(&self->waiting, stream);
    if (self->rows && !self->op.input_ended)
        keep_rows(self, self->rows->rows - self->rows->rows % self->run);
    fo_batch *input = self->rows ? kernel_input(self) : NULL;
    if (!input) return;
    fo_evaluator_load(&self->evaluator, &self->module, &self->op.warning);
    fo_evaluation evaluation = fo_evaluate(&self->evaluator, input);
    fo_batch_release(input);
    self->results = evaluation.outputs;
    if (!self->results) return;

    fo_region *region = self->results->region;
    int64_t evaluated = self->results->rows;
    size_t size = (size_t)runs_in(self, self->rows->rows) * sizeof *self->defers;
    self->defers = fo_region_host(region, size);
    if (!self->defers) return;
    fo_stream_download(stream, self->defers,
                       mark_runs(self, region, evaluation.verdicts, FO_ROW_DEFERRED, evaluated),
                       size);
    if (evaluated == self->rows->rows) return;
    /* Not all the results fitted in memory. If not even one run's did, Spark answers it. */
    self->defers[0] |= evaluated < self->run;
    keep_rows(self, FO_MIN(FO_MAX(evaluated - evaluated % self->run, self->run), self->rows->rows));
}

static void end_runs(series *self) {
    fo_batch_release(self->rows);
    fo_batch_release(self->results);
    self->rows = self->results = NULL;
}

/* The next `count` rows, with those of `answers` from `first` on. */
static fo_status emit(series *self, const fo_batch *answers, int64_t first, int64_t count,
                      fo_event *event, fo_error *err) {
    fo_stream *stream = self->op.stream;
    fo_batch *rows = fo_batch_slice(stream, self->rows, self->done, count);
    fo_batch *both = answers ? fo_batch_widen(stream, rows, answers->column_count) : NULL;
    for (size_t c = 0; both && c < answers->column_count; c++)
        both->columns[rows->column_count + c] = fo_column_from(answers->columns[c], first);
    if (both) fo_region_hold(both->region, answers->region);
    fo_batch_release(rows);
    self->done += count;
    if (self->done == self->rows->rows) end_runs(self);
    return fo_operator_emit(&self->op, both, event, err);
}

/* Spark's answers stop before a run on which Python fails. */
static fo_status take_answers(series *self, fo_event *event, fo_error *err) {
    fo_operator *op = &self->op;
    int64_t count = op->in.count, asked = self->questions.next;
    fo_row_writer_release(&self->questions);
    if (count > asked) return fo_fail(err, FO_INVALID, "a replay has more answers than rows");
    self->must_raise = count < asked;
    *event = FO_EVENT_RAISE;
    if (count == 0) return FO_OK;
    fo_batch *answers;
    FO_TRY(fo_rows_read(op->stream, self->answer_reps, self->program->plan.output_count,
                        op->in.bytes, count, &answers, err));
    fo_status status = emit(self, answers, 0, count, event, err);
    fo_batch_release(answers);
    return status;
}

/* Gives, or asks for, the next runs that are alike. */
static fo_status pass_on(series *self, fo_event *event, fo_error *err) {
    fo_stream *stream = self->op.stream;
    int64_t run = self->done / self->run, end = run + 1;
    bool defers = self->defers[run];
    while (end < runs_in(self, self->rows->rows) && (self->defers[end] != 0) == defers &&
           !(defers && (end - run) * self->run >= MOST_ASKED_ROWS))
        end++;
    int64_t count = FO_MIN(end * self->run, self->rows->rows) - self->done;
    if (!defers) return emit(self, self->results, self->done, count, event, err);
    fo_batch *rows = fo_batch_slice(stream, self->rows, self->done, count);
    fo_batch *needed =
        rows ? fo_batch_pick(stream, rows, self->arguments.at, self->arguments.count) : NULL;
    fo_row_writer_start(&self->questions, stream, needed);
    fo_batch_release(needed);
    fo_batch_release(rows);
    return fo_replay_next(&self->op, &self->questions, MOST_ASKED_BYTES, &self->asked, event);
}

static fo_status step_series(fo_operator *op, fo_event *event, fo_error *err) {
    series *self = (series *)op;
    if (op->last_event == FO_EVENT_REPLAY) return take_answers(self, event, err);
    if (self->must_raise) {
        *event = FO_EVENT_RAISE;
        return FO_OK;
    }
    if (op->in.batch) fo_pile_add(&self->waiting, op->stream, fo_batch_retain(op->in.batch));
    if (!self->rows && self->waiting.rows >= (op->input_ended ? 1 : self->run)) evaluate_runs(self);
    FO_TRY(fo_stream_check(op->stream, err));
    return self->rows ? pass_on(self, event, err) : fo_operator_await(op, event);
}

static void close_series(fo_operator *op) {
    series *self = (series *)op;
    end_runs(self);
    fo_pile_release(&self->waiting);
    fo_row_writer_release(&self->questions);
    fo_buf_release(&self->asked);
    fo_evaluator_close(&self->evaluator);
    fo_module_release(self->module);
    fo_program_release(self->program);
}

const fo_operator_kind fo_series_operator = {"series", sizeof(series), open_series, step_series,
                                             close_series};
