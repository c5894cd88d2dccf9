/* A process that pulls from its own store over UCX, as another executor would. */
#include "device/settings.h"
#include "drive.h"
#include "shuffle/serve.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define TYPES "int string"

static fo_buf address;

/* UCX 1.13 keeps some bytes of each endpoint whose peer has gone. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) {
    return "leak:libuct.so";
}

static void start(fo_stream *stream, const char *secret, int64_t patience_millis) {
    fo_switchboard_options options = {stream->device, "127.0.0.1", .answerer = fo_serve,
                                      .patience_nanos = patience_millis * 1000000};
    memcpy(options.secret, secret, strlen(secret));
    fo_error err;
    address.len = 0;
    ASSERT_OK(fo_settings_set("libucp", FO_LIBUCP, &err));
    ASSERT_OK(fo_switchboard_start(options, &address, &err));
}

static int64_t store(fo_stream *stream, const char *rows) {
    fo_operator *op =
        open_operator(stream, "partition", TYPES, "(partitions 3) (carry 2) (given 0) (store)");
    give_rows(op, TYPES, rows);
    assert_int_equal(step(op), FO_EVENT_INPUT);
    fo_operator_end_input(op);
    assert_int_equal(step(op), FO_EVENT_OUTPUT);
    int64_t number = -op->out.tag;
    fo_operator_close(op);
    return number;
}

static fo_operator *open_pull(fo_stream *stream, fo_bytes peer, int64_t number, int times) {
    fo_buf details = {0};
    fo_buf_printf(&details, "(partitions 1 3) (peer \"");
    for (size_t i = 0; i < peer.len; i++) fo_buf_printf(&details, "\\%02x", peer.data[i]);
    fo_buf_printf(&details, "\") (outputs");
    for (int i = 0; i < times; i++) fo_buf_printf(&details, " %lld", (long long)number);
    fo_buf_printf(&details, ")");
    fo_operator *op = open_operator(stream, "pull", TYPES, details.data);
    fo_buf_release(&details);
    return op;
}

/* Prints the rows, or gives the failure. */
static fo_error drain(fo_operator *op, fo_buf *out) {
    fo_error err = {0};
    fo_event event = FO_EVENT_INPUT;
    while (event != FO_EVENT_DONE && fo_operator_step(op, &event, &err) == FO_OK)
        if (event == FO_EVENT_OUTPUT) print_batch(op->stream, op->out.batch, out);
    fo_operator_close(op);
    return err;
}

static void rows_arrive_in_order_however_they_are_cut(void **state) {
    static const struct {
        int64_t batch_rows;
        int outputs;
    } cases[] = {{1, 2}, {2, 3}, {1000, 1}, {1000, FO_MOST_ASKED_OUTPUTS + 1}};
    fo_stream *stream = *state;
    int64_t usual_rows = stream->device->batch_rows;
    start(stream, "secret", 60000);
    int64_t number = store(stream, "2,'fig';0,'no';1,null;2,'';1,'a longer text than the others';");
    for (size_t c = 0; c < FO_COUNT(cases); c++) {
        fo_buf got = {0}, want = {0};
        for (int i = 0; i < cases[c].outputs; i++)
            fo_buf_printf(&want, "1,null;1,'a longer text than the others';2,'fig';2,'';");
        stream->device->batch_rows = cases[c].batch_rows;
        fo_error err =
            drain(open_pull(stream, fo_buf_bytes(&address), number, cases[c].outputs), &got);
        assert_string_equal(err.message, "");
        assert_string_equal(fo_buf_str(&got).data, want.data);
        fo_buf_release(&got);
        fo_buf_release(&want);
    }
    stream->device->batch_rows = usual_rows;
    fo_operator_close(open_pull(stream, fo_buf_bytes(&address), number, 1)); /* a killed task */
    fo_stream_leave(stream);
    fo_switchboard_stop();
    fo_store_clear();
}

static void assert_lost(fo_operator *op, const char *cause) {
    fo_buf got = {0};
    fo_error err = drain(op, &got);
    assert_int_equal(err.status, FO_IO);
    assert_int_equal(got.len, 0);
    if (!strstr(err.message, cause)) fail_msg("%s", err.message);
}

static void what_is_lost_is_named(void **state) {
    fo_stream *stream = *state;
    start(stream, "secret", 60000);
    int64_t number = store(stream, "1,'a';");
    assert_lost(open_pull(stream, fo_buf_bytes(&address), number + 1, 1), "no longer in the store");

    fo_buf gone = address;
    address = (fo_buf){0};
    start(stream, "secret", 300);
    assert_lost(open_pull(stream, fo_buf_bytes(&gone), number, 1), "no answer");

    fo_operator *waiting = open_pull(stream, fo_buf_bytes(&gone), number, 1);
    fo_switchboard_stop();
    assert_lost(waiting, "no answer");
    fo_buf_release(&gone);
    fo_store_clear();
}

/* The server is a child, since a process has one secret. */
static void a_peer_needs_the_secret(void **state) {
    fo_stream *stream = *state;
    int to_parent[2];
    assert_int_equal(pipe(to_parent), 0);
    int64_t number = store(stream, "1,'a';");
    pid_t server = fork();
    if (server == 0) {
        start(stream, "secret", 60000);
        if (write(to_parent[1], address.data, address.len) > 0) sleep(120);
        _exit(1);
    }
    uint8_t bytes[4096];
    fo_bytes peer = {bytes, (size_t)read(to_parent[0], bytes, sizeof bytes)};

    start(stream, "guess", 500);
    assert_lost(open_pull(stream, peer, number, 1), "no answer");
    start(stream, "secret", 60000);
    fo_buf got = {0};
    assert_int_equal(drain(open_pull(stream, peer, number, 1), &got).status, FO_OK);
    assert_string_equal(got.data, "1,'a';");

    kill(server, SIGKILL);
    waitpid(server, NULL, 0);
    start(stream, "secret", 500);
    assert_lost(open_pull(stream, peer, number, 1), "no answer");
    fo_buf_release(&got);
    fo_switchboard_stop();
    fo_store_clear();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_peer_needs_the_secret, open_cpu_stream, close_stream),
        ON_BOTH_DEVICES(rows_arrive_in_order_however_they_are_cut),
        cmocka_unit_test_setup_teardown(what_is_lost_is_named, open_cpu_stream, close_stream),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    fo_buf_release(&address);
    return failed;
}
