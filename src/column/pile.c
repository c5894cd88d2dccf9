#include "column/pile.h"

static size_t count_of(const fo_pile *pile) { return pile->parts.len / sizeof(fo_batch *); }

void fo_pile_add(fo_pile *pile, fo_stream *stream, fo_batch *batch) {
    if (!batch) return;
    pile->rows += batch->rows;
    fo_buf_append(&pile->parts, (const void *)&batch, sizeof(fo_batch *));
    if (!pile->parts.failed) return;
    fo_batch_release(batch);
    fo_stream_out_of_host_memory(stream);
}

fo_batch *fo_pile_take(fo_pile *pile, fo_stream *stream) {
    fo_batch *whole =
        pile->rows ? fo_batch_concat(stream, (fo_batch **)pile->parts.data, count_of(pile)) : NULL;
    fo_pile_release(pile);
    return whole;
}

void fo_pile_release(fo_pile *pile) {
    for (size_t p = 0; p < count_of(pile); p++)
        fo_batch_release(((fo_batch **)pile->parts.data)[p]);
    fo_buf_release(&pile->parts);
    pile->rows = 0;
}
