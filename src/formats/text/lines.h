/* lines.h: cuts a piece of a file into lines, on the device and in linear time. */
#ifndef FO_FORMATS_TEXT_LINES_H
#define FO_FORMATS_TEXT_LINES_H

#include "column/batch.h"
#include "formats/text/lines_kernels.h"

/* Fewer than 2^31 bytes of a file, which begin with a line. Zero is an empty one. */
typedef struct fo_piece {
    fo_region *region;
    uint8_t *bytes;
    int64_t position, size;
    bool is_last;
} fo_piece;

/* Zero has no lines. */
typedef struct fo_lines {
    fo_region *region;
    const uint32_t *starts; /* one more than `count` */
    int64_t count;
    bool is_last; /* no later line is wanted */
} fo_lines;

/* The whole lines of a piece: the first, and those that start at or before `last_start` in the
 * file. A byte order mark at the start of a file is part of no line. */
fo_lines fo_lines_find(fo_stream *stream, const fo_piece *piece, const fo_line_rule *rule,
                       int64_t last_start);
/* Where in its piece a line starts; or with `count`, what follows them all. */
int64_t fo_lines_start(fo_stream *stream, const fo_lines *lines, int64_t index);

#endif
