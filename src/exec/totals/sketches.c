/* sketches.c: Bloom filters and approximate counts. */
#include "exec/totals/kind.h"
#include "exec/totals/sketches_kernels.h"

#include <string.h>

enum { MOST_BLOOM_WORDS = 1 << 27, LEAST_INDEX_BITS = 4, MOST_INDEX_BITS = 14 };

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

typedef struct registers {
    int32_t index_bits, words;
    /* To give the estimate: doubles, the threshold and then as many estimates as biases. */
    fo_str table;
} registers;

static fo_status parse_registers(fo_total *total, const fo_schema *schema, const fo_node *node,
                                 fo_error *err) {
    registers *self = total->details;
    int64_t bits = fo_node_int(fo_node_value(node, "index-bits"), 0);
    if (bits < LEAST_INDEX_BITS || bits > MOST_INDEX_BITS)
        return fo_fail(err, FO_UNSUPPORTED, "approx_count_distinct takes at most %d registers",
                       1 << MOST_INDEX_BITS);
    const fo_node *table = fo_node_value(node, "result");
    *self = (registers){(int32_t)bits, (1 << bits) / FO_REGISTERS_PER_WORD + 1,
                        table ? table->atom : (fo_str){0}};
    total->state_size = (size_t)self->words * sizeof(uint64_t);
    total->column_count = table ? 1 : (size_t)self->words;
    bool fits = total->input_count == (total->merges ? (size_t)self->words : 1) &&
                (!table || self->table.len >= 3 * sizeof(double));
    for (size_t i = 0; i < total->input_count; i++)
        fits &= schema->reps[total->inputs[i]] == FO_I64;
    return fits ? FO_OK : fo_fail(err, FO_INVALID, "registers do not match their inputs");
}

static void add_to_registers(fo_total *total, fo_stream *stream, const fo_batch *batch,
                             const uint32_t *groups) {
    const registers *self = total->details;
    fo_region *scratch = fo_region_new(stream);
    fo_registers_add_args args = {fo_total_upload_inputs(total, scratch, batch),
                                  batch->rows,
                                  groups,
                                  total->state,
                                  self->index_bits,
                                  self->words};
    fo_stream_launch_builtin(stream, total->merges ? &fo_registers_merge : &fo_registers_add,
                             batch->rows, &args);
    fo_region_release(scratch);
}

static void finish_registers(fo_total *total, fo_stream *stream, fo_batch *result, fo_column *out) {
    const registers *self = total->details;
    int64_t groups = result->rows;
    fo_registers_finish_args args = {
        .state = total->state,
        .groups = groups,
        .index_bits = self->index_bits,
        .words = self->words,
        .out = FO_ALLOC(result->region, int64_t, groups *(int64_t)total->column_count),
        .bias_count = (int32_t)(self->table.len / sizeof(double) / 2),
    };
    const double *table = fo_region_upload(result->region, self->table.data, self->table.len);
    if (!args.out || !table) return;
    for (size_t c = 0; c < total->column_count; c++)
        out[c] = (fo_column){FO_I64, args.out + (int64_t)c * groups, NULL};
    if (self->table.len) memcpy(&args.threshold, self->table.data, sizeof args.threshold);
    args.estimates = table + 1;
    args.biases = args.estimates + args.bias_count;
    fo_stream_launch_builtin(
        stream, self->table.len ? &fo_registers_estimate : &fo_registers_finish, groups, &args);
}

const fo_total_kind fo_registers_total = {
    parse_registers, add_to_registers, finish_registers, NULL, NULL, sizeof(registers)};
