/* totals.h: something that is kept for each group: a count, a sum, a chosen value, moments, a
 * sketch or a bag of values. Spark's aggregate functions are expressions around these;
 * docs/aggregates.md lists them, and totals/ has a file for each family. */
#ifndef FO_EXEC_TOTALS_H
#define FO_EXEC_TOTALS_H

#include "exec/schema.h"

typedef struct fo_total {
    const struct fo_total_kind *kind;
    size_t *inputs, input_count, column_count;
    bool with_nulls, merges;
    void *details; /* of its kind, in the operator's arena */

    fo_region *region, *text;
    int64_t capacity;
    size_t state_size; /* for each group; all zeros is a group that has seen nothing */
    void *state;
    fo_column kept[2]; /* for each group a value that starts as null */
    size_t kept_count;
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
/* Whether merging two parts of a group may give other than the whole, even for a constant. */
bool fo_total_depends_on_parts(const fo_total *total);
int64_t fo_total_bytes(const fo_total *total);
/* Accepts one that is all zeros, or that failed to parse. */
void fo_total_release(fo_total *total);

#endif
