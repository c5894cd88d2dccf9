/* fetch.c: the operator at the reduce side of a shuffle whose map output is in this store. */
#include "exec/schema.h"
#include "shuffle/crate.h"
#include "shuffle/pieces.h"

typedef struct fetch {
    fo_operator op;
    fo_schema schema;
    fo_pieces pieces;
} fetch;

static fo_status open_fetch(fo_operator *op, const fo_node *description, fo_error *err) {
    fetch *self = (fetch *)op;
    const fo_node *partitions = fo_node_find(description, "partitions");
    FO_TRY(fo_schema_parse(op, description, &self->schema, err));
    self->pieces.first = fo_node_int(fo_node_at(partitions, 1), 0);
    self->pieces.end = fo_node_int(fo_node_at(partitions, 2), 0);
    FO_EACH_NODE (number, fo_node_find(description, "outputs"))
        FO_TRY(fo_pieces_add(&self->pieces, op->stream, fo_node_int(number, 0), err));
    return FO_OK;
}

/* The map task ran on the other device, so its rows cross in a crate. */
static fo_status bring_pieces(fetch *self, fo_device *device, fo_batch **out, fo_error *err) {
    fo_stream *ours = self->op.stream, theirs;
    FO_TRY(fo_stream_open(device, &theirs, err));
    fo_batch *batch =
        fo_pieces_take(&self->pieces, &theirs, ours->device->batch_rows, ours->device->batch_bytes);
    fo_crate *crate = fo_crate_pack(&theirs, batch, false);
    fo_batch_release(batch);
    fo_status status = fo_stream_check(&theirs, err);
    fo_stream_close(&theirs);
    if (crate) *out = fo_crate_unpack(ours, crate, self->schema.reps, self->schema.count);
    fo_crate_release(crate);
    return status;
}

static fo_status step_fetch(fo_operator *op, fo_event *event, fo_error *err) {
    fetch *self = (fetch *)op;
    fo_device *device = fo_pieces_device(&self->pieces);
    if (!device) {
        fo_stream_leave(op->stream);
        *event = FO_EVENT_DONE;
        return FO_OK;
    }
    fo_stream_enter(op->stream);
    fo_batch *batch = NULL;
    if (device == op->stream->device)
        batch = fo_pieces_take(&self->pieces, op->stream, device->batch_rows, INT64_MAX);
    else
        FO_TRY(bring_pieces(self, device, &batch, err));
    return fo_operator_emit(op, batch, event, err);
}

static void close_fetch(fo_operator *op) { fo_buf_release(&((fetch *)op)->pieces.outputs); }

const fo_operator_kind fo_fetch_operator = {"fetch", sizeof(fetch), open_fetch, step_fetch,
                                            close_fetch};
