/* evaluate.h: runs a program's kernel over batches, and finds the memory that their rows need. */
#ifndef FO_EXEC_EVALUATE_H
#define FO_EXEC_EVALUATE_H

#include "column/batch.h"
#include "device/module.h"
#include "exec/program.h"
#include "runtime/segment.h"

typedef struct fo_evaluator {
    fo_stream *stream;
    const fo_program *program;
    void *kernel; /* while NULL, every row defers */
    fo_region *constants;
    const fo_param *params;
    bool allocates;
    int64_t most_rows; /* lowered once their results have proved too large to hold */
} fo_evaluator;

typedef struct fo_evaluation {
    fo_batch *outputs; /* a row for each input row, of which only the kept have values */
    uint8_t *verdicts; /* kept, dropped or deferred; they live with the outputs */
    uint32_t *exits;   /* of the rows that a kernel deferred; see runtime/segment.h */
    int64_t kept, deferred;
} fo_evaluation;

void fo_evaluator_open(fo_evaluator *evaluator, fo_stream *stream, const fo_program *program);
/* Waits for the kernel of `*module`, if any. One that fails is released, with a warning. */
void fo_evaluator_load(fo_evaluator *evaluator, fo_module **module, fo_error *warning);
void fo_evaluator_close(fo_evaluator *evaluator);

/* Evaluates the first rows of `input`: all of them, unless their results are too large to hold at
 * once. The outputs are NULL if the stream has failed. */
fo_evaluation fo_evaluate(fo_evaluator *evaluator, const fo_batch *input);

#endif
