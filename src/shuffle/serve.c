#include "shuffle/serve.h"

#include <string.h>

static fo_status pack_next(fo_pieces *pieces, const fo_question *question, bool on_card,
                           fo_crate **out, fo_error *err) {
    fo_device *device = fo_pieces_device(pieces);
    if (!device) return FO_OK;
    fo_stream stream;
    FO_TRY(fo_stream_open(device, &stream, err));
    fo_batch *batch = fo_pieces_take(pieces, &stream, question->most_rows, question->most_bytes);
    *out = fo_crate_pack(&stream, batch, on_card && device->is_gpu);
    fo_batch_release(batch);
    fo_status status = fo_stream_check(&stream, err);
    fo_stream_close(&stream);
    (void)fo_pieces_device(pieces); /* passes what is empty, to spare the reader a question */
    return status;
}

static fo_status answer(const fo_question *question, bool on_card, fo_answer *out, fo_error *err) {
    fo_device *cpu;
    fo_stream borrower;
    FO_TRY(fo_device_get("cpu", &cpu, err));
    FO_TRY(fo_stream_open(cpu, &borrower, err));
    fo_pieces pieces = {question->first, question->end, .next = question->from};
    fo_status status = FO_OK;
    for (int64_t i = 0; status == FO_OK && i < question->output_count; i++)
        status = fo_pieces_add(&pieces, &borrower, question->outputs[i], err);
    if (status == FO_OK) status = pack_next(&pieces, question, on_card, &out->crate, err);
    out->next = pieces.next;
    fo_buf_release(&pieces.outputs);
    fo_stream_close(&borrower);
    return status;
}

void fo_serve(fo_bytes bytes, bool on_card, fo_answer *out) {
    fo_question question = {0};
    if (bytes.len == sizeof question) memcpy(&question, bytes.data, sizeof question);
    bool is_sound = question.most_rows > 0 && question.most_rows <= FO_BATCH_MAX_ROWS &&
                    question.most_bytes > 0 && question.output_count <= FO_MOST_ASKED_OUTPUTS &&
                    question.from.partition >= 0 && question.from.row >= 0;
    out->error.status = is_sound ? answer(&question, on_card, out, &out->error)
                                 : fo_fail(&out->error, FO_INVALID, "a question is damaged");
}
