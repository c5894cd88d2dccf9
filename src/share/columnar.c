/* columnar.c: the operator that has a columnar function, in Python or the JVM, answer each batch.
 * The arguments leave as a ticket, and the answer comes back as one or two. */
#include "exec/rewrite.h"
#include "share/answer.h"
#include "share/arrow.h"

typedef struct columnar {
    fo_operator op;
    fo_rewrite rewrite;
    fo_batch *batch;
    fo_buf ticket;
} columnar;

static int64_t owner_of(const columnar *self) { return (int64_t)(intptr_t)self; }

static const fo_node *type_of(const fo_rewrite *rewrite, size_t argument) {
    return fo_node_at(rewrite->schema.types, rewrite->arguments[argument] + 1);
}

static fo_status open_columnar(fo_operator *op, const fo_node *description, fo_error *err) {
    fo_rewrite *rewrite = &((columnar *)op)->rewrite;
    FO_TRY(fo_rewrite_parse(op, description, rewrite, err));
    for (size_t a = 0; a < rewrite->argument_count; a++)
        FO_TRY(fo_arrow_check(type_of(rewrite, a), err));
    return FO_OK;
}

/* A row with a null argument is not the function's to answer, and a tensor has no nulls. */
static fo_status share_arguments(columnar *self, fo_error *err) {
    const fo_rewrite *rewrite = &self->rewrite;
    fo_stream *stream = self->op.stream;
    fo_arrow_layout layout = {.region = fo_region_new(stream)};
    if (!layout.region) return fo_stream_check(stream, err);
    fo_arrow_add_parent(&layout, self->batch->rows, (int64_t)rewrite->argument_count);
    for (size_t a = 0; a < rewrite->argument_count; a++) {
        fo_column column = self->batch->columns[rewrite->arguments[a]];
        if (!fo_node_is(type_of(rewrite, a), "nested")) column.valid = NULL;
        fo_arrow_add(&layout, type_of(rewrite, a), column, self->batch->rows);
    }
    fo_status status = fo_arrow_offer(&layout, (fo_ticket){0}, owner_of(self), !rewrite->suits_gpu,
                                      &self->ticket, err);
    fo_arrow_layout_release(&layout);
    fo_stream_leave(stream);
    return status;
}

static fo_status take_answer(fo_bytes tickets, fo_batch *both, fo_error *err) {
    const fo_column *added = both->columns + both->column_count - 2;
    FO_TRY(fo_answer_take(&tickets, both->region, added[0], both->rows, err));
    fo_column deferred = {FO_BOOL, added[1].values, NULL};
    return tickets.len ? fo_answer_take(&tickets, both->region, deferred, both->rows, err) : FO_OK;
}

/* No tickets mean that the function has failed. */
static fo_status emit(columnar *self, fo_bytes tickets, fo_event *event, fo_error *err) {
    fo_operator *op = &self->op;
    fo_offers_withdraw(owner_of(self));
    fo_batch *both = fo_rewrite_widen(&self->rewrite, op->stream, self->batch, tickets.len == 0);
    fo_error failure;
    if (both && tickets.len && take_answer(tickets, both, &failure) != FO_OK) {
        fo_rewrite_note_failure(op, both->rows, failure.message);
        fo_batch_release(both);
        both = fo_rewrite_widen(&self->rewrite, op->stream, self->batch, true);
    }
    fo_batch_release(self->batch);
    self->batch = NULL;
    return fo_operator_emit(op, both, event, err);
}

static fo_status step_columnar(fo_operator *op, fo_event *event, fo_error *err) {
    columnar *self = (columnar *)op;
    if (op->last_event == FO_EVENT_REPLAY) return emit(self, op->in.bytes, event, err);
    if (!op->in.batch) return fo_operator_await(op, event);
    self->batch = fo_batch_retain(op->in.batch);
    fo_error failure;
    fo_status status = self->rewrite.suits_cpu || op->stream->device->is_gpu
                           ? share_arguments(self, &failure)
                           : fo_fail(&failure, FO_UNSUPPORTED, "it was not verified on the CPU");
    if (status != FO_OK) {
        fo_rewrite_note_failure(op, self->batch->rows, failure.message);
        return emit(self, (fo_bytes){0}, event, err);
    }
    op->out = (fo_parcel){.bytes = fo_buf_bytes(&self->ticket), .count = self->batch->rows};
    *event = FO_EVENT_REPLAY;
    return FO_OK;
}

static void close_columnar(fo_operator *op) {
    columnar *self = (columnar *)op;
    fo_offers_withdraw(owner_of(self));
    fo_batch_release(self->batch);
    fo_buf_release(&self->ticket);
}

const fo_operator_kind fo_columnar_operator = {"columnar", sizeof(columnar), open_columnar,
                                               step_columnar, close_columnar};
