#include "column/pile.h"

#include "column/concat.h"

size_t fo_pile_count(const fo_pile *pile) { return pile->parts.len / sizeof(fo_batch *); }

fo_batch *fo_pile_part(const fo_pile *pile, size_t index) {
    return ((fo_batch **)pile->parts.data)[index];
}

void fo_pile_add(fo_pile *pile, fo_stream *stream, fo_batch *batch) {
    if (!batch) return;
    pile->rows += batch->rows;
    pile->bytes += fo_region_bytes(batch->region);
    fo_buf_append(&pile->parts, (const void *)&batch, sizeof(fo_batch *));
    if (!pile->parts.failed) return;
    fo_batch_release(batch);
    fo_stream_out_of_host_memory(stream);
}

fo_batch *fo_pile_take(fo_pile *pile, fo_stream *stream) {
    fo_batch *whole =
        pile->rows ? fo_concat_batches(stream, (fo_batch **)pile->parts.data, fo_pile_count(pile))
                   : NULL;
    fo_pile_release(pile);
    return whole;
}

void fo_pile_release(fo_pile *pile) {
    for (size_t p = 0; p < fo_pile_count(pile); p++) fo_batch_release(fo_pile_part(pile, p));
    fo_buf_release(&pile->parts);
    pile->rows = pile->bytes = 0;
}
