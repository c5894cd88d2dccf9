/* calls.h: questions that executors ask each other over UCX, each answered by one crate.
 *
 * A process has one switchboard. Its thread alone drives the link, and other threads work out the
 * answers. A message without the application's secret is dropped unread. */
#ifndef FO_SHUFFLE_CALLS_H
#define FO_SHUFFLE_CALLS_H

#include "shuffle/crate.h"
#include "shuffle/pieces.h"

enum { FO_SECRET_BYTES = 32 };

typedef struct fo_answer {
    fo_error error;
    fo_place next;
    fo_crate *crate; /* may be NULL */
} fo_answer;

/* `on_card` says whether the crate may be on the card. */
typedef void fo_answerer(fo_bytes question, bool on_card, fo_answer *out);

typedef struct fo_switchboard_options {
    fo_device *device;
    const char *host; /* the IP address to listen on */
    uint8_t secret[FO_SECRET_BYTES];
    int64_t patience_nanos; /* after which a peer that has not answered is taken for lost */
    fo_answerer *answerer;
} fo_switchboard_options;

/* Appends the address by which peers reach this process. */
fo_status fo_switchboard_start(fo_switchboard_options options, fo_buf *address, fo_error *err);
/* Fails the calls that are waiting. Does nothing unless it has started. */
void fo_switchboard_stop(void);

typedef struct fo_call fo_call;

/* The crate arrives on `device` if UCX can put it there, and otherwise on the host. */
fo_status fo_call_start(fo_bytes peer, fo_bytes question, fo_device *device, fo_call **out,
                        fo_error *err);
/* Waits a moment for the answer, which lives as long as the call. NULL if there is none yet. */
const fo_answer *fo_call_await(fo_call *call);
void fo_call_end(fo_call *call); /* at any time; accepts NULL */

#endif
