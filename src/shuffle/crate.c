/* A crate holds its number of rows and a `label` for each column, and then for each column its
 * validity, its values or the offsets of its strings, and their text. */
#include "shuffle/crate.h"

#include "column/gather.h"
#include "device/cuda.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST = 2 << 20, MOST_IDLE_BYTES = 256 << 20, ALIGNMENT = 16 };

typedef struct label {
    int64_t is_nullable, text_size;
} label;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static fo_crate *idle;
static size_t idle_bytes;

static fo_crate *take_idle(const fo_device *card, size_t capacity) {
    pthread_mutex_lock(&lock);
    fo_crate **link = &idle;
    while (*link && ((*link)->card != card || (*link)->capacity != capacity))
        link = &(*link)->next_idle;
    fo_crate *found = *link;
    if (found) {
        *link = found->next_idle;
        idle_bytes -= capacity;
    }
    pthread_mutex_unlock(&lock);
    return found;
}

static fo_crate *make(fo_device *card, size_t capacity) {
    fo_crate *crate = malloc(sizeof *crate);
    if (!crate) return NULL;
    *crate = (fo_crate){card, card ? fo_cuda_alloc_plain(card, capacity) : malloc(capacity),
                        .capacity = capacity};
    if (crate->bytes) return crate;
    free(crate);
    return NULL;
}

static void destroy(fo_crate *crate) {
    if (crate->card)
        fo_cuda_free_plain(crate->card, crate->bytes);
    else
        free(crate->bytes);
    free(crate);
}

fo_crate *fo_crate_take(fo_device *card, size_t size) {
    size_t capacity = SMALLEST;
    while (capacity < size && capacity < SIZE_MAX / 2) capacity *= 2;
    fo_crate *crate = take_idle(card, capacity);
    if (!crate) crate = make(card, capacity);
    if (!crate && card) crate = make(NULL, capacity);
    if (crate) crate->size = size;
    return crate;
}

void fo_crate_release(fo_crate *crate) {
    if (!crate) return;
    pthread_mutex_lock(&lock);
    bool is_kept = idle_bytes + crate->capacity <= MOST_IDLE_BYTES;
    if (is_kept) {
        crate->next_idle = idle;
        idle = crate;
        idle_bytes += crate->capacity;
    }
    pthread_mutex_unlock(&lock);
    if (!is_kept) destroy(crate);
}

void fo_crates_trim(void) {
    pthread_mutex_lock(&lock);
    while (idle) {
        fo_crate *crate = idle;
        idle = crate->next_idle;
        destroy(crate);
    }
    idle_bytes = 0;
    pthread_mutex_unlock(&lock);
}

/* Where one column's parts lie. */
typedef struct berth {
    size_t valid, values, text, end;
} berth;

static size_t aligned(size_t size) { return FO_ROUND_UP(size, ALIGNMENT); }
static size_t header_size(size_t column_count) { return (1 + column_count) * sizeof(label); }

static size_t values_size(fo_rep rep, int64_t rows) {
    return (size_t)(rep == FO_TEXT ? (rows + 1) * (int64_t)sizeof(int64_t)
                                   : rows * fo_rep_width(rep));
}

static berth berth_at(size_t start, label column, fo_rep rep, int64_t rows) {
    size_t values = start + aligned(column.is_nullable ? (size_t)rows : 0),
           text = values + aligned(values_size(rep, rows));
    return (berth){start, values, text, text + aligned((size_t)column.text_size)};
}

static void put(fo_stream *stream, fo_crate *crate, size_t at, const void *from, size_t size) {
    (crate->card ? fo_stream_copy : fo_stream_download)(stream, crate->bytes + at, from, size);
}

static void fill(fo_stream *stream, fo_crate *crate, const fo_batch *batch, const label *header,
                 const fo_flat_text *texts) {
    size_t at = header_size(batch->column_count);
    if (crate->card)
        fo_stream_upload(stream, crate->bytes, header, at);
    else
        memcpy(crate->bytes, header, at);
    for (size_t c = 0; c < batch->column_count; c++) {
        fo_column column = batch->columns[c];
        berth place = berth_at(at, header[1 + c], column.rep, batch->rows);
        if (column.valid) put(stream, crate, place.valid, column.valid, (size_t)batch->rows);
        put(stream, crate, place.values, column.rep == FO_TEXT ? texts[c].offsets : column.values,
            values_size(column.rep, batch->rows));
        put(stream, crate, place.text, texts[c].bytes, (size_t)texts[c].size);
        at = place.end;
    }
    fo_stream_finish(stream);
}

fo_crate *fo_crate_pack(fo_stream *stream, const fo_batch *batch, bool on_card) {
    if (!batch) return NULL;
    fo_region *scratch = fo_region_new(stream);
    size_t size = header_size(batch->column_count);
    label *header = fo_region_host(scratch, size);
    fo_flat_text *texts = fo_region_host(scratch, (1 + batch->column_count) * sizeof *texts);
    for (size_t c = 0; header && texts && c < batch->column_count; c++) {
        fo_column column = batch->columns[c];
        if (column.rep == FO_TEXT)
            texts[c] = fo_text_flatten(stream, scratch, scratch, column, batch->rows);
        header[1 + c] = (label){column.valid != NULL, texts[c].size};
        size = berth_at(size, header[1 + c], column.rep, batch->rows).end;
    }
    fo_crate *crate = header && texts ? fo_crate_take(on_card ? stream->device : NULL, size) : NULL;
    if (crate) {
        memcpy(header, &batch->rows, sizeof batch->rows);
        fill(stream, crate, batch, header, texts);
    } else {
        fo_stream_out_of_host_memory(stream);
    }
    fo_region_release(scratch);
    if (stream->error.status == FO_OK) return crate;
    fo_crate_release(crate);
    return NULL;
}

static bool matches(const label *header, const fo_rep *reps, size_t column_count, int64_t rows,
                    size_t size) {
    size_t end = header_size(column_count);
    if (rows < 1 || rows > FO_BATCH_MAX_ROWS) return false;
    for (size_t c = 0; c < column_count; c++) {
        if ((size_t)header[1 + c].text_size > size) return false;
        end = berth_at(end, header[1 + c], reps[c], rows).end;
    }
    return end == size;
}

static fo_column column_on(fo_stream *stream, fo_region *region, uint8_t *bytes, berth place,
                           label described, fo_rep rep, int64_t rows) {
    fo_column column = {rep, bytes + place.values,
                        described.is_nullable ? bytes + place.valid : NULL};
    if (rep != FO_TEXT) return column;
    fo_flat_text flat = {column.values, bytes + place.text, described.text_size};
    column.values = FO_ALLOC(region, fo_text, rows);
    fo_text_point_at(stream, column, flat, rows);
    return column;
}

fo_batch *fo_crate_unpack(fo_stream *stream, const fo_crate *crate, const fo_rep *reps,
                          size_t column_count) {
    fo_batch *batch = fo_batch_new(stream, column_count, 0);
    if (!batch) return NULL;
    size_t at = header_size(column_count);
    label *header = fo_region_host(batch->region, at);
    uint8_t *bytes = fo_region_alloc(batch->region, crate->size);
    (crate->card ? fo_stream_copy : fo_stream_upload)(stream, bytes, crate->bytes, crate->size);
    fo_stream_download(stream, header, bytes, FO_MIN(at, crate->size));
    if (stream->error.status == FO_OK) {
        memcpy(&batch->rows, header, sizeof batch->rows);
        if (!matches(header, reps, column_count, batch->rows, crate->size))
            fo_error_set(&stream->error, FO_CORRUPT, "a batch from another executor is damaged");
    }
    for (size_t c = 0; stream->error.status == FO_OK && c < column_count; c++) {
        berth place = berth_at(at, header[1 + c], reps[c], batch->rows);
        batch->columns[c] =
            column_on(stream, batch->region, bytes, place, header[1 + c], reps[c], batch->rows);
        at = place.end;
    }
    if (stream->error.status == FO_OK) return batch;
    fo_batch_release(batch);
    return NULL;
}
