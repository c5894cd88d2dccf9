/* parquet_scan.h: drives a `parquet` operator over a file in memory. */
#ifndef FO_TESTS_PARQUET_SCAN_H
#define FO_TESTS_PARQUET_SCAN_H

#include "support.h"

typedef struct outcome {
    fo_status status;
    fo_buf rows;
    int64_t batches, largest;
} outcome;

outcome scan_file(fo_stream *stream, const fo_buf *description, const fo_buf *file);
/* The same, as if the device's batches had that size. */
outcome scan_in_batches(fo_stream *stream, const fo_buf *description, const fo_buf *file,
                        int64_t rows, int64_t bytes);

#endif
