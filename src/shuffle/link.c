#include "shuffle/link.h"

#include <stdlib.h>
#include <string.h>

enum { NO_MEMORY = -4, TIMED_OUT = -20 }; /* of ucs_status_t */

typedef struct fo_endpoint {
    struct fo_endpoint *next;
    void *handle;
    fo_ucs_status failure;
    size_t size;
    uint8_t address[];
} endpoint;

static fo_status check(const fo_link *link, fo_ucs_status status, fo_error *err) {
    if (status == 0) return FO_OK;
    return fo_fail(err, FO_DEVICE, "UCX did not start: %s", link->ucp.ucs_status_string(status));
}

static fo_status open_worker(fo_link *link, fo_error *err) {
    const fo_ucp *ucp = &link->ucp;
    fo_ucp_context_options context = {.fields = FO_UCP_CONTEXT_FIELDS,
                                      .features = FO_UCP_ACTIVE_MESSAGES | FO_UCP_WAKE_UP};
    FO_TRY(check(
        link, ucp->ucp_init_version(ucp->major, ucp->minor, &context, NULL, &link->context), err));
    fo_ucp_context_facts facts = {.fields = FO_UCP_CONTEXT_FACTS};
    FO_TRY(check(link, ucp->ucp_context_query(link->context, &facts), err));
    link->moves_cards = facts.memory_types >> FO_UCS_CUDA_MEMORY & 1;
    fo_ucp_worker_options worker = {.fields = FO_UCP_WORKER_FIELDS,
                                    .thread_mode = FO_UCS_SERIALIZED_THREADS};
    FO_TRY(check(link, ucp->ucp_worker_create(link->context, &worker, &link->worker), err));
    return check(link, ucp->ucp_worker_get_efd(link->worker, &link->events), err);
}

fo_status fo_link_open(fo_link *link, const char *host, fo_ucp_handler *const *handlers,
                       unsigned count, fo_error *err) {
    const fo_ucp *ucp = &link->ucp;
    *link = (fo_link){0};
    FO_TRY(fo_ucp_load(host, &link->ucp, err));
    FO_TRY(open_worker(link, err));
    for (unsigned kind = 0; kind < count; kind++) {
        fo_ucp_handler_options options = {FO_UCP_HANDLER_FIELDS, kind, .handler = handlers[kind]};
        FO_TRY(check(link, ucp->ucp_worker_set_am_recv_handler(link->worker, &options), err));
    }
    void *address;
    size_t size;
    FO_TRY(check(link, ucp->ucp_worker_get_address(link->worker, &address, &size), err));
    fo_buf_append(&link->address, address, size);
    ucp->ucp_worker_release_address(link->worker, address);
    return check(link, link->address.failed ? NO_MEMORY : 0, err);
}

void fo_link_close(fo_link *link) {
    for (endpoint *each = link->endpoints; each; each = each->next) each->failure = TIMED_OUT;
    fo_link_disconnect_failed(link);
    if (link->worker) link->ucp.ucp_worker_destroy(link->worker);
    if (link->context) link->ucp.ucp_cleanup(link->context);
    fo_buf_release(&link->address);
    link->worker = link->context = NULL;
}

static endpoint *find(const fo_link *link, fo_bytes peer) {
    endpoint *found = link->endpoints;
    while (found && (found->size != peer.len || memcmp(found->address, peer.data, peer.len) != 0))
        found = found->next;
    return found;
}

static void note_failure(void *failed, void *handle, fo_ucs_status status) {
    ((endpoint *)failed)->failure = status;
}

static endpoint *connect_to(fo_link *link, fo_bytes peer) {
    endpoint *made = calloc(1, sizeof *made + peer.len);
    if (!made) return NULL;
    memcpy(made->address, peer.data, made->size = peer.len);
    fo_ucp_endpoint_options options = {FO_UCP_ENDPOINT_FIELDS, made->address,
                                       FO_UCP_REPORT_PEER_FAILURE, note_failure, .argument = made};
    fo_ucs_status status = link->ucp.ucp_ep_create(link->worker, &options, &made->handle);
    if (status) made->failure = status;
    made->next = link->endpoints;
    return link->endpoints = made;
}

static fo_transfer started(void *result) {
    intptr_t status = (intptr_t)result;
    bool is_request = status > 0 || status < FO_UCS_LAST_ERROR;
    return is_request ? (fo_transfer){result, FO_UCS_IN_PROGRESS}
                      : (fo_transfer){NULL, (fo_ucs_status)status};
}

static fo_transfer send_message(fo_link *link, fo_bytes to, unsigned kind, fo_bytes header,
                                fo_bytes body, fo_ucp_request_options options) {
    endpoint *peer = find(link, to);
    if (!peer) peer = connect_to(link, to);
    if (!peer) return (fo_transfer){NULL, NO_MEMORY};
    if (peer->failure) return (fo_transfer){NULL, peer->failure};
    return started(link->ucp.ucp_am_send_nbx(peer->handle, kind, header.data, header.len, body.data,
                                             body.len, &options));
}

static fo_ucp_request_options options_for(bool on_card, uint32_t flags) {
    return (fo_ucp_request_options){FO_UCP_HAS_FLAGS | FO_UCP_HAS_MEMORY_TYPE, flags,
                                    .memory_type =
                                        on_card ? FO_UCS_CUDA_MEMORY : FO_UCS_HOST_MEMORY};
}

fo_transfer fo_link_send(fo_link *link, fo_bytes to, unsigned kind, fo_bytes header,
                         fo_bytes body) {
    return send_message(link, to, kind, header, body, options_for(false, FO_UCP_SEND_EAGERLY));
}

fo_transfer fo_link_offer(fo_link *link, fo_bytes to, unsigned kind, fo_bytes header,
                          const fo_crate *crate) {
    return send_message(link, to, kind, header, (fo_bytes){crate->bytes, crate->size},
                        options_for(crate->card, FO_UCP_SEND_BY_RENDEZVOUS));
}

fo_transfer fo_link_accept(fo_link *link, void *offer, fo_crate *into) {
    fo_ucp_request_options options = options_for(into->card, 0);
    return started(
        link->ucp.ucp_am_recv_data_nbx(link->worker, offer, into->bytes, into->size, &options));
}

bool fo_link_has_ended(fo_link *link, fo_transfer *transfer) {
    if (!transfer->request) return true;
    transfer->status = link->ucp.ucp_request_check_status(transfer->request);
    if (transfer->status == FO_UCS_IN_PROGRESS) return false;
    link->ucp.ucp_request_free(transfer->request);
    transfer->request = NULL;
    return true;
}

bool fo_link_progress(fo_link *link) {
    return link->ucp.ucp_worker_progress(link->worker) || link->ucp.ucp_worker_arm(link->worker);
}

fo_ucs_status fo_link_failure(const fo_link *link, fo_bytes peer) {
    const endpoint *found = find(link, peer);
    if (!found) return 0;
    return found->failure;
}

void fo_link_give_up_on(fo_link *link, fo_bytes peer) {
    endpoint *found = find(link, peer);
    if (found) found->failure = TIMED_OUT;
}

/* UCX calls no failure handler of an endpoint that is being closed. */
void fo_link_disconnect_failed(fo_link *link) {
    const fo_ucp_request_options at_once = {.fields = FO_UCP_HAS_FLAGS,
                                            .flags = FO_UCP_FORCE_CLOSE};
    for (endpoint **place = &link->endpoints; *place;) {
        endpoint *each = *place;
        if (!each->failure) {
            place = &each->next;
            continue;
        }
        *place = each->next;
        void *closing = each->handle
                            ? started(link->ucp.ucp_ep_close_nbx(each->handle, &at_once)).request
                            : NULL;
        if (closing) link->ucp.ucp_request_free(closing);
        free(each);
    }
}
