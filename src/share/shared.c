#include "share/shared.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static fo_status new_shared(fo_bytes ticket, fo_shared **out, fo_error *err) {
    fo_shared *shared = calloc(1, sizeof *shared + ticket.len);
    if (!shared) return fo_fail(err, FO_NO_MEMORY, "no memory for a shared batch");
    shared->users = 1;
    shared->ticket = memcpy(shared + 1, ticket.data, ticket.len);
    *out = shared;
    return FO_OK;
}

static fo_status map(fo_shared *shared, fo_error *err) {
    const fo_ticket *ticket = shared->ticket;
    int file;
    FO_TRY(fo_offer_take(ticket->voucher, &file, err));
    fo_status status = fo_mapping_open(file, ticket->is_on_card, (size_t)ticket->memory_size,
                                       &shared->mapping, err);
    close(file);
    return status;
}

fo_status fo_shared_open(fo_bytes ticket, fo_shared **out, fo_error *err) {
    if (ticket.len < sizeof(fo_ticket) || fo_load64(ticket.data) != ticket.len)
        return fo_fail(err, FO_INVALID, "this is no ticket for a shared batch");
    FO_TRY(new_shared(ticket, out, err));
    fo_status status = map(*out, err);
    if (status != FO_OK) fo_shared_close(*out);
    return status;
}

fo_status fo_shared_download(const fo_shared *on_card, fo_shared **out, fo_error *err) {
    fo_bytes ticket = {(const uint8_t *)on_card->ticket, (size_t)on_card->ticket->ticket_size};
    FO_TRY(new_shared(ticket, out, err));
    int file;
    fo_status status =
        fo_mapping_new(FO_ON_HOST, on_card->mapping.size, &(*out)->mapping, &file, err);
    if (status == FO_OK) {
        close(file);
        status = fo_card_download(on_card->mapping.card, (*out)->mapping.address,
                                  on_card->mapping.address, on_card->mapping.size, err);
    }
    if (status != FO_OK) fo_shared_close(*out);
    return status;
}

void fo_shared_close(fo_shared *shared) {
    if (--shared->users > 0) return;
    fo_mapping_close(&shared->mapping, true);
    free(shared);
}

static const fo_array_node *after(const fo_array_node *node) {
    for (int64_t left = 1; left > 0; node++) left += node->child_count - 1;
    return node;
}

const fo_array_node *fo_shared_column(const fo_shared *shared, int64_t column) {
    const fo_array_node *node = shared->ticket->nodes + 1;
    while (column-- > 0) node = after(node);
    return node;
}

const fo_array_node *fo_numbers_of(const fo_array_node *column) {
    return column + column->child_count;
}

/* What one array points to. A consumer may move a child out, so each is a user of its own. */
typedef struct array_parts {
    fo_shared *shared;
    const void *buffers[3];
    fo_arrow_array *children[]; /* followed by those arrays */
} array_parts;

static void release_array(fo_arrow_array *array) {
    array_parts *parts = array->owner;
    for (int64_t c = 0; c < array->child_count; c++)
        if (parts->children[c]->release) parts->children[c]->release(parts->children[c]);
    fo_shared_close(parts->shared);
    free(parts);
    array->release = NULL;
}

static bool export_node(fo_shared *shared, const fo_array_node *node, fo_arrow_array *out) {
    size_t count = (size_t)node->child_count;
    array_parts *parts =
        calloc(1, sizeof *parts + count * (sizeof(fo_arrow_array *) + sizeof *out));
    if (!parts) return false;
    parts->shared = shared;
    shared->users++;
    for (int64_t b = 0; b < node->buffer_count; b++)
        if (node->buffers[b] != FO_NO_BUFFER)
            parts->buffers[b] = shared->mapping.address + node->buffers[b];
    *out = (fo_arrow_array){
        node->length,   node->null_count, 0,    node->buffer_count, node->child_count,
        parts->buffers, parts->children,  NULL, release_array,      parts};
    bool is_whole = true;
    const fo_array_node *child = node + 1;
    for (size_t c = 0; c < count; c++, child = after(child)) {
        parts->children[c] = (fo_arrow_array *)(void *)(parts->children + count) + c;
        is_whole = is_whole && export_node(shared, child, parts->children[c]);
    }
    if (!is_whole) release_array(out);
    return is_whole;
}

bool fo_shared_export(fo_shared *shared, int64_t column, fo_arrow_device_array *out) {
    int card = shared->mapping.card;
    *out = (fo_arrow_device_array){
        .device_id = card, .device_type = card == FO_ON_HOST ? FO_DEVICE_CPU : FO_DEVICE_CUDA};
    return export_node(
        shared, column < 0 ? shared->ticket->nodes : fo_shared_column(shared, column), &out->array);
}

static void release_tensor(fo_tensor *tensor) {
    fo_shared_close(tensor->owner);
    free(tensor);
}

fo_tensor *fo_shared_tensor(fo_shared *shared, int64_t column, int type_code, int bits) {
    const fo_array_node *node = fo_shared_column(shared, column), *numbers = fo_numbers_of(node);
    fo_tensor *tensor = malloc(sizeof *tensor + 2 * sizeof *tensor->shape);
    if (!tensor) return NULL;
    int card = shared->mapping.card;
    *tensor = (fo_tensor){.data = shared->mapping.address + numbers->buffers[1],
                          .device_type = card == FO_ON_HOST ? FO_DEVICE_CPU : FO_DEVICE_CUDA,
                          .device_id = FO_MAX(card, 0),
                          .dimensions = numbers == node ? 1 : 2,
                          .type_code = (uint8_t)type_code,
                          .bits = (uint8_t)bits,
                          .lanes = 1,
                          .shape = (int64_t *)(tensor + 1),
                          .owner = shared,
                          .release = release_tensor};
    tensor->shape[0] = node->length;
    tensor->shape[1] = numbers->length / node->length;
    shared->users++;
    return tensor;
}
