#include "exec/window/moving.h"

#include "column/prefix.h"
#include "exec/window/moving_kernels.h"
#include "exec/window/tree_kernels.h"
#include "front/sql/type.h"
#include "runtime/wide.h"

#include <stdio.h>

typedef void compute(const fo_moving *moving, const fo_moving_total *total, const fo_batch *inputs,
                     fo_column *out);

struct fo_moving_total {
    compute *compute;
    bool has_input, with_nulls;
    size_t input;
    int64_t index;    /* of the first or last value */
    fo_sql_type type; /* of a sum */
    fo_order order;   /* that puts the least or greatest value first */
};

static fo_column input_of(const fo_moving_total *total, const fo_batch *inputs) {
    return total->has_input ? inputs->columns[total->input] : (fo_column){0};
}

static fo_mark_values_args count_values(const fo_moving *moving, fo_column input) {
    int64_t rows = moving->frames.rows;
    fo_mark_values_args args = {
        .input = input, .frames = moving->frames, .found = FO_ALLOC(moving->result, bool, rows)};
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

static void compute_count(const fo_moving *moving, const fo_moving_total *total,
                          const fo_batch *inputs, fo_column *out) {
    count_in_frames(moving, input_of(total, inputs), moving->result, out);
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
    out[0] = args.out = fo_column_alloc(moving->result, input.rep, rows, true);
    out[1] = (fo_column){FO_BOOL, args.found, NULL};
    fo_stream_launch_builtin(moving->stream, &fo_take_nth, rows, &args);
}

static void compute_end(const fo_moving *moving, const fo_moving_total *total,
                        const fo_batch *inputs, fo_column *out) {
    fo_moving_nth(moving, input_of(total, inputs), total->index, total->with_nulls, out);
}

static void compute_exact_sum(const fo_moving *moving, const fo_moving_total *total,
                              const fo_batch *inputs, fo_column *out) {
    int64_t rows = moving->frames.rows;
    fo_column input = input_of(total, inputs);
    fo_rep rep = fo_sql_type_rep(total->type);
    bool wraps = total->type.kind != FO_SQL_DECIMAL;
    fo_i128 greatest = !wraps          ? (fo_i128)fo_power_of_ten(total->type.precision) - 1
                       : rep == FO_I32 ? INT32_MAX
                                       : INT64_MAX;
    out[0] = fo_column_alloc(moving->result, rep, rows, true);
    out[1] = fo_column_alloc(moving->result, FO_BOOL, rows, false);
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

/* Gives a state of `size` bytes for each row, in `region`. */
static void *total_by_tree(const fo_moving *moving, fo_builtin *add_level, fo_builtin *total_frames,
                           const void *input, size_t size, fo_region *region) {
    int64_t rows = moving->frames.rows, longest = FO_MIN(rows, fo_frame_most_rows(moving->frame));
    fo_tree_args args = {input, moving->frames, .totals = fo_region_alloc(region, rows * size)};
    bool carries_on =
        !moving->stream->device->is_gpu && moving->frame->lower.kind == FO_EDGE_PARTITION;
    if (longest > FO_SHORT_FRAME && !carries_on) {
        args.tree = fo_region_alloc(moving->scratch, (size_t)fo_tree_node(rows, 0) * size);
        for (int32_t level = FO_LOWEST_LEVEL; longest >> level; args.height = level++)
            fo_stream_launch_builtin(moving->stream, add_level, rows >> level, &args);
    }
    fo_stream_launch_builtin(moving->stream, total_frames, rows, &args);
    return args.totals;
}

static void compute_real_sum(const fo_moving *moving, const fo_moving_total *total,
                             const fo_batch *inputs, fo_column *out) {
    fo_sort_key input = {.column = input_of(total, inputs)};
    double *sums = total_by_tree(moving, &fo_tree_sum_level, &fo_tree_sum_frames,
                                 fo_region_upload(moving->scratch, &input, sizeof input),
                                 sizeof *sums, moving->result);
    *out = (fo_column){FO_F64, sums, (uint8_t *)have_values(moving, input.column)};
}

static void compute_extreme(const fo_moving *moving, const fo_moving_total *total,
                            const fo_batch *inputs, fo_column *out) {
    fo_column input = input_of(total, inputs);
    const uint32_t *best =
        total_by_tree(moving, &fo_tree_best_level, &fo_tree_best_frames,
                      fo_order_keys(&total->order, moving->scratch, inputs, total->order.columns),
                      sizeof *best, moving->scratch);
    *out = fo_column_alloc(moving->result, input.rep, inputs->rows, true);
    FO_LAUNCH(moving->stream, fo_take_best, inputs->rows, *out, input, best, inputs->rows);
}

static fo_status parse_extreme(fo_operator *op, const fo_schema *schema, const fo_node *node,
                               fo_moving_total *total, fo_error *err) {
    char text[64];
    (void)snprintf(text, sizeof text, "(keys (%zu %s))", total->input,
                   fo_node_is(node, "max") ? "descending" : "ascending");
    const fo_node *keys;
    FO_TRY(fo_node_parse(fo_str_of(text), &op->arena, &keys, err));
    total->compute = compute_extreme;
    return fo_order_parse(op, schema, keys, &total->order, err);
}

static fo_status parse_sum(const fo_schema *schema, const fo_node *node, fo_moving_total *total,
                           fo_error *err) {
    total->compute = fo_is_real(schema->reps[total->input]) ? compute_real_sum : compute_exact_sum;
    total->type.kind = FO_SQL_BIGINT;
    return fo_node_at(node, 2) ? fo_sql_type_parse(fo_node_at(node, 2), &total->type, err) : FO_OK;
}

fo_status fo_moving_total_parse(fo_operator *op, const fo_schema *schema, const fo_node *node,
                                const fo_moving_total **out, fo_error *err) {
    fo_moving_total *total = FO_NEW(&op->arena, fo_moving_total, 1);
    if (!(*out = total)) return fo_fail(err, FO_NO_MEMORY, "no memory for a window's total");
    total->has_input = fo_node_arity(node) > 0;
    total->with_nulls = fo_node_find(node, "with-nulls") != NULL;
    total->index = fo_node_is(node, "first") - fo_node_is(node, "last");
    if (total->has_input) FO_TRY(fo_schema_column(schema, fo_node_at(node, 1), &total->input, err));
    if (fo_node_int(fo_node_at(node, 2), -1) < 0) { /* it has at most one input */
        if (fo_node_is(node, "sum")) return parse_sum(schema, node, total, err);
        if (fo_node_is(node, "min") || fo_node_is(node, "max"))
            return parse_extreme(op, schema, node, total, err);
        total->compute = total->index                ? compute_end
                         : fo_node_is(node, "count") ? compute_count
                                                     : NULL;
    }
    if (total->compute) return FO_OK;
    return fo_fail(err, FO_UNSUPPORTED,
                   "one of its aggregate functions is supported only over whole partitions");
}

void fo_moving_total_compute(const fo_moving *moving, const fo_moving_total *total,
                             const fo_batch *inputs, fo_column *out) {
    total->compute(moving, total, inputs, out);
}
