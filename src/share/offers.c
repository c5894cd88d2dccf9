#include "share/offers.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 30 };

typedef struct offer {
    struct offer *next;
    fo_voucher voucher;
    int64_t owner;
    int file;
    fo_claim claim;
} offer;

/* A message of one byte, which may carry a descriptor. */
typedef struct envelope {
    struct msghdr message;
    struct iovec part;
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
} envelope;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static offer *offers, **after_last = &offers; /* oldest first, as they are usually taken */
static uint64_t own_place;
static int listener = -1;

static struct cmsghdr *open_envelope(envelope *self) {
    *self = (envelope){.message = {.msg_iov = &self->part,
                                   .msg_iovlen = 1,
                                   .msg_control = self->control,
                                   .msg_controllen = sizeof self->control},
                       .part = {&self->byte, 1}};
    return CMSG_FIRSTHDR(&self->message);
}

static struct sockaddr_un address_of(uint64_t place) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "flashover-%016llx",
                   (unsigned long long)place);
    return address;
}

static bool is_own_user(int connection) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == geteuid() &&
           setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0;
}

static offer *unlink_offer(offer **link) {
    offer *found = *link;
    if (found) *link = found->next;
    if (!*link) after_last = link;
    return found;
}

static void end_offer(offer *ended) {
    close(ended->file);
    fo_claim_release(&ended->claim);
    free(ended);
}

static void answer(int connection) {
    fo_voucher asked;
    if (recv(connection, &asked, sizeof asked, MSG_WAITALL) != sizeof asked) return;
    pthread_mutex_lock(&lock);
    offer **link = &offers;
    while (*link && memcmp(&(*link)->voucher, &asked, sizeof asked) != 0) link = &(*link)->next;
    offer *found = unlink_offer(link);
    pthread_mutex_unlock(&lock);
    if (!found) return;

    envelope reply;
    struct cmsghdr *header = open_envelope(&reply);
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &found->file, sizeof(int));
    (void)sendmsg(connection, &reply.message, MSG_NOSIGNAL);
    end_offer(found);
}

static void *serve(void *unused) {
    for (;;) {
        int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (connection < 0) {
            usleep(10000); /* the process may be out of descriptors for now */
            continue;
        }
        if (is_own_user(connection)) answer(connection);
        close(connection);
    }
    return NULL;
}

static bool fill_randomly(void *to, size_t size) { return getrandom(to, size, 0) == (ssize_t)size; }

static bool start_serving(void) {
    if (!fill_randomly(&own_place, sizeof own_place)) return false;
    struct sockaddr_un address = address_of(own_place);
    pthread_t thread;
    listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0) return false;
    if (bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
        listen(listener, SOMAXCONN) == 0 &&
        (errno = pthread_create(&thread, NULL, serve, NULL)) == 0)
        return pthread_detach(thread) == 0;
    close(listener);
    listener = -1;
    return false;
}

fo_status fo_offer(int file, int64_t owner, fo_claim claim, fo_voucher *out, fo_error *err) {
    offer *added = malloc(sizeof *added);
    pthread_mutex_lock(&lock);
    bool is_made = added && fill_randomly(out, sizeof *out) && (listener >= 0 || start_serving());
    if (is_made) {
        out->place = own_place;
        *added = (offer){NULL, *out, owner, file, claim};
        *after_last = added;
        after_last = &added->next;
    }
    pthread_mutex_unlock(&lock);
    if (is_made) return FO_OK;
    fo_error_set(err, FO_IO, "cannot offer memory to another process: %s", strerror(errno));
    close(file);
    fo_claim_release(&claim);
    free(added);
    return FO_IO;
}

void fo_offers_withdraw(int64_t owner) {
    pthread_mutex_lock(&lock);
    for (offer **link = &offers; *link;) {
        if ((*link)->owner == owner)
            end_offer(unlink_offer(link));
        else
            link = &(*link)->next;
    }
    pthread_mutex_unlock(&lock);
}

static fo_status ask(int connection, fo_voucher voucher, int *file, fo_error *err) {
    struct sockaddr_un address = address_of(voucher.place);
    if (connection < 0 ||
        TEMP_FAILURE_RETRY(connect(connection, (struct sockaddr *)&address, sizeof address)) != 0)
        return fo_fail(err, FO_IO, "cannot reach the executor's memory: %s", strerror(errno));
    envelope reply;
    const struct cmsghdr *header = open_envelope(&reply);
    if (!is_own_user(connection) ||
        send(connection, &voucher, sizeof voucher, MSG_NOSIGNAL) != sizeof voucher ||
        TEMP_FAILURE_RETRY(recvmsg(connection, &reply.message, MSG_CMSG_CLOEXEC)) != 1 ||
        header->cmsg_type != SCM_RIGHTS)
        return fo_fail(err, FO_IO,
                       "the executor no longer offers this batch, or is another user's");
    memcpy(file, CMSG_DATA(header), sizeof *file);
    return FO_OK;
}

fo_status fo_offer_take(fo_voucher voucher, int *file, fo_error *err) {
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    fo_status status = ask(connection, voucher, file, err);
    if (connection >= 0) close(connection);
    return status;
}
