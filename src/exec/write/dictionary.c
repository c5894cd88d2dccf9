#include "exec/write/dictionary.h"

#include "formats/parquet/runs_kernels.h"

/* Pages are tried in rounds that grow, so that little is wasted on a column of distinct values. */
enum { ROUND_GROWTH = 4, MOST_ENTRIES = 1 << 28 };

static uint32_t *look_up(fo_groups *groups, fo_region *region, fo_column values, int64_t count) {
    fo_stream *stream = fo_region_stream(region);
    fo_batch *keys = fo_batch_new(stream, 1, count);
    if (!keys) return NULL;
    keys->columns[0] = fo_column_as_bits(values);
    uint32_t *indices = fo_groups_find(groups, stream, region, keys);
    fo_batch_release(keys);
    return stream->error.status == FO_OK ? indices : NULL;
}

static int64_t plain_bytes(const fo_groups *groups, const fo_draft *page) {
    if (page->stored != FO_STORED_BYTES) return groups->count * page->width;
    return groups->count * 4 + FO_MAX(fo_region_bytes(groups->text) - FO_PADDING, 0);
}

static bool pays(int64_t distinct, int64_t bytes, int64_t values) {
    double index_bytes = (double)(values * fo_bits_needed((uint32_t)distinct - 1)) / 8;
    return (double)bytes + index_bytes < (double)bytes / (double)distinct * (double)values;
}

static bool index_round(fo_dictionary *self, fo_region *region, fo_draft *pages, size_t count,
                        int64_t most_bytes) {
    int64_t values = 0;
    for (size_t p = 0; p < count; p++) values += pages[p].count;
    if (values == 0 && self->count == 0) return false;
    const uint32_t *indices = values ? look_up(&self->groups, region, pages->values, values)
                                     : FO_ALLOC(region, uint32_t, 1);
    int64_t bytes = plain_bytes(&self->groups, pages), distinct = self->groups.count;
    if (!indices || bytes > most_bytes || distinct > MOST_ENTRIES) return false;
    if (self->count == 0 && !pays(distinct, bytes, values)) return false;
    self->count = distinct;
    self->bytes = bytes;
    for (size_t p = 0; p < count; indices += pages[p++].count) pages[p].indices = indices;
    return true;
}

void fo_dictionary_index(fo_dictionary *dictionary, fo_region *region, fo_draft *pages,
                         size_t count, int64_t most_bytes) {
    for (size_t done = 0, round = 1; done < count && !dictionary->is_closed;
         round *= ROUND_GROWTH) {
        size_t taken = FO_MIN(round, count - done);
        dictionary->is_closed = !index_round(dictionary, region, pages + done, taken, most_bytes);
        done += taken;
    }
    if (dictionary->count == 0) fo_groups_release(&dictionary->groups);
}

void fo_dictionary_release(fo_dictionary *dictionary) {
    fo_groups_release(&dictionary->groups);
    *dictionary = (fo_dictionary){0};
}
