/* tree.h: a parsed pattern, free of its dialect. Flags and escapes are gone: a dialect spells out
 * what they mean in sets, anchors and atomic nodes. */
#ifndef FO_REGEX_TREE_H
#define FO_REGEX_TREE_H

#include "base/status.h"
#include "regex/charset.h"
#include "runtime/regex_code.h"

enum {
    FO_REGEX_MAX_BYTES = 32768,
    FO_REGEX_MAX_DEPTH = 100, /* of groups and classes, which bounds every recursion */
    FO_REGEX_MAX_COUNT = 50000,
    FO_REGEX_UNBOUNDED = INT32_MAX,
};

/* Backtracking never re-enters the last three kinds, and does not undo what they captured. */
typedef enum fo_regex_kind {
    FO_REGEX_SET,
    FO_REGEX_ANCHOR,
    FO_REGEX_BACKREF,
    FO_REGEX_SEQUENCE,
    FO_REGEX_CHOICE, /* the first child is preferred */
    FO_REGEX_REPEAT,
    FO_REGEX_GROUP,
    FO_REGEX_ATOMIC,
    FO_REGEX_AHEAD,
    FO_REGEX_BEHIND,
} fo_regex_kind;

/* What becomes of a turn of a repeat that takes no text. */
typedef enum fo_empty_turn {
    FO_EMPTY_TURN_COUNTS, /* like any other; only for a bounded repeat */
    FO_EMPTY_TURN_ENDS,   /* it is the last, even short of the minimum */
    FO_EMPTY_TURN_FAILS,  /* unless it is needed to reach the minimum */
} fo_empty_turn;

typedef struct fo_regex_node {
    fo_regex_kind kind;
    struct fo_regex_node *child, *sibling;
    fo_charset set; /* tidy */
    fo_anchor anchor;
    int32_t group; /* of a GROUP or BACKREF */
    int32_t min, max;
    fo_empty_turn empty_turn;
    bool lazy, negated, folded;

    /* Filled in by fo_regex_node_new. */
    int32_t min_width, max_width;   /* in characters */
    int32_t first_group, end_group; /* the groups within it; equal if there are none */
    bool branches;                  /* it may match at one position in more than one way */
} fo_regex_node;

typedef struct fo_regex_group {
    fo_str name;
    bool referenced;
    const char *doubt; /* why what it captures cannot be told, or NULL */
} fo_regex_group;

typedef struct fo_regex_tree {
    const fo_regex_node *root;
    fo_regex_group *groups; /* from group 0 */
    int32_t group_count;    /* without group 0 */
    bool ascii_only;        /* the sets are not known beyond ASCII */
} fo_regex_tree;

/* A copy of `node`, whose children are complete. NULL when memory runs out. */
fo_regex_node *fo_regex_node_new(fo_arena *arena, fo_regex_node node);

#define FO_REGEX_NO_MEMORY(err) fo_fail((err), FO_NO_MEMORY, "no memory for a regular expression")

#endif
