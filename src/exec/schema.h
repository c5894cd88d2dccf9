/* schema.h: reads the columns that an operator's description lists and refers to. */
#ifndef FO_EXEC_SCHEMA_H
#define FO_EXEC_SCHEMA_H

#include "exec/operator.h"

typedef struct fo_schema {
    const fo_node *types;
    fo_rep *reps;
    size_t count;
    fo_arena *arena; /* the operator's */
} fo_schema;

/* From (types TYPE...). */
fo_status fo_schema_parse(fo_operator *op, const fo_node *description, fo_schema *out,
                          fo_error *err);
fo_status fo_schema_column(const fo_schema *schema, const fo_node *number, size_t *out,
                           fo_error *err);
/* The fo_forms of a column that is an array, map or struct; empty for any other. */
fo_status fo_schema_form(const fo_schema *schema, size_t column, fo_bytes *out, fo_error *err);
/* A column whose values will be compared or hashed. Nested values are equal if their bytes are, as
 * in Spark, whose plans normalize the floats and maps within such keys. */
fo_status fo_schema_key(const fo_schema *schema, const fo_node *number, size_t *out, fo_error *err);

/* The same for each item that follows the name of `list`. `out` lives as long as the operator. */
fo_status fo_schema_columns(const fo_schema *schema, const fo_node *list, size_t **out,
                            size_t *count, fo_error *err);
fo_status fo_schema_keys(const fo_schema *schema, const fo_node *list, size_t **out, size_t *count,
                         fo_error *err);

#endif
