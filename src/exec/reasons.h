/* reasons.h: why a kernel deferred its rows, in words for the user. */
#ifndef FO_EXEC_REASONS_H
#define FO_EXEC_REASONS_H

#include "exec/evaluate.h"

/* Appends a line for each way in which the `deferred_rows` of `done` left the kernel: how many did,
 * a space, and why. */
void fo_reasons_list(const fo_evaluator *evaluator, const fo_evaluation *done,
                     const uint32_t *deferred_rows, fo_buf *out);

#endif
