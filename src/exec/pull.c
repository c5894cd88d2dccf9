/* pull.c: the operator at the reduce side of a shuffle whose map output is in the store of another
 * executor. The next batch is on its way while this one is used. */
#include "exec/schema.h"
#include "shuffle/serve.h"

enum { LARGEST_CRATE = 30 << 20 };

typedef struct pull {
    fo_operator op;
    fo_schema schema;
    fo_bytes peer;
    fo_question question;
    const fo_node *outputs, *unasked; /* their numbers, and the first after the question's */
    fo_call *call;
} pull;

static fo_status ask_for_more(pull *self, fo_error *err) {
    fo_question *question = &self->question;
    if (question->from.output >= question->output_count) {
        question->from = (fo_place){0};
        for (question->output_count = 0;
             self->unasked && question->output_count < FO_MOST_ASKED_OUTPUTS;
             self->unasked = fo_node_after(self->outputs, self->unasked))
            question->outputs[question->output_count++] = fo_node_int(self->unasked, 0);
    }
    self->call = NULL;
    if (question->output_count == 0) return FO_OK;
    return fo_call_start(self->peer, (fo_bytes){(const uint8_t *)question, sizeof *question},
                         self->op.stream->device, &self->call, err);
}

static fo_status open_pull(fo_operator *op, const fo_node *description, fo_error *err) {
    pull *self = (pull *)op;
    const fo_node *partitions = fo_node_find(description, "partitions"),
                  *peer = fo_node_value(description, "peer");
    FO_TRY(fo_schema_parse(op, description, &self->schema, err));
    if (!peer || !op->stream) return fo_fail(err, FO_INVALID, "there is nobody to pull from");
    if (!peer->atom.len) return fo_fail(err, FO_IO, "UCX is not running on this executor");
    self->peer = (fo_bytes){(const uint8_t *)peer->atom.data, peer->atom.len};
    self->question.first = fo_node_int(fo_node_at(partitions, 1), 0);
    self->question.end = fo_node_int(fo_node_at(partitions, 2), 0);
    self->question.most_rows = op->stream->device->batch_rows;
    self->question.most_bytes = FO_MIN(op->stream->device->batch_bytes, LARGEST_CRATE);
    self->outputs = fo_node_find(description, "outputs");
    self->unasked = fo_node_at(self->outputs, 1);
    return ask_for_more(self, err);
}

static fo_status take(pull *self, const fo_answer *answer, fo_batch **out, fo_error *err) {
    /* Whatever the cause, Spark recovers by running the map tasks again. */
    if (answer->error.status != FO_OK) return fo_fail(err, FO_IO, "%s", answer->error.message);
    fo_call *answered = self->call;
    self->question.from = answer->next;
    fo_status status = ask_for_more(self, err);
    if (status == FO_OK && answer->crate) {
        self->op.metrics[FO_METRIC_BYTES_READ] += (int64_t)answer->crate->size;
        *out =
            fo_crate_unpack(self->op.stream, answer->crate, self->schema.reps, self->schema.count);
    }
    fo_call_end(answered);
    return status;
}

/* An INPUT asks for nothing: it lets the driver see whether its task has been killed. */
static fo_status step_pull(fo_operator *op, fo_event *event, fo_error *err) {
    pull *self = (pull *)op;
    fo_stream_leave(op->stream);
    const fo_answer *answer = self->call ? fo_call_await(self->call) : NULL;
    fo_batch *batch = NULL;
    if (answer) FO_TRY(take(self, answer, &batch, err));
    if (batch) return fo_operator_emit(op, batch, event, err);
    *event = self->call ? FO_EVENT_INPUT : FO_EVENT_DONE;
    return FO_OK;
}

static void close_pull(fo_operator *op) { fo_call_end(((pull *)op)->call); }

const fo_operator_kind fo_pull_operator = {"pull", sizeof(pull), open_pull, step_pull, close_pull};
