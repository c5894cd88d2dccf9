#include "formats/parquet/snappy.h"

#include "formats/parquet/snappy_kernels.h"

void fo_snappy_decompress(fo_stream *stream, const fo_snappy_job *jobs, size_t count,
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
