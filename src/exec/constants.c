/* constants.c: the operator that adds columns of one value, such as a file's partition. */
#include "exec/operator.h"
#include "formats/parquet/repeat.h"

typedef struct constants {
    fo_operator op;
    fo_field_tree tree;
    fo_batch *repeated; /* which every batch shares */
} constants;

static fo_status open_constants(fo_operator *op, const fo_node *description, fo_error *err) {
    return fo_field_tree_parse(fo_node_find(description, "columns"), &op->arena,
                               &((constants *)op)->tree, err);
}

static fo_status step_constants(fo_operator *op, fo_event *event, fo_error *err) {
    constants *self = (constants *)op;
    if (!op->has_input) return fo_operator_await(op, event);
    const fo_batch *input = op->in.batch;
    fo_batch *wider = fo_batch_widen(op->stream, input, self->tree.field_count);
    if (wider)
        fo_fields_repeat(&self->tree, &self->repeated, wider, &wider->columns[input->column_count]);
    return fo_operator_emit(op, wider, event, err);
}

static void close_constants(fo_operator *op) { fo_batch_release(((constants *)op)->repeated); }

const fo_operator_kind fo_constants_operator = {"constants", sizeof(constants), open_constants,
                                                step_constants, close_constants};
