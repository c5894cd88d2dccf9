#include "formats/parquet/repeat.h"

fo_column fo_field_repeat(const fo_field *field, fo_stream *stream, fo_region *region,
                          int64_t rows) {
    fo_column column = fo_column_alloc(region, field->how.rep, rows, field->kind == FO_FIELD_NULL);
    if (stream->error.status != FO_OK) return column;
    size_t width = (size_t)fo_rep_width(column.rep);
    if (field->kind == FO_FIELD_NULL) {
        fo_stream_set(stream, column.values, 0, (size_t)rows * width);
        fo_stream_set(stream, column.valid, 0, (size_t)rows);
        return column;
    }
    fo_str bytes = field->constant;
    fo_text text = {0};
    if (column.rep == FO_TEXT)
        text = fo_text_of(fo_region_upload(region, bytes.data, bytes.len), (int32_t)bytes.len);
    fo_stream_upload(stream, column.values, column.rep == FO_TEXT ? (void *)&text : bytes.data,
                     width);
    for (int64_t done = 1; done < rows; done *= 2)
        fo_column_copy(stream, fo_column_from(column, done), column, FO_MIN(done, rows - done));
    return column;
}

void fo_fields_repeat(const fo_field_tree *tree, fo_batch **repeated, const fo_batch *batch,
                      fo_column *columns) {
    fo_stream *stream = fo_region_stream(batch->region);
    bool renews = !*repeated || (*repeated)->rows < batch->rows;
    if (renews) {
        fo_batch_release(*repeated);
        *repeated = fo_batch_new(stream, tree->field_count, batch->rows);
        if (!*repeated) return;
    }
    fo_batch *shared = *repeated;
    fo_region_hold(batch->region, shared->region);
    for (size_t i = 0; i < tree->field_count; i++) {
        if (fo_field_is_read(&tree->fields[i])) continue;
        if (renews)
            shared->columns[i] =
                fo_field_repeat(&tree->fields[i], stream, shared->region, shared->rows);
        columns[i] = shared->columns[i];
    }
}
