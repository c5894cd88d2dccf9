#include "exec/operator.h"

#include "base/clock.h"

#include <stdlib.h>

// clang-format off
#define KINDS(K) \
    K(parquet) K(lines) K(constants) K(from_rows) K(to_rows) \
    K(segment) K(ask) K(series) K(kernel) K(columnar) \
    K(range) K(number) K(limit) K(draw) K(row_keys) \
    K(aggregate) \
    K(sort) \
    K(join) \
    K(expand) K(generate) \
    K(window) K(group_limit) \
    K(share) K(to_arrow) \
    K(sample) K(partition) K(unpack) K(fetch) K(pull) \
    K(write_parquet)
// clang-format on

#define DECLARE(name) extern const fo_operator_kind fo_##name##_operator;
#define ADDRESS(name) &fo_##name##_operator,
KINDS(DECLARE)
static const fo_operator_kind *const kinds[] = {KINDS(ADDRESS)};

bool fo_operator_exists(const char *name) {
    for (size_t i = 0; i < FO_COUNT(kinds); i++)
        if (fo_str_is(fo_str_of(kinds[i]->name), name)) return true;
    return false;
}

static fo_status allocate(const fo_node *description, fo_operator **out, fo_error *err) {
    for (size_t i = 0; i < FO_COUNT(kinds); i++) {
        if (!fo_node_is(description, kinds[i]->name)) continue;
        *out = calloc(1, kinds[i]->size);
        if (!*out) return fo_fail(err, FO_NO_MEMORY, "no memory for an operator");
        (*out)->kind = kinds[i];
        return FO_OK;
    }
    return fo_fail(err, FO_INVALID, "there is no operator called %s", fo_node_name(description));
}

fo_status fo_operator_open(fo_stream *stream, fo_str description, fo_operator **out,
                           fo_error *err) {
    fo_arena arena = {0};
    const fo_node *root;
    fo_operator *op;
    /* A segment may hold megabytes of a UDF's constants, and finds its program by its text. */
    fo_str head = {description.data, FO_MIN(description.len, sizeof "(segment " - 1)};
    fo_status status = fo_node_parse(
        fo_str_is(head, "(segment ") ? fo_str_of("(segment)") : description, &arena, &root, err);
    if (status == FO_OK) status = allocate(root, &op, err);
    if (status != FO_OK) {
        fo_arena_release(&arena);
        return status;
    }
    op->stream = stream;
    op->arena = arena;
    op->description = description;
    if (op->kind->open && (status = op->kind->open(op, root, err)) != FO_OK) {
        fo_operator_close(op);
        return status;
    }
    op->description = (fo_str){0};
    *out = op;
    return FO_OK;
}

static void drop_input(fo_operator *op) {
    fo_batch_release(op->in.batch);
    op->in = (fo_parcel){0};
    op->has_input = false;
}

void fo_operator_give(fo_operator *op, fo_parcel input) {
    drop_input(op);
    if (input.batch && input.batch->rows == 0) return;
    op->in = input;
    op->has_input = true;
    if (input.batch) op->in.count = fo_batch_retain(input.batch)->rows;
    /* What answers a replay or a read is not more input. */
    if (op->last_event != FO_EVENT_REPLAY && op->last_event != FO_EVENT_READ)
        op->metrics[FO_METRIC_INPUT_ROWS] += op->in.count;
}

void fo_operator_end_input(fo_operator *op) { op->input_ended = true; }

fo_status fo_operator_step(fo_operator *op, fo_event *event, fo_error *err) {
    fo_stream *stream = op->stream;
    fo_batch_release(op->out.batch);
    op->out = (fo_parcel){0};
    stream->gate_nanos = stream->compile_nanos = stream->overflowed = 0;
    int64_t spilled = op->spilled;
    int64_t began = fo_clock_nanos();
    bool took_batch = op->in.batch != NULL;

    fo_status status = op->kind->step(op, event, err);
    drop_input(op);
    /* Any other failure may be a mere consequence of the stream's. */
    if (stream->error.status != FO_OK) status = fo_stream_check(stream, err);
    FO_TRY(status);

    op->last_event = *event;
    if (op->out.batch) op->out.count = op->out.batch->rows;
    if (*event == FO_EVENT_OUTPUT) op->metrics[FO_METRIC_OUTPUT_ROWS] += op->out.count;
    op->metrics[FO_METRIC_GPU_BATCHES] += stream->device->is_gpu && (took_batch || op->out.batch);
    op->metrics[FO_METRIC_SPILLED_BYTES] += op->spilled - spilled + stream->overflowed;
    op->metrics[FO_METRIC_GATE_NANOS] += stream->gate_nanos;
    op->metrics[FO_METRIC_COMPILE_NANOS] += stream->compile_nanos;
    op->metrics[FO_METRIC_WORK_NANOS] +=
        fo_clock_nanos() - began - stream->gate_nanos - stream->compile_nanos;
    return FO_OK;
}

void fo_operator_close(fo_operator *op) {
    if (!op) return;
    if (op->kind->close) op->kind->close(op);
    drop_input(op);
    fo_batch_release(op->out.batch);
    fo_buf_release(&op->inbox);
    fo_buf_release(&op->reasons);
    fo_arena_release(&op->arena);
    free(op);
}

fo_status fo_operator_emit(fo_operator *op, fo_batch *batch, fo_event *event, fo_error *err) {
    op->out.batch = batch;
    *event = FO_EVENT_OUTPUT;
    return fo_stream_check(op->stream, err);
}

fo_status fo_operator_await(const fo_operator *op, fo_event *event) {
    *event = op->input_ended ? FO_EVENT_DONE : FO_EVENT_INPUT;
    return FO_OK;
}
