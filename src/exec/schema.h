/* schema.h: reads the columns that an operator's description lists and refers to. */
#ifndef FO_EXEC_SCHEMA_H
#define FO_EXEC_SCHEMA_H

#include "exec/operator.h"

typedef struct fo_schema {
    const fo_node *types;
    fo_rep *reps;
    size_t count;
} fo_schema;

/* From (types TYPE...). */
fo_status fo_schema_parse(fo_operator *op, const fo_node *description, fo_schema *out,
                          fo_error *err);
fo_status fo_schema_column(const fo_schema *schema, const fo_node *number, size_t *out,
                           fo_error *err);
/* A column whose values will be compared or hashed. */
fo_status fo_schema_key(const fo_schema *schema, const fo_node *number, size_t *out, fo_error *err);
/* Such a column for each item that follows the name of `list`. */
fo_status fo_schema_keys(fo_operator *op, const fo_schema *schema, const fo_node *list,
                         size_t **out, fo_error *err);

#endif
