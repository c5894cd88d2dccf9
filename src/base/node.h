/* node.h: the notation in which the JVM describes work to C.
 *
 *     (sort (keys (0 descending nulls-last)) (limit 10) (note "caf\c3\a9"))
 *
 * A node is an atom or a list. An atom is a bare word, or any bytes in double quotes, where a
 * backslash and two hex digits stand for a byte. Readers accept NULL and give NULL or a default,
 * so a chain of look-ups needs one check. */
#ifndef FO_BASE_NODE_H
#define FO_BASE_NODE_H

#include "base/arena.h"
#include "base/status.h"

/* Deeper lists are FO_UNSUPPORTED, which bounds every recursion over a description. */
enum { FO_NODE_MAX_DEPTH = 400 };

typedef struct fo_node {
    fo_str atom; /* followed by a NUL; `data` is NULL in a list */
    struct fo_node *items;
    size_t count;
} fo_node;

/* `out` lives in `arena` and keeps nothing of `text`. */
fo_status fo_node_parse(fo_str text, fo_arena *arena, const fo_node **out, fo_error *err);

const fo_node *fo_node_at(const fo_node *list, size_t index);
const fo_node *fo_node_after(const fo_node *list, const fo_node *item);
/* An atom's text or a list's first word; "" for anything else. */
const char *fo_node_name(const fo_node *node);
bool fo_node_is(const fo_node *node, const char *name);
/* The first item of `list`, after its name, that is called `name`. */
const fo_node *fo_node_find(const fo_node *list, const char *name);
/* The item after `name` in such an item: 10, for "limit" above. */
const fo_node *fo_node_value(const fo_node *list, const char *name);
/* How many items follow a list's name. */
size_t fo_node_arity(const fo_node *list);
int64_t fo_node_int(const fo_node *atom, int64_t otherwise);
bool fo_node_equal(const fo_node *a, const fo_node *b);

/* Visits the items that follow a list's name. */
#define FO_EACH_NODE(item, list)                                                                   \
    for (const fo_node *item = fo_node_at((list), 1); item; item = fo_node_after((list), item))

#endif
