#include "formats/parquet/local_file.h"

#include "base/clock.h"
#include "base/crc32.h"
#include "runtime/bits.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file of checksums is "crc\0", the span, and a CRC-32 of each span: all big-endian. */
enum { SUMS_HEADER = 8, SUM_BYTES = 4, MAX_SPAN = 1 << 14, SUMS_AT_ONCE = 1024 };

static fo_status system_failure(fo_error *err) {
    return fo_fail(err, FO_IO, "the file cannot be read (%s)", strerror(errno));
}

static fo_status read_exactly(int descriptor, int64_t position, uint8_t *to, size_t size,
                              fo_error *err) {
    while (size > 0) {
        int64_t began = fo_clock_nanos();
        ssize_t got = pread(descriptor, to, size, position);
        if (got < 0 && errno == EINTR) continue;
        if (got < 0) return system_failure(err);
        if (got == 0) return fo_fail(err, FO_CORRUPT, "the file or its checksums end too soon");
        fo_thread_time.read_nanos += fo_clock_nanos() - began;
        position += got;
        to += got;
        size -= (size_t)got;
    }
    return FO_OK;
}

static fo_status open_sums(fo_local_file *file, const char *path, fo_error *err) {
    if ((file->sums = open(path, O_RDONLY | O_CLOEXEC)) < 0) return system_failure(err);
    uint8_t header[SUMS_HEADER];
    FO_TRY(read_exactly(file->sums, 0, header, sizeof header, err));
    file->sum_span = __builtin_bswap32(fo_load32(header + 4));
    if (memcmp(header, "crc", 4) != 0 || file->sum_span < 1 || file->sum_span > MAX_SPAN)
        return fo_fail(err, FO_UNSUPPORTED, "its checksums are of an unknown kind");
    return FO_OK;
}

fo_status fo_local_file_open(fo_local_file *file, const char *path, const char *checksums,
                             fo_error *err) {
    *file = (fo_local_file){.is_open = true, .data = open(path, O_RDONLY | O_CLOEXEC), .sums = -1};
    struct stat facts;
    if (file->data < 0 || fstat(file->data, &facts) != 0) return system_failure(err);
    file->size = facts.st_size;
    return checksums ? open_sums(file, checksums, err) : FO_OK;
}

void fo_local_file_close(fo_local_file *file) {
    if (file->is_open && file->data >= 0) close(file->data);
    if (file->is_open && file->sums >= 0) close(file->sums);
    file->is_open = false;
}

/* Checks the spans that touch `read`, which came from `position`. One that sticks out of it is
 * read again. */
static fo_status verify(const fo_local_file *file, int64_t position, fo_bytes read, fo_error *err) {
    int64_t span = file->sum_span, end = position + (int64_t)read.len;
    int64_t first = position / span, count = (end - 1) / span + 1 - first;
    uint8_t sums[SUMS_AT_ONCE][SUM_BYTES], edge[MAX_SPAN];
    for (int64_t i = 0; i < count; i++) {
        if (i % SUMS_AT_ONCE == 0)
            FO_TRY(read_exactly(file->sums, SUMS_HEADER + (first + i) * SUM_BYTES, (uint8_t *)sums,
                                (size_t)FO_MIN(count - i, SUMS_AT_ONCE) * SUM_BYTES, err));
        int64_t start = (first + i) * span, size = FO_MIN(span, FO_MAX(file->size, end) - start);
        bool inside = start >= position && start + size <= end;
        if (!inside) FO_TRY(read_exactly(file->data, start, edge, (size_t)size, err));
        uint32_t sum =
            fo_crc32_of((fo_bytes){inside ? read.data + (start - position) : edge, (size_t)size});
        if (sum != __builtin_bswap32(fo_load32(sums[i % SUMS_AT_ONCE])))
            return fo_fail(err, FO_CORRUPT, "the checksum at byte %lld is wrong", (long long)start);
    }
    return FO_OK;
}

fo_status fo_local_file_read(fo_local_file *file, int64_t position, void *to, size_t size,
                             fo_error *err) {
    FO_TRY(read_exactly(file->data, position, to, size, err));
    file->bytes_read += (int64_t)size;
    return file->sum_span && size ? verify(file, position, (fo_bytes){to, size}, err) : FO_OK;
}

fo_status fo_local_file_peek(const fo_local_file *file, int64_t position, void *to, size_t size,
                             fo_error *err) {
    return read_exactly(file->data, position, to, size, err);
}
