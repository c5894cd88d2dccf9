#include "share/matrix.h"

#include "front/sql/type.h"
#include "share/matrix_kernels.h"

/* So many rows stay in a CPU's nearest cache from one column to the next. */
enum { CACHED_ROWS = 512 };

typedef struct fo_feature {
    size_t column;
    const char *name;
    fo_feature_shape shape;
    fo_rep item_rep;
    int64_t width; /* negative until the first row is seen */
} fo_feature;

static fo_status parse_feature(const fo_schema *schema, const fo_node *node, fo_feature *out,
                               fo_error *err) {
    *out = (fo_feature){.name = fo_node_name(fo_node_at(node, 1)), .item_rep = FO_F64, .width = -1};
    FO_TRY(fo_schema_column(schema, fo_node_at(node, 0), &out->column, err));
    const fo_node *type = fo_node_at(schema->types, out->column + 1);
    out->shape = fo_node_is(fo_node_at(type, 1), "vector")  ? FO_ML_VECTOR
                 : fo_node_is(fo_node_at(type, 1), "array") ? FO_NUMBER_ARRAY
                                                            : FO_ONE_NUMBER;
    if (out->shape == FO_ML_VECTOR) return FO_OK;
    if (out->shape == FO_NUMBER_ARRAY) type = fo_node_at(type, 2);
    fo_sql_type item;
    FO_TRY(
        fo_sql_type_parse(fo_node_is(type, "required") ? fo_node_at(type, 1) : type, &item, err));
    if (item.kind < FO_SQL_BOOLEAN || item.kind > FO_SQL_DOUBLE)
        return fo_fail(err, FO_UNSUPPORTED, "the column %s does not hold numbers", out->name);
    out->item_rep = fo_sql_type_rep(item);
    if (out->shape == FO_ONE_NUMBER) out->width = 1;
    return FO_OK;
}

fo_status fo_matrix_parse(const fo_schema *schema, const fo_node *node, fo_matrix *out,
                          fo_error *err) {
    *out = (fo_matrix){fo_node_is(fo_node_at(node, 1), "double") ? FO_F64 : FO_F32,
                       .features = FO_NEW(schema->arena, fo_feature, fo_node_arity(node))};
    if (!out->features) return fo_fail(err, FO_NO_MEMORY, "no memory for a matrix");
    for (const fo_node *item; (item = fo_node_at(node, out->count + 2)); out->count++)
        FO_TRY(parse_feature(schema, item, &out->features[out->count], err));
    return FO_OK;
}

static uint32_t launch_for_answer(fo_region *region, fo_builtin *kernel, fo_fill_lists_args args) {
    uint32_t answer;
    args.answer = FO_ZEROS(region, uint32_t, 1);
    fo_stream_launch_builtin(fo_region_stream(region), kernel, args.rows, &args);
    fo_stream_download(fo_region_stream(region), &answer, args.answer, sizeof answer);
    return answer;
}

static fo_fill_lists_args reading(const fo_feature *feature, const fo_batch *batch) {
    return (fo_fill_lists_args){batch->columns[feature->column], feature->shape, feature->item_rep,
                                .rows = batch->rows, .width = feature->width};
}

static void measure(fo_matrix *matrix, fo_region *region, const fo_batch *batch) {
    matrix->width = 0;
    matrix->widths = 0;
    for (fo_feature *f = matrix->features; f < matrix->features + matrix->count; f++) {
        if (f->width < 0) f->width = launch_for_answer(region, &fo_first_length, reading(f, batch));
        matrix->width += f->width;
        matrix->widths = matrix->widths * 0x9e3779b97f4a7c15 + (uint64_t)f->width;
    }
}

static void fill_lists(const fo_feature *feature, fo_region *region, fo_fill_lists_args args) {
    fo_error *failure = &fo_region_stream(region)->error;
    uint32_t fault = launch_for_answer(region, &fo_fill_lists, args);
    if (fault == FO_NO_LENGTH)
        fo_error_set(failure, FO_CORRUPT,
                     "the column %s has a null array or vector. Filter it out, or fill it",
                     feature->name);
    if (fault == FO_OTHER_LENGTH)
        fo_error_set(failure, FO_CORRUPT, "the rows of the column %s differ in length",
                     feature->name);
}

static void fill_rows(const fo_matrix *matrix, fo_region *region, const fo_batch *batch,
                      fo_column values, int64_t first, int64_t rows) {
    fo_column place = fo_column_from(values, first * matrix->width);
    for (const fo_feature *f = matrix->features; f < matrix->features + matrix->count; f++) {
        fo_fill_numbers_args args = reading(f, batch);
        args.source = fo_column_from(args.source, first);
        args.rows = rows;
        args.matrix = place;
        args.stride = matrix->width;
        if (f->shape == FO_ONE_NUMBER)
            fo_stream_launch_builtin(fo_region_stream(region), &fo_fill_numbers, rows, &args);
        else
            fill_lists(f, region, args);
        place = fo_column_from(place, f->width);
    }
}

fo_column fo_matrix_fill(fo_matrix *matrix, fo_region *region, const fo_batch *batch) {
    measure(matrix, region, batch);
    fo_column values = fo_column_alloc(region, matrix->rep, batch->rows * matrix->width, false);
    int64_t step = fo_region_stream(region)->device->is_gpu ? batch->rows : CACHED_ROWS;
    for (int64_t first = 0; values.values && first < batch->rows; first += step)
        fill_rows(matrix, region, batch, values, first, FO_MIN(step, batch->rows - first));
    return values;
}
