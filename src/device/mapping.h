/* mapping.h: memory of the host or of a card that another process can map too.
 *
 * It is known by a file descriptor, and lives for as long as any process has that or has it mapped.
 * So it has no name for a stranger to open, and a process that dies leaks nothing. */
#ifndef FO_DEVICE_MAPPING_H
#define FO_DEVICE_MAPPING_H

#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FO_ON_HOST = -1 };

typedef struct fo_mapping {
    uint8_t *address; /* NULL if nothing is mapped */
    size_t size;      /* in whole pages */
    int card;         /* or FO_ON_HOST */
} fo_mapping;

/* At least `size` bytes. The caller closes `file`. */
fo_status fo_mapping_new(int card, size_t size, fo_mapping *out, int *file, fo_error *err);
/* Memory of the host that is not mapped yet. `size` is above zero, and the caller closes `file`. */
fo_status fo_mapping_file_new(size_t size, int *file, fo_error *err);
/* Borrows `file`. `size` is that of the first mapping. */
fo_status fo_mapping_open(int file, bool on_card, size_t size, fo_mapping *out, fo_error *err);
/* With `may_be_in_use`, first waits for all that the process has given the card to do. */
void fo_mapping_close(fo_mapping *mapping, bool may_be_in_use);

/* Copy from a card, or from FO_ON_HOST, to the host or within that device. They wait for all that
 * the process has given the card to do, on whatever stream. */
fo_status fo_card_download(int card, void *to, const void *from, size_t size, fo_error *err);
fo_status fo_card_copy(int card, void *to, const void *from, size_t size, fo_error *err);

#endif
