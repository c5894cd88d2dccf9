/* spill.h: rows that wait until they are read once: in a card's annex while that has room, and
 * from then on as blocks on disk.
 *
 * A full disk or a damaged block fails the stream. */
#ifndef FO_COLUMN_SPILL_H
#define FO_COLUMN_SPILL_H

#include "column/block.h"
#include "column/pile.h"
#include "device/spill_file.h"

/* An empty one is zero but for its reader's columns. */
typedef struct fo_spill {
    fo_block_reader reader;
    bool is_open;
    int file;
    int64_t size; /* of all that has been written to the file */
    fo_buf block;

    fo_pile annexed;
    fo_buf stretches; /* of those batches, which have been read and not yet taken */
    int64_t stretch_rows, stretch_bytes;
} fo_spill;

/* A batch on its way into a spill. It is in one of the two forms, unless the stream has failed. */
typedef struct fo_outgoing {
    const fo_batch *annexed;
    const fo_block_writer *writer;
} fo_outgoing;

typedef struct fo_extent {
    const fo_batch *annexed; /* if not NULL, `at` is a row of it */
    int64_t at, size, rows;
    uint32_t checksum;
} fo_extent;

/* The result lives as long as `scratch`, and needs nothing more of the batch. */
fo_outgoing fo_spill_prepare(fo_spill *spill, fo_region *scratch, const fo_batch *batch);
/* Appends to `extents` an fo_extent that starts at row `first` and ends at `end`, or sooner if it
 * would be very large. Gives its number of rows, which on failure is all of them. */
int64_t fo_spill_write(fo_spill *spill, fo_stream *stream, fo_outgoing rows, int64_t first,
                       int64_t end, fo_buf *extents);

/* Adds the extent to the next batch. A large block gives its place on the disk back. */
void fo_spill_read(fo_spill *spill, fo_stream *stream, fo_extent extent);
/* Whether enough has been read for a batch, or the stream has failed. */
bool fo_spill_has_batch(const fo_spill *spill, const fo_stream *stream);
/* The rows read since the last call, or NULL if there are none. Extents that were read in the
 * order of their writing keep it. */
fo_batch *fo_spill_take(fo_spill *spill, fo_stream *stream);
void fo_spill_close(fo_spill *spill);

#endif
