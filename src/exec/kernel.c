/* kernel.c: the operator that runs a rewrite in C, a row at a time, or in CUDA, on whole columns.
 *
 * The user's code is a module of its own, so its names and macros meet none of a segment's. */
#include "emit/emit.h"
#include "exec/evaluate.h"
#include "exec/rewrite.h"
#include "runtime/rewrite.h"

typedef struct kernel {
    fo_operator op;
    fo_rewrite rewrite;
    bool takes_columns;

    fo_program program;
    fo_program_needs needs;
    fo_segment_output output;
    fo_module *module;
    fo_evaluator evaluator;
    fo_error failure;
    fo_batch *waiting;
} kernel;

static fo_status open_kernel(fo_operator *op, const fo_node *description, fo_error *err) {
    kernel *self = (kernel *)op;
    fo_rewrite *rewrite = &self->rewrite;
    FO_TRY(fo_rewrite_parse(op, description, rewrite, err));
    const fo_node *source = fo_node_value(description, "source");
    if (!source) return fo_fail(err, FO_INVALID, "a kernel has no source");
    self->takes_columns = fo_node_find(description, "cuda") != NULL;
    if (self->takes_columns && rewrite->result == FO_TEXT)
        return fo_fail(err, FO_UNSUPPORTED, "a CUDA kernel cannot give text; a C function can");
    if (!op->stream) return FO_OK;

    bool is_gpu = op->stream->device->is_gpu;
    if (!(is_gpu ? rewrite->suits_gpu : rewrite->suits_cpu)) {
        fo_error_set(&self->failure, FO_UNSUPPORTED, "it was not verified on the %s",
                     is_gpu ? "GPU" : "CPU");
        return FO_OK;
    }
    fo_rep *reps = FO_NEW(&op->arena, fo_rep, rewrite->argument_count);
    if (!reps) return fo_fail(err, FO_NO_MEMORY, "no memory for a kernel");
    for (size_t a = 0; a < rewrite->argument_count; a++)
        reps[a] = rewrite->schema.reps[rewrite->arguments[a]];
    fo_buf *text = &self->program.source;
    fo_emit_rewrite(source->atom, text);
    if (!self->takes_columns)
        fo_emit_rewrite_loop(reps, rewrite->argument_count, rewrite->result, text);
    if (text->failed) return fo_fail(err, FO_NO_MEMORY, "no memory for a kernel's source");

    self->output = (fo_segment_output){rewrite->result, .input = -1};
    self->program.plan = (fo_segment_plan){.outputs = &self->output, .output_count = 1};
    self->program.needs = &self->needs;
    fo_evaluator_open(&self->evaluator, op->stream, &self->program);
    self->evaluator.allocates = true;
    return fo_module_start(op->stream->device, fo_buf_str(text), &self->module, err);
}

static bool load(kernel *self) {
    if (self->failure.status == FO_OK && !self->evaluator.kernel)
        self->failure.status =
            fo_module_kernel(self->module, self->takes_columns ? "rewrite" : FO_SEGMENT_KERNEL,
                             &self->evaluator.kernel, &self->failure);
    return self->failure.status == FO_OK;
}

static fo_batch *run_on_columns(kernel *self, const fo_batch *input, const fo_batch *arguments) {
    fo_batch *both = fo_rewrite_widen(&self->rewrite, self->op.stream, input, false);
    if (!both) return NULL;
    const fo_column *added = both->columns + input->column_count;
    rewrite_args args = {
        input->rows, fo_columns_upload(both->region, arguments->columns, arguments->column_count),
        added[0], added[1].values};
    fo_stream_launch(self->op.stream, self->evaluator.kernel, input->rows, &args);
    return both;
}

/* Perhaps on the first rows alone. */
static fo_batch *run_on_rows(kernel *self, const fo_batch *input, const fo_batch *arguments) {
    fo_evaluation done = fo_evaluate(&self->evaluator, arguments);
    fo_batch *both = done.outputs ? fo_batch_widen(self->op.stream, input, 2) : NULL;
    if (both) {
        _Static_assert(FO_ROW_KEPT == 0, "a verdict says whether the original must answer");
        both->rows = done.outputs->rows;
        both->columns[input->column_count] = done.outputs->columns[0];
        both->columns[input->column_count + 1] = (fo_column){FO_I8, done.verdicts, NULL};
        fo_region_hold(both->region, done.outputs->region);
    }
    fo_batch_release(done.outputs);
    return both;
}

static fo_batch *answer(kernel *self, const fo_batch *input) {
    const fo_rewrite *rewrite = &self->rewrite;
    fo_stream *stream = self->op.stream;
    if (!load(self)) {
        fo_rewrite_note_failure(&self->op, input->rows, self->failure.message);
        return fo_rewrite_widen(rewrite, stream, input, true);
    }
    fo_batch *arguments = fo_batch_pick(stream, input, rewrite->arguments, rewrite->argument_count);
    if (!arguments) return NULL;
    fo_batch *both = (self->takes_columns ? run_on_columns : run_on_rows)(self, input, arguments);
    fo_batch_release(arguments);
    return both;
}

static fo_status step_kernel(fo_operator *op, fo_event *event, fo_error *err) {
    kernel *self = (kernel *)op;
    fo_batch *input = op->in.batch ? fo_batch_retain(op->in.batch) : self->waiting;
    if (!input) return fo_operator_await(op, event);
    fo_batch *both = answer(self, input);
    int64_t rest = both ? input->rows - both->rows : 0;
    self->waiting = rest ? fo_batch_slice(op->stream, input, both->rows, rest) : NULL;
    fo_batch_release(input);
    return fo_operator_emit(op, both, event, err);
}

static void close_kernel(fo_operator *op) {
    kernel *self = (kernel *)op;
    if (self->module) fo_stream_finish(op->stream); /* before its code may be unloaded */
    fo_batch_release(self->waiting);
    fo_evaluator_close(&self->evaluator);
    fo_module_release(self->module);
    fo_buf_release(&self->program.source);
}

const fo_operator_kind fo_kernel_operator = {"kernel", sizeof(kernel), open_kernel, step_kernel,
                                             close_kernel};
