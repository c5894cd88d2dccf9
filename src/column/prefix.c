#include "column/prefix.h"

#include "column/prefix_kernels.h"

/* One warp sums the tiles' totals, so there are few enough for that to be quick. */
enum { MOST_TILES = 2048, SMALLEST_TILE = 256, MOST_PLACES = 1 << 20 };

static fo_tiles tiles_of(const fo_stream *stream, int64_t rows, int64_t most) {
    const fo_device *device = stream->device;
    most = FO_MAX(FO_MIN(most, device->resident_threads / device->warp), 1);
    int64_t rows_each = (rows / most / SMALLEST_TILE + 1) * SMALLEST_TILE;
    return (fo_tiles){rows, FO_MAX((rows + rows_each - 1) / rows_each, 1), rows_each};
}

static int64_t threads_for(const fo_stream *stream, fo_tiles tiles) {
    return tiles.count * stream->device->warp;
}

void fo_prefix_sum(fo_stream *stream, int64_t *values, int64_t count) {
    fo_tiles tiles = tiles_of(stream, count, count <= MOST_TILES ? 1 : MOST_TILES);
    fo_region *scratch = NULL;
    int64_t *starts = NULL;
    if (tiles.count > 1) {
        scratch = fo_region_new(stream);
        starts = FO_ALLOC(scratch, int64_t, tiles.count + 1);
        FO_LAUNCH(stream, fo_sum_tiles, threads_for(stream, tiles), tiles, values, starts);
        fo_prefix_sum(stream, starts, tiles.count);
    }
    FO_LAUNCH(stream, fo_scan_tiles, threads_for(stream, tiles), tiles, starts, values);
    fo_region_release(scratch);
}

int64_t fo_prefix_total(fo_stream *stream, int64_t *values, int64_t count) {
    int64_t total = 0;
    fo_prefix_sum(stream, values, count);
    if (values) fo_stream_download(stream, &total, values + count, sizeof total);
    return total;
}

/* How many marks come before each tile, and then how many there are. */
static int64_t *count_marks(fo_stream *stream, fo_region *region, fo_tiles tiles,
                            const uint8_t *marks, uint8_t wanted) {
    int64_t *starts = FO_ALLOC(region, int64_t, tiles.count + 1);
    FO_LAUNCH(stream, fo_count_marks, threads_for(stream, tiles), tiles, marks, wanted, starts,
              NULL);
    fo_prefix_sum(stream, starts, tiles.count);
    return starts;
}

int64_t fo_count_rows(fo_stream *stream, const uint8_t *marks, int64_t rows, uint8_t wanted) {
    fo_tiles tiles = tiles_of(stream, rows, MOST_TILES);
    fo_region *scratch = fo_region_new(stream);
    int64_t count = 0, *starts = count_marks(stream, scratch, tiles, marks, wanted);
    if (starts) fo_stream_download(stream, &count, starts + tiles.count, sizeof count);
    fo_region_release(scratch);
    return count;
}

uint32_t *fo_select_rows(fo_stream *stream, fo_region *region, const uint8_t *marks, int64_t rows,
                         uint8_t wanted, int64_t selected) {
    fo_tiles tiles = tiles_of(stream, rows, MOST_TILES);
    int64_t *starts = tiles.count > 1 ? count_marks(stream, region, tiles, marks, wanted) : NULL;
    uint32_t *numbers = FO_ALLOC(region, uint32_t, selected + 1);
    FO_LAUNCH(stream, fo_select_marks, threads_for(stream, tiles), tiles, marks, wanted, starts,
              numbers);
    return numbers;
}

uint32_t *fo_bucket_rows(fo_stream *stream, fo_region *region, const uint32_t *buckets,
                         int64_t rows, int64_t bucket_count, int64_t *ends) {
    fo_tiles tiles = tiles_of(stream, rows, FO_MIN(MOST_TILES, MOST_PLACES / bucket_count));
    int64_t threads = threads_for(stream, tiles), place_count = bucket_count * tiles.count;
    uint32_t *order = FO_ALLOC(region, uint32_t, rows);
    fo_region *scratch = fo_region_new(stream);
    int64_t *places = FO_ZEROS(scratch, int64_t, place_count + 1);
    int64_t *device_ends = FO_ALLOC(scratch, int64_t, bucket_count);

    FO_LAUNCH(stream, fo_count_buckets, threads, tiles, buckets, places, NULL);
    fo_prefix_sum(stream, places, place_count);
    FO_LAUNCH(stream, fo_count_buckets, threads, tiles, buckets, places, order);
    FO_LAUNCH(stream, fo_bucket_ends, bucket_count, places, bucket_count, tiles.count, device_ends);
    fo_stream_download(stream, ends, device_ends, (size_t)bucket_count * sizeof *ends);
    fo_region_release(scratch);
    return order;
}
