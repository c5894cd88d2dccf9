/* field.h: one column of a scan's output, and how to get it from what the file stores.
 * docs/parquet.md has the notation. */
#ifndef FO_FORMATS_PARQUET_FIELD_H
#define FO_FORMATS_PARQUET_FIELD_H

#include "base/node.h"
#include "column/batch.h"
#include "formats/parquet/value_kernels.h"

typedef enum fo_field_kind {
    FO_FIELD_NULL,
    FO_FIELD_CONSTANT,
    FO_FIELD_ROW_INDEX,
    FO_FIELD_STORED, /* a leaf, with a chunk in each row group */
    FO_FIELD_STRUCT,
    FO_FIELD_ARRAY,
    FO_FIELD_MAP,
} fo_field_kind;

typedef struct fo_field {
    fo_field_kind kind;
    fo_conversion how; /* only `rep` is set, unless the field is stored */
    fo_str constant;
    fo_str shifts; /* pairs of int64_t: from each value on, the amount to add */
    struct fo_field *children;
    size_t child_count;

    /* An entry of any leaf below starts one of this field's values if its repetition level is at
     * most `depth` and its definition level at least `floor`. From `level` on it is not null. */
    uint8_t depth, floor, level;
    size_t leaf; /* its own or its last, numbered from the left */
} fo_field;

/* A scan's columns. Zero has none. */
typedef struct fo_field_tree {
    fo_field *fields;
    size_t field_count;
    const fo_field **leaves;
    size_t leaf_count;
} fo_field_tree;

fo_status fo_field_tree_parse(const fo_node *columns, fo_arena *arena, fo_field_tree *out,
                              fo_error *err);

static inline bool fo_field_is_read(const fo_field *field) {
    return field->kind > FO_FIELD_CONSTANT;
}

#endif
