#include "exec/totals.h"

#include "column/gather.h"
#include "exec/totals_kernels.h"
#include "front/sql/type.h"

typedef struct fo_total_kind {
    const char *name;
    fo_builtin *add;
    size_t state_size, column_count;
    void (*finish)(const fo_total *total, fo_stream *stream, fo_batch *result, fo_column *out);
    fo_choice choice;
} fo_total_kind;

static void finish_count(const fo_total *total, fo_stream *stream, fo_batch *result,
                         fo_column *out) {
    out[0] = (fo_column){FO_I64, total->state, NULL};
}

static void finish_reals(const fo_total *total, fo_stream *stream, fo_batch *result,
                         fo_column *out) {
    out[0] = fo_column_alloc(result->region, FO_F64, result->rows, true);
    FO_LAUNCH(stream, fo_finish_reals, result->rows, .state = total->state, .groups = result->rows,
              .sums = out[0]);
}

static void finish_exact(const fo_total *total, fo_stream *stream, fo_batch *result,
                         fo_column *out) {
    fo_i128 nines = 0;
    for (int digit = 0; digit < total->precision; digit++) nines = nines * 10 + 9;
    out[0] = fo_column_alloc(result->region, total->rep, result->rows, true);
    out[1] = fo_column_alloc(result->region, FO_BOOL, result->rows, false);
    FO_LAUNCH(stream, fo_finish_exact, result->rows, .state = total->state, .groups = result->rows,
              .sums = out[0], .too_large = out[1].values, .least = nines ? -nines : INT64_MIN,
              .greatest = nines ? nines : INT64_MAX, .wraps = !nines);
}

static void finish_choice(const fo_total *total, fo_stream *stream, fo_batch *result,
                          fo_column *out) {
    out[0] = total->chosen;
    if (total->column_count > 1) out[1] = (fo_column){FO_BOOL, total->has_chosen, NULL};
}

static const fo_total_kind real_sum = {"sum", &fo_add_reals, sizeof(fo_real_sum),
                                       1,     finish_reals,  0};

static const fo_total_kind kinds[] = {
    {"count", &fo_add_counts, sizeof(int64_t), 1, finish_count, 0},
    {"sum", &fo_add_exact, sizeof(fo_exact_sum), 2, finish_exact, 0},
    {"min", &fo_nominate, sizeof(uint32_t), 1, finish_choice, FO_CHOOSE_MIN},
    {"max", &fo_nominate, sizeof(uint32_t), 1, finish_choice, FO_CHOOSE_MAX},
    {"first", &fo_nominate, sizeof(uint32_t), 2, finish_choice, FO_CHOOSE_FIRST},
    {"last", &fo_nominate, sizeof(uint32_t), 2, finish_choice, FO_CHOOSE_LAST},
};

static bool chooses(const fo_total *total) { return total->kind->add == &fo_nominate; }

static fo_status parse_sum(const fo_node *node, fo_total *out, fo_error *err) {
    if (out->rep == FO_TEXT) return fo_fail(err, FO_UNSUPPORTED, "only numbers can be summed");
    if (fo_is_real(out->rep)) out->kind = &real_sum;
    fo_sql_type type = {.kind = FO_SQL_BIGINT};
    if (fo_node_at(node, 2)) FO_TRY(fo_sql_type_parse(fo_node_at(node, 2), &type, err));
    out->rep = fo_sql_type_rep(type);
    out->precision = type.precision;
    return FO_OK;
}

fo_status fo_total_parse(const fo_schema *schema, const fo_node *node, fo_total *out,
                         fo_error *err) {
    const fo_total_kind *kind = kinds, *end = kinds + FO_COUNT(kinds);
    while (kind < end && !fo_node_is(node, kind->name)) kind++;
    if (kind == end)
        return fo_fail(err, FO_UNSUPPORTED, "the aggregate %s is not supported",
                       fo_node_name(node));
    *out = (fo_total){
        .kind = kind,
        .has_input = fo_node_arity(node) > 0 || kind->add != &fo_add_counts,
        .with_nulls = fo_node_find(node, "with-nulls") != NULL,
    };
    if (out->has_input) {
        bool compares =
            chooses(out) && (kind->choice == FO_CHOOSE_MIN || kind->choice == FO_CHOOSE_MAX);
        FO_TRY((compares ? fo_schema_key : fo_schema_column)(schema, fo_node_at(node, 1),
                                                             &out->input, err));
        out->rep = schema->reps[out->input];
    }
    if (kind->add == &fo_add_exact) FO_TRY(parse_sum(node, out, err));
    out->column_count = out->kind->column_count;
    return FO_OK;
}

static void *grown(fo_stream *stream, fo_region *region, const void *old, int64_t old_count,
                   int64_t count, size_t width) {
    void *memory = fo_region_zeros(region, (size_t)count * width);
    fo_stream_copy(stream, memory, old, (size_t)old_count * width);
    return memory;
}

void fo_total_reserve(fo_total *total, fo_stream *stream, int64_t count) {
    int64_t old = total->capacity;
    if (count <= old) return;
    count = FO_MAX(count, 2 * old);
    fo_region *region = fo_region_new(stream);
    total->state = grown(stream, region, total->state, old, count, total->kind->state_size);
    if (chooses(total)) {
        size_t width = (size_t)fo_rep_width(total->rep);
        total->chosen =
            (fo_column){total->rep, grown(stream, region, total->chosen.values, old, count, width),
                        grown(stream, region, total->chosen.valid, old, count, 1)};
        total->has_chosen = grown(stream, region, total->has_chosen, old, count, 1);
    }
    fo_region_release(total->region);
    total->region = region;
    total->capacity = count;
}

/* The batch will be gone, so the winners' strings are copied before they are chosen. */
static void elect(fo_total *total, fo_stream *stream, fo_elect_args *args) {
    fo_region *scratch = fo_region_new(stream);
    if (total->rep == FO_TEXT) {
        if (!total->text) total->text = fo_region_new(stream);
        args->winners = FO_ALLOC(scratch, fo_text, args->rows);
        fo_stream_launch_builtin(stream, &fo_copy_winners, args->rows, args);
        args->input.values = args->winners;
        fo_column_own_text(stream, total->text, args->input, args->rows);
    }
    fo_stream_launch_builtin(stream, &fo_elect, args->rows, args);
    fo_region_release(scratch);
}

void fo_total_add(fo_total *total, fo_stream *stream, const fo_batch *batch,
                  const uint32_t *groups) {
    fo_elect_args args = {
        .input = total->has_input ? batch->columns[total->input] : (fo_column){0},
        .rows = batch->rows,
        .groups = groups,
        .state = total->state,
        .choice = total->kind->choice,
        .with_nulls = total->with_nulls,
        .chosen = total->chosen,
        .has_chosen = total->has_chosen,
    };
    fo_stream_launch_builtin(stream, total->kind->add, batch->rows, &args);
    if (chooses(total)) elect(total, stream, &args);
}

void fo_total_finish(fo_total *total, fo_stream *stream, fo_batch *result, size_t first) {
    total->kind->finish(total, stream, result, &result->columns[first]);
    fo_region_hold(result->region, total->region);
    fo_region_hold(result->region, total->text);
    fo_total_release(total);
}

int64_t fo_total_bytes(const fo_total *total) {
    return fo_region_bytes(total->region) + fo_region_bytes(total->text);
}

void fo_total_release(fo_total *total) {
    fo_region_release(total->region);
    fo_region_release(total->text);
    total->region = total->text = NULL;
    total->capacity = 0;
}

uint32_t *fo_groups_of_one(fo_stream *stream, fo_region *region, int64_t rows) {
    uint32_t *numbers = FO_ALLOC(region, uint32_t, rows);
    FO_LAUNCH(stream, fo_number_rows, rows, numbers, rows);
    return numbers;
}
