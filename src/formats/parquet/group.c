#include "formats/parquet/group.h"

/* Pages that reach a card decompressed wait there while the task is outside the gate, and many
 * more tasks are outside than inside. */
enum { OUTSIDE_GATE_WEIGHT = 3 };

typedef struct fo_column_reader {
    const fo_chunk *chunk;
    size_t next_page;
    fo_span dictionary;
    fo_span decoded; /* its last `unread` rows have not been given yet */
    int64_t unread;
    fo_span next;
    int64_t planned; /* the unread rows and those of `next` */
} fo_column_reader;

fo_status fo_group_open(fo_group *group, fo_stream *stream, const fo_chunk *chunks, size_t count,
                        int64_t rows, fo_error *err) {
    *group = (fo_group){.stream = stream, .rows_left = rows};
    group->readers = FO_NEW(&group->arena, fo_column_reader, count);
    group->wanted = FO_NEW(&group->arena, fo_span *, 2 * count);
    if (!group->readers || !group->wanted)
        return fo_fail(err, FO_NO_MEMORY, "no memory to read a row group");
    group->reader_count = count;
    for (size_t i = 0; i < count; i++) {
        fo_column_reader *reader = &group->readers[i];
        reader->chunk = &chunks[i];
        reader->next_page = chunks[i].pages->kind == FO_PAGE_DICTIONARY;
        reader->dictionary = (fo_span){
            .chunk = &chunks[i], .headers = chunks[i].pages, .page_count = reader->next_page};
    }
    return FO_OK;
}

void fo_group_close(fo_group *group) {
    for (size_t i = 0; i < group->reader_count; i++) {
        fo_region_release(group->readers[i].dictionary.region);
        fo_region_release(group->readers[i].decoded.region);
        fo_region_release(group->readers[i].next.region);
    }
    fo_buf_release(&group->state.stored);
    fo_buf_release(&group->state.page);
    fo_arena_release(&group->arena);
    *group = (fo_group){0};
}

/* Adds a page to the reader's next span, and gives the memory that it costs. */
static int64_t plan_page(const fo_device *device, fo_column_reader *reader) {
    const fo_page_header *page = &reader->chunk->pages[reader->next_page++];
    reader->next.page_count++;
    reader->planned += page->rows;
    bool waits = device->is_gpu && fo_span_arrives_whole(device, reader->chunk);
    return (int64_t)FO_MAX(page->size, page->stored_size) * (waits ? OUTSIDE_GATE_WEIGHT : 1) +
           (int64_t)page->rows * fo_rep_width(reader->chunk->field->how.rep);
}

/* Gives pages to whichever column has the fewest rows, until the batch is full. Returns its rows,
 * which take in all the unread ones of every column that got a page. */
static int64_t plan_batch(fo_group *group) {
    const fo_device *device = group->stream->device;
    int64_t most = FO_MIN(device->batch_rows, group->rows_left), bytes = 0;
    for (size_t i = 0; i < group->reader_count; i++) {
        fo_column_reader *reader = &group->readers[i];
        reader->planned = reader->unread;
        reader->next = (fo_span){
            .chunk = reader->chunk,
            .headers = reader->chunk->pages + reader->next_page,
            .dictionary = &reader->dictionary,
            .first_row = reader->unread,
        };
    }
    while (group->reader_count > 0) {
        fo_column_reader *shortest = group->readers;
        for (size_t i = 1; i < group->reader_count; i++)
            if (group->readers[i].planned < shortest->planned) shortest = &group->readers[i];
        if (shortest->planned >= most) break;
        if (shortest->planned > 0 && bytes >= device->batch_bytes) return shortest->planned;
        bytes += plan_page(device, shortest);
    }
    return most;
}

static size_t want(fo_group *group, size_t count, fo_span *span) {
    if (span->page_count == 0 || span->region) return count;
    span->region = fo_region_new(group->stream);
    group->wanted[count] = span;
    return count + 1;
}

/* Makes the next span the current one, with the unread rows at its front. */
static void move_on(fo_stream *stream, fo_column_reader *reader, fo_batch *batch) {
    fo_span *old = &reader->decoded, *next = &reader->next;
    if (reader->unread > 0) {
        fo_column_copy(stream, next->column,
                       fo_column_from(old->column, old->rows - reader->unread), reader->unread);
        next->has_nulls |= old->has_nulls;
        if (next->column.rep == FO_TEXT) fo_region_hold(batch->region, old->region);
    }
    if (next->column.rep == FO_TEXT) fo_region_hold(next->region, reader->dictionary.region);
    fo_region_release(old->region);
    *old = *next;
    next->region = NULL;
    reader->unread = old->rows;
}

static fo_column take_rows(fo_column_reader *reader, fo_batch *batch) {
    fo_span *span = &reader->decoded;
    fo_column column = fo_column_from(span->column, span->rows - reader->unread);
    if (!span->has_nulls) column.valid = NULL;
    fo_region_hold(batch->region, span->region);
    if ((reader->unread -= batch->rows) == 0) {
        fo_region_release(span->region);
        span->region = NULL;
    }
    return column;
}

fo_status fo_group_read(fo_group *group, size_t extra, fo_batch **out, fo_error *err) {
    int64_t rows = plan_batch(group);
    size_t count = 0;
    for (size_t i = 0; i < group->reader_count; i++) {
        count = want(group, count, &group->readers[i].dictionary);
        count = want(group, count, &group->readers[i].next);
    }
    FO_TRY(fo_spans_decode(group->stream, group->wanted, count, &group->state, err));

    fo_batch *batch = *out = fo_batch_new(group->stream, group->reader_count + extra, rows);
    for (size_t i = 0; batch && i < group->reader_count; i++) {
        fo_column_reader *reader = &group->readers[i];
        if (reader->next.page_count > 0) move_on(group->stream, reader, batch);
        batch->columns[i] = take_rows(reader, batch);
    }
    group->rows_left -= rows;
    return batch ? FO_OK : fo_stream_check(group->stream, err);
}
