/* split_lines.h: the lines of a split, from the `lines` operator and from a plain loop. */
#ifndef FO_TESTS_SPLIT_LINES_H
#define FO_TESTS_SPLIT_LINES_H

#include "support.h"

typedef struct line_split {
    fo_bytes file;
    size_t start, end;
    const char *line_end; /* "" for the usual three */
    bool is_quoted;       /* by double quotes, with a backslash for the escape */
    int first_piece;
} line_split;

/* Each appends every line, behind its size. */
void read_split(fo_stream *stream, const line_split *split, fo_buf *out);
void expect_split(const line_split *split, fo_buf *out);

#endif
