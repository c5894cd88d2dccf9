/* registers.c: the total behind approximate counts of distinct values. */
#include "exec/totals/kind.h"
#include "exec/totals/registers_kernels.h"

#include <string.h>

enum { LEAST_INDEX_BITS = 4, MOST_INDEX_BITS = 14 };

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
