#include "exec/evaluate.h"

#include "base/clock.h"
#include "column/gather.h"
#include "column/prefix.h"
#include "emit/emit.h"

#include <string.h>

enum {
    FIRST_CPU_SCRATCH = 128 << 10,
    FIRST_GPU_SCRATCH = 512,           /* for each of some hundred thousand threads */
    LARGEST_FIRST_SCRATCH = 128 << 10, /* small enough for every thread of a block */
    FAIR_SAMPLE = 256,                 /* rows, for their needs to be a guide to later ones */
    LARGEST_SCRATCH = 32 << 20,        /* a row that needs more defers */
    FIRST_HEAP_PER_ROW = 32,
    LARGE_HEAP = 256 << 20, /* rather than pass this, a batch is evaluated in parts */
};

static fo_text upload_text(const fo_evaluator *evaluator, const fo_ir_param *param) {
    fo_region *scratch = fo_region_new(evaluator->stream);
    size_t size = param->bytes.len;
    uint8_t *on_device = fo_region_alloc(evaluator->constants, size);
    uint64_t *words = fo_region_host(scratch, size);
    if (words) {
        memcpy(words, param->bytes.data, size);
        for (size_t i = 0; i < param->pointer_count; i++)
            words[param->pointers[i]] += (uintptr_t)on_device;
        fo_stream_upload(evaluator->stream, on_device, words, size);
    }
    fo_region_release(scratch);
    return fo_text_of(on_device, (int32_t)size);
}

void fo_evaluator_open(fo_evaluator *evaluator, fo_stream *stream, const fo_program *program) {
    const fo_ir *ir = &program->plan.ir;
    *evaluator = (fo_evaluator){
        .stream = stream,
        .program = program,
        .constants = fo_region_new(stream),
        .most_rows = FO_BATCH_MAX_ROWS,
        .allocates = fo_ir_calls(ir, FO_ALLOCATES),
    };
    fo_param *params = fo_region_host(evaluator->constants, ir->param_count * sizeof *params);
    for (size_t p = 0; params && p < ir->param_count; p++) {
        params[p].number = ir->params[p].number;
        if (ir->params[p].bytes.len) params[p].text = upload_text(evaluator, &ir->params[p]);
    }
    evaluator->params =
        fo_region_upload(evaluator->constants, params, ir->param_count * sizeof *params);
}

void fo_evaluator_load(fo_evaluator *evaluator, fo_module **module, fo_error *warning) {
    if (!*module || evaluator->kernel) return;
    int64_t began = fo_clock_nanos();
    fo_error err;
    if (fo_module_kernel(*module, FO_SEGMENT_KERNEL, &evaluator->kernel, &err) != FO_OK) {
        fo_error_set(warning, err.status, "Spark evaluates a stage that did not compile: %s",
                     err.message);
        fo_module_release(*module);
        *module = evaluator->kernel = NULL;
    }
    evaluator->stream->compile_nanos += fo_clock_nanos() - began;
}

void fo_evaluator_close(fo_evaluator *evaluator) { fo_region_release(evaluator->constants); }

static fo_batch *new_outputs(const fo_evaluator *evaluator, const fo_batch *input, int64_t rows) {
    const fo_segment_plan *plan = &evaluator->program->plan;
    fo_batch *outputs = fo_batch_new(evaluator->stream, plan->output_count, rows);
    if (!outputs) return NULL;
    fo_region_hold(outputs->region, input->region);
    fo_region_hold(outputs->region, evaluator->constants);
    for (size_t c = 0; c < plan->output_count; c++) {
        fo_segment_output output = plan->outputs[c];
        outputs->columns[c] = output.input >= 0
                                  ? input->columns[output.input]
                                  : fo_column_alloc(outputs->region, output.rep, rows, true);
    }
    return outputs;
}

/* A launch has only as many threads as this serves. More would only push each other's scratch out
 * of the card's caches. */
static int64_t all_scratch(const fo_stream *stream) {
    return FO_MAX(stream->device->batch_bytes / 2, LARGEST_SCRATCH);
}

static int64_t stack_size(const fo_evaluator *evaluator) {
    return FO_MIN(evaluator->program->plan.ir.stack_size, evaluator->stream->device->largest_stack);
}

static int64_t first_scratch(const fo_evaluator *evaluator) {
    int64_t least = evaluator->stream->device->is_gpu
                        ? FO_MAX(FIRST_GPU_SCRATCH, stack_size(evaluator))
                        : FIRST_CPU_SCRATCH;
    int64_t needed = evaluator->program->needs->scratch_size;
    return evaluator->allocates ? FO_MAX(least, needed) : 0;
}

static int64_t heap_per_row(const fo_evaluator *evaluator) {
    int64_t needed = evaluator->program->needs->heap_per_row;
    return evaluator->allocates ? FO_MAX(FIRST_HEAP_PER_ROW, needed) : 0;
}

static fo_tally launch(const fo_evaluator *evaluator, fo_segment_args args) {
    fo_stream *stream = evaluator->stream;
    int64_t block = stream->device->block;
    int64_t threads = FO_MIN(args.count, stream->device->resident_threads);
    bool takes_memory = args.scratch_size && args.scratch_size > stack_size(evaluator);
    if (takes_memory) threads = FO_MIN(threads, all_scratch(stream) / args.scratch_size);
    /* A launch is whole blocks. With less than one, only as many rows are taken at a time. */
    bool few = threads < block;
    if (!few) threads = threads / block * block;

    fo_region *scratch = fo_region_new(stream);
    if (takes_memory)
        args.scratch = fo_region_alloc(scratch, (size_t)(threads * args.scratch_size));
    args.tally = FO_ZEROS(scratch, fo_tally, 1);
    for (int64_t left = args.count; left > 0; left -= args.count) {
        args.count = few ? FO_MIN(threads, left) : left;
        fo_stream_launch(stream, evaluator->kernel, threads, &args);
        if (args.rows) args.rows += args.count;
    }
    fo_tally tally;
    fo_stream_download(stream, &tally, args.tally, sizeof tally);
    fo_region_release(scratch);
    return tally;
}

static void new_heap(fo_segment_args *args, fo_region *results, int64_t size) {
    args->heap = size ? FO_ALLOC(results, uint8_t, size) : NULL;
    args->heap_size = (uint64_t)size;
}

/* The larger size is kept for later batches only if many rows need it. */
static void grow_scratch(fo_evaluator *evaluator, fo_segment_args *args, int64_t rows) {
    args->scratch_size *= args->scratch_size < LARGEST_FIRST_SCRATCH ? 2 : 4;
    bool is_common = rows >= FAIR_SAMPLE && args->count > rows / 8;
    if (is_common && args->scratch_size <= LARGEST_FIRST_SCRATCH)
        evaluator->program->needs->scratch_size = args->scratch_size;
}

static void defer_rows(fo_stream *stream, fo_region *scratch, uint8_t *verdicts,
                       const uint32_t *rows, int64_t count) {
    fo_column deferred = fo_column_alloc(scratch, FO_I8, count, false);
    fo_stream_set(stream, deferred.values, FO_ROW_DEFERRED, (size_t)count);
    fo_column_scatter(stream, (fo_column){FO_I8, verdicts, NULL}, deferred, rows, count);
}

/* False if the results are too large for this many rows. */
static bool run_with_retries(fo_evaluator *evaluator, const fo_batch *input, fo_evaluation *out) {
    fo_stream *stream = evaluator->stream;
    fo_batch *outputs = out->outputs;
    fo_region *scratch = fo_region_new(stream);
    fo_segment_args args = {
        .inputs = fo_columns_upload(scratch, input->columns, input->column_count),
        .outputs = fo_columns_upload(scratch, outputs->columns, outputs->column_count),
        .params = evaluator->params,
        .count = outputs->rows,
        .verdicts = out->verdicts,
        .exits = out->exits,
        .scratch_size = first_scratch(evaluator),
    };
    new_heap(&args, outputs->region, FO_MIN(outputs->rows * heap_per_row(evaluator), LARGE_HEAP));
    bool fits = true;
    for (int64_t all_wanted = 0;;) {
        fo_tally tally = launch(evaluator, args);
        out->kept += (int64_t)tally.kept;
        out->deferred += (int64_t)tally.deferred;
        all_wanted += (int64_t)tally.heap_wanted;
        fits = tally.retries == 0 || outputs->rows == 1 || all_wanted <= LARGE_HEAP;
        if (tally.retries == 0 || !fits) break;

        args.count = (int64_t)tally.retries;
        args.rows =
            fo_select_rows(stream, scratch, out->verdicts, outputs->rows, FO_ROW_RETRY, args.count);
        if (tally.heap_wanted > args.heap_size) {
            new_heap(&args, outputs->region, (int64_t)tally.heap_wanted);
            int64_t per_row = (int64_t)tally.heap_wanted / outputs->rows;
            if (outputs->rows >= FAIR_SAMPLE && per_row > heap_per_row(evaluator))
                evaluator->program->needs->heap_per_row = per_row + per_row / 4;
        } else if (args.scratch_size < LARGEST_SCRATCH) {
            args.heap += tally.heap_wanted;
            args.heap_size -= tally.heap_wanted;
            grow_scratch(evaluator, &args, outputs->rows);
        } else {
            defer_rows(stream, scratch, out->verdicts, args.rows, args.count);
            out->deferred += args.count;
            break;
        }
    }
    fo_region_release(scratch);
    return fits;
}

fo_evaluation fo_evaluate(fo_evaluator *evaluator, const fo_batch *input) {
    fo_stream_enter(evaluator->stream);
    int64_t likely_to_fit = LARGE_HEAP / FO_MAX(heap_per_row(evaluator), 1);
    for (int64_t rows = FO_MIN(input->rows, FO_MIN(likely_to_fit, evaluator->most_rows));;
         rows = evaluator->most_rows) {
        fo_evaluation out = {.outputs = new_outputs(evaluator, input, rows)};
        if (!out.outputs) return out;
        fo_column both = fo_column_alloc(out.outputs->region, FO_I32, rows, true);
        out.exits = both.values;
        out.verdicts = both.valid;
        if (!evaluator->kernel) {
            fo_stream_set(evaluator->stream, out.verdicts, FO_ROW_DEFERRED, (size_t)rows);
            out.deferred = rows;
            return out;
        }
        if (run_with_retries(evaluator, input, &out)) return out;
        evaluator->most_rows = (rows + 3) / 4;
        fo_batch_release(out.outputs);
    }
}
