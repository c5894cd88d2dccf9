/* shared_batches.h: the entry points of a process that reads shared batches; see docs/ml.md. */
#ifndef FLASHOVER_SHARED_BATCHES_H
#define FLASHOVER_SHARED_BATCHES_H

#include "api/flashover.h"

typedef struct fo_shared fo_shared;

/* Frees this owner's batches and answers that nobody has opened. */
FO_API void fo_batches_withdraw(int64_t owner);

/* Maps the batch of a ticket. Only one call for each ticket succeeds. */
FO_API int fo_batch_open(const uint8_t *ticket, size_t size, fo_shared **out, fo_report *report);
FO_API int fo_batch_download(const fo_shared *on_card, fo_shared **out, fo_report *report);
FO_API void fo_batch_close(fo_shared *batch);

typedef struct fo_batch_facts {
    int64_t rows, bytes, card; /* the card is -1 on the host */
    uint64_t widths;           /* equal in batches whose matrices have the same shape of row */
} fo_batch_facts;

typedef struct fo_column_facts {
    int64_t null_count;
    int64_t value_count; /* this and the next are for numbers and matrices */
    const void *values;
} fo_column_facts;

FO_API fo_batch_facts fo_batch_describe(const fo_shared *batch);
FO_API fo_column_facts fo_batch_describe_column(const fo_shared *batch, int64_t column);

/* Fills in an ArrowDeviceArray. */
FO_API int fo_batch_to_arrow(fo_shared *batch, void *out, fo_report *report);

/* Calls the `release` of an ArrowDeviceArray, unless it has been moved or released. */
FO_API void fo_array_release(void *array);

/* Each reports the ticket by which a `columnar` operator takes a copy of an ArrowDeviceArray or a
 * DLManagedTensor; see share/answer.h. */
FO_API int fo_array_offer(const void *array, int bits, int64_t rows, int64_t owner,
                          fo_report *report);
FO_API int fo_tensor_offer(const void *tensor, int type_code, int bits, int64_t rows, int64_t owner,
                           fo_report *report);

/* For ctypes.PyDLL: these give a new PyCapsule of an ArrowDeviceArray or a DLManagedTensor, or NULL
 * with Python's error set. */
FO_API void *fo_batch_arrow_capsule(fo_shared *batch, int64_t column); /* -1 for all */
FO_API void *fo_batch_tensor_capsule(fo_shared *batch, int64_t column, int type_code, int bits);

#endif
