#include "formats/parquet/group.h"

#include "column/prefix.h"

/* Pages that reach a card decompressed wait there while the task is outside the gate, and many
 * more tasks are outside than inside. */
enum { OUTSIDE_GATE_WEIGHT = 3 };

typedef struct fo_leaf_reader {
    const fo_chunk *chunk;
    size_t next_page;
    int64_t rows_left; /* in its pages, which may go on beyond the group */
    fo_span dictionary;

    fo_span decoded;
    int64_t first_unread,
        unread_rows;            /* an entry of `decoded`, and the rows that start from it on */
    const uint32_t *row_starts; /* of those rows, if the leaf is repeated */
    fo_region *earlier;         /* the bytes of the strings that were moved to its front */

    fo_span next;
    double planned; /* the rows expected with `next`; a guess if the leaf is repeated */
} fo_leaf_reader;

fo_status fo_group_open(fo_group *group, fo_stream *stream, const fo_chunk *chunks, size_t count,
                        int64_t rows, fo_error *err) {
    *group = (fo_group){.stream = stream, .rows = rows, .rows_left = rows};
    group->leaves = FO_NEW(&group->arena, fo_leaf, count);
    group->readers = FO_NEW(&group->arena, fo_leaf_reader, count);
    group->wanted = FO_NEW(&group->arena, fo_span *, 2 * count);
    if (!group->leaves || !group->readers || !group->wanted)
        return fo_fail(err, FO_NO_MEMORY, "no memory to read a row group");
    group->reader_count = count;
    for (size_t i = 0; i < count; i++) {
        fo_leaf_reader *reader = &group->readers[i];
        reader->chunk = &chunks[i];
        reader->rows_left = chunks[i].rows;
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
        fo_region_release(group->readers[i].earlier);
        fo_region_release(group->readers[i].next.region);
    }
    fo_buf_release(&group->state.stored);
    fo_buf_release(&group->state.page);
    fo_buf_release(&group->state.zstd_blocks);
    fo_arena_release(&group->arena);
    *group = (fo_group){0};
}

static bool has_pages(const fo_leaf_reader *reader) {
    return reader->next_page < reader->chunk->page_count;
}

/* A repeated leaf's last row may go on in its next page. */
static int64_t whole_rows(const fo_leaf_reader *reader) {
    return reader->unread_rows - (reader->decoded.repeats && has_pages(reader));
}

/* Adds a page to the reader's next span, and gives the memory that it costs. */
static int64_t plan_page(const fo_group *group, fo_leaf_reader *reader) {
    const fo_device *device = group->stream->device;
    const fo_chunk *chunk = reader->chunk;
    const fo_page_header *page = &chunk->pages[reader->next_page++];
    reader->next.page_count++;
    reader->planned += page->entries * ((double)chunk->rows / (double)chunk->entries);
    bool waits = device->is_gpu && fo_span_arrives_whole(device, chunk);
    return (int64_t)FO_MAX(page->size, page->stored_size) * (waits ? OUTSIDE_GATE_WEIGHT : 1) +
           (int64_t)page->entries * fo_rep_width(chunk->field->how.rep);
}

static fo_leaf_reader *shortest_with_pages(const fo_group *group) {
    fo_leaf_reader *shortest = NULL;
    for (size_t i = 0; i < group->reader_count; i++) {
        fo_leaf_reader *reader = &group->readers[i];
        if (has_pages(reader) && (!shortest || reader->planned < shortest->planned))
            shortest = reader;
    }
    return shortest;
}

/* Gives pages to whichever leaf has the fewest rows, until the batch is full. */
static void plan_batch(fo_group *group, int64_t most_rows) {
    for (size_t i = 0; i < group->reader_count; i++) {
        fo_leaf_reader *reader = &group->readers[i];
        reader->planned = (double)whole_rows(reader);
        reader->next = (fo_span){
            .chunk = reader->chunk,
            .headers = reader->chunk->pages + reader->next_page,
            .dictionary = &reader->dictionary,
            .first_entry = reader->decoded.entries - reader->first_unread,
        };
    }
    for (int64_t bytes = 0;;) {
        fo_leaf_reader *shortest = shortest_with_pages(group);
        bool full = bytes >= group->stream->device->batch_bytes;
        if (!shortest || shortest->planned >= (double)(full ? 1 : most_rows)) return;
        bytes += plan_page(group, shortest);
    }
}

static size_t want(fo_group *group, size_t count, fo_span *span) {
    if (span->page_count == 0 || span->region) return count;
    span->region = fo_region_new(group->stream);
    group->wanted[count] = span;
    return count + 1;
}

static void move_unread(fo_stream *stream, fo_leaf_reader *reader) {
    fo_span *old = &reader->decoded, *next = &reader->next;
    fo_column_copy(stream, next->column, fo_column_from(old->column, reader->first_unread),
                   next->first_entry);
    if (old->repeats)
        fo_stream_copy(stream, next->repeats, old->repeats + reader->first_unread,
                       (size_t)next->first_entry);
    next->has_nulls |= old->has_nulls;
    if (next->column.rep != FO_TEXT) return;
    if (!reader->earlier) reader->earlier = fo_region_new(stream);
    fo_region_hold(reader->earlier, old->region);
}

/* The entry at which the unread rows after the first `rows` start. */
static int64_t end_of_rows(fo_stream *stream, fo_leaf_reader *reader, int64_t rows) {
    if (rows == reader->unread_rows) return reader->decoded.entries;
    if (!reader->decoded.repeats) return reader->first_unread + rows;
    uint32_t start;
    fo_stream_download(stream, &start, reader->row_starts += rows, sizeof start);
    return start;
}

static void pass_rows(fo_stream *stream, fo_leaf_reader *reader, int64_t rows) {
    reader->first_unread = end_of_rows(stream, reader, rows);
    reader->unread_rows -= rows;
    reader->rows_left -= rows;
}

/* Makes the next span the current one, with the unread entries at its front. */
static fo_status move_on(fo_group *group, fo_leaf_reader *reader, fo_error *err) {
    fo_span *next = &reader->next;
    reader->unread_rows += next->rows;
    int64_t skipped = reader->decoded.chunk ? 0 : reader->chunk->skipped_rows;
    if (reader->unread_rows <= skipped || reader->unread_rows > reader->rows_left ||
        (!has_pages(reader) && reader->unread_rows < reader->rows_left))
        return fo_fail(err, FO_CORRUPT, "a column does not have its row group's number of rows");
    if (next->entries > FO_BATCH_MAX_ROWS)
        return fo_fail(err, FO_UNSUPPORTED, "a row has too many values");
    if (next->first_entry > 0) move_unread(group->stream, reader);
    if (next->column.rep == FO_TEXT) fo_region_hold(next->region, reader->dictionary.region);
    if (next->repeats)
        reader->row_starts = fo_select_rows(group->stream, next->region, next->repeats,
                                            next->entries, 0, reader->unread_rows);
    fo_region_release(reader->decoded.region);
    reader->decoded = *next;
    reader->first_unread = 0;
    next->region = NULL;
    if (skipped && group->stream->error.status == FO_OK) pass_rows(group->stream, reader, skipped);
    return fo_stream_check(group->stream, err);
}

/* Decodes more pages, and gives how many rows every leaf then has, which may be none. */
static fo_status decode_more(fo_group *group, int64_t *rows, fo_error *err) {
    *rows = FO_MIN(group->stream->device->batch_rows, group->rows_left);
    plan_batch(group, *rows);
    size_t count = 0;
    for (size_t i = 0; i < group->reader_count; i++) {
        count = want(group, count, &group->readers[i].dictionary);
        count = want(group, count, &group->readers[i].next);
    }
    FO_TRY(fo_spans_decode(group->stream, group->wanted, count, &group->state, err));
    for (size_t i = 0; i < group->reader_count; i++) {
        fo_leaf_reader *reader = &group->readers[i];
        if (reader->next.page_count > 0) FO_TRY(move_on(group, reader, err));
        *rows = FO_MIN(*rows, whole_rows(reader));
    }
    return FO_OK;
}

static fo_leaf take_rows(fo_stream *stream, fo_leaf_reader *reader, fo_batch *batch) {
    fo_span *span = &reader->decoded;
    int64_t first = reader->first_unread;
    pass_rows(stream, reader, batch->rows);
    fo_leaf leaf = {fo_column_from(span->column, first),
                    span->repeats ? span->repeats + first : NULL, reader->first_unread - first};
    if (!span->has_nulls) leaf.column.valid = NULL;
    fo_region_hold(batch->region, span->region);
    fo_region_hold(batch->region, reader->earlier);
    if (reader->first_unread >= span->first_entry) {
        fo_region_release(reader->earlier);
        reader->earlier = NULL;
    }
    if (reader->unread_rows == 0) {
        fo_region_release(span->region);
        span->region = NULL;
    }
    return leaf;
}

fo_status fo_group_read(fo_group *group, size_t column_count, fo_batch **out, fo_error *err) {
    int64_t rows = 0;
    while (rows == 0) FO_TRY(decode_more(group, &rows, err));
    fo_batch *batch = *out = fo_batch_new(group->stream, column_count, rows);
    if (!batch) return fo_stream_check(group->stream, err);
    for (size_t i = 0; i < group->reader_count; i++)
        group->leaves[i] = take_rows(group->stream, &group->readers[i], batch);
    group->rows_left -= rows;
    return FO_OK;
}
