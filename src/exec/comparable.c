#include "exec/comparable.h"

#include "column/gather.h"
#include "column/prefix.h"
#include "exec/comparable_kernels.h"

fo_column fo_comparable_bytes(fo_region *region, fo_bytes form, fo_column column, int64_t rows) {
    if (!region) return column;
    fo_stream *stream = fo_region_stream(region);
    fo_region *scratch = fo_region_new(stream);
    fo_flat_text flat = {.offsets = FO_ALLOC(scratch, int64_t, rows + 1)};
    fo_encode_nested_args args = {fo_region_upload(scratch, form.data, form.len),
                                  column,
                                  rows,
                                  flat.offsets,
                                  NULL,
                                  FO_ZEROS(scratch, uint32_t, 1)};
    fo_stream_launch_builtin(stream, &fo_encode_nested, rows, &args);
    flat.size = fo_prefix_total(stream, flat.offsets, rows);
    uint32_t too_large;
    fo_stream_download(stream, &too_large, args.too_large, sizeof too_large);
    if (too_large)
        fo_error_set(&stream->error, FO_NO_MEMORY, "an array or struct is too large to sort by");
    args.bytes = flat.bytes = FO_ALLOC(region, uint8_t, flat.size);
    fo_stream_launch_builtin(stream, &fo_encode_nested, rows, &args);
    column.values = FO_ALLOC(region, fo_text, rows);
    fo_text_point_at(stream, column, flat, rows);
    fo_region_release(scratch);
    return column;
}
