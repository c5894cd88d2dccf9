/* value.h: one line of JSON, parsed by yajl into a tree that lies in one array.
 *
 * Readers accept NULL and give NULL or a default, so a chain of look-ups needs no checks. */
#ifndef FO_INSIGHT_VALUE_H
#define FO_INSIGHT_VALUE_H

#include "base/arena.h"
#include "base/status.h"

/* A plan takes two levels for each of its own, so this bounds every recursion over one. */
enum { FO_VALUE_MAX_DEPTH = 4000, FO_VALUE_MAX_COUNT = 1 << 23 };

typedef struct fo_value {
    fo_str key;  /* in an object */
    fo_str text; /* of a string, or as a number is spelled */
    size_t size; /* the values from this one to its last descendant */
} fo_value;

/* Zero is ready for use. It keeps its memory from line to line. */
typedef struct fo_value_parser {
    fo_value *values;
    size_t count, capacity, depth, open[FO_VALUE_MAX_DEPTH];
    fo_str line, key;
    fo_arena unescaped;
} fo_value_parser;

/* NULL unless the line is one JSON value within the limits. The tree borrows `line`, and lasts
 * until the next call. */
const fo_value *fo_value_parse(fo_value_parser *parser, fo_buf *line);
void fo_value_parser_release(fo_value_parser *parser);

const fo_value *fo_value_get(const fo_value *object, const char *key);
fo_str fo_value_text(const fo_value *object, const char *key);
/* A whole number from 0 to 10^18, which may be in quotes; `otherwise` for anything else. */
int64_t fo_value_count(const fo_value *value, int64_t otherwise);

#define FO_EACH_VALUE(item, parent)                                                                \
    for (const fo_value *item##_parent = (parent),                                                 \
                        *item = item##_parent ? item##_parent + 1 : NULL;                          \
         item && item < item##_parent + item##_parent->size; item += item->size)

#endif
