/* expand.c: the operator that makes several rows of each, one for each projection. A projection is
 * columns and constants, so it needs no kernel of its own and shares the input's memory. */
#include "column/gather.h"
#include "column/pile.h"
#include "exec/expand_kernels.h"
#include "exec/schema.h"
#include "front/sql/lower.h"

#include <string.h>

typedef struct source {
    enum { FROM_COLUMN, FROM_NULL, FROM_LITERAL } kind;
    size_t column;
    fo_rep rep;
    const fo_node *literal;
} source;

typedef struct expand {
    fo_operator op;
    source *sources; /* for each projection, for each column */
    size_t projection_count, column_count;
    bool interleaves;

    fo_batch *input;
    int64_t next; /* the input's row if it interleaves, and otherwise the projection */
} expand;

static fo_status parse_source(const fo_schema *schema, const fo_node *node, source *out,
                              fo_error *err) {
    if (fo_node_is(node, "column"))
        return fo_schema_column(schema, fo_node_at(node, 1), &out->column, err);
    fo_sql_type type;
    FO_TRY(fo_sql_type_parse(fo_node_at(node, 1), &type, err));
    out->rep = fo_sql_type_rep(type);
    out->literal = fo_sql_literal(node);
    out->kind = out->literal ? FROM_LITERAL : FROM_NULL;
    return FO_OK;
}

static fo_status open_expand(fo_operator *op, const fo_node *description, fo_error *err) {
    expand *self = (expand *)op;
    const fo_node *projections = fo_node_find(description, "projections");
    fo_schema schema;
    FO_TRY(fo_schema_parse(op, description, &schema, err));
    self->projection_count = fo_node_arity(projections);
    self->column_count = fo_node_arity(fo_node_at(projections, 1));
    self->interleaves = !fo_node_find(description, "any-order");
    if (!self->projection_count) return fo_fail(err, FO_INVALID, "an expand has no projection");
    source *next = self->sources =
        FO_NEW(&op->arena, source, self->projection_count * self->column_count);
    if (!next) return fo_fail(err, FO_NO_MEMORY, "no memory for an expand");
    FO_EACH_NODE (projection, projections) {
        if (fo_node_arity(projection) != self->column_count)
            return fo_fail(err, FO_INVALID, "an expand's projections differ in length");
        FO_EACH_NODE (node, projection) FO_TRY(parse_source(&schema, node, next++, err));
    }
    return FO_OK;
}

static fo_column repeat_literal(fo_stream *stream, fo_batch *batch, const source *from) {
    fo_column column = fo_column_alloc(batch->region, from->rep, batch->rows, false);
    fo_u128 bits = 0;
    if (from->rep == FO_TEXT) {
        fo_str text = from->literal->atom;
        fo_text view = {fo_region_upload(batch->region, text.data, text.len), (int32_t)text.len};
        memcpy(&bits, &view, sizeof view);
    } else {
        bits = (fo_u128)fo_sql_integer(from->literal);
    }
    FO_LAUNCH(stream, fo_fill_column, batch->rows, column, batch->rows, bits);
    return column;
}

static fo_batch *project(const expand *self, const fo_batch *input, size_t projection) {
    fo_stream *stream = self->op.stream;
    fo_batch *batch = input ? fo_batch_new(stream, self->column_count, input->rows) : NULL;
    if (!batch) return NULL;
    fo_region_hold(batch->region, input->region);
    void *zeros = NULL; /* both the values and the marks of every null column */
    for (size_t c = 0; c < self->column_count; c++) {
        const source *from = &self->sources[projection * self->column_count + c];
        if (from->kind == FROM_NULL && !zeros)
            zeros = FO_ZEROS(batch->region, fo_u128, batch->rows);
        batch->columns[c] = from->kind == FROM_COLUMN ? input->columns[from->column]
                            : from->kind == FROM_NULL ? (fo_column){from->rep, zeros, zeros}
                                                      : repeat_literal(stream, batch, from);
    }
    return batch;
}

static fo_batch *interleave_next(expand *self) {
    fo_stream *stream = self->op.stream;
    int64_t count = (int64_t)self->projection_count;
    int64_t rows =
        FO_MIN(self->input->rows - self->next, FO_MAX(stream->device->batch_rows / count, 1));
    fo_batch *slice = fo_batch_slice(stream, self->input, self->next, rows);
    self->next += rows;
    fo_pile parts = {0};
    for (size_t p = 0; p < self->projection_count; p++)
        fo_pile_add(&parts, stream, project(self, slice, p));
    fo_batch_release(slice);
    fo_batch *whole = fo_pile_take(&parts, stream);
    if (!whole) return NULL;
    uint32_t *order = FO_ALLOC(whole->region, uint32_t, whole->rows);
    FO_LAUNCH(stream, fo_take_turns, whole->rows, order, (uint32_t)count, (uint32_t)rows);
    fo_batch *interleaved = fo_batch_gather(stream, whole, order, whole->rows);
    fo_batch_release(whole);
    return interleaved;
}

static fo_status step_expand(fo_operator *op, fo_event *event, fo_error *err) {
    expand *self = (expand *)op;
    if (op->has_input) {
        self->input = fo_batch_retain(op->in.batch);
        self->next = 0;
    }
    if (!self->input) return fo_operator_await(op, event);
    fo_batch *batch = self->interleaves ? interleave_next(self)
                                        : project(self, self->input, (size_t)self->next++);
    if (self->next == (self->interleaves ? self->input->rows : (int64_t)self->projection_count)) {
        fo_batch_release(self->input);
        self->input = NULL;
    }
    return fo_operator_emit(op, batch, event, err);
}

static void close_expand(fo_operator *op) { fo_batch_release(((expand *)op)->input); }

const fo_operator_kind fo_expand_operator = {"expand", sizeof(expand), open_expand, step_expand,
                                             close_expand};
