#include "shuffle/store.h"

#include "column/annexed.h"
#include "column/gather.h"
#include "device/annex.h"

enum { BUCKETS = 1024 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static fo_stored *published[BUCKETS];
static int64_t last_number;
static _Atomic int64_t held_bytes[2]; /* on the CPU and on the card */

fo_store_room fo_store_find_room(const fo_device *device, int64_t limit) {
    if (held_bytes[device->is_gpu] < limit && device->memory_claimed < device->memory_limit / 2)
        return FO_STORE_IN_POOL;
    return limit > 0 && fo_annex_has_room(device) ? FO_STORE_IN_ANNEX : FO_STORE_FULL;
}

fo_stored *fo_stored_new(fo_stream *stream, int64_t partitions) {
    fo_region *region = fo_region_new(stream), *annexed = fo_region_new(stream);
    fo_stored *output = fo_region_host(region, sizeof *output);
    int64_t *sizes = fo_region_host(region, (size_t)partitions * sizeof *sizes);
    if (!output || !sizes || !annexed) {
        fo_region_release(region);
        fo_region_release(annexed);
        return NULL;
    }
    fo_region_send_to_annex(annexed);
    *output = (fo_stored){stream->device, .partitions = partitions, .sizes = sizes,
                          .region = region, .annexed = annexed};
    return output;
}

/* Both give the bytes that they took. */
static int64_t copy_to_pool(fo_stored *output, const fo_batch *batch, const uint32_t *rows,
                            fo_column *copies) {
    fo_region *region = output->region;
    fo_stream *stream = fo_region_stream(region);
    int64_t before = fo_region_bytes(region);
    for (size_t c = 0; c < batch->column_count; c++) {
        fo_column from = batch->columns[c];
        copies[c] = fo_column_alloc(region, from.rep, batch->rows, from.valid);
        if (rows)
            fo_column_gather(stream, copies[c], from, rows, batch->rows);
        else
            fo_column_copy(stream, copies[c], from, batch->rows);
        fo_column_own_text(stream, region, copies[c], batch->rows);
    }
    int64_t taken = fo_region_bytes(region) - before;
    held_bytes[output->device->is_gpu] += taken;
    fo_claim_set(&output->claim, output->device, before + taken);
    return taken;
}

static int64_t copy_to_annex(fo_stored *output, const fo_batch *batch, const uint32_t *rows,
                             fo_column *copies) {
    fo_stream *stream = fo_region_stream(output->annexed);
    int64_t before = fo_region_bytes(output->annexed);
    fo_batch *arranged = rows ? fo_batch_gather(stream, batch, rows, batch->rows) : NULL;
    if (arranged) batch = arranged;
    for (size_t c = 0; c < batch->column_count; c++)
        copies[c] = fo_column_to_annex(output->annexed, batch->columns[c], batch->rows);
    fo_batch_release(arranged);
    return fo_region_bytes(output->annexed) - before;
}

void fo_stored_add(fo_stored *output, fo_store_room room, const fo_batch *batch,
                   const uint32_t *rows, const int64_t *ends) {
    fo_region *region = output->region;
    fo_stream *stream = fo_region_stream(region);
    fo_stored_batch *added =
        fo_region_host(region, sizeof *added + batch->column_count * sizeof(fo_column));
    if (added) added->ends = fo_region_host(region, (size_t)output->partitions * sizeof *ends);
    if (!added || !added->ends) return;

    added->is_annexed = room == FO_STORE_IN_ANNEX;
    int64_t bytes =
        (added->is_annexed ? copy_to_annex : copy_to_pool)(output, batch, rows, added->columns);
    int64_t row_bytes = bytes / batch->rows + 1;
    for (int64_t p = 0; p < output->partitions; p++) {
        added->ends[p] = ends[p];
        output->sizes[p] += (ends[p] - (p ? ends[p - 1] : 0)) * row_bytes;
    }
    output->rows += batch->rows;
    added->column_count = batch->column_count;
    added->row_bytes = row_bytes;
    fo_buf_append(&output->batches, (const void *)&added, sizeof(fo_stored_batch *));
    if (output->batches.failed) fo_stream_out_of_host_memory(stream);
}

const fo_stored_batch *fo_stored_batch_at(const fo_stored *output, size_t index) {
    size_t count = output->batches.len / sizeof(fo_stored_batch *);
    return index < count ? ((fo_stored_batch **)output->batches.data)[index] : NULL;
}

void fo_stored_discard(fo_stored *output) {
    if (!output) return;
    held_bytes[output->device->is_gpu] -= output->claim.bytes;
    fo_claim_release(&output->claim);
    fo_buf_release(&output->batches);
    fo_region_release(output->annexed);
    fo_region_release(output->region);
}

static void move(fo_stored *output, fo_stream *stream) {
    fo_region_move(output->region, stream);
    fo_region_move(output->annexed, stream);
}

int64_t fo_store_publish(fo_stored *output) {
    fo_stream *stream = fo_region_stream(output->region);
    fo_stream_finish(stream);
    if (stream->error.status != FO_OK) {
        fo_stored_discard(output);
        return 0;
    }
    move(output, NULL);
    pthread_mutex_lock(&lock);
    int64_t number = output->number = ++last_number;
    output->users = 1;
    output->next = published[number % BUCKETS];
    published[number % BUCKETS] = output;
    pthread_mutex_unlock(&lock);
    return number;
}

static fo_stored **find(int64_t number) {
    fo_stored **link = &published[(uint64_t)number % BUCKETS];
    while (*link && (*link)->number != number) link = &(*link)->next;
    return link;
}

/* A card that cannot open a stream is lost, and its memory with it. */
static void release(void *stored) {
    fo_stored *output = stored;
    pthread_mutex_lock(&lock);
    bool was_last = --output->users == 0;
    pthread_mutex_unlock(&lock);
    fo_stream stream;
    fo_error ignored;
    if (!was_last || fo_stream_open(output->device, &stream, &ignored) != FO_OK) return;
    move(output, &stream);
    fo_stored_discard(output);
    fo_stream_close(&stream);
}

const fo_stored *fo_store_borrow(fo_stream *stream, int64_t number) {
    pthread_mutex_lock(&lock);
    fo_stored *output = *find(number);
    if (output) output->users++;
    pthread_mutex_unlock(&lock);
    return output && fo_stream_at_close(stream, release, output) ? output : NULL;
}

void fo_store_drop(int64_t number) {
    pthread_mutex_lock(&lock);
    fo_stored **link = find(number), *output = *link;
    if (output) *link = output->next;
    pthread_mutex_unlock(&lock);
    if (output) release(output);
}

void fo_store_clear(void) {
    for (size_t bucket = 0; bucket < BUCKETS;) {
        pthread_mutex_lock(&lock);
        int64_t number = published[bucket] ? published[bucket]->number : 0;
        pthread_mutex_unlock(&lock);
        if (number)
            fo_store_drop(number);
        else
            bucket++;
    }
}
