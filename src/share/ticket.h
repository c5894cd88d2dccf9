/* ticket.h: all that a reader needs to map one shared batch. Both ends have the same library, so
 * the form has no version. */
#ifndef FO_SHARE_TICKET_H
#define FO_SHARE_TICKET_H

#include "base/str.h"
#include "device/mapping.h"
#include "share/offers.h"

enum { FO_NO_BUFFER = -1 };

/* One of Arrow's arrays. Its children follow it, each with its own. */
typedef struct fo_array_node {
    int64_t length, null_count, child_count, buffer_count;
    int64_t buffers[3]; /* offsets into the memory, or FO_NO_BUFFER */
} fo_array_node;

typedef struct fo_ticket {
    int64_t ticket_size, memory_size;
    uint64_t widths;                  /* a hash of how many values each column gave to a matrix */
    int64_t answer_size, answer_bits; /* its bytes in all, and the bits of each value */
    int64_t is_on_card;
    fo_voucher voucher;
    fo_array_node nodes[]; /* the first is a struct of the columns */
} fo_ticket;

/* Offers the `file` of a mapping, as fo_offer does, and appends its ticket: `head`, filled in. */
fo_status fo_ticket_issue(fo_ticket head, const fo_mapping *mapping, int file, int64_t owner,
                          fo_claim claim, fo_bytes nodes, fo_buf *out, fo_error *err);

#endif
