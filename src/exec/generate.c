/* generate.c: the operator that gives a row for each item of an array or map, or so many copies of
 * a row. However many that makes of one batch, they are given a batch at a time. */
#include "column/gather.h"
#include "column/prefix.h"
#include "exec/generate_kernels.h"
#include "exec/schema.h"
#include "front/sql/type.h"

typedef struct generate {
    fo_operator op;
    size_t carried, source;
    bool outer, with_position;
    fo_rep *member_reps; /* an array's item, or a map's key and value */
    size_t member_count;

    fo_batch *input;
    int64_t *starts, next, total;
} generate;

static fo_status open_generate(fo_operator *op, const fo_node *description, fo_error *err) {
    generate *self = (generate *)op;
    const fo_node *members = fo_node_find(description, "members");
    fo_schema schema;
    FO_TRY(fo_schema_parse(op, description, &schema, err));
    FO_TRY(fo_schema_column(&schema, fo_node_value(description, "source"), &self->source, err));
    self->carried = (size_t)fo_node_int(fo_node_value(description, "carry"), 0);
    self->outer = fo_node_find(description, "outer") != NULL;
    self->with_position = fo_node_find(description, "position") != NULL;
    self->member_count = fo_node_arity(members);
    if (self->carried > schema.count ||
        schema.reps[self->source] != (self->member_count ? FO_TEXT : FO_I64))
        return fo_fail(err, FO_INVALID, "a generate does not fit its input");
    return fo_sql_reps_parse(members, &op->arena, &self->member_reps, err);
}

static fo_items items_of(const generate *self, size_t member) {
    return self->member_count < 2 ? FO_OF_ARRAY : member ? FO_MAP_VALUES : FO_MAP_KEYS;
}

static fo_count_items_args counting(const generate *self) {
    return (fo_count_items_args){.source = self->input->columns[self->source],
                                 .items = items_of(self, 0),
                                 .outer = self->outer,
                                 .rows = self->input->rows,
                                 .starts = self->starts};
}

static void take_input(generate *self, const fo_batch *batch) {
    fo_stream *stream = self->op.stream;
    self->next = self->total = 0;
    self->input =
        fo_batch_slice(stream, batch, 0, batch->rows); /* whose region is ours to add to */
    self->starts = self->input ? FO_ALLOC(self->input->region, int64_t, batch->rows + 1) : NULL;
    if (!self->starts) return;
    fo_count_items_args args = counting(self);
    fo_stream_launch_builtin(stream, &fo_count_items, batch->rows, &args);
    self->total = fo_prefix_total(stream, self->starts, batch->rows);
}

static fo_batch *next_rows(generate *self) {
    fo_stream *stream = self->op.stream;
    int64_t count = FO_MIN(self->total - self->next, stream->device->batch_rows);
    fo_batch *batch =
        fo_batch_new(stream, self->carried + self->with_position + self->member_count, count);
    if (!batch) return NULL;
    fo_region_hold(batch->region, self->input->region);

    fo_place_items_args args = counting(self);
    args.first = self->next;
    args.count = count;
    args.share = stream->device->is_gpu ? 1 : count;
    args.parents = FO_ALLOC(batch->region, uint32_t, count);
    args.positions = fo_column_alloc(batch->region, FO_I32, count, self->outer);
    fo_stream_launch_builtin(stream, &fo_place_items, count, &args);
    self->next += count;

    fo_column *out = batch->columns;
    for (const fo_column *in = self->input->columns; in < self->input->columns + self->carried;) {
        *out = fo_column_alloc(batch->region, in->rep, count, in->valid);
        fo_column_gather(stream, *out++, *in++, args.parents, count);
    }
    if (self->with_position) *out++ = args.positions;
    for (size_t m = 0; m < self->member_count; m++, out++) {
        *out = fo_column_alloc(batch->region, self->member_reps[m], count, true);
        FO_LAUNCH(stream, fo_read_items, count, *out, args.source, items_of(self, m), count,
                  args.parents, args.positions);
    }
    return batch;
}

static fo_status step_generate(fo_operator *op, fo_event *event, fo_error *err) {
    generate *self = (generate *)op;
    if (op->has_input) take_input(self, op->in.batch);
    if (self->next < self->total) return fo_operator_emit(op, next_rows(self), event, err);
    fo_batch_release(self->input);
    self->input = NULL;
    return fo_operator_await(op, event);
}

static void close_generate(fo_operator *op) { fo_batch_release(((generate *)op)->input); }

const fo_operator_kind fo_generate_operator = {"generate", sizeof(generate), open_generate,
                                               step_generate, close_generate};
