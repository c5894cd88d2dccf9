/* sums.c: counts, sums, and the extremes of integers. */
#include "exec/totals/kind.h"
#include "exec/totals/sums_kernels.h"
#include "front/sql/type.h"

typedef struct sum_details {
    fo_rep rep; /* of the result */
    int precision;
    fo_total wide; /* the fo_exact_sums, once any is needed */
} sum_details;

static void add_with(fo_builtin *kernel, const fo_total *total, fo_stream *stream,
                     const fo_batch *batch, const uint32_t *groups, uint64_t flip) {
    fo_add_counts_args args = {fo_total_input(total, batch, 0), batch->rows, groups, total->state,
                               flip};
    fo_stream_launch_builtin(stream, kernel, batch->rows, &args);
}

static fo_status parse_count(fo_total *total, const fo_schema *schema, const fo_node *node,
                             fo_error *err) {
    total->state_size = sizeof(int64_t);
    if (!total->merges || (total->input_count && schema->reps[total->inputs[0]] == FO_I64))
        return FO_OK;
    return fo_fail(err, FO_INVALID, "only counts can be merged as counts");
}

static void add_counts(fo_total *total, fo_stream *stream, const fo_batch *batch,
                       const uint32_t *groups) {
    add_with(total->merges ? &fo_merge_counts : &fo_add_counts, total, stream, batch, groups, 0);
}

static void finish_count(fo_total *total, fo_stream *stream, fo_batch *result, fo_column *out) {
    out[0] = (fo_column){FO_I64, total->state, NULL};
}

const fo_total_kind fo_count_total = {parse_count, add_counts, finish_count, NULL, NULL, 0};

fo_total fo_total_of_counts(size_t *merged) {
    return (fo_total){.kind = &fo_count_total,
                      .inputs = merged,
                      .input_count = merged != NULL,
                      .column_count = 1,
                      .merges = merged != NULL,
                      .state_size = sizeof(int64_t)};
}

static void finish_words(const fo_total *total, fo_stream *stream, fo_batch *result, fo_column *out,
                         fo_rep rep, uint64_t flip) {
    out[0] = fo_column_alloc(result->region, rep, result->rows, true);
    FO_LAUNCH(stream, fo_finish_words, result->rows, .state = total->state, .groups = result->rows,
              .totals = out[0], .flip = flip);
}

static fo_status parse_sum(fo_total *total, const fo_schema *schema, const fo_node *node,
                           fo_error *err) {
    fo_rep input = schema->reps[total->inputs[0]];
    if (input == FO_TEXT || input == FO_F32)
        return fo_fail(err, FO_UNSUPPORTED, "only integers, decimals and doubles can be summed");
    fo_sql_type type = {.kind = input == FO_F64 ? FO_SQL_DOUBLE : FO_SQL_BIGINT};
    if (fo_node_at(node, 2)) FO_TRY(fo_sql_type_parse(fo_node_at(node, 2), &type, err));
    *(sum_details *)total->details =
        (sum_details){fo_sql_type_rep(type), type.precision, {.state_size = sizeof(fo_exact_sum)}};
    total->state_size = input == FO_F64 ? sizeof(fo_word_total) : sizeof(fo_narrow_sum);
    total->column_count = input == FO_F64 ? 1 : 2;
    return FO_OK;
}

/* Stops at the first row that does not fit, and gives its number. */
static inline __attribute__((always_inline)) int64_t add_narrow(fo_narrow_sum *sums,
                                                                fo_column input,
                                                                const uint32_t *groups,
                                                                int64_t rows) {
    for (int64_t row = 0; row < rows; row++) {
        fo_narrow_sum *sum = &sums[groups ? groups[row] : 0], next;
        fo_i128 value = fo_cell_wide(&input, row);
        int64_t twice;
        if (value != (int64_t)value ||
            __builtin_add_overflow((int64_t)value, (int64_t)value, &twice) ||
            __builtin_add_overflow(*sum | fo_is_valid(&input, row), twice, &next))
            return row;
        *sum = next;
    }
    return rows;
}

static void add_sums(fo_total *total, fo_stream *stream, const fo_batch *batch,
                     const uint32_t *groups) {
    if (total->column_count == 1) {
        add_with(&fo_add_reals, total, stream, batch, groups, 0);
        return;
    }
    fo_column input = batch->columns[total->inputs[0]];
    int64_t done = 0;
    if (!stream->device->is_gpu)
        FO_FOR_REP(input, done = add_narrow(total->state, input, groups, batch->rows));
    if (done == batch->rows) return;
    fo_total *wide = &((sum_details *)total->details)->wide;
    fo_total_reserve(wide, stream, total->capacity);
    FO_LAUNCH(stream, fo_add_exact, batch->rows - done, fo_column_from(input, done),
              batch->rows - done, groups ? groups + done : NULL, wide->state, 0);
}

static void finish_sum(fo_total *total, fo_stream *stream, fo_batch *result, fo_column *out) {
    sum_details *sum = total->details;
    if (total->column_count == 1) {
        finish_words(total, stream, result, out, FO_F64, 0);
        return;
    }
    fo_i128 nines = 0, greatest = sum->rep == FO_I32 ? INT32_MAX : INT64_MAX;
    for (int digit = 0; digit < sum->precision; digit++) nines = nines * 10 + 9;
    out[0] = fo_column_alloc(result->region, sum->rep, result->rows, true);
    out[1] = fo_column_alloc(result->region, FO_BOOL, result->rows, false);
    if (sum->wide.capacity) fo_total_reserve(&sum->wide, stream, result->rows);
    FO_LAUNCH(stream, fo_finish_exact, result->rows, .state = sum->wide.state,
              .narrow = total->state, .groups = result->rows, .totals = out[0],
              .too_large = out[1].values, .least = nines ? -nines : -greatest - 1,
              .greatest = nines ? nines : greatest, .wraps = !nines);
}

static int64_t sum_bytes(const fo_total *total) {
    return fo_region_bytes(((const sum_details *)total->details)->wide.region);
}

static void release_sum(fo_total *total) {
    fo_total_release(&((sum_details *)total->details)->wide);
}

const fo_total_kind fo_sum_total = {parse_sum, add_sums,    finish_sum,
                                    sum_bytes, release_sum, sizeof(sum_details)};

typedef struct extreme_details {
    fo_rep rep;
    uint64_t flip;
} extreme_details;

static fo_status parse_extreme(fo_total *total, const fo_schema *schema, const fo_node *node,
                               fo_error *err) {
    extreme_details *extreme = total->details = FO_NEW(schema->arena, extreme_details, 1);
    if (!extreme) return fo_fail(err, FO_NO_MEMORY, "no memory for a total");
    extreme->rep = schema->reps[total->inputs[0]];
    extreme->flip = (uint64_t)(fo_node_is(node, "min") ? INT64_MAX : INT64_MIN);
    total->state_size = sizeof(fo_word_total);
    return FO_OK;
}

static void add_extremes(fo_total *total, fo_stream *stream, const fo_batch *batch,
                         const uint32_t *groups) {
    const extreme_details *extreme = total->details;
    add_with(&fo_add_extremes, total, stream, batch, groups, extreme->flip);
}

static void finish_extreme(fo_total *total, fo_stream *stream, fo_batch *result, fo_column *out) {
    const extreme_details *extreme = total->details;
    finish_words(total, stream, result, out, extreme->rep, extreme->flip);
}

const fo_total_kind fo_integer_extreme_total = {parse_extreme, add_extremes, finish_extreme,
                                                NULL,          NULL,         0};
