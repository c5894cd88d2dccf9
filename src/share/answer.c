#include "share/answer.h"

#include "share/arrow_kernels.h"

#include <string.h>
#include <unistd.h>

enum { ALIGNMENT = 16 };

static fo_status find_card(const fo_arrow_device_array *given, int *card, fo_error *err) {
    switch (given->device_type) {
    case FO_DEVICE_CPU:
    case FO_DEVICE_PINNED: *card = FO_ON_HOST; return FO_OK;
    case FO_DEVICE_CUDA:
    case FO_DEVICE_MANAGED: *card = (int)given->device_id; return FO_OK;
    default: return fo_fail(err, FO_UNSUPPORTED, "its result is on neither the host nor a card");
    }
}

/* Of each buffer, from its start: the array's offset travels as leading rows. */
static fo_status measure(const fo_arrow_array *array, int card, int bits, int64_t *sizes,
                         fo_error *err) {
    int64_t count = array->offset + array->length;
    sizes[0] = array->buffers[0] ? (count + 7) / 8 : 0;
    sizes[1] = bits ? (count * bits + 7) / 8 : (count + 1) * (int64_t)sizeof(int32_t);
    int32_t end = 0;
    if (!bits)
        FO_TRY(fo_card_download(card, &end, (const int32_t *)array->buffers[1] + count, sizeof end,
                                err));
    sizes[2] = end;
    return end >= 0 ? FO_OK : fo_fail(err, FO_CORRUPT, "its result has a negative offset");
}

fo_status fo_answer_offer(const fo_arrow_device_array *given, int bits, int64_t rows, int64_t owner,
                          fo_buf *ticket, fo_error *err) {
    const fo_arrow_array *array = &given->array;
    if (array->length != rows)
        return fo_fail(err, FO_INVALID, "it gave %lld values for %lld rows",
                       (long long)array->length, (long long)rows);
    if (array->buffer_count != (bits ? 2 : 3) || array->child_count || array->dictionary ||
        !array->buffers[1])
        return fo_fail(err, FO_INVALID, "its result is not of the UDF's type");
    int card, file;
    int64_t sizes[3], size = 0;
    FO_TRY(find_card(given, &card, err));
    FO_TRY(measure(array, card, bits, sizes, err));
    fo_array_node node = {array->offset + rows, .buffer_count = array->buffer_count};
    for (int b = 0; b < 3; b++) {
        node.buffers[b] = sizes[b] ? size : FO_NO_BUFFER;
        size += b < 2 ? FO_ROUND_UP(sizes[b], ALIGNMENT) : sizes[b];
    }

    fo_mapping mapping;
    FO_TRY(fo_mapping_new(card, (size_t)size, &mapping, &file, err));
    fo_status status = FO_OK;
    for (int b = 0; b < 3 && status == FO_OK; b++)
        if (sizes[b])
            status = fo_card_copy(card, mapping.address + node.buffers[b], array->buffers[b],
                                  (size_t)sizes[b], err);
    fo_mapping_close(&mapping, status != FO_OK);
    if (status != FO_OK) {
        close(file);
        return status;
    }
    fo_ticket head = {.answer_size = size, .answer_bits = bits};
    return fo_ticket_issue(head, &mapping, file, owner, (fo_claim){0},
                           (fo_bytes){(const uint8_t *)&node, sizeof node}, ticket, err);
}

fo_status fo_answer_offer_tensor(const fo_tensor *given, int type_code, int bits, int64_t rows,
                                 int64_t owner, fo_buf *ticket, fo_error *err) {
    if (given->dimensions != 1 || (given->strides && given->strides[0] != 1 && rows > 1))
        return fo_fail(err, FO_INVALID, "its tensor is not contiguous, with one dimension");
    if (given->type_code != type_code || given->bits != bits || given->lanes != 1)
        return fo_fail(err, FO_INVALID, "its tensor does not have the UDF's type of number");
    const void *buffers[] = {NULL, (const uint8_t *)given->data + given->byte_offset};
    fo_arrow_device_array array = {{given->shape[0], .buffer_count = 2, .buffers = buffers},
                                   .device_id = given->device_id,
                                   .device_type = given->device_type};
    return fo_answer_offer(&array, bits, rows, owner, ticket, err);
}

static fo_status open_for(const fo_stream *stream, fo_bytes ticket, fo_shared **out,
                          fo_error *err) {
    fo_shared *shared;
    FO_TRY(fo_shared_open(ticket, &shared, err));
    int card = shared->mapping.card;
    *out = shared;
    if (card == FO_ON_HOST || (stream->device->is_gpu && card == stream->device->card))
        return FO_OK;
    fo_status status = fo_shared_download(shared, out, err);
    fo_shared_close(shared);
    return status;
}

static void read_array(const fo_shared *shared, fo_region *region, fo_column to, int64_t rows) {
    fo_stream *stream = fo_region_stream(region);
    const fo_array_node *node = shared->ticket->nodes;
    int64_t size = shared->ticket->answer_size;
    uint8_t *copy = FO_ALLOC(region, uint8_t, size);
    if (!copy) return;
    (shared->mapping.card == FO_ON_HOST ? fo_stream_upload : fo_stream_copy)(
        stream, copy, shared->mapping.address, (size_t)size);
    bool has_text = node->buffers[2] != FO_NO_BUFFER;
    FO_LAUNCH(stream, fo_read_array, rows, .to = to, .first = node->length - rows, .rows = rows,
              .is_packed = shared->ticket->answer_bits == 1,
              .validity = node->buffers[0] == FO_NO_BUFFER ? NULL : copy + node->buffers[0],
              .values = copy + node->buffers[1], .text = has_text ? copy + node->buffers[2] : NULL,
              .text_size = has_text ? (int32_t)(size - node->buffers[2]) : 0);
    fo_stream_finish(stream);
}

fo_status fo_answer_take(fo_bytes *tickets, fo_region *region, fo_column to, int64_t rows,
                         fo_error *err) {
    size_t size = sizeof(fo_ticket) + sizeof(fo_array_node);
    if (tickets->len < size) return fo_fail(err, FO_INVALID, "this is no ticket for an answer");
    fo_shared *shared;
    FO_TRY(open_for(fo_region_stream(region), (fo_bytes){tickets->data, size}, &shared, err));
    *tickets = (fo_bytes){tickets->data + size, tickets->len - size};
    int64_t bits = shared->ticket->answer_bits;
    bool fits = bits == (to.rep == FO_TEXT ? 0 : 8 * fo_rep_width(to.rep)) ||
                (bits == 1 && to.rep == FO_BOOL);
    fits = fits && shared->ticket->nodes->length >= rows;
    if (fits) read_array(shared, region, to, rows);
    fo_shared_close(shared);
    return fits ? FO_OK : fo_fail(err, FO_INVALID, "its result is not of the UDF's type");
}
