#include "formats/parquet/snappy.h"

#include "formats/parquet/snappy_kernels.h"
#include "formats/parquet/squeeze_kernels.h"

void fo_snappy_decompress(fo_stream *stream, const fo_inflation *jobs, size_t count,
                          bool *damaged) {
    if (count == 0) return;
    size_t words = 0, fragment_count = 0;
    for (size_t i = 0; i < count; i++) {
        words += fo_snappy_mark_words((uint32_t)jobs[i].in_size);
        fragment_count += fo_snappy_fragment_count((uint32_t)jobs[i].out_size);
    }
    fo_region *scratch = fo_region_new(stream);
    fo_snappy_stream *streams = fo_region_host(scratch, count * sizeof *streams);
    uint32_t *marks = FO_ZEROS(scratch, uint32_t, words);
    fo_snappy_fragment *fragments = FO_ALLOC(scratch, fo_snappy_fragment, fragment_count);
    if (stream->error.status == FO_OK) {
        fo_snappy_fragment *next = fragments;
        for (size_t i = 0; i < count; i++) {
            uint32_t in_size = (uint32_t)jobs[i].in_size, out_size = (uint32_t)jobs[i].out_size;
            streams[i] =
                (fo_snappy_stream){jobs[i].in, jobs[i].out, in_size, out_size, marks, next};
            marks += fo_snappy_mark_words(in_size);
            next += fo_snappy_fragment_count(out_size);
        }
        FO_LAUNCH(stream, fo_snappy_survey, (int64_t)count * FO_GPU_BLOCK,
                  .streams = fo_region_upload(scratch, streams, count * sizeof *streams),
                  .count = (int64_t)count, .damaged = damaged);
        FO_LAUNCH(stream, fo_snappy_expand, (int64_t)fragment_count * FO_GPU_WARP,
                  .fragments = fragments, .count = (int64_t)fragment_count);
    }
    fo_region_release(scratch);
}

size_t fo_snappy_piece_count(int32_t size) {
    return (size_t)FO_MAX(size - 1, 0) / FO_SQUEEZE_PIECE + 1;
}

fo_text *fo_snappy_compress(fo_region *region, const fo_text *inputs, size_t count,
                            size_t *piece_count) {
    int64_t room = 0;
    *piece_count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t pieces = fo_snappy_piece_count(inputs[i].size);
        *piece_count += pieces;
        room += fo_squeeze_room(inputs[i].size) + (int64_t)pieces * fo_squeeze_room(0);
    }
    fo_squeeze_job *jobs = fo_region_host(region, *piece_count * sizeof *jobs), *job = jobs;
    fo_text *pieces = FO_ALLOC(region, fo_text, *piece_count);
    uint8_t *out = FO_ALLOC(region, uint8_t, room);
    if (!out) return NULL;
    for (const fo_text *input = inputs; input < inputs + count; input++) {
        for (int32_t at = 0; at == 0 || at < input->size; at += FO_SQUEEZE_PIECE) {
            *job =
                (fo_squeeze_job){input->data + at, out, FO_MIN(input->size - at, FO_SQUEEZE_PIECE),
                                 at ? -1 : input->size};
            out += fo_squeeze_room(job++->size);
        }
    }
    FO_LAUNCH(fo_region_stream(region), fo_squeeze, (int64_t)*piece_count * FO_GPU_WARP,
              fo_region_upload(region, jobs, *piece_count * sizeof *jobs), (int64_t)*piece_count,
              pieces);
    return pieces;
}
