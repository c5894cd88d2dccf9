/* share.c: the operator that copies each batch, in Arrow's layout, into memory that another process
 * can map, and gives a ticket for it; see docs/ml.md. */
#include "column/gather.h"
#include "column/pile.h"
#include "share/arrow.h"
#include "share/matrix.h"

typedef struct field {
    size_t column;
    fo_matrix matrix; /* if it has features */
} field;

typedef struct share {
    fo_operator op;
    fo_schema schema;
    field *fields;
    size_t field_count;
    int64_t owner;
    bool to_host;
    fo_pile small; /* each mapping takes a descriptor and whole pages */
    fo_buf ticket;
} share;

static fo_status open_share(fo_operator *op, const fo_node *description, fo_error *err) {
    share *self = (share *)op;
    const fo_node *fields = fo_node_find(description, "fields");
    FO_TRY(fo_schema_parse(op, description, &self->schema, err));
    FO_EACH_NODE (type, self->schema.types) FO_TRY(fo_arrow_check(type, err));
    self->owner = fo_node_int(fo_node_value(description, "owner"), 0);
    self->to_host = fo_node_find(description, "host") != NULL;
    self->fields = FO_NEW(&op->arena, field, fo_node_arity(fields));
    if (!self->fields) return fo_fail(err, FO_NO_MEMORY, "no memory to share batches");
    FO_EACH_NODE (node, fields) {
        field *next = &self->fields[self->field_count++];
        FO_TRY(fo_node_is(node, "matrix")
                   ? fo_matrix_parse(&self->schema, node, &next->matrix, err)
                   : fo_schema_column(&self->schema, node, &next->column, err));
    }
    return FO_OK;
}

/* Gives the ticket's `widths`. */
static uint64_t lay_out(share *self, const fo_batch *batch, fo_arrow_layout *layout) {
    uint64_t widths = 0;
    fo_arrow_add_parent(layout, batch->rows, (int64_t)self->field_count);
    for (field *f = self->fields; f < self->fields + self->field_count; f++) {
        if (f->matrix.features) {
            fo_column values = fo_matrix_fill(&f->matrix, layout->region, batch);
            fo_arrow_add_parent(layout, batch->rows, 1);
            fo_arrow_add_values(layout, values, batch->rows * f->matrix.width);
            widths = widths * 31 + f->matrix.widths;
        } else {
            fo_arrow_add(layout, fo_node_at(self->schema.types, f->column + 1),
                         batch->columns[f->column], batch->rows);
        }
    }
    return widths;
}

static fo_status give_ticket(share *self, fo_batch *batch, fo_event *event, fo_error *err) {
    fo_stream *stream = self->op.stream;
    fo_arrow_layout layout = {.region = fo_region_new(stream)};
    uint64_t widths = batch && layout.region ? lay_out(self, batch, &layout) : 0;
    fo_status status = fo_stream_check(stream, err);
    if (status == FO_OK)
        status = fo_arrow_offer(&layout, (fo_ticket){.widths = widths}, self->owner, self->to_host,
                                &self->ticket, err);
    self->op.out =
        (fo_parcel){.bytes = fo_buf_bytes(&self->ticket), .count = batch ? batch->rows : 0};
    *event = FO_EVENT_OUTPUT;
    fo_arrow_layout_release(&layout);
    fo_batch_release(batch);
    fo_stream_leave(stream);
    return status;
}

static fo_status step_share(fo_operator *op, fo_event *event, fo_error *err) {
    share *self = (share *)op;
    int64_t enough = op->stream->device->batch_rows / 8;
    if (op->has_input)
        fo_pile_add(&self->small, op->stream,
                    self->small.rows + op->in.count >= enough
                        ? fo_batch_retain(op->in.batch)
                        : fo_batch_clone(op->stream, op->in.batch));
    bool is_full =
        self->small.rows >= enough || self->small.bytes >= op->stream->device->batch_bytes;
    if (self->small.rows == 0 || !(is_full || op->input_ended)) return fo_operator_await(op, event);
    return give_ticket(self, fo_pile_take(&self->small, op->stream), event, err);
}

static void close_share(fo_operator *op) {
    fo_pile_release(&((share *)op)->small);
    fo_buf_release(&((share *)op)->ticket);
}

const fo_operator_kind fo_share_operator = {"share", sizeof(share), open_share, step_share,
                                            close_share};
