#include "formats/parquet/nest.h"

#include "column/prefix.h"
#include "formats/parquet/nest_kernels.h"
#include "formats/parquet/repeat.h"

/* One field on its way to being a column of `count` values. */
typedef struct nesting {
    fo_stream *stream;
    const fo_leaf *leaves;
    const fo_field *field;
    int64_t count;
    fo_region *region, *scratch;
    fo_column column;
    int64_t *firsts; /* of an array's or map's elements */
    int64_t child_values;
} nesting;

/* For each entry of the leaf, how many of the field's values start before it. NULL if each entry
 * starts one. */
static const int64_t *find_places(const nesting *self, const fo_field *field, const fo_leaf *leaf,
                                  int64_t *count) {
    *count = leaf->entries;
    if (!leaf->repeats) return NULL;
    int64_t *places = FO_ALLOC(self->scratch, int64_t, leaf->entries + 1);
    if (!places) return NULL;
    FO_LAUNCH(self->stream, fo_mark_starts, leaf->entries, *leaf, field->depth, field->floor,
              places);
    *count = fo_prefix_total(self->stream, places, leaf->entries);
    return places;
}

/* Finds which values are null, and a leaf's values or where each collection's elements are. */
static fo_status place_values(nesting *self, fo_error *err) {
    const fo_field *field = self->field;
    const fo_leaf *leaf = &self->leaves[field->leaf];
    int64_t found;
    const int64_t *places = find_places(self, field, leaf, &found), *inner = NULL;
    FO_TRY(fo_stream_check(self->stream, err));
    if (found != self->count)
        return fo_fail(err, FO_CORRUPT, "the parts of a nested column do not match");
    self->child_values = self->count;
    if (field->kind == FO_FIELD_ARRAY || field->kind == FO_FIELD_MAP) {
        inner = find_places(self, field->children, leaf, &self->child_values);
        self->firsts = FO_ALLOC(self->scratch, int64_t, self->count + 1);
    }
    self->column = fo_column_alloc(self->region, field->how.rep, self->count, true);
    FO_LAUNCH(self->stream, fo_place_values, leaf->entries, .leaf = *leaf, .level = field->level,
              .places = places, .to = self->column, .is_stored = field->kind == FO_FIELD_STORED,
              .inner = inner, .firsts = self->firsts);
    return fo_stream_check(self->stream, err);
}

/* Measures the values if `bytes` is NULL, and otherwise writes them. */
static void write_values(const nesting *self, const fo_column *children, int64_t *offsets,
                         uint8_t *bytes) {
    int32_t child_count = (int32_t)self->field->child_count;
    if (self->field->kind != FO_FIELD_STRUCT)
        FO_LAUNCH(self->stream, fo_write_collections, self->count, children,
                  self->field->kind == FO_FIELD_MAP, self->firsts, self->count, offsets, bytes);
    else if (bytes)
        FO_LAUNCH(self->stream, fo_write_rows, self->count, children, child_count, 0, self->count,
                  offsets, bytes);
    else
        FO_LAUNCH(self->stream, fo_measure_rows, self->count, children, child_count, 0, self->count,
                  offsets, NULL);
}

static fo_status pack(nesting *self, const fo_column *children, fo_error *err) {
    const fo_column *on_device =
        fo_columns_upload(self->scratch, children, self->field->child_count);
    int64_t *offsets = FO_ALLOC(self->scratch, int64_t, self->count + 1);
    FO_TRY(fo_stream_check(self->stream, err));
    write_values(self, on_device, offsets, NULL);
    int64_t size = fo_prefix_total(self->stream, offsets, self->count);
    if (size > INT32_MAX)
        return fo_fail(err, FO_UNSUPPORTED, "a few pages hold more than 2 GiB of nested values");
    uint8_t *bytes = FO_ZEROS(self->region, uint8_t, size);
    write_values(self, on_device, offsets, bytes);
    int32_t row_prefix = self->field->kind == FO_FIELD_STRUCT ? sizeof(int64_t) : 0;
    FO_LAUNCH(self->stream, fo_point_nested, self->count, self->column, self->count, offsets, bytes,
              row_prefix);
    return fo_stream_check(self->stream, err);
}

static fo_status build(nesting *self, fo_error *err) {
    const fo_field *field = self->field;
    FO_TRY(place_values(self, err));
    if (field->kind == FO_FIELD_STORED) return FO_OK;
    fo_column *children = fo_region_host(self->scratch, field->child_count * sizeof *children);
    if (!children) return fo_stream_check(self->stream, err);
    for (size_t i = 0; i < field->child_count; i++)
        FO_TRY(fo_nest(self->stream, &field->children[i], self->leaves, self->child_values,
                       self->scratch, &children[i], err));
    return pack(self, children, err);
}

fo_status fo_nest(fo_stream *stream, const fo_field *field, const fo_leaf *leaves, int64_t count,
                  fo_region *region, fo_column *out, fo_error *err) {
    if (!fo_field_is_read(field)) {
        *out = fo_field_repeat(field, stream, region, FO_MAX(count, 1));
        return fo_stream_check(stream, err);
    }
    if (field->kind == FO_FIELD_STORED && field->depth == 0 && field->level <= 1) {
        *out = leaves[field->leaf].column;
        return FO_OK;
    }
    nesting self = {stream, leaves, field, count, region, .scratch = fo_region_new(stream)};
    fo_status status = build(&self, err);
    fo_region_release(self.scratch);
    *out = self.column;
    return status;
}
