/* link.h: a UCX worker and its endpoints, as messages that are sent to an address.
 *
 * One thread uses a link at a time, and its handlers run inside fo_link_progress. */
#ifndef FO_SHUFFLE_LINK_H
#define FO_SHUFFLE_LINK_H

#include "shuffle/crate.h"
#include "shuffle/ucx_api.h"

typedef struct fo_link {
    fo_ucp ucp;
    void *context, *worker;
    int events;       /* a file that can be read when an armed link has work */
    bool moves_cards; /* whether this UCX can send from a card's memory */
    fo_buf address;
    struct fo_endpoint *endpoints;
} fo_link;

/* A message on its way. Zero is one that has arrived. */
typedef struct fo_transfer {
    void *request;
    fo_ucs_status status;
} fo_transfer;

/* A message's kind is the index of its handler. Close the link even if this fails. */
fo_status fo_link_open(fo_link *link, const char *host, fo_ucp_handler *const *handlers,
                       unsigned count, fo_error *err);
/* Abandons the transfers that are left, whose memory must still be there. */
void fo_link_close(fo_link *link);

/* The header and the body or crate must stay as they are until the transfer ends. A handler gets a
 * body's bytes, but only an offer of a crate's. */
fo_transfer fo_link_send(fo_link *link, fo_bytes to, unsigned kind, fo_bytes header, fo_bytes body);
fo_transfer fo_link_offer(fo_link *link, fo_bytes to, unsigned kind, fo_bytes header,
                          const fo_crate *crate);
fo_transfer fo_link_accept(fo_link *link, void *offer, fo_crate *into);
/* Whether it has ended; its `status` is then 0 or a failure. */
bool fo_link_has_ended(fo_link *link, fo_transfer *transfer);

/* Does what there is to do. True if there may be more, and otherwise `events` is armed. */
bool fo_link_progress(fo_link *link);
/* Not 0 once a peer is found to be gone, until it is disconnected and its transfers fail. */
fo_ucs_status fo_link_failure(const fo_link *link, fo_bytes peer);
void fo_link_give_up_on(fo_link *link, fo_bytes peer);
void fo_link_disconnect_failed(fo_link *link);

#endif
