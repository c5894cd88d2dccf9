#include "exec/window/moving.h"

#include "column/prefix.h"
#include "exec/totals/folds.h"
#include "exec/totals/kind.h"
#include "exec/window/moving_kernels.h"
#include "exec/window/tree_kernels.h"
#include "front/sql/type.h"
#include "runtime/wide.h"

#include <stdio.h>

typedef struct job {
    const fo_moving_total *how;
    fo_total *total;
    const fo_batch *inputs;
} job;

typedef void compute(const fo_moving *moving, const job *task, fo_column *out);

struct fo_moving_total {
    compute *compute;
    fo_sql_type type; /* of a sum */
    fo_order order;   /* that puts the least or greatest value first */
};

static fo_column input_of(const job *task, size_t index) {
    return fo_total_input(task->total, task->inputs, index);
}

static fo_mark_values_args count_values(const fo_moving *moving, fo_column input) {
    int64_t rows = moving->frames.rows;
    fo_mark_values_args args = {.input = input,
                                .frames = moving->frames,
                                .found = FO_ALLOC(moving->result->region, bool, rows)};
    if (!input.valid) return args;
    args.counts = FO_ALLOC(moving->scratch, int64_t, rows + 1);
    fo_stream_launch_builtin(moving->stream, &fo_mark_values, rows, &args);
    fo_prefix_sum(moving->stream, args.counts, rows);
    return args;
}

/* Also gives whether each frame has a value, in the result's region. */
static bool *count_in_frames(const fo_moving *moving, fo_column input, fo_region *region,
                             fo_column *out) {
    fo_count_in_frames_args args = count_values(moving, input);
    *out = args.out = fo_column_alloc(region, FO_I64, moving->frames.rows, false);
    fo_stream_launch_builtin(moving->stream, &fo_count_in_frames, moving->frames.rows, &args);
    return args.found;
}

static bool *have_values(const fo_moving *moving, fo_column input) {
    fo_column counts;
    return count_in_frames(moving, input, moving->scratch, &counts);
}

static void compute_count(const fo_moving *moving, const job *task, fo_column *out) {
    count_in_frames(moving, input_of(task, 0), moving->result->region, out);
}

void fo_moving_nth(const fo_moving *moving, fo_column input, int64_t index, bool with_nulls,
                   fo_column *out) {
    int64_t rows = moving->frames.rows;
    fo_take_nth_args args = count_values(moving, with_nulls ? (fo_column){0} : input);
    if (args.counts) {
        args.valued = FO_ALLOC(moving->scratch, uint32_t, rows);
        fo_stream_launch_builtin(moving->stream, &fo_list_values, rows, &args);
    }
    args.input = input;
    args.index = index;
    out[0] = args.out = fo_column_alloc(moving->result->region, input.rep, rows, true);
    out[1] = (fo_column){FO_BOOL, args.found, NULL};
    fo_stream_launch_builtin(moving->stream, &fo_take_nth, rows, &args);
}

static void compute_first(const fo_moving *moving, const job *task, fo_column *out) {
    fo_moving_nth(moving, input_of(task, 0), 1, task->total->with_nulls, out);
}

static void compute_last(const fo_moving *moving, const job *task, fo_column *out) {
    fo_moving_nth(moving, input_of(task, 0), -1, task->total->with_nulls, out);
}

static void compute_exact_sum(const fo_moving *moving, const job *task, fo_column *out) {
    int64_t rows = moving->frames.rows;
    fo_column input = input_of(task, 0);
    fo_rep rep = fo_sql_type_rep(task->how->type);
    bool wraps = task->how->type.kind != FO_SQL_DECIMAL;
    fo_i128 greatest = !wraps          ? (fo_i128)fo_power_of_ten(task->how->type.precision) - 1
                       : rep == FO_I32 ? INT32_MAX
                                       : INT64_MAX;
    out[0] = fo_column_alloc(moving->result->region, rep, rows, true);
    out[1] = fo_column_alloc(moving->result->region, FO_BOOL, rows, false);
    fo_sum_limbs_args args = {.input = input,
                              .frames = moving->frames,
                              .limb_count = FO_MAX(fo_rep_width(input.rep) / 4, 1),
                              .has_value = have_values(moving, input),
                              .least = -greatest - wraps,
                              .greatest = greatest,
                              .wraps = wraps,
                              .sums = out[0],
                              .too_large = out[1].values};
    for (int32_t l = 0; l < args.limb_count; l++)
        args.limbs[l] = FO_ALLOC(moving->scratch, int64_t, rows + 1);
    fo_stream_launch_builtin(moving->stream, &fo_split_limbs, rows, &args);
    for (int32_t l = 0; l < args.limb_count; l++)
        fo_prefix_sum(moving->stream, args.limbs[l], rows);
    fo_stream_launch_builtin(moving->stream, &fo_sum_limbs, rows, &args);
}

/* Fills `args.totals`, with a state of `size` bytes for each row. */
static void total_by_tree(const fo_moving *moving, fo_builtin *add_level, fo_builtin *total_frames,
                          fo_tree_args args, size_t size) {
    int64_t rows = moving->frames.rows, longest = FO_MIN(rows, fo_frame_most_rows(moving->frame));
    bool carries_on =
        !moving->stream->device->is_gpu && moving->frame->lower.kind == FO_EDGE_PARTITION;
    args.frames = moving->frames;
    if (longest > FO_SHORT_FRAME && !carries_on) {
        args.tree = fo_region_alloc(moving->scratch, (size_t)fo_tree_node(rows, 0) * size);
        for (int32_t level = FO_LOWEST_LEVEL; longest >> level; args.height = level++)
            fo_stream_launch_builtin(moving->stream, add_level, rows >> level, &args);
    }
    fo_stream_launch_builtin(moving->stream, total_frames, rows, &args);
}

static void compute_real_sum(const fo_moving *moving, const job *task, fo_column *out) {
    fo_tree_args args = {.values = input_of(task, 0),
                         .totals = FO_ALLOC(moving->result->region, double, moving->frames.rows)};
    total_by_tree(moving, &fo_tree_sum_level, &fo_tree_sum_frames, args, sizeof(double));
    *out = (fo_column){FO_F64, args.totals, (uint8_t *)have_values(moving, args.values)};
}

static void compute_fold(const fo_moving *moving, const job *task, fo_column *out) {
    fo_total_reserve(task->total, moving->stream, moving->frames.rows);
    fo_tree_args args = {.folding = fo_total_folding(task->total, moving->scratch, task->inputs),
                         .totals = task->total->state};
    total_by_tree(moving, &fo_tree_fold_level, &fo_tree_fold_frames, args, sizeof(fo_fold));
    fo_total_finish(task->total, moving->stream, moving->result,
                    (size_t)(out - moving->result->columns));
}

/* Of equal values, Spark's max keeps the earliest, and its max_by, with two inputs, the latest. */
static void compute_extreme(const fo_moving *moving, const job *task, fo_column *out) {
    int64_t rows = moving->frames.rows;
    const fo_order *order = &task->how->order;
    fo_tree_args args = {.order =
                             fo_order_keys(order, moving->scratch, task->inputs, order->columns),
                         .latest_wins = task->total->input_count > 1,
                         .totals = FO_ALLOC(moving->scratch, uint32_t, rows)};
    total_by_tree(moving, &fo_tree_best_level, &fo_tree_best_frames, args, sizeof(uint32_t));
    for (size_t i = 0; i < task->total->input_count; i++) {
        out[i] = fo_column_alloc(moving->result->region, input_of(task, i).rep, rows, true);
        FO_LAUNCH(moving->stream, fo_take_best, rows, out[i], input_of(task, i), args.totals, rows);
    }
}

static fo_status parse_extreme(fo_operator *op, const fo_schema *schema, const fo_node *node,
                               size_t input, fo_order *out, fo_error *err) {
    char text[64];
    (void)snprintf(text, sizeof text, "(keys (%zu %s))", input,
                   fo_node_is(node, "max") ? "descending" : "ascending");
    const fo_node *keys;
    FO_TRY(fo_node_parse(fo_str_of(text), &op->arena, &keys, err));
    return fo_order_parse(op, schema, keys, out, err);
}

/* A product and a checked sum are not here: whether they overflow depends on the order. */
static const struct {
    const char *name;
    compute *compute;
    size_t most_inputs;
} methods[] = {
    {"count", compute_count, 1},  {"sum", compute_exact_sum, 1},  {"first", compute_first, 1},
    {"last", compute_last, 1},    {"min", compute_extreme, 2},    {"max", compute_extreme, 2},
    {"moments", compute_fold, 1}, {"comoments", compute_fold, 2}, {"and", compute_fold, 1},
    {"or", compute_fold, 1},      {"xor", compute_fold, 1},
};

fo_status fo_moving_total_parse(fo_operator *op, const fo_schema *schema, const fo_node *node,
                                const fo_total *total, const fo_moving_total **out, fo_error *err) {
    size_t m = 0;
    while (m < FO_COUNT(methods) && !fo_node_is(node, methods[m].name)) m++;
    *out = NULL;
    if (m == FO_COUNT(methods) || total->input_count > methods[m].most_inputs || total->merges)
        return FO_OK;
    fo_moving_total *how = FO_NEW(&op->arena, fo_moving_total, 1);
    if (!how) return fo_fail(err, FO_NO_MEMORY, "no memory for a window's total");
    *how = (fo_moving_total){methods[m].compute, .type = {.kind = FO_SQL_BIGINT}};
    *out = how;
    if (how->compute == compute_extreme)
        return parse_extreme(op, schema, node, total->inputs[0], &how->order, err);
    if (how->compute != compute_exact_sum) return FO_OK;
    if (schema->reps[total->inputs[0]] == FO_F64) how->compute = compute_real_sum;
    return fo_node_at(node, 2) ? fo_sql_type_parse(fo_node_at(node, 2), &how->type, err) : FO_OK;
}

void fo_moving_total_compute(const fo_moving *moving, const fo_moving_total *how, fo_total *total,
                             const fo_batch *inputs, fo_column *out) {
    how->compute(moving, &(job){how, total, inputs}, out);
}
