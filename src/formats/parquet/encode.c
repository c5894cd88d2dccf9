#include "formats/parquet/encode.h"

#include "column/gather.h"
#include "formats/parquet/encode_kernels.h"
#include "formats/parquet/snappy.h"

#include <string.h>

/* With what a codec may add, a page still fits one of the JVM's arrays. */
enum { LARGEST_BODY = 3 << 29 };

typedef struct encoding {
    fo_encoder *encoder;
    fo_stream *stream;
    fo_region *scratch;
    const fo_draft *drafts;
    size_t count;

    /* On the host. */
    fo_page_survey *surveys;
    fo_text *bodies;
    const int64_t *bound_offsets, *piece_offsets;
} encoding;

size_t fo_page_record_size(const fo_page_record *record) {
    return sizeof *record + (size_t)FO_MAX(record->least_size, 0) +
           (size_t)FO_MAX(record->most_size, 0) + (size_t)record->stored_size;
}

/* Replaces `bytes` by those of the views, end to end, and gives their offsets. */
static const int64_t *fetch(const encoding *self, fo_text *views, size_t count, fo_buf *bytes) {
    fo_flat_text flat = fo_text_flatten(self->stream, self->scratch, self->scratch,
                                        (fo_column){FO_TEXT, views, NULL}, (int64_t)count);
    int64_t *offsets = fo_region_host(self->scratch, (count + 1) * sizeof *offsets);
    fo_stream_download(self->stream, offsets, flat.offsets, (count + 1) * sizeof *offsets);
    bytes->len = 0;
    fo_stream_download(self->stream, fo_buf_extend(bytes, (size_t)flat.size), flat.bytes,
                       (size_t)flat.size);
    if (bytes->failed) fo_stream_out_of_host_memory(self->stream);
    return offsets;
}

static int64_t room_for(const fo_draft *draft, const fo_page_survey *survey) {
    int64_t levels = 2 * (4 + fo_runs_room(draft->entries, fo_bits_needed(draft->top_level)));
    if (draft->indices)
        return levels + 1 + fo_runs_room(draft->count, fo_bits_needed(survey->highest_index));
    int64_t width = draft->stored == FO_STORED_BYTES ? 4 : FO_MAX(draft->width, 1);
    return levels + draft->count * width + survey->text_bytes;
}

static fo_status make_room(const encoding *self, fo_error *err) {
    size_t total = 0;
    for (size_t p = 0; p < self->count; p++) {
        int64_t room = room_for(&self->drafts[p], &self->surveys[p]);
        if (room > LARGEST_BODY)
            return fo_fail(err, FO_UNSUPPORTED,
                           "a value is too large for Flashover to write. Set "
                           "spark.flashover.enabled=false for this query");
        self->bodies[p].size = (int32_t)room;
        total += (size_t)room;
    }
    const uint8_t *at = fo_region_alloc(self->scratch, total);
    for (size_t p = 0; at && p < self->count; at += self->bodies[p++].size)
        self->bodies[p].data = at;
    return FO_OK;
}

static bool compresses_on_device(const encoding *self) {
    return self->encoder->compressor.codec == FO_CODEC_SNAPPY;
}

static fo_status run_kernels(encoding *self, fo_error *err) {
    fo_stream *stream = self->stream;
    size_t count = self->count;
    int64_t threads = (int64_t)count * FO_GPU_WARP;
    self->surveys = fo_region_host(self->scratch, count * sizeof *self->surveys);
    self->bodies = fo_region_host(self->scratch, count * sizeof *self->bodies);
    const fo_draft *pages = fo_region_upload(self->scratch, self->drafts, count * sizeof *pages);
    fo_page_survey *surveys = FO_ZEROS(self->scratch, fo_page_survey, count);
    fo_text *bounds = FO_ZEROS(self->scratch, fo_text, 2 * count);
    FO_LAUNCH(stream, fo_survey_pages, threads, pages, (int64_t)count, surveys, bounds);
    fo_stream_download(stream, self->surveys, surveys, count * sizeof *surveys);
    self->bound_offsets = fetch(self, bounds, 2 * count, &self->encoder->bounds);
    FO_TRY(fo_stream_check(stream, err));

    FO_TRY(make_room(self, err));
    fo_text *pieces = fo_region_upload(self->scratch, self->bodies, count * sizeof *pieces);
    FO_LAUNCH(stream, fo_encode_pages, threads, pages, (int64_t)count, surveys, pieces);
    fo_stream_download(stream, self->bodies, pieces, count * sizeof *pieces);
    if (compresses_on_device(self))
        pieces = fo_snappy_compress(self->scratch, self->bodies, self->count, &count);
    self->piece_offsets = fetch(self, pieces, count, &self->encoder->bodies);
    return fo_stream_check(stream, err);
}

static fo_bytes between(const fo_buf *bytes, const int64_t *offsets, size_t count) {
    return (fo_bytes){fo_buf_bytes(bytes).data + offsets[0], (size_t)(offsets[count] - offsets[0])};
}

static fo_status add_record(encoding *self, size_t page, fo_buf *records, fo_error *err) {
    const fo_draft *draft = &self->drafts[page];
    const int64_t *bounds = self->bound_offsets + 2 * page;
    bool has_bounds = self->surveys[page].has_bounds;
    fo_page_record record = {
        .kind = draft->is_dictionary ? FO_RECORD_DICTIONARY
                : draft->indices     ? FO_RECORD_INDICES
                                     : FO_RECORD_PLAIN,
        .rows = draft->rows,
        .entries = draft->entries,
        .nulls = draft->entries - draft->count,
        .least_size = has_bounds ? (int32_t)(bounds[1] - bounds[0]) : -1,
        .most_size = has_bounds ? (int32_t)(bounds[2] - bounds[1]) : -1,
        .size = self->bodies[page].size,
    };
    size_t start = records->len;
    fo_buf_extend(records, sizeof record);
    fo_bytes values = between(&self->encoder->bounds, bounds, 2);
    fo_buf_append(records, values.data, values.len);

    size_t pieces = compresses_on_device(self) ? fo_snappy_piece_count(record.size) : 1;
    fo_bytes body = between(&self->encoder->bodies, self->piece_offsets, pieces);
    self->piece_offsets += pieces;
    if (compresses_on_device(self))
        fo_buf_append(records, body.data, body.len);
    else
        fo_codec_compress(&self->encoder->compressor, body, records);
    if (records->failed) return fo_fail(err, FO_NO_MEMORY, "no memory for a row group's pages");
    record.stored_size = (int32_t)(records->len - start - sizeof record - values.len);
    memcpy(records->data + start, &record, sizeof record);
    return FO_OK;
}

fo_status fo_encode(fo_encoder *encoder, fo_stream *stream, const fo_draft *drafts, size_t count,
                    fo_buf *records, fo_error *err) {
    if (count == 0) return fo_stream_check(stream, err);
    encoding self = {encoder, stream, fo_region_new(stream), drafts, .count = count};
    fo_status status = run_kernels(&self, err);
    fo_stream_leave(stream);
    for (size_t p = 0; status == FO_OK && p < count; p++)
        status = add_record(&self, p, &records[drafts[p].leaf], err);
    fo_region_release(self.scratch);
    return status;
}

void fo_encoder_release(fo_encoder *encoder) {
    fo_compressor_release(&encoder->compressor);
    fo_buf_release(&encoder->bounds);
    fo_buf_release(&encoder->bodies);
}
