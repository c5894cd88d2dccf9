#include "exec/schema.h"

#include "front/sql/form.h"

fo_status fo_schema_parse(fo_operator *op, const fo_node *description, fo_schema *out,
                          fo_error *err) {
    out->types = fo_node_find(description, "types");
    out->arena = &op->arena;
    out->count = fo_node_arity(out->types);
    return fo_sql_reps_parse(out->types, &op->arena, &out->reps, err);
}

fo_status fo_schema_column(const fo_schema *schema, const fo_node *number, size_t *out,
                           fo_error *err) {
    *out = (size_t)fo_node_int(number, -1);
    if (*out < schema->count) return FO_OK;
    return fo_fail(err, FO_INVALID, "an operator has no column '%s'", fo_node_name(number));
}

fo_status fo_schema_form(const fo_schema *schema, size_t column, fo_bytes *out, fo_error *err) {
    fo_sql_type type;
    FO_TRY(fo_sql_type_parse(fo_node_at(schema->types, column + 1), &type, err));
    *out = (fo_bytes){0};
    return type.kind == FO_SQL_NESTED ? fo_sql_form_of(type, schema->arena, out, err) : FO_OK;
}

fo_status fo_schema_key(const fo_schema *schema, const fo_node *number, size_t *out,
                        fo_error *err) {
    FO_TRY(fo_schema_column(schema, number, out, err));
    fo_bytes form; /* there is none if a member is of an unknown type, such as a collated string */
    return fo_schema_form(schema, *out, &form, err);
}

fo_status fo_schema_columns(const fo_schema *schema, const fo_node *list, size_t **out,
                            size_t *count, fo_error *err) {
    size_t *next = *out = FO_NEW(schema->arena, size_t, fo_node_arity(list));
    if (!next) return fo_fail(err, FO_NO_MEMORY, "no memory for a list of columns");
    FO_EACH_NODE (number, list) FO_TRY(fo_schema_column(schema, number, next++, err));
    *count = fo_node_arity(list);
    return FO_OK;
}

fo_status fo_schema_keys(const fo_schema *schema, const fo_node *list, size_t **out, size_t *count,
                         fo_error *err) {
    size_t key;
    FO_EACH_NODE (number, list) FO_TRY(fo_schema_key(schema, number, &key, err));
    return fo_schema_columns(schema, list, out, count, err);
}
