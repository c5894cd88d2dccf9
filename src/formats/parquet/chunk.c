#include "formats/parquet/chunk.h"

#include <string.h>

/* A header is some tens of bytes, and statistics that writers usually cut to a few hundred. */
enum { USUAL_HEADER_BYTES = 1 << 10, MAX_HEADER_BYTES = 1 << 24 };

static const uint8_t *fetched_at(const fo_chunk *chunk, int64_t position) {
    int64_t gap = position >= chunk->gap_start ? chunk->gap_size : 0;
    return (const uint8_t *)chunk->fetched.data + (position - chunk->position - gap);
}

fo_file_range fo_chunk_range(const fo_chunk *chunk, int64_t offset) {
    int64_t position = chunk->position + offset;
    if (position < chunk->gap_start) return (fo_file_range){position, chunk->gap_start - position};
    return (fo_file_range){position + chunk->gap_size, chunk->size - offset};
}

fo_status fo_chunk_read(const fo_chunk *chunk, int64_t position, void *to, size_t size,
                        fo_error *err) {
    if (chunk->file) return fo_local_file_read(chunk->file, position, to, size, err);
    memcpy(to, fetched_at(chunk, position), size);
    return FO_OK;
}

static fo_status view(const fo_chunk *chunk, int64_t position, size_t size, bool peek,
                      fo_buf *spare, const uint8_t **out, fo_error *err) {
    if (!chunk->file) {
        *out = fetched_at(chunk, position);
        return FO_OK;
    }
    spare->len = 0;
    uint8_t *to = fo_buf_extend(spare, size);
    if (!to) return fo_fail(err, FO_NO_MEMORY, "no memory for %zu bytes of a file", size);
    *out = to;
    return peek ? fo_local_file_peek(chunk->file, position, to, size, err)
                : fo_local_file_read(chunk->file, position, to, size, err);
}

fo_status fo_chunk_view(const fo_chunk *chunk, int64_t position, size_t size, fo_buf *spare,
                        const uint8_t **out, fo_error *err) {
    return view(chunk, position, size, false, spare, out, err);
}

/* Catches most damaged sizes before that much memory is set aside. */
static bool is_plausible(const fo_chunk *chunk, const fo_page_header *page) {
    if (!page->compressed) return page->size == 0 || page->size == page->stored_size;
    return page->size <= page->stored_size * fo_codec_best_ratio(chunk->codec);
}

static fo_status read_header(const fo_chunk *chunk, fo_file_range rest, fo_buf *spare,
                             fo_page_header *out, fo_error *err) {
    int64_t position = rest.position, end = position + rest.size;
    for (int64_t tried = USUAL_HEADER_BYTES;; tried *= 4) {
        fo_bytes bytes = {.len = (size_t)FO_MIN(tried, end - position)};
        FO_TRY(view(chunk, position, bytes.len, true, spare, &bytes.data, err));
        bool cut_short;
        fo_status status = fo_page_header_parse(bytes, out, &cut_short, err);
        if (status == FO_OK) break;
        if (!cut_short || tried >= FO_MIN(end - position, MAX_HEADER_BYTES)) return status;
    }
    out->position = position;
    out->compressed &= chunk->codec != FO_CODEC_NONE && out->size > 0;
    if (fo_page_end(out) > end || !is_plausible(chunk, out))
        return fo_fail(err, FO_CORRUPT, "a page's size is wrong");
    return FO_OK;
}

static bool encoding_suits(const fo_chunk *chunk, fo_encoding encoding) {
    fo_stored stored = chunk->field->how.stored;
    switch (encoding) {
    case FO_ENCODING_PLAIN: return true;
    case FO_ENCODING_INDICES: return chunk->page_count && chunk->pages->kind == FO_PAGE_DICTIONARY;
    case FO_ENCODING_RLE: return stored == FO_STORED_BOOLEAN;
    case FO_ENCODING_DELTAS: return stored == FO_STORED_INT32 || stored == FO_STORED_INT64;
    case FO_ENCODING_LENGTHS: return stored == FO_STORED_BYTES;
    case FO_ENCODING_PREFIXED: return stored == FO_STORED_BYTES || stored == FO_STORED_FIXED;
    default: return false;
    }
}

static fo_status check_page(const fo_chunk *chunk, const fo_page_header *page, fo_error *err) {
    if (page->kind == FO_PAGE_DICTIONARY) {
        if (chunk->page_count || chunk->field->how.stored == FO_STORED_BOOLEAN ||
            page->entries > page->size)
            return fo_fail(err, FO_CORRUPT, "a dictionary is out of place or too short");
        return FO_OK;
    }
    if (page->position < chunk->gap_start)
        return fo_fail(err, FO_CORRUPT, "the offset index leaves out a page");
    if (page->entries == 0) return fo_fail(err, FO_UNSUPPORTED, "a page is empty");
    if (chunk->field->level > 0 && !page->rle_levels)
        return fo_fail(err, FO_UNSUPPORTED, "a page's levels are not in the RLE encoding");
    if (!encoding_suits(chunk, page->encoding))
        return fo_fail(err, FO_UNSUPPORTED, "a page has encoding number %d", (int)page->encoding);
    return FO_OK;
}

static fo_status list_pages(fo_chunk *chunk, fo_arena *arena, fo_buf *spare, fo_error *err) {
    int64_t entries = 0;
    for (int64_t offset = 0; chunk->is_part ? offset < chunk->size : entries < chunk->entries;) {
        fo_page_header page;
        FO_TRY(read_header(chunk, fo_chunk_range(chunk, offset), spare, &page, err));
        FO_TRY(check_page(chunk, &page, err));
        chunk->pages = fo_arena_grow(arena, chunk->pages, chunk->page_count, sizeof page);
        if (!chunk->pages) return fo_fail(err, FO_NO_MEMORY, "no memory for a list of pages");
        chunk->pages[chunk->page_count++] = page;
        if (page.kind != FO_PAGE_DICTIONARY) entries += page.entries;
        offset += fo_page_end(&page) - page.position;
    }
    if (chunk->is_part) chunk->entries = entries;
    if (entries == chunk->entries && entries >= chunk->rows) return FO_OK;
    return fo_fail(err, FO_CORRUPT, "a column does not have the values that the footer says");
}

fo_status fo_chunk_list_pages(fo_chunk *chunk, fo_arena *arena, fo_error *err) {
    if (chunk->file && chunk->position + chunk->gap_size + chunk->size > chunk->file->size)
        return fo_fail(err, FO_CORRUPT, "a column goes beyond the end of the file");
    fo_buf spare = {0};
    fo_status status = list_pages(chunk, arena, &spare, err);
    fo_buf_release(&spare);
    return status;
}
