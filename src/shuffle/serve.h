/* serve.h: answers a reduce task of another executor from this one's store. It keeps nothing
 * between questions, so a reader that dies leaves nothing behind. */
#ifndef FO_SHUFFLE_SERVE_H
#define FO_SHUFFLE_SERVE_H

#include "shuffle/calls.h"

enum { FO_MOST_ASKED_OUTPUTS = 256 };

typedef struct fo_question {
    int64_t first, end; /* partitions */
    int64_t most_rows, most_bytes;
    fo_place from;
    int64_t output_count, outputs[FO_MOST_ASKED_OUTPUTS];
} fo_question;

/* Gives the next rows of a fo_question, and the place of those that follow them. */
fo_answerer fo_serve;

#endif
