/* runs.h: sorted runs that have been spilled, and their stable merge.
 *
 * A run is cut into blocks, and the keys of each block's first row, its fence, stay in memory.
 * Blocks are read back in the order of their fences. All rows up to the next fence have then been
 * read, so the device's own sort can merge them, and what is left over is less than a block of
 * each run. */
#ifndef FO_EXEC_RUNS_H
#define FO_EXEC_RUNS_H

#include "column/pile.h"
#include "column/spill.h"
#include "exec/order.h"

typedef struct fo_runs {
    int32_t count;
    fo_order order, fence_order; /* each row has one more column and key: the number of its run */
    fo_spill spill;
    fo_buf extents;
    fo_pile new_fences;

    fo_batch *fences, *left_over;
    uint32_t *turns; /* on the host: the numbers of the blocks, in the order of their fences */
    int64_t blocks_read;
} fo_runs;

fo_status fo_runs_open(fo_operator *op, const fo_schema *schema, const fo_order *order,
                       fo_runs *out, fo_error *err);
void fo_runs_add(fo_runs *runs, fo_stream *stream, const fo_batch *batch, const uint32_t *sorted);
/* The next rows in order, which may be none. NULL after the last. */
fo_batch *fo_runs_merge(fo_runs *runs, fo_stream *stream);
void fo_runs_release(fo_runs *runs);

#endif
