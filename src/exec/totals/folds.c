/* folds.c: moments, products, sums that overflow as they go, and bitwise totals. */
#include "exec/totals/folds.h"

#include "exec/totals/folds_kernels.h"
#include "exec/totals/kind.h"

/* A smaller batch is folded just as a CPU folds it. */
enum { SMALLEST_PIECE = 1024 };

typedef struct fold {
    fo_fold_rule rule;
    fo_rep rep; /* of its columns */
    bool skips_empty;
} fold;

static fo_status parse_fold(fo_total *total, const fo_schema *schema, const fo_node *node,
                            fo_error *err) {
    static const char *const names[] = {
        [FO_FOLD_MOMENTS] = "moments", [FO_FOLD_COMOMENTS] = "comoments",
        [FO_FOLD_PRODUCT] = "product", [FO_FOLD_CHECKED_SUM] = "checked-sum",
        [FO_FOLD_AND] = "and",         [FO_FOLD_OR] = "or",
        [FO_FOLD_XOR] = "xor",
    };
    fold *self = total->details;
    while (!fo_node_is(node, names[self->rule])) self->rule++;
    self->rep = schema->reps[total->inputs[0]];
    self->skips_empty = fo_node_find(node, "skips-empty") != NULL;
    total->state_size = sizeof(fo_fold);
    if (self->rule <= FO_FOLD_COMOMENTS)
        total->column_count = (size_t)fo_node_int(fo_node_value(node, "columns"), 0);
    bool fits = total->column_count <= FO_FOLD_WORDS && total->input_count <= FO_FOLD_WORDS;
    for (size_t i = 0; i < total->input_count; i++) {
        fo_rep rep = schema->reps[total->inputs[i]];
        fits &= self->rule <= FO_FOLD_PRODUCT ? rep == FO_F64 : rep <= FO_I64;
    }
    if (fits) return FO_OK;
    return fo_fail(err, FO_UNSUPPORTED, "%s is not supported for this type", names[self->rule]);
}

fo_folding fo_total_folding(const fo_total *total, fo_region *region, const fo_batch *batch) {
    const fold *self = total->details;
    return (fo_folding){
        .rule = self->rule,
        .inputs = fo_total_upload_inputs(total, region, batch),
        .input_count = (int32_t)total->input_count,
        .merges = total->merges,
        .skips_empty = self->skips_empty,
        .with_nulls = total->with_nulls,
        .higher_moments = total->column_count > 3,
        .greatest = self->rep == FO_I32 ? INT32_MAX : INT64_MAX,
    };
}

static void add_folds(fo_total *total, fo_stream *stream, const fo_batch *batch,
                      const uint32_t *groups) {
    fo_region *scratch = fo_region_new(stream);
    fo_fold_pieces_args args = {
        .how = fo_total_folding(total, scratch, batch),
        .rows = batch->rows,
        .groups = groups,
        .piece_rows = SMALLEST_PIECE,
        .state = total->state,
    };
    int64_t pieces = 0;
    if (stream->device->is_gpu) {
        /* Neither folding a piece nor merging them all takes more steps than the rows' root. */
        while (args.piece_rows * args.piece_rows < batch->rows) args.piece_rows *= 2;
        pieces = batch->rows / args.piece_rows + 1;
        args.pieces = FO_ZEROS(scratch, fo_fold, pieces);
        if (groups)
            args.order = fo_rows_by_group(stream, scratch, groups, batch->rows, total->capacity);
    }
    fo_stream_launch_builtin(stream, &fo_fold_pieces, batch->rows, &args);
    fo_stream_launch_builtin(stream, &fo_merge_pieces, pieces, &args);
    fo_region_release(scratch);
}

static void finish_fold(fo_total *total, fo_stream *stream, fo_batch *result, fo_column *out) {
    const fold *self = total->details;
    for (size_t c = 0; c < total->column_count; c++) {
        out[c] = fo_column_alloc(result->region, self->rep, result->rows,
                                 self->rule > FO_FOLD_COMOMENTS);
        FO_LAUNCH(stream, fo_finish_folds, result->rows, total->state, result->rows, (int32_t)c,
                  out[c], self->rule == FO_FOLD_CHECKED_SUM);
    }
}

const fo_total_kind fo_fold_total = {parse_fold, add_folds, finish_fold, NULL, NULL, sizeof(fold)};
