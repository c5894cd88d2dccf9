#include "shuffle/calls.h"

#include "base/clock.h"
#include "shuffle/link.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

enum { ANSWERING_THREADS = 3, MOMENT_NANOS = 100000000, BUSY_MILLIS = 1, IDLE_MILLIS = 500 };
enum { QUESTION, ANSWER }; /* the kinds of message */

typedef struct envelope {
    uint8_t secret[FO_SECRET_BYTES];
    uint64_t call;
    size_t address_size; /* a question's body starts with the address to answer to */
    fo_error error;
    fo_place next;
} envelope;

/* A call of ours goes through the first four, and one of a peer's through the rest. */
typedef enum stage { TO_ASK, ASKED, ARRIVING, OVER, TO_ANSWER, ANSWERING, TO_SEND, SENT } stage;

struct fo_call {
    struct fo_call *next;
    stage stage;
    bool is_wanted; /* by its task */
    int64_t deadline;
    fo_buf peer, body;
    fo_device *card; /* for a crate that arrives */
    envelope envelope;
    fo_answer answer;
    fo_transfer out, in;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* of all that follows */
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static fo_switchboard_options board;
static fo_link ucx;
static fo_call *calls;
static uint64_t last_call;
static bool is_running;
static pthread_t threads[1 + ANSWERING_THREADS];
static size_t thread_count;

static fo_bytes header_of(const fo_call *call) {
    return (fo_bytes){(const uint8_t *)&call->envelope, sizeof call->envelope};
}

static void destroy(fo_call *call) {
    fo_crate_release(call->answer.crate);
    fo_buf_release(&call->peer);
    fo_buf_release(&call->body);
    free(call);
}

/* The body is `address` and then `question`. NULL if memory runs out. */
static fo_call *add_call(stage first, fo_bytes peer, fo_bytes address, fo_bytes question) {
    fo_call *call = calloc(1, sizeof *call);
    if (!call) return NULL;
    fo_buf_append(&call->peer, peer.data, peer.len);
    fo_buf_append(&call->body, address.data, address.len);
    fo_buf_append(&call->body, question.data, question.len);
    if (call->peer.failed || call->body.failed) {
        destroy(call);
        return NULL;
    }
    call->stage = first;
    call->deadline = fo_clock_nanos() + board.patience_nanos;
    memcpy(call->envelope.secret, board.secret, FO_SECRET_BYTES);
    fo_call **last = &calls;
    while (*last) last = &(*last)->next;
    return *last = call;
}

static void fail(fo_call *call, const char *why) {
    fo_error_set(&call->answer.error, FO_IO, "UCX got no answer from another executor: %s", why);
    call->stage = OVER;
    pthread_cond_broadcast(&changed);
}

/* In a time that does not tell where a wrong secret differs. */
static bool open_envelope(const void *header, size_t size, envelope *out) {
    if (size != sizeof *out) return false;
    memcpy(out, header, size);
    out->error.message[sizeof out->error.message - 1] = '\0';
    uint8_t difference = 0;
    for (size_t i = 0; i < FO_SECRET_BYTES; i++) difference |= out->secret[i] ^ board.secret[i];
    return difference == 0;
}

static fo_ucs_status hear_question(void *unused, const void *header, size_t header_size, void *data,
                                   size_t size, const uint64_t *how) {
    envelope heard;
    if (!open_envelope(header, header_size, &heard) || *how & FO_UCP_ARRIVES_BY_RENDEZVOUS ||
        heard.address_size > size)
        return 0;
    fo_bytes peer = {data, heard.address_size}, question = {peer.data + peer.len, size - peer.len};
    fo_call *call = add_call(TO_ANSWER, peer, (fo_bytes){peer.data, 0}, question);
    if (call) call->envelope.call = heard.call;
    pthread_cond_broadcast(&changed);
    return 0;
}

static fo_ucs_status hear_answer(void *unused, const void *header, size_t header_size, void *offer,
                                 size_t size, const uint64_t *how) {
    envelope heard;
    fo_call *call = open_envelope(header, header_size, &heard) ? calls : NULL;
    while (call && (call->stage != ASKED || call->envelope.call != heard.call)) call = call->next;
    if (!call) return 0;
    call->answer = (fo_answer){heard.error, heard.next, NULL};
    call->stage = ARRIVING;
    if (!(*how & FO_UCP_ARRIVES_BY_RENDEZVOUS)) return 0;
    call->answer.crate = fo_crate_take(call->card, size);
    if (call->answer.crate)
        call->in = fo_link_accept(&ucx, offer, call->answer.crate);
    else
        fail(call, "there is no memory for it");
    return 0;
}

static void send_off(fo_call *call) {
    fo_bytes peer = fo_buf_bytes(&call->peer);
    if (call->stage == TO_ASK) {
        call->stage = ASKED;
        call->out = fo_link_send(&ucx, peer, QUESTION, header_of(call), fo_buf_bytes(&call->body));
    } else if (call->stage == TO_SEND) {
        call->stage = SENT;
        call->envelope.error = call->answer.error;
        call->envelope.next = call->answer.next;
        call->out = call->answer.crate
                        ? fo_link_offer(&ucx, peer, ANSWER, header_of(call), call->answer.crate)
                        : fo_link_send(&ucx, peer, ANSWER, header_of(call), (fo_bytes){0});
    }
}

static fo_ucs_status failure_of(const fo_call *call) {
    if (call->out.status < 0) return call->out.status;
    if (call->in.status < 0) return call->in.status;
    return fo_link_failure(&ucx, fo_buf_bytes(&call->peer));
}

/* True if nothing needs the call any more. */
static bool advance(fo_call *call) {
    bool has_left = fo_link_has_ended(&ucx, &call->out),
         has_arrived = fo_link_has_ended(&ucx, &call->in);
    bool is_waiting = call->stage == ASKED || call->stage == ARRIVING;
    if (call->stage == ARRIVING && has_arrived && call->in.status == 0) {
        call->stage = OVER;
        pthread_cond_broadcast(&changed);
    } else if (is_waiting || !has_left) {
        if (fo_clock_nanos() > call->deadline) fo_link_give_up_on(&ucx, fo_buf_bytes(&call->peer));
        if (is_waiting && failure_of(call)) fail(call, ucx.ucp.ucs_status_string(failure_of(call)));
    }
    return has_left && has_arrived && !call->is_wanted &&
           (call->stage <= OVER || call->stage == SENT);
}

/* Gives the milliseconds for which the thread may then sleep. */
static int take_turn(void) {
    for (fo_call *call = calls; call; call = call->next) send_off(call);
    bool has_more = fo_link_progress(&ucx);
    for (fo_call **place = &calls; *place;) {
        fo_call *call = *place;
        if (advance(call)) {
            *place = call->next;
            destroy(call);
        } else {
            place = &call->next;
        }
    }
    fo_link_disconnect_failed(&ucx);
    /* Not every transport wakes a sleeper when a transfer ends. */
    return has_more ? 0 : calls ? BUSY_MILLIS : IDLE_MILLIS;
}

/* UCX works in the CUDA context of the calling thread. */
static void make_current(fo_device *device) {
    fo_stream stream;
    fo_error met_again_at_first_use;
    if (fo_stream_open(device, &stream, &met_again_at_first_use) != FO_OK) return;
    fo_stream_close(&stream);
}

static void *drive_link(void *unused) {
    make_current(board.device);
    pthread_mutex_lock(&lock);
    while (is_running) {
        int millis = take_turn();
        pthread_mutex_unlock(&lock);
        (void)poll(&(struct pollfd){.fd = ucx.events, .events = POLLIN}, 1, millis);
        pthread_mutex_lock(&lock);
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

static void wake_link(void) {
    if (ucx.worker) (void)ucx.ucp.ucp_worker_signal(ucx.worker);
}

static bool may_use(const fo_device *device) {
    return ucx.moves_cards && device->is_gpu && device == board.device;
}

static void *answer_calls(void *unused) {
    pthread_mutex_lock(&lock);
    while (is_running) {
        fo_call *call = calls;
        while (call && call->stage != TO_ANSWER) call = call->next;
        if (!call) {
            pthread_cond_wait(&changed, &lock);
            continue;
        }
        call->stage = ANSWERING;
        pthread_mutex_unlock(&lock);
        board.answerer(fo_buf_bytes(&call->body), may_use(board.device), &call->answer);
        pthread_mutex_lock(&lock);
        call->stage = TO_SEND;
        wake_link();
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

static fo_status start_threads(fo_error *err) {
    for (is_running = true; thread_count < FO_COUNT(threads); thread_count++)
        if (pthread_create(&threads[thread_count], NULL, thread_count ? answer_calls : drive_link,
                           NULL) != 0)
            return fo_fail(err, FO_NO_MEMORY, "no thread for UCX could start");
    return FO_OK;
}

fo_status fo_switchboard_start(fo_switchboard_options options, fo_buf *address, fo_error *err) {
    fo_ucp_handler *const handlers[] = {[QUESTION] = hear_question, [ANSWER] = hear_answer};
    fo_switchboard_stop();
    make_current(options.device);
    pthread_mutex_lock(&lock);
    board = options;
    fo_status status = fo_link_open(&ucx, options.host, handlers, FO_COUNT(handlers), err);
    if (status == FO_OK) status = start_threads(err);
    if (status == FO_OK) fo_buf_append(address, ucx.address.data, ucx.address.len);
    pthread_mutex_unlock(&lock);
    if (status != FO_OK) fo_switchboard_stop();
    return status;
}

void fo_switchboard_stop(void) {
    pthread_mutex_lock(&lock);
    is_running = false;
    wake_link();
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    while (thread_count) pthread_join(threads[--thread_count], NULL);

    pthread_mutex_lock(&lock);
    if (ucx.context) make_current(board.device);
    fo_link_close(&ucx);
    for (fo_call **place = &calls; *place;) {
        fo_call *call = *place;
        if (call->is_wanted) {
            call->out = call->in = (fo_transfer){0};
            if (call->stage != OVER) fail(call, "this executor is stopping");
            place = &call->next;
        } else {
            *place = call->next;
            destroy(call);
        }
    }
    pthread_mutex_unlock(&lock);
    fo_crates_trim();
}

fo_status fo_call_start(fo_bytes peer, fo_bytes question, fo_device *device, fo_call **out,
                        fo_error *err) {
    pthread_mutex_lock(&lock);
    fo_call *call = *out =
        is_running ? add_call(TO_ASK, peer, fo_buf_bytes(&ucx.address), question) : NULL;
    if (call) {
        call->is_wanted = true;
        call->card = may_use(device) ? device : NULL;
        call->envelope.call = ++last_call;
        call->envelope.address_size = ucx.address.len;
        wake_link();
    }
    pthread_mutex_unlock(&lock);
    return call ? FO_OK : fo_fail(err, FO_IO, "UCX is not running on this executor");
}

const fo_answer *fo_call_await(fo_call *call) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + MOMENT_NANOS) / 1000000000;
    until.tv_nsec = (until.tv_nsec + MOMENT_NANOS) % 1000000000;
    pthread_mutex_lock(&lock);
    while (call->stage != OVER && pthread_cond_timedwait(&changed, &lock, &until) == 0) continue;
    bool is_over = call->stage == OVER;
    pthread_mutex_unlock(&lock);
    return is_over ? &call->answer : NULL;
}

void fo_call_end(fo_call *call) {
    if (!call) return;
    pthread_mutex_lock(&lock);
    call->is_wanted = false;
    pthread_mutex_unlock(&lock);
}
