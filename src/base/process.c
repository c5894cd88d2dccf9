#include "base/process.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* posix_spawn, unlike fork, does not copy the page tables of a large JVM. Returns an errno. */
static int spawn(const char *const *argv, int output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int cause = posix_spawnp(child, argv[0], &actions, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static bool read_until_closed(int pipe, int64_t deadline, fo_buf *output) {
    for (int64_t left; (left = deadline - fo_clock_nanos()) > 0;) {
        struct pollfd waiting = {.fd = pipe, .events = POLLIN};
        if (poll(&waiting, 1, (int)(left / 1000000) + 1) <= 0) continue;
        char piece[4096];
        ssize_t size = read(pipe, piece, sizeof piece);
        if (size == 0) return true;
        if (size > 0) fo_buf_append(output, piece, (size_t)size);
    }
    return false;
}

fo_status fo_process_run(const char *const *argv, int seconds, fo_buf *output, fo_error *err) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fo_fail(err, FO_IO, "cannot run %s: %s", argv[0], strerror(errno));
    pid_t child;
    int cause = spawn(argv, ends[1], &child);
    close(ends[1]);
    int64_t deadline = fo_clock_nanos() + seconds * 1000000000LL;
    bool in_time = cause == 0 && read_until_closed(ends[0], deadline, output);
    close(ends[0]);
    if (cause != 0) return fo_fail(err, FO_IO, "cannot run %s: %s", argv[0], strerror(cause));

    if (!in_time) kill(-child, SIGKILL);
    int result = 0;
    while (waitpid(child, &result, 0) < 0 && errno == EINTR) continue;
    if (!in_time) return fo_fail(err, FO_IO, "%s took more than %d seconds", argv[0], seconds);
    if (result != 0) return fo_fail(err, FO_IO, "%s failed: %s", argv[0], fo_buf_str(output).data);
    return FO_OK;
}
