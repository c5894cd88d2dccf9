/* offers.h: hands file descriptors to other processes of the same user.
 *
 * A thread, started by the first offer, listens on a socket that has no file. It gives each
 * descriptor once, to whoever has its voucher and runs as this process's user. */
#ifndef FO_SHARE_OFFERS_H
#define FO_SHARE_OFFERS_H

#include "device/pool.h"

typedef struct fo_voucher {
    uint64_t place, secret[2]; /* `place` names the socket */
} fo_voucher;

/* Takes over `file`, and `claim`, which stands until the offer is taken or withdrawn. */
fo_status fo_offer(int file, int64_t owner, fo_claim claim, fo_voucher *out, fo_error *err);
void fo_offers_withdraw(int64_t owner);

/* From any process. The caller closes `file`. */
fo_status fo_offer_take(fo_voucher voucher, int *file, fo_error *err);

#endif
