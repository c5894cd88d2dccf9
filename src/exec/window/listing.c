#include "exec/window/listing.h"

#include "column/gather.h"
#include "column/prefix.h"
#include "exec/window/listing_kernels.h"

void fo_listing_start(fo_listing *listing, fo_stream *stream, fo_batch *inputs, fo_frames frames) {
    *listing = (fo_listing){inputs, frames, FO_ALLOC(inputs->region, int64_t, frames.rows + 1)};
    FO_LAUNCH(stream, fo_measure_frames, frames.rows, .frames = frames, .starts = listing->starts);
    fo_prefix_sum(stream, listing->starts, frames.rows);
}

int64_t fo_listing_fit(const fo_listing *listing, fo_stream *stream, int64_t first, int64_t rows) {
    if (!listing->inputs) return rows;
    fo_region *scratch = fo_region_new(stream);
    int64_t *fitting = FO_ALLOC(scratch, int64_t, 1);
    FO_LAUNCH(stream, fo_fit_frames, 1, .starts = listing->starts, .first = first, .rows = rows,
              .most_members = stream->device->batch_rows, .fitting = fitting);
    fo_stream_download(stream, &rows, fitting, sizeof rows);
    fo_region_release(scratch);
    return rows;
}

void fo_listing_total(const fo_listing *listing, fo_stream *stream, fo_total *total, int64_t first,
                      fo_batch *result, size_t column) {
    if (!listing->starts) return;
    int64_t rows = result->rows, start, end;
    fo_stream_download(stream, &start, listing->starts + first, sizeof start);
    fo_stream_download(stream, &end, listing->starts + first + rows, sizeof end);
    fo_region *scratch = fo_region_new(stream);
    uint32_t *members = FO_ALLOC(scratch, uint32_t, end - start);
    uint32_t *groups = FO_ALLOC(scratch, uint32_t, end - start);
    FO_LAUNCH(stream, fo_list_members, rows * stream->device->warp, listing->frames,
              listing->starts, first, rows, .members = members, .groups = groups);
    fo_batch *listed =
        end > start ? fo_batch_gather(stream, listing->inputs, members, end - start) : NULL;
    fo_total_reserve(total, stream, rows);
    if (listed) fo_total_add(total, stream, listed, groups);
    fo_total_finish(total, stream, result, column);
    fo_batch_release(listed);
    fo_region_release(scratch);
}

void fo_listing_release(fo_listing *listing) {
    fo_batch_release(listing->inputs);
    *listing = (fo_listing){0};
}
