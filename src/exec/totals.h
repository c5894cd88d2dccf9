/* totals.h: one count, sum or chosen value for each group. Spark's aggregate functions are
 * expressions around these; docs/operators.md lists them. */
#ifndef FO_EXEC_TOTALS_H
#define FO_EXEC_TOTALS_H

#include "exec/schema.h"

typedef struct fo_total {
    const struct fo_total_kind *kind;
    bool has_input, with_nulls;
    size_t input, column_count;
    fo_rep rep;    /* of its first column */
    int precision; /* of a decimal sum */

    fo_region *region, *text;
    int64_t capacity;
    void *state;
    fo_column chosen;
    bool *has_chosen;
} fo_total;

fo_status fo_total_parse(const fo_schema *schema, const fo_node *node, fo_total *out,
                         fo_error *err);
/* Makes room for the groups 0 to `count` - 1. */
void fo_total_reserve(fo_total *total, fo_stream *stream, int64_t count);
/* `groups` is each row's group, or NULL if all are in group 0. */
void fo_total_add(fo_total *total, fo_stream *stream, const fo_batch *batch,
                  const uint32_t *groups);
/* Writes its `column_count` columns of `result`, from `first` on, and starts afresh. */
void fo_total_finish(fo_total *total, fo_stream *stream, fo_batch *result, size_t first);
int64_t fo_total_bytes(const fo_total *total);
void fo_total_release(fo_total *total);

/* Groups that put each row on its own. */
uint32_t *fo_groups_of_one(fo_stream *stream, fo_region *region, int64_t rows);

#endif
