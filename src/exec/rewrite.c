#include "exec/rewrite.h"

#include "front/sql/type.h"

fo_status fo_rewrite_parse(fo_operator *op, const fo_node *description, fo_rewrite *out,
                           fo_error *err) {
    const fo_node *columns = fo_node_find(description, "columns"),
                  *devices = fo_node_find(description, "devices");
    FO_TRY(fo_schema_parse(op, description, &out->schema, err));
    FO_TRY(fo_schema_columns(&out->schema, columns, &out->arguments, &out->argument_count, err));
    fo_sql_type result;
    FO_TRY(fo_sql_type_parse(fo_node_value(description, "result"), &result, err));
    if (result.kind == FO_SQL_NESTED || result.kind == FO_SQL_DECIMAL)
        return fo_fail(err, FO_UNSUPPORTED,
                       "only a rewrite in SQL or plain Python can give a decimal or a collection");
    out->result = fo_sql_type_rep(result);
    out->suits_cpu = fo_node_find(devices, "cpu") != NULL;
    out->suits_gpu = fo_node_find(devices, "gpu") != NULL;
    return FO_OK;
}

void fo_rewrite_note_failure(fo_operator *op, int64_t rows, const char *why) {
    op->reasons.len = 0;
    fo_buf_printf(&op->reasons, "%lld ", (long long)rows);
    for (; *why; why++) fo_buf_append(&op->reasons, *why == '\n' ? " " : why, 1);
}

fo_batch *fo_rewrite_widen(const fo_rewrite *rewrite, fo_stream *stream, const fo_batch *batch,
                           bool deferred) {
    fo_batch *wider = fo_batch_widen(stream, batch, 2);
    if (!wider) return NULL;
    size_t rows = (size_t)batch->rows;
    fo_column *added = wider->columns + batch->column_count;
    added[0] = fo_column_alloc(wider->region, rewrite->result, batch->rows, true);
    added[1] = fo_column_alloc(wider->region, FO_I8, batch->rows, false);
    fo_stream_set(stream, added[0].values, 0, rows * (size_t)fo_rep_width(rewrite->result));
    fo_stream_set(stream, added[0].valid, true, rows);
    fo_stream_set(stream, added[1].values, deferred, rows);
    return wider;
}
