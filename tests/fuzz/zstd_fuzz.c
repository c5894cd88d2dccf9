/* Runs the card's zstd kernels on the CPU. What they accept, they must decompress as libzstd does.
 * The first two bytes are the size of the output, and the rest is a frame's blocks. */
#include "formats/parquet/zstd_card.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char frame_header[] = "\x28\xb5\x2f\xfd\x00\x58";
    fo_device *device;
    fo_stream stream;
    fo_error err;
    if (size < 3) return 0;
    if (fo_device_get("cpu", &device, &err) != FO_OK) abort();
    if (fo_stream_open(device, &stream, &err) != FO_OK) abort();
    size_t out_size = 1 + (data[0] | (size_t)data[1] << 8);
    fo_buf frame = {0}, blocks = {0};
    fo_buf_append(&frame, frame_header, sizeof frame_header - 1);
    fo_buf_append(&frame, data + 2, size - 2);
    fo_region *region = fo_region_new(&stream);
    fo_inflation job = {fo_region_upload(region, frame.data, frame.len),
                        fo_region_alloc(region, out_size), (int32_t)frame.len, (int32_t)out_size};
    bool damaged = !fo_zstd_list_blocks(fo_buf_bytes(&frame), job.out_size, 0, &blocks);
    if (!damaged) fo_zstd_decompress(&stream, &job, 1, &blocks, &damaged);
    uint8_t *want = fo_region_host(region, out_size);
    if (!damaged && (ZSTD_decompress(want, out_size, frame.data, frame.len) != out_size ||
                     memcmp(want, job.out, out_size) != 0))
        abort();
    fo_region_release(region);
    fo_buf_release(&frame);
    fo_buf_release(&blocks);
    fo_stream_close(&stream);
    return 0;
}
