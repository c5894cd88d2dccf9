#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool fo_file_write(int file, fo_bytes bytes) {
    for (size_t done = 0; done < bytes.len;) {
        ssize_t wrote = write(file, bytes.data + done, bytes.len - done);
        if (wrote < 0 && errno != EINTR) return false;
        if (wrote > 0) done += (size_t)wrote;
    }
    return true;
}

bool fo_file_save(int folder, const char *path, fo_bytes bytes) {
    int file = openat(folder, path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0) return false;
    bool written = fo_file_write(file, bytes);
    return close(file) == 0 && written;
}

bool fo_file_load(int folder, const char *path, fo_buf *out) {
    int file = openat(folder, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return false;
    struct stat facts;
    void *bytes = fstat(file, &facts) == 0 ? fo_buf_extend(out, (size_t)facts.st_size) : NULL;
    bool whole = bytes && read(file, bytes, (size_t)facts.st_size) == facts.st_size;
    close(file);
    return whole;
}
