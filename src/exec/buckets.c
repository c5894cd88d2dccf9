#include "exec/buckets.h"

#include "column/gather.h"
#include "column/prefix.h"
#include "exec/groups.h"

enum { FAN_BITS = 5, FAN = 1 << FAN_BITS };

fo_buckets fo_buckets_of(const fo_schema *schema, const size_t *keys, size_t key_count) {
    return (fo_buckets){keys, key_count,
                        .spill.reader = {.reps = schema->reps, .column_count = schema->count}};
}

static fo_bucket *top(const fo_buckets *buckets, size_t count) {
    return (fo_bucket *)(void *)(buckets->waiting.data + buckets->waiting.len) - count;
}

void fo_buckets_split(fo_buckets *buckets, fo_stream *stream) {
    fo_bucket *added = fo_buf_extend(&buckets->waiting, FAN * sizeof *added);
    if (!added) fo_stream_out_of_host_memory(stream);
    for (int b = 0; added && b < FAN; b++)
        added[b] = (fo_bucket){.depth = buckets->current.depth + 1};
}

void fo_buckets_add(fo_buckets *buckets, fo_stream *stream, const fo_batch *batch) {
    fo_batch *keys = batch ? fo_batch_pick(stream, batch, buckets->keys, buckets->key_count) : NULL;
    if (!keys) return;
    fo_bucket *filling = top(buckets, FAN);
    int64_t ends[FAN];
    const uint32_t *shares = fo_groups_share(stream, keys->region, keys, filling->depth, FAN_BITS);
    const uint32_t *rows = fo_bucket_rows(stream, keys->region, shares, batch->rows, FAN, ends);
    fo_batch *arranged = fo_batch_gather(stream, batch, rows, batch->rows);
    fo_outgoing outgoing = fo_spill_prepare(&buckets->spill, keys->region, arranged);
    fo_batch_release(arranged);
    for (int64_t b = 0, row = 0; b < FAN; b++)
        while (row < ends[b])
            row += fo_spill_write(&buckets->spill, stream, outgoing, row, ends[b],
                                  &filling[b].extents);
    fo_batch_release(keys);
}

bool fo_buckets_next(fo_buckets *buckets) {
    if (buckets->waiting.len == 0) return false;
    fo_buf_release(&buckets->current.extents);
    buckets->current = *top(buckets, 1);
    buckets->waiting.len -= sizeof(fo_bucket);
    buckets->extents_read = 0;
    return true;
}

fo_batch *fo_buckets_read(fo_buckets *buckets, fo_stream *stream) {
    const fo_extent *extents = (const void *)buckets->current.extents.data;
    size_t count = buckets->current.extents.len / sizeof *extents;
    while (buckets->extents_read < count && !fo_spill_has_batch(&buckets->spill, stream))
        fo_spill_read(&buckets->spill, stream, extents[buckets->extents_read++]);
    return fo_spill_take(&buckets->spill, stream);
}

void fo_buckets_release(fo_buckets *buckets) {
    while (fo_buckets_next(buckets)) continue;
    fo_buf_release(&buckets->current.extents);
    fo_buf_release(&buckets->waiting);
    fo_spill_close(&buckets->spill);
}
