/* rewrite.h: what the operators that run a user's rewrite of a UDF have in common.
 *
 * Each adds two columns to a batch: the rewrite's values, and a tinyint that is not 0 where the
 * original must answer. A rewrite that fails leaves every row to the original, and says why among
 * the operator's reasons. */
#ifndef FO_EXEC_REWRITE_H
#define FO_EXEC_REWRITE_H

#include "exec/schema.h"

typedef struct fo_rewrite {
    fo_schema schema;
    size_t *arguments, argument_count;
    fo_rep result;
    bool suits_cpu, suits_gpu;
} fo_rewrite;

fo_status fo_rewrite_parse(fo_operator *op, const fo_node *description, fo_rewrite *out,
                           fo_error *err);
void fo_rewrite_note_failure(fo_operator *op, int64_t rows, const char *why);

/* `batch` with the two columns: valid zeros, and `deferred` for every row. */
fo_batch *fo_rewrite_widen(const fo_rewrite *rewrite, fo_stream *stream, const fo_batch *batch,
                           bool deferred);

#endif
