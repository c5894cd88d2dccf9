/* bloom.c: the total that is a Bloom filter. */
#include "exec/totals/bloom_kernels.h"
#include "exec/totals/kind.h"

enum { MOST_BLOOM_WORDS = 1 << 27 };

typedef struct bloom {
    fo_bloom_shape shape;
    bool empty_is_null;
} bloom;

static fo_status parse_bloom(fo_total *total, const fo_schema *schema, const fo_node *node,
                             fo_error *err) {
    int64_t probes = fo_node_int(fo_node_value(node, "probes"), 0);
    int64_t words = fo_node_int(fo_node_value(node, "words"), 0);
    int32_t version = fo_node_int(fo_node_value(node, "version"), 2) == 1 ? 1 : 2;
    fo_rep rep = schema->reps[total->inputs[0]];
    if (probes < 1 || probes > INT32_MAX || words < 1 || words > MOST_BLOOM_WORDS ||
        (rep != FO_TEXT && (total->merges || rep > FO_I64)))
        return fo_fail(err, FO_UNSUPPORTED, "such a Bloom filter is not supported");
    *(bloom *)total->details = (bloom){{version, (int32_t)probes, 0, (int32_t)words},
                                       fo_node_find(node, "result") != NULL};
    total->state_size = FO_BLOOM_HEADER + 8 * (size_t)words;
    return FO_OK;
}

static void add_to_bloom(fo_total *total, fo_stream *stream, const fo_batch *batch,
                         const uint32_t *groups) {
    const bloom *self = total->details;
    fo_bloom_add_args args = {fo_total_input(total, batch, 0), batch->rows, groups, total->state,
                              self->shape};
    fo_stream_launch_builtin(stream, total->merges ? &fo_bloom_merge : &fo_bloom_add,
                             total->merges ? self->shape.words : batch->rows, &args);
}

static void finish_bloom(fo_total *total, fo_stream *stream, fo_batch *result, fo_column *out) {
    const bloom *self = total->details;
    *out = fo_column_alloc(result->region, FO_TEXT, result->rows, self->empty_is_null);
    FO_LAUNCH(stream, fo_bloom_finish, result->rows, *out, result->rows, NULL, total->state,
              self->shape);
}

const fo_total_kind fo_bloom_total = {parse_bloom, add_to_bloom, finish_bloom,
                                      NULL,        NULL,         sizeof(bloom)};
