/* span_load.c: brings pages' bytes to the device, decompressed. */
#include "formats/parquet/span.h"
#include "formats/parquet/zstd_card.h"

#include <stdlib.h>
#include <string.h>

/* A card takes as long for one zstd page as for hundreds, so it gets only batches with many. */
enum { LEAST_ZSTD_PAGES = 8, LEAST_ZSTD_SHARE_OF_BATCH = 40 };

/* One span on its way. */
typedef struct load {
    const fo_span *span;
    fo_page *pages;
    fo_region *lasting, *scratch; /* the first is where strings may point */
    fo_span_state *state;
    int64_t position; /* of the span in the file */
    size_t size;
    fo_codec left_to_card; /* FO_CODEC_NONE once the pages are whole */

    const uint8_t *stored; /* while the host looks at it */
    size_t page, page_offset;
} load;

bool fo_span_arrives_whole(const fo_device *device, const fo_chunk *chunk) {
    return !device->is_gpu || (chunk->codec != FO_CODEC_SNAPPY && chunk->codec != FO_CODEC_ZSTD);
}

static size_t whole_size(const fo_page_header *header) {
    return (size_t)header->levels_size + (size_t)header->size;
}

static void point_at(fo_page *page, const fo_page_header *header, const uint8_t *body) {
    page->levels = header->kind == FO_PAGE_V2 ? body : NULL;
    page->levels_size = header->levels_size;
    page->repeats_size = header->repeats_size;
    page->data = body + header->levels_size;
    page->size = header->size;
}

static fo_status fill_as_stored(void *context, void *to, size_t offset, size_t size,
                                fo_error *err) {
    const load *self = context;
    if (!self->stored)
        return fo_chunk_read(self->span->chunk, self->position + (int64_t)offset, to, size, err);
    memcpy(to, self->stored + offset, size);
    return FO_OK;
}

static fo_status upload_as_stored(fo_stream *stream, load *self, fo_error *err) {
    const fo_span *span = self->span;
    bool is_final = false;
    for (size_t i = 0; i < span->page_count; i++)
        is_final |= !span->headers[i].compressed && span->headers[i].size > 0;
    uint8_t *bytes = fo_region_alloc(is_final ? self->lasting : self->scratch, self->size);
    FO_TRY(fo_stream_fill(stream, bytes, self->size, fill_as_stored, self, err));
    for (size_t i = 0; i < span->page_count; i++) {
        const fo_page_header *header = &span->headers[i];
        point_at(&self->pages[i], header, bytes + (fo_page_body(header) - self->position));
    }
    return FO_OK;
}

static fo_status decompress_page(const load *self, uint8_t *to, fo_error *err) {
    const fo_page_header *header = &self->span->headers[self->page];
    const uint8_t *body = self->stored + (fo_page_body(header) - self->position);
    memcpy(to, body, (size_t)header->levels_size);
    if (header->size == 0) return FO_OK;
    return fo_codec_decompress(header->compressed ? self->span->chunk->codec : FO_CODEC_NONE,
                               (fo_bytes){body + header->levels_size, (size_t)header->stored_size},
                               to + header->levels_size, (size_t)header->size, err);
}

/* For a page that lies across two pieces of an upload. */
static fo_status copy_part_of_page(load *self, uint8_t *to, size_t size, fo_error *err) {
    fo_buf *page = &self->state->page;
    if (self->page_offset == 0) {
        page->len = 0;
        uint8_t *whole = fo_buf_extend(page, whole_size(&self->span->headers[self->page]));
        if (!whole) return fo_fail(err, FO_NO_MEMORY, "no memory to decompress a page");
        FO_TRY(decompress_page(self, whole, err));
    }
    memcpy(to, page->data + self->page_offset, size);
    return FO_OK;
}

static fo_status fill_decompressed(void *context, void *to, size_t offset, size_t size,
                                   fo_error *err) {
    load *self = context;
    for (size_t done = 0; done < size;) {
        size_t whole = whole_size(&self->span->headers[self->page]);
        size_t part = FO_MIN(whole - self->page_offset, size - done);
        FO_TRY(part == whole ? decompress_page(self, (uint8_t *)to + done, err)
                             : copy_part_of_page(self, (uint8_t *)to + done, part, err));
        done += part;
        self->page_offset += part;
        if (self->page_offset < whole) break;
        self->page++;
        self->page_offset = 0;
    }
    return FO_OK;
}

static fo_status upload_decompressed(fo_stream *stream, load *self, fo_error *err) {
    const fo_span *span = self->span;
    size_t size = 0;
    for (size_t i = 0; i < span->page_count; i++) size += whole_size(&span->headers[i]);
    uint8_t *bytes = fo_region_alloc(self->lasting, size);
    FO_TRY(fo_stream_fill(stream, bytes, size, fill_decompressed, self, err));
    for (size_t i = 0; i < span->page_count; i++) {
        point_at(&self->pages[i], &span->headers[i], bytes);
        bytes += whole_size(&span->headers[i]);
    }
    return FO_OK;
}

static bool zstd_suits_card(const fo_device *device, fo_span *const *spans, size_t count) {
    int64_t total = 0, largest = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; spans[i]->chunk->codec == FO_CODEC_ZSTD && k < spans[i]->page_count;
             k++) {
            total += spans[i]->headers[k].size;
            largest = FO_MAX(largest, spans[i]->headers[k].size);
        }
    }
    return device->is_gpu && !getenv("FLASHOVER_ZSTD_ON_HOST") &&
           total >= device->batch_bytes / LEAST_ZSTD_SHARE_OF_BATCH + LEAST_ZSTD_PAGES * largest;
}

/* Lists all of the span's blocks, as streams from `*streams` on, or none. */
static bool list_zstd_blocks(const load *self, int32_t *streams) {
    fo_buf *blocks = &self->state->zstd_blocks;
    size_t listed = blocks->len;
    int32_t next = *streams;
    for (size_t i = 0; i < self->span->page_count; i++) {
        const fo_page_header *page = &self->span->headers[i];
        fo_bytes frame = {self->stored + (fo_page_body(page) + page->levels_size - self->position),
                          (size_t)page->stored_size};
        if (!page->compressed || fo_zstd_list_blocks(frame, page->size, next++, blocks)) continue;
        blocks->len = listed;
        return false;
    }
    *streams = next;
    return true;
}

/* `zstd_streams` counts those for the card, and is NULL if there are to be none. */
static fo_status upload(fo_stream *stream, load *self, int32_t *zstd_streams, fo_error *err) {
    const fo_chunk *chunk = self->span->chunk;
    self->left_to_card = chunk->codec;
    if (chunk->codec == FO_CODEC_NONE ||
        (chunk->codec == FO_CODEC_SNAPPY && stream->device->is_gpu))
        return upload_as_stored(stream, self, err);
    FO_TRY(
        fo_chunk_view(chunk, self->position, self->size, &self->state->stored, &self->stored, err));
    if (chunk->codec == FO_CODEC_ZSTD && zstd_streams && list_zstd_blocks(self, zstd_streams))
        return upload_as_stored(stream, self, err);
    self->left_to_card = FO_CODEC_NONE;
    return upload_decompressed(stream, self, err);
}

/* Adds a job for each compressed page, and points the page at the job's output. */
static fo_inflation *add_jobs(const load *self, fo_inflation *jobs) {
    const fo_span *span = self->span;
    size_t size = 0;
    for (size_t i = 0; i < span->page_count; i++)
        if (span->headers[i].compressed) size += (size_t)span->headers[i].size;
    uint8_t *out = fo_region_alloc(self->lasting, size);
    for (size_t i = 0; out && i < span->page_count; i++) {
        const fo_page_header *header = &span->headers[i];
        if (!header->compressed) continue;
        *jobs++ = (fo_inflation){self->pages[i].data, out, header->stored_size, header->size};
        self->pages[i].data = out;
        out += header->size;
    }
    return jobs;
}

static size_t list_jobs(const load *loads, size_t count, fo_codec codec, fo_inflation *jobs) {
    fo_inflation *end = jobs;
    for (size_t i = 0; jobs && i < count; i++)
        if (loads[i].left_to_card == codec) end = add_jobs(&loads[i], end);
    return (size_t)(end - jobs);
}

fo_status fo_spans_load(fo_stream *stream, fo_span *const *spans, size_t count, fo_page *pages,
                        fo_span_state *state, fo_region *scratch, bool *damaged, fo_error *err) {
    load *loads = fo_region_host(scratch, count * sizeof *loads);
    if (!loads) return fo_stream_check(stream, err);
    size_t page_count = 0;
    int32_t zstd_streams = 0;
    bool takes_zstd = zstd_suits_card(stream->device, spans, count);
    state->zstd_blocks.len = 0;
    fo_stream_leave(stream);
    for (size_t i = 0; i < count; i++) {
        const fo_span *span = spans[i];
        int64_t position = span->headers->position;
        loads[i] = (load){
            .span = span,
            .pages = pages + page_count,
            .lasting = span->chunk->field->how.rep == FO_TEXT ? span->region : scratch,
            .scratch = scratch,
            .state = state,
            .position = position,
            .size = (size_t)(fo_page_end(&span->headers[span->page_count - 1]) - position),
        };
        page_count += span->page_count;
        FO_TRY(upload(stream, &loads[i], takes_zstd ? &zstd_streams : NULL, err));
    }
    fo_stream_enter(stream);
    fo_inflation *jobs = fo_region_host(scratch, page_count * sizeof *jobs);
    fo_snappy_decompress(stream, jobs, list_jobs(loads, count, FO_CODEC_SNAPPY, jobs), damaged);
    size_t zstd_jobs = list_jobs(loads, count, FO_CODEC_ZSTD, jobs);
    if (zstd_jobs) fo_zstd_decompress(stream, jobs, zstd_jobs, &state->zstd_blocks, damaged);
    return fo_stream_check(stream, err);
}
