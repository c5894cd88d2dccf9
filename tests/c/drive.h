/* drive.h: runs an operator as the JVM does, over batches that are written as text (support.h). */
#ifndef FO_TESTS_DRIVE_H
#define FO_TESTS_DRIVE_H

#include "support.h"

/* Opens (NAME (types TYPES) DETAILS). */
fo_operator *open_operator(fo_stream *stream, const char *name, const char *types,
                           const char *details);
fo_event step(fo_operator *op);
void give_rows(fo_operator *op, const char *types, const char *rows);

/* Prints all that the operator makes of `input`, in which `|` ends a batch. Gives the bytes
 * that it spilled. */
int64_t run_operator(fo_stream *stream, const char *name, const char *types, const char *details,
                     const char *input, fo_buf *out);

typedef struct operator_case {
    const char *why, *types, *details, *input, *output;
} operator_case;

void check_cases(fo_stream *stream, const char *name, const operator_case *cases, size_t count);

#endif
