/* window.c: the operator for window functions. Its input is sorted, and it holds only the partition
 * that is not finished. All the finished ones of a batch are computed together, by kernels that
 * share out rows, so one huge partition and a million tiny ones cost the same. */
#include "column/gather.h"
#include "column/pile.h"
#include "exec/result.h"
#include "exec/window/listing.h"
#include "exec/window/moving.h"

/* Spark too goes through a sliding frame's rows for each row. */
enum { LONGEST_LISTED_FRAME = 1024 };

typedef struct function {
    enum { RANKING, NTH, USED_BOUNDS, PARTITION_TOTAL, MOVING_TOTAL, LISTED_TOTAL } kind;
    const fo_frame *frame; /* the same for all functions of one frame, which follow each other */
    size_t column_count, first_column;
    fo_ranking ranking;
    int64_t number; /* of tiles, or an nth value's index */
    size_t input;
    bool with_nulls;

    fo_total total;
    const fo_moving_total *move;
    fo_listing listing;
    const size_t *inputs; /* the columns that the total's description numbers */
    size_t input_count;
} function;

typedef struct window {
    fo_operator op;
    fo_schema schema;
    fo_window_keys keys;
    function *functions;
    size_t function_count, column_count;

    fo_pile unfinished;
    fo_batch *last_row;
    fo_result result;
} window;

static fo_status no_memory(fo_error *err) {
    return fo_fail(err, FO_NO_MEMORY, "no memory for a window");
}

static fo_status add_function(window *self, function added, fo_error *err) {
    function *grown =
        fo_arena_grow(&self->op.arena, self->functions, self->function_count, sizeof added);
    if (!grown) return no_memory(err);
    self->functions = grown;
    added.first_column = self->column_count;
    self->functions[self->function_count++] = added;
    self->column_count += added.column_count;
    return FO_OK;
}

static fo_status choose_method(window *self, const fo_schema *schema, const fo_node *total,
                               bool gives_list, function *call, fo_error *err) {
    if (fo_frame_is_whole(call->frame)) return FO_OK;
    FO_TRY(fo_moving_total_parse(&self->op, schema, total, &call->total, &call->move, err));
    call->kind = call->move ? MOVING_TOTAL : LISTED_TOTAL;
    if (call->move || gives_list || fo_frame_most_rows(call->frame) <= LONGEST_LISTED_FRAME)
        return FO_OK;
    return fo_fail(
        err, FO_UNSUPPORTED,
        "one of its aggregate functions needs a whole partition, or a frame of at most %d ROWS",
        LONGEST_LISTED_FRAME);
}

static fo_status parse_totals(window *self, const fo_frame *frame, const fo_node *node,
                              fo_error *err) {
    const fo_node *columns = fo_node_find(node, "columns");
    const fo_node *aggregate = fo_node_find(node, "aggregate");
    fo_schema schema;
    FO_TRY(fo_schema_parse(&self->op, aggregate, &schema, err));
    size_t *inputs = FO_NEW(&self->op.arena, size_t, schema.count);
    if (!inputs) return no_memory(err);
    for (size_t i = 0; i < schema.count; i++)
        FO_TRY(fo_schema_column(&self->schema, fo_node_at(columns, i + 1), &inputs[i], err));

    FO_EACH_NODE (total, fo_node_find(aggregate, "totals")) {
        function added = {PARTITION_TOTAL, frame, .inputs = inputs, .input_count = schema.count};
        FO_TRY(fo_total_parse(&schema, total, &added.total, err));
        added.column_count = added.total.column_count;
        bool gives_list = fo_node_find(node, "gives-lists") != NULL;
        FO_TRY(choose_method(self, &schema, total, gives_list, &added, err));
        FO_TRY(add_function(self, added, err));
    }
    return FO_OK;
}

static fo_status parse_nth(window *self, const fo_frame *frame, const fo_node *node,
                           fo_error *err) {
    function added = {NTH, frame, .column_count = 2, .number = fo_node_int(fo_node_at(node, 2), 1),
                      .with_nulls = fo_node_find(node, "with-nulls") != NULL};
    FO_TRY(fo_schema_column(&self->schema, fo_node_at(node, 1), &added.input, err));
    return add_function(self, added, err);
}

static fo_status parse_frame(window *self, const fo_node *node, fo_error *err) {
    fo_frame *frame = FO_NEW(&self->op.arena, fo_frame, 1);
    if (!frame) return no_memory(err);
    FO_TRY(fo_frame_parse(&self->schema, &self->keys, node, frame, err));
    FO_EACH_NODE (item, node) {
        if (fo_node_is(item, "nth")) FO_TRY(parse_nth(self, frame, item, err));
        if (fo_node_is(item, "totals")) FO_TRY(parse_totals(self, frame, item, err));
        if (fo_node_is(item, "used-bounds"))
            FO_TRY(add_function(self, (function){USED_BOUNDS, frame, .column_count = 2}, err));
    }
    return FO_OK;
}

static fo_status parse_ranking(window *self, const fo_node *node, fo_error *err) {
    function added = {RANKING, .column_count = 1, .number = fo_node_int(fo_node_at(node, 1), 1)};
    if (!fo_ranking_parse(node, &added.ranking) || added.number < 1)
        return fo_fail(err, FO_INVALID, "%s is not a window function", fo_node_name(node));
    return add_function(self, added, err);
}

static fo_status open_window(fo_operator *op, const fo_node *description, fo_error *err) {
    window *self = (window *)op;
    FO_TRY(fo_schema_parse(op, description, &self->schema, err));
    FO_TRY(fo_window_keys_parse(op, &self->schema, description, &self->keys, err));
    self->column_count = self->schema.count;
    FO_EACH_NODE (node, fo_node_find(description, "functions"))
        FO_TRY((fo_node_is(node, "frame") ? parse_frame : parse_ranking)(self, node, err));
    return FO_OK;
}

/* A partition is a group of an aggregate, whose totals go to each of its rows. */
static void total_partitions(fo_total *total, fo_stream *stream, const fo_batch *inputs,
                             const fo_standing *standing, fo_region *result, fo_column *out) {
    const uint32_t *groups = standing->partitions.numbers;
    int64_t count = fo_standing_partitions(standing, stream);
    fo_batch *totals = fo_batch_new(stream, total->column_count, count);
    if (!totals) return;
    fo_total_reserve(total, stream, count);
    fo_total_add(total, stream, inputs, groups);
    fo_total_finish(total, stream, totals, 0);
    fo_batch *spread = fo_batch_gather(stream, totals, groups, inputs->rows);
    for (size_t c = 0; spread && c < total->column_count; c++) out[c] = spread->columns[c];
    if (spread) fo_region_hold(result, spread->region);
    fo_batch_release(spread);
    fo_batch_release(totals);
}

/* `edges` is the region of the frames. */
static void compute_total(function *call, const fo_moving *moving, fo_region *edges,
                          const fo_batch *batch, const fo_standing *standing, fo_column *out) {
    fo_batch *inputs = fo_batch_pick(moving->stream, batch, call->inputs, call->input_count);
    if (!inputs) return;
    if (call->kind == LISTED_TOTAL) {
        fo_region_hold(inputs->region, edges);
        fo_listing_start(&call->listing, moving->stream, fo_batch_retain(inputs), moving->frames);
    } else if (call->kind == MOVING_TOTAL) {
        fo_moving_total_compute(moving, call->move, &call->total, inputs, out);
    } else {
        total_partitions(&call->total, moving->stream, inputs, standing, moving->result->region,
                         out);
    }
    fo_batch_release(inputs);
}

static void compute(function *call, fo_moving *moving, fo_region *edges, const fo_batch *batch,
                    const fo_standing *standing) {
    fo_stream *stream = moving->stream;
    fo_column *out = &moving->result->columns[call->first_column];
    moving->scratch = fo_region_new(stream);
    switch (call->kind) {
    case RANKING:
        *out =
            fo_standing_rank(standing, stream, moving->result->region, call->ranking, call->number);
        break;
    case NTH:
        fo_moving_nth(moving, batch->columns[call->input], call->number, call->with_nulls, out);
        break;
    case USED_BOUNDS:
        fo_frames_mark_used_bounds(&moving->frames, stream, moving->result->region, standing, out);
        break;
    default: compute_total(call, moving, edges, batch, standing, out);
    }
    fo_region_release(moving->scratch);
}

/* `batch` is whole partitions. The columns of listed totals are left for later. */
static fo_batch *with_functions(window *self, const fo_batch *batch) {
    fo_stream *stream = self->op.stream;
    fo_batch *result = fo_batch_widen(stream, batch, self->column_count - batch->column_count);
    if (!result) return NULL;

    fo_region *scratch = fo_region_new(stream), *edges = NULL;
    fo_standing standing = fo_standing_find(&self->keys, stream, scratch, batch);
    fo_moving moving = {.stream = stream, .result = result};
    for (function *call = self->functions; call < self->functions + self->function_count; call++) {
        bool needs_frames = call->kind != RANKING && call->kind != PARTITION_TOTAL;
        if (needs_frames && call->frame != moving.frame) {
            fo_region_release(edges);
            edges = fo_region_new(stream);
            moving.frame = call->frame;
            moving.frames =
                fo_frame_apply(call->frame, &self->keys, stream, edges, batch, &standing);
        }
        compute(call, &moving, edges, batch, &standing);
    }
    fo_region_release(edges);
    fo_region_release(scratch);
    return result;
}

static void finish_partitions(window *self) {
    fo_batch *finished = fo_pile_take(&self->unfinished, self->op.stream);
    if (finished) self->result.batch = with_functions(self, finished);
    fo_batch_release(finished);
}

static void take(window *self, const fo_batch *batch) {
    fo_stream *stream = self->op.stream;
    int64_t start = fo_last_partition(&self->keys, stream, self->last_row, batch);
    if (start > 0) fo_pile_add(&self->unfinished, stream, fo_batch_slice(stream, batch, 0, start));
    if (start >= 0) finish_partitions(self);
    start = FO_MAX(start, 0);
    fo_pile_add(&self->unfinished, stream,
                fo_batch_slice(stream, batch, start, batch->rows - start));
    fo_batch_release(self->last_row);
    self->last_row = fo_batch_slice(stream, batch, batch->rows - 1, 1);
}

static fo_batch *next_rows(window *self) {
    fo_stream *stream = self->op.stream;
    function *end = self->functions + self->function_count;
    int64_t first = self->result.next;
    int64_t rows = FO_MIN(self->result.batch->rows - first, stream->device->batch_rows);
    for (function *call = self->functions; call < end; call++)
        rows = fo_listing_fit(&call->listing, stream, first, rows);
    fo_batch *batch = fo_result_take(&self->result, stream, rows);
    for (function *call = self->functions; batch && call < end; call++) {
        fo_listing_total(&call->listing, stream, &call->total, first, batch, call->first_column);
        if (!self->result.batch) fo_listing_release(&call->listing);
    }
    return batch;
}

static fo_status step_window(fo_operator *op, fo_event *event, fo_error *err) {
    window *self = (window *)op;
    if (op->has_input) take(self, op->in.batch);
    if (op->input_ended && !self->result.batch) finish_partitions(self);
    if (!self->result.batch) return fo_operator_await(op, event);
    return fo_operator_emit(op, next_rows(self), event, err);
}

static void close_window(fo_operator *op) {
    window *self = (window *)op;
    for (size_t f = 0; f < self->function_count; f++) {
        fo_total_release(&self->functions[f].total);
        fo_listing_release(&self->functions[f].listing);
    }
    fo_pile_release(&self->unfinished);
    fo_batch_release(self->last_row);
    fo_batch_release(self->result.batch);
}

const fo_operator_kind fo_window_operator = {"window", sizeof(window), open_window, step_window,
                                             close_window};
