/* segment.h: lowers the description of a segment, a run of filters and projections, to IR. */
#ifndef FO_FRONT_SQL_SEGMENT_H
#define FO_FRONT_SQL_SEGMENT_H

#include "base/node.h"
#include "ir/ir.h"

typedef struct fo_segment_output {
    fo_rep rep;
    int64_t input; /* the input that it passes on untouched, or -1 if the IR stores it */
} fo_segment_output;

typedef struct fo_segment_plan {
    fo_ir ir;
    fo_segment_output *outputs;
    size_t output_count;
    size_t computed_count; /* the outputs that have code of their own */
    bool computes;         /* false if it only picks columns, and so needs no kernel */
    bool gathers; /* a replay takes long to start, so after the first, many batches share one */
} fo_segment_plan;

/* `out` lives in `arena`, and borrows from `description`. */
fo_status fo_sql_lower_segment(const fo_node *description, fo_arena *arena, fo_segment_plan *out,
                               fo_error *err);

#endif
