#include "column/concat.h"

#include "column/concat_kernels.h"

/* A call into a card's driver takes as long as the card needs to copy some megabytes. */
enum { LARGEST_SHARED_COPY = 4 << 20, BYTES_PER_WARP = 32 << 10 };

static void add_jobs(fo_buf *jobs, uint8_t *to, const uint8_t *from, int64_t size) {
    for (int64_t at = 0; at < size; at += BYTES_PER_WARP) {
        fo_copy_job job = {to + at, from ? from + at : NULL,
                           (int32_t)FO_MIN(size - at, BYTES_PER_WARP)};
        fo_buf_append(jobs, &job, sizeof job);
    }
}

static void copy_or_list(fo_stream *stream, fo_buf *jobs, fo_column to, fo_column from,
                         int64_t rows) {
    int64_t size = rows * fo_rep_width(to.rep);
    if (!stream->device->is_gpu || size > LARGEST_SHARED_COPY) {
        fo_column_copy(stream, to, from, rows);
        return;
    }
    add_jobs(jobs, to.values, from.values, size);
    if (to.valid) add_jobs(jobs, to.valid, from.valid, rows);
}

static void run_jobs(fo_stream *stream, const fo_buf *jobs) {
    if (jobs->failed) fo_stream_out_of_host_memory(stream);
    if (jobs->len == 0) return;
    fo_region *scratch = fo_region_new(stream);
    int64_t count = (int64_t)(jobs->len / sizeof(fo_copy_job));
    FO_LAUNCH(stream, fo_copy_many, count * FO_GPU_WARP,
              fo_region_upload(scratch, jobs->data, jobs->len), count);
    fo_region_release(scratch);
}

fo_batch *fo_concat_stretches(fo_stream *stream, size_t column_count, const fo_stretch *stretches,
                              size_t count) {
    const fo_stretch *end = stretches + count;
    int64_t rows = 0;
    for (const fo_stretch *s = stretches; s < end; s++) rows += s->rows;
    fo_batch *whole = fo_batch_new(stream, column_count, rows);
    fo_buf jobs = {0};
    for (size_t c = 0; whole && c < column_count; c++) {
        bool nullable = false;
        for (const fo_stretch *s = stretches; s < end; s++) nullable |= s->columns[c].valid != NULL;
        fo_column rest = fo_column_alloc(whole->region, stretches->columns[c].rep, rows, nullable);
        whole->columns[c] = rest;
        for (const fo_stretch *s = stretches; rest.values && s < end; s++) {
            copy_or_list(stream, &jobs, rest, fo_column_from(s->columns[c], s->first), s->rows);
            rest = fo_column_from(rest, s->rows);
        }
    }
    run_jobs(stream, &jobs);
    fo_buf_release(&jobs);
    return whole;
}

fo_batch *fo_concat_batches(fo_stream *stream, fo_batch *const *parts, size_t count) {
    if (stream->error.status != FO_OK) return NULL;
    if (count == 1) return fo_batch_retain(parts[0]);
    fo_region *scratch = fo_region_new(stream);
    fo_stretch *stretches = fo_region_host(scratch, count * sizeof *stretches);
    for (size_t p = 0; stretches && p < count; p++)
        stretches[p] = (fo_stretch){parts[p]->columns, 0, parts[p]->rows};
    fo_batch *whole =
        stretches ? fo_concat_stretches(stream, parts[0]->column_count, stretches, count) : NULL;
    fo_region_release(scratch);

    bool has_text = false;
    for (size_t c = 0; whole && c < whole->column_count; c++)
        has_text |= whole->columns[c].rep == FO_TEXT;
    for (size_t p = 0; has_text && p < count; p++) fo_region_hold(whole->region, parts[p]->region);
    return whole;
}
