/* local_file.h: reads parts of a file on this machine.
 *
 * Hadoop writes a file of checksums beside each local file, and Spark checks what it reads against
 * it. So do we, or damage that Spark reports would give wrong rows. */
#ifndef FO_FORMATS_PARQUET_LOCAL_FILE_H
#define FO_FORMATS_PARQUET_LOCAL_FILE_H

#include "base/status.h"
#include "base/str.h"

/* Zero is a file that is not open. */
typedef struct fo_local_file {
    bool is_open;
    int data, sums;
    int64_t size;
    int64_t sum_span; /* the bytes that each checksum covers; 0 without checksums */
    int64_t bytes_read;
} fo_local_file;

/* `checksums` is NULL or a path. Close the file even if this fails. */
fo_status fo_local_file_open(fo_local_file *file, const char *path, const char *checksums,
                             fo_error *err);
void fo_local_file_close(fo_local_file *file);

fo_status fo_local_file_read(fo_local_file *file, int64_t position, void *to, size_t size,
                             fo_error *err);
/* For bytes that will be read again: these are neither checked nor counted. */
fo_status fo_local_file_peek(const fo_local_file *file, int64_t position, void *to, size_t size,
                             fo_error *err);

#endif
