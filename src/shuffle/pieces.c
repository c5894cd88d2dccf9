#include "shuffle/pieces.h"

#include "column/annexed.h"

typedef struct piece {
    const fo_stored_batch *batch;
    int64_t first, rows;
} piece;

fo_status fo_pieces_add(fo_pieces *pieces, fo_stream *stream, int64_t number, fo_error *err) {
    const fo_stored *output = fo_store_borrow(stream, number);
    if (!output) return fo_fail(err, FO_IO, "a map task's output is no longer in the store");
    if (pieces->first < 0 || pieces->end > output->partitions)
        return fo_fail(err, FO_INVALID, "a map task's output has no such partitions");
    fo_buf_append(&pieces->outputs, (const void *)&output, sizeof(const fo_stored *));
    return pieces->outputs.failed ? fo_fail(err, FO_NO_MEMORY, "no memory to read a shuffle")
                                  : FO_OK;
}

static const fo_stored *current_output(const fo_pieces *pieces) {
    size_t index = (size_t)pieces->next.output;
    return index < pieces->outputs.len / sizeof(const fo_stored *)
               ? ((const fo_stored **)pieces->outputs.data)[index]
               : NULL;
}

/* Moves on to a piece that has rows left, and gives those. */
static piece rest_of_piece(fo_pieces *pieces) {
    fo_place *at = &pieces->next;
    for (const fo_stored *output; (output = current_output(pieces));) {
        int64_t partition = pieces->first + at->partition;
        const fo_stored_batch *batch = fo_stored_batch_at(output, (size_t)at->batch);
        if (partition >= pieces->end) {
            *at = (fo_place){.output = at->output + 1};
        } else if (!batch) {
            *at = (fo_place){.output = at->output, .partition = at->partition + 1};
        } else {
            int64_t first = (partition ? batch->ends[partition - 1] : 0) + at->row;
            if (first < batch->ends[partition])
                return (piece){batch, first, batch->ends[partition] - first};
            at->batch++;
            at->row = 0;
        }
    }
    return (piece){0};
}

fo_device *fo_pieces_device(fo_pieces *pieces) {
    return rest_of_piece(pieces).rows ? current_output(pieces)->device : NULL;
}

fo_batch *fo_pieces_take(fo_pieces *pieces, fo_stream *stream, int64_t most_rows,
                         int64_t most_bytes) {
    fo_buf chosen = {0};
    size_t width = 0;
    int64_t rows = 0, bytes = 0;
    bool is_annexed = false;
    while (rows < most_rows && bytes < most_bytes) {
        piece next = rest_of_piece(pieces);
        if (!next.batch || current_output(pieces)->device != stream->device) break;
        if (next.batch->is_annexed) most_bytes = FO_MIN(most_bytes, stream->device->batch_bytes);
        if (bytes >= most_bytes) break;
        is_annexed |= next.batch->is_annexed;
        int64_t fitting = (most_bytes - bytes - 1) / next.batch->row_bytes + 1;
        next.rows = FO_MIN(next.rows, FO_MIN(fitting, most_rows - rows));
        fo_stretch stretch = {next.batch->columns, next.first, next.rows};
        fo_buf_append(&chosen, &stretch, sizeof stretch);
        width = next.batch->column_count;
        pieces->next.row += next.rows;
        rows += next.rows;
        bytes += next.rows * next.batch->row_bytes;
    }
    if (chosen.failed) fo_stream_out_of_host_memory(stream);
    size_t count = chosen.failed ? 0 : chosen.len / sizeof(fo_stretch);
    const fo_stretch *stretches = (const void *)chosen.data;
    fo_batch *batch = count == 0   ? NULL
                      : is_annexed ? fo_batch_from_annex(stream, width, stretches, count)
                                   : fo_concat_stretches(stream, width, stretches, count);
    fo_buf_release(&chosen);
    return batch;
}
