/* kind.h: what each kind of total provides, and what the kinds share. */
#ifndef FO_EXEC_TOTALS_KIND_H
#define FO_EXEC_TOTALS_KIND_H

#include "exec/totals.h"

typedef struct fo_total_kind {
    /* The inputs have been read, and there is one column. Sets `state_size`, and may change the
     * kind to one that suits the input. */
    fo_status (*parse)(fo_total *total, const fo_schema *schema, const fo_node *node,
                       fo_error *err);
    void (*add)(fo_total *total, fo_stream *stream, const fo_batch *batch, const uint32_t *groups);
    /* Writes `out`, a row for each of the result's. The result keeps `region` and `text` alive. */
    void (*finish)(fo_total *total, fo_stream *stream, fo_batch *result, fo_column *out);
    /* For memory outside those two regions; may be NULL. */
    int64_t (*bytes)(const fo_total *total);
    void (*release)(fo_total *total);
    size_t details_size;
} fo_total_kind;

extern const fo_total_kind fo_count_total, fo_sum_total, fo_integer_extreme_total, fo_choice_total,
    fo_fold_total, fo_bloom_total, fo_registers_total, fo_bag_total;

/* Counts rows, or sums the counts in the column `*merged`. */
fo_total fo_total_of_counts(size_t *merged);

static inline fo_column fo_total_input(const fo_total *total, const fo_batch *batch, size_t index) {
    return index < total->input_count ? batch->columns[total->inputs[index]] : (fo_column){0};
}

/* All its inputs, as kernels read them. */
const fo_column *fo_total_upload_inputs(const fo_total *total, fo_region *region,
                                        const fo_batch *batch);

/* The numbers of the rows, group by group, and in their order within each. */
const uint32_t *fo_rows_by_group(fo_stream *stream, fo_region *region, const uint32_t *groups,
                                 int64_t rows, int64_t group_count);

#endif
