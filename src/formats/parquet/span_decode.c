/* span_decode.c: runs the page decoder over a batch's spans. */
#include "formats/parquet/page_kernels.h"
#include "formats/parquet/span.h"

/* A batch has some hundred pages, and a card runs thousands of warps. */
enum { WARPS_PER_PAGE = 32 };

typedef struct decoding {
    fo_stream *stream;
    fo_span *const *spans;
    size_t span_count;
    fo_span_state *state;
    fo_region *scratch;
    fo_page *pages;
    size_t page_count;
    /* One for each page, and a last one that fails if the card's decompression does. */
    fo_page_result *results, *device_results;
} decoding;

static int64_t numbers_needed(const fo_page_header *header) {
    switch (header->encoding) {
    case FO_ENCODING_DELTAS:
    case FO_ENCODING_LENGTHS: return header->entries;
    case FO_ENCODING_PREFIXED: return 2 * (int64_t)header->entries;
    default: return 0;
    }
}

/* Gives the span its column, and each page its part of that. */
static void lay_out(const decoding *self, fo_span *span, fo_page *pages) {
    const fo_field *field = span->chunk->field;
    int64_t number_count = 0;
    span->entries = span->first_entry;
    for (size_t i = 0; i < span->page_count; i++) {
        span->entries += span->headers[i].entries;
        number_count += numbers_needed(&span->headers[i]);
    }
    bool is_data = span->headers->kind != FO_PAGE_DICTIONARY;
    uint8_t top_level = is_data ? field->level : 0, top_repeat = is_data ? field->depth : 0;
    span->repeats = top_repeat ? FO_ALLOC(span->region, uint8_t, span->entries) : NULL;
    span->column = fo_column_alloc(span->region, field->how.rep, span->entries, top_level > 0);
    int64_t *numbers = number_count ? FO_ALLOC(self->scratch, int64_t, number_count) : NULL;
    if (self->stream->error.status != FO_OK) return;
    int64_t first = span->first_entry;
    for (size_t i = 0; i < span->page_count; i++) {
        const fo_page_header *header = &span->headers[i];
        fo_page *page = &pages[i];
        page->how = field->how;
        page->encoding = header->encoding;
        page->entries = header->entries;
        page->top_level = top_level;
        page->top_repeat = top_repeat;
        page->values = fo_column_from(span->column, first).values;
        page->valid = fo_column_from(span->column, first).valid;
        page->repeats = top_repeat ? span->repeats + first : NULL;
        page->numbers = numbers;
        if (span->dictionary) {
            page->dictionary = span->dictionary->column.values;
            page->dictionary_size = (int32_t)span->dictionary->entries;
        }
        first += header->entries;
        if (numbers) numbers += numbers_needed(header);
    }
}

static void launch_decoder(const decoding *self, const fo_page *pages) {
    fo_stream *stream = self->stream;
    bool has_kind[2] = {false, false}, has_levels = false;
    for (size_t i = 0; i < self->page_count; i++) {
        has_kind[self->pages[i].encoding == FO_ENCODING_INDICES] = true;
        has_levels |= self->pages[i].top_level > 0;
    }
    int64_t count = (int64_t)self->page_count, threads = count * FO_GPU_WARP;
    fo_decode_levels_args args = {pages, self->device_results, count,
                                  stream->device->is_gpu ? WARPS_PER_PAGE : 1, false};
    fo_stream_launch_builtin(stream, &fo_decode_levels, threads, &args);
    for (int indexed = 0; indexed < 2; indexed++) {
        args.indexed = indexed;
        if (has_kind[indexed])
            fo_stream_launch_builtin(stream, &fo_decode_values, threads * args.shares, &args);
    }
    if (has_levels) fo_stream_launch_builtin(stream, &fo_spread_pages, threads, &args);
}

static fo_status run_decoder(decoding *self, fo_error *err) {
    fo_stream *stream = self->stream;
    const fo_page *pages =
        fo_region_upload(self->scratch, self->pages, self->page_count * sizeof *pages);
    if (!pages) return fo_stream_check(stream, err);
    launch_decoder(self, pages);
    fo_stream_download(stream, self->results, self->device_results,
                       (self->page_count + 1) * sizeof *self->results);
    FO_TRY(fo_stream_check(stream, err));
    if (self->results[self->page_count].failed)
        return fo_fail(err, FO_CORRUPT, "a page's compressed data is damaged");
    for (size_t i = 0; i < self->page_count; i++)
        self->state->levels_ran_out |= self->results[i].values == FO_LEVELS_RUN_OUT;
    for (size_t i = 0; i < self->page_count; i++)
        if (self->results[i].failed)
            return fo_fail(err, FO_CORRUPT,
                           "a page is damaged, or has a value that only Spark converts");
    return FO_OK;
}

/* Shared prefixes can make text grow with the square of a page's size, hence the limit. */
static fo_status grant_text(decoding *self, bool *granted, fo_error *err) {
    int64_t total = 0;
    for (size_t i = 0, page = 0; i < self->span_count; i++) {
        for (size_t k = 0; k < self->spans[i]->page_count; k++, page++) {
            int64_t wanted = self->results[page].text_wanted;
            if (wanted == 0) continue;
            if ((total += wanted) > INT32_MAX)
                return fo_fail(err, FO_UNSUPPORTED, "a few pages hold more than 2 GiB of text");
            self->pages[page].text = fo_region_alloc(self->spans[i]->region, (size_t)wanted);
        }
    }
    *granted = total > 0;
    return FO_OK;
}

static void shift_calendar(const decoding *self, const fo_span *span) {
    fo_str shifts = span->chunk->field->shifts;
    if (shifts.len == 0 || span->headers->kind == FO_PAGE_DICTIONARY) return;
    int64_t count = span->entries - span->first_entry;
    FO_LAUNCH(self->stream, fo_shift_values, count, fo_column_from(span->column, span->first_entry),
              count, fo_region_upload(self->scratch, shifts.data, shifts.len),
              (int64_t)(shifts.len / (2 * sizeof(int64_t))));
}

static fo_status decode(decoding *self, fo_error *err) {
    self->pages = fo_region_host(self->scratch, self->page_count * sizeof *self->pages);
    self->results = fo_region_host(self->scratch, (self->page_count + 1) * sizeof *self->results);
    self->device_results = FO_ZEROS(self->scratch, fo_page_result, self->page_count + 1);
    FO_TRY(fo_stream_check(self->stream, err));
    FO_TRY(fo_spans_load(self->stream, self->spans, self->span_count, self->pages, self->state,
                         self->scratch, &self->device_results[self->page_count].failed, err));
    for (size_t i = 0, page = 0; i < self->span_count; page += self->spans[i++]->page_count)
        lay_out(self, self->spans[i], &self->pages[page]);
    bool again;
    FO_TRY(run_decoder(self, err));
    FO_TRY(grant_text(self, &again, err));
    if (again) FO_TRY(run_decoder(self, err));
    for (size_t i = 0, page = 0; i < self->span_count; i++) {
        for (size_t k = 0; k < self->spans[i]->page_count; k++, page++) {
            self->spans[i]->has_nulls |= self->results[page].values < self->pages[page].entries;
            self->spans[i]->rows += self->results[page].rows;
        }
        shift_calendar(self, self->spans[i]);
    }
    return FO_OK;
}

fo_status fo_spans_decode(fo_stream *stream, fo_span *const *spans, size_t count,
                          fo_span_state *state, fo_error *err) {
    if (count == 0) return FO_OK;
    decoding self = {.stream = stream,
                     .spans = spans,
                     .span_count = count,
                     .state = state,
                     .scratch = fo_region_new(stream)};
    for (size_t i = 0; i < count; i++) self.page_count += spans[i]->page_count;
    fo_status status = decode(&self, err);
    fo_region_release(self.scratch);
    return status;
}
