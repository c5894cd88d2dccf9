#include "share/ticket.h"

fo_status fo_ticket_issue(fo_ticket head, const fo_mapping *mapping, int file, int64_t owner,
                          fo_claim claim, fo_bytes nodes, fo_buf *out, fo_error *err) {
    head.ticket_size = (int64_t)(sizeof head + nodes.len);
    head.memory_size = (int64_t)mapping->size;
    head.is_on_card = mapping->card != FO_ON_HOST;
    FO_TRY(fo_offer(file, owner, claim, &head.voucher, err));
    fo_buf_append(out, &head, sizeof head);
    fo_buf_append(out, nodes.data, nodes.len);
    return out->failed ? fo_fail(err, FO_NO_MEMORY, "no memory for a ticket") : FO_OK;
}
