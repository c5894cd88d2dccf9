#include "formats/parquet/draft.h"

#include "column/gather.h"
#include "column/prefix.h"

int64_t fo_columns_bytes(fo_region *scratch, const fo_column *columns, size_t count, int64_t rows) {
    fo_stream *stream = fo_region_stream(scratch);
    uint64_t *total = NULL;
    int64_t fixed = 0, text = 0;
    for (size_t c = 0; stream && c < count; c++) {
        bool is_text = columns[c].rep == FO_TEXT;
        fixed += rows * (is_text ? 4 : fo_rep_width(columns[c].rep));
        if (is_text && !total) total = FO_ZEROS(scratch, uint64_t, 1);
        if (is_text) FO_LAUNCH(stream, fo_sum_text, rows, columns[c].values, rows, total);
    }
    if (total) fo_stream_download(stream, &text, total, sizeof text);
    return fixed + text;
}

static fo_draft draft_of(const fo_field *field) {
    return (fo_draft){
        .stored = field->how.stored, .width = field->how.width, .leaf = (int32_t)field->leaf};
}

fo_draft fo_draft_dictionary(const fo_field *field, void *values, int64_t count) {
    fo_draft draft = draft_of(field);
    draft.values = (fo_column){field->how.rep, values, NULL};
    draft.count = draft.entries = (int32_t)count;
    draft.is_dictionary = true;
    return draft;
}

/* The leaf's values side by side, in the unit that the file stores. */
static fo_column collect_values(fo_region *region, const fo_field *field, const fo_leaf *leaf,
                                fo_find_page_starts_args *cuts) {
    fo_stream *stream = fo_region_stream(region);
    const uint8_t *levels = leaf->column.valid;
    fo_column values = {leaf->column.rep, leaf->column.values, NULL};
    int64_t count = cuts->values =
        levels ? fo_count_rows(stream, levels, leaf->entries, field->level) : leaf->entries;
    if (count < leaf->entries) {
        cuts->value_entries =
            fo_select_rows(stream, region, levels, leaf->entries, field->level, count);
        values = fo_column_alloc(region, values.rep, count, false);
        fo_column_gather(stream, values, leaf->column, cuts->value_entries, count);
    }
    if (field->how.factor == 1) return values;
    fo_column divided = fo_column_alloc(region, FO_I64, count, false);
    FO_LAUNCH(stream, fo_divide_down, count, values.values, divided.values, count,
              (int64_t)field->how.factor);
    return divided;
}

/* On the host, with the end of the last page. */
static fo_page_start *find_starts(fo_region *region, const fo_leaf *leaf, int64_t rows,
                                  fo_find_page_starts_args *cuts) {
    fo_stream *stream = fo_region_stream(region);
    fo_page_start *starts = fo_region_host(region, (size_t)(cuts->pages + 1) * sizeof *starts);
    if (!starts) return NULL;
    starts[cuts->pages] = (fo_page_start){leaf->entries, cuts->values};
    if (cuts->pages == 1) return starts;
    if (leaf->repeats)
        cuts->row_starts = fo_select_rows(stream, region, leaf->repeats, leaf->entries, 0, rows);
    cuts->starts = FO_ALLOC(region, fo_page_start, cuts->pages);
    fo_stream_launch_builtin(stream, &fo_find_page_starts, cuts->pages, cuts);
    fo_stream_download(stream, starts, cuts->starts, (size_t)cuts->pages * sizeof *starts);
    return starts;
}

void fo_draft_pages(fo_region *region, const fo_field *field, fo_leaf leaf, int64_t rows,
                    fo_page_limits limits, fo_buf *drafts) {
    fo_find_page_starts_args cuts = {0};
    fo_column values = collect_values(region, field, &leaf, &cuts);
    int64_t bytes = fo_columns_bytes(region, &values, 1, cuts.values);
    int64_t pages = FO_MAX((bytes + limits.bytes / 2) / limits.bytes, 1);
    cuts.page_rows = FO_MIN((rows + pages - 1) / pages, limits.rows);
    cuts.pages = (rows + cuts.page_rows - 1) / cuts.page_rows;
    const fo_page_start *start = find_starts(region, &leaf, rows, &cuts);
    if (!start || fo_region_stream(region)->error.status != FO_OK) return;

    fo_draft draft = draft_of(field);
    draft.top_level = field->level;
    draft.top_repeat = field->depth;
    for (int64_t row = 0; row < rows; row += cuts.page_rows, start++) {
        draft.values = fo_column_from(values, start->value);
        draft.levels = cuts.value_entries ? leaf.column.valid + start->entry : NULL;
        draft.repeats = leaf.repeats ? leaf.repeats + start->entry : NULL;
        draft.rows = (int32_t)FO_MIN(cuts.page_rows, rows - row);
        draft.entries = (int32_t)(start[1].entry - start->entry);
        draft.count = (int32_t)(start[1].value - start->value);
        fo_buf_append(drafts, &draft, sizeof draft);
    }
}
