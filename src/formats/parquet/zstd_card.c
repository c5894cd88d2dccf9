#include "formats/parquet/zstd_card.h"

#include "formats/parquet/zstd_kernels.h"

void fo_zstd_decompress(fo_stream *stream, const fo_inflation *jobs, size_t count, fo_buf *blocks,
                        bool *damaged) {
    fo_region *scratch = fo_region_new(stream);
    fo_zstd_stream *streams = fo_region_host(scratch, count * sizeof *streams);
    fo_zstd_block *listed = (fo_zstd_block *)(void *)blocks->data;
    int32_t block_count = (int32_t)(blocks->len / sizeof *listed), next = 0;
    int64_t literals = 0, sequences = 0;
    for (size_t i = 0; streams && i < count; i++) {
        streams[i] = (fo_zstd_stream){jobs[i].in, jobs[i].out, jobs[i].out_size, next, next};
        for (; next < block_count && listed[next].stream == (int32_t)i;
             streams[i].end_block = ++next) {
            listed[next].first_literal = literals;
            listed[next].first_sequence = sequences;
            literals += listed[next].huffman_streams ? listed[next].literal_count : 0;
            sequences += listed[next].sequence_count + 1;
        }
    }
    fo_zstd_unpack_args args = {
        .streams = fo_region_upload(scratch, streams, count * sizeof *streams),
        .blocks = fo_region_upload(scratch, listed, blocks->len),
        .stream_count = (int64_t)count,
        .block_count = block_count,
        .literals = FO_ALLOC(scratch, uint8_t, literals),
        .sequences = FO_ALLOC(scratch, fo_zstd_sequence, sequences),
        .summaries = FO_ALLOC(scratch, fo_zstd_summary, block_count),
        .damaged = damaged,
    };
    fo_stream_launch_builtin(stream, &fo_zstd_unpack, 2 * args.block_count * FO_GPU_WARP, &args);
    fo_stream_launch_builtin(stream, &fo_zstd_expand, args.stream_count * FO_GPU_BLOCK, &args);
    fo_region_release(scratch);
}
