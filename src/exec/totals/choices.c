/* choices.c: the least, greatest, first or last value, and another value of the same row. */
#include "column/gather.h"
#include "exec/totals/choices_kernels.h"
#include "exec/totals/kind.h"

typedef struct choice {
    int direction;
    bool latest_wins;
    fo_bytes form;
} choice;

static fo_status parse_choice(fo_total *total, const fo_schema *schema, const fo_node *node,
                              fo_error *err) {
    choice *self = total->details;
    bool carries = total->input_count > 1;
    fo_rep rep = schema->reps[total->inputs[0]];
    self->direction = fo_node_is(node, "max") - fo_node_is(node, "min");
    if (self->direction && !carries && !fo_is_real(rep) && fo_rep_width(rep) <= 8) {
        total->kind = &fo_integer_extreme_total;
        return total->kind->parse(total, schema, node, err);
    }
    /* Of equal values, Spark's max keeps the earliest and its max_by the latest. */
    self->latest_wins = self->direction ? carries : fo_node_is(node, "last");
    total->state_size = sizeof(fo_election);
    total->kept_count = 1 + carries;
    total->column_count = total->kept_count + !self->direction;
    for (size_t i = 0; i < total->kept_count; i++)
        total->kept[i].rep = schema->reps[total->inputs[i]];
    return self->direction ? fo_schema_form(schema, total->inputs[0], &self->form, err) : FO_OK;
}

/* The batch will be gone, so the winners' strings are copied before they are chosen. */
static void own_winners(fo_total *total, fo_stream *stream, fo_region *scratch,
                        const fo_elect_args *args, fo_column *input) {
    if (!total->text) total->text = fo_region_new(stream);
    fo_text *winners = FO_ALLOC(scratch, fo_text, args->rows);
    FO_LAUNCH(stream, fo_copy_winners, args->rows, input->values, args->rows, args->groups,
              args->elections, winners);
    input->values = winners;
    fo_column_own_text(stream, total->text, *input, args->rows);
}

static void add_choices(fo_total *total, fo_stream *stream, const fo_batch *batch,
                        const uint32_t *groups) {
    const choice *self = total->details;
    fo_region *scratch = fo_region_new(stream);
    fo_elect_args args = {
        .inputs = {fo_total_input(total, batch, 0), fo_total_input(total, batch, 1)},
        .chosen = {total->kept[0], total->kept[1]},
        .rows = batch->rows,
        .groups = groups,
        .elections = total->state,
        .direction = self->direction,
        .latest_wins = self->latest_wins,
        .with_nulls = total->with_nulls && !self->direction,
        .carries = total->kept_count > 1,
        .form = self->form.len ? fo_region_upload(scratch, self->form.data, self->form.len) : NULL,
    };
    fo_stream_launch_builtin(stream, &fo_nominate, batch->rows, &args);
    for (size_t i = 0; i < total->kept_count; i++)
        if (args.inputs[i].rep == FO_TEXT)
            own_winners(total, stream, scratch, &args, &args.inputs[i]);
    fo_stream_launch_builtin(stream, &fo_elect, batch->rows, &args);
    fo_region_release(scratch);
}

static void finish_choice(fo_total *total, fo_stream *stream, fo_batch *result, fo_column *out) {
    for (size_t i = 0; i < total->kept_count; i++) *out++ = total->kept[i];
    if (total->column_count == total->kept_count) return;
    *out = fo_column_alloc(result->region, FO_BOOL, result->rows, false);
    FO_LAUNCH(stream, fo_mark_chosen, result->rows, total->state, result->rows, out->values);
}

const fo_total_kind fo_choice_total = {parse_choice, add_choices, finish_choice,
                                       NULL,         NULL,        sizeof(choice)};
