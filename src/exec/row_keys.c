/* row_keys.c: the operator that adds the keys by which Spark sorts rows before it deals them round
 * robin, so that a retried task deals them the same way. */
#include "column/rows.h"
#include "exec/operator.h"
#include "exec/partition_kernels.h"

static fo_status step_row_keys(fo_operator *op, fo_event *event, fo_error *err) {
    if (!op->has_input) return fo_operator_await(op, event);
    const fo_batch *input = op->in.batch;
    fo_batch *keyed = fo_batch_widen(op->stream, input, 2);
    if (keyed) {
        fo_column *keys = &keyed->columns[input->column_count];
        keys[0] = fo_column_alloc(keyed->region, FO_I64, input->rows, false);
        keys[1] = fo_column_alloc(keyed->region, FO_TEXT, input->rows, false);
        fo_flat_text rows = fo_rows_flatten(op->stream, keyed->region, input);
        FO_LAUNCH(op->stream, fo_key_rows, input->rows, rows.offsets, rows.bytes, input->rows,
                  keys[0].values, keys[1].values);
    }
    return fo_operator_emit(op, keyed, event, err);
}

const fo_operator_kind fo_row_keys_operator = {"row-keys", sizeof(fo_operator), NULL, step_row_keys,
                                               NULL};
