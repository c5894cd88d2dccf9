#include "base/node.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct parser {
    const char *at, *end;
    fo_arena *arena;
    fo_error *err;
} parser;

static fo_status malformed(parser *p, const char *why) {
    return fo_fail(p->err, FO_INVALID, "malformed description: %s", why);
}

static fo_status no_memory(parser *p) {
    return fo_fail(p->err, FO_NO_MEMORY, "no memory for a description");
}

static bool is_space(char c) { return c == ' ' || c == '\n'; }

static void skip_spaces(parser *p) {
    while (p->at < p->end && is_space(*p->at)) p->at++;
}

static int hex_digit(char c) {
    if (c >= '0' && c <= '9') return c - '0';
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static fo_status parse_quoted(parser *p, fo_node *out) {
    const char *at = p->at + 1;
    const char *close = memchr(at, '"', (size_t)(p->end - at));
    if (!close) return malformed(p, "a quote is not closed");
    char *text = fo_arena_alloc(p->arena, (size_t)(close - at) + 1);
    if (!text) return no_memory(p);
    size_t len = 0;
    while (at < close) {
        if (*at != '\\') {
            text[len++] = *at++;
            continue;
        }
        if (close - at < 3 || hex_digit(at[1]) < 0 || hex_digit(at[2]) < 0)
            return malformed(p, "a backslash needs two hex digits");
        text[len++] = (char)(hex_digit(at[1]) * 16 + hex_digit(at[2]));
        at += 3;
    }
    p->at = close + 1;
    out->atom = (fo_str){text, len};
    return FO_OK;
}

static fo_status parse_word(parser *p, fo_node *out) {
    const char *start = p->at;
    while (p->at < p->end && !is_space(*p->at) && *p->at != '(' && *p->at != ')') p->at++;
    fo_str word = {start, (size_t)(p->at - start)};
    if (word.len == 0) return malformed(p, "a list closes that was not opened");
    out->atom = (fo_str){fo_arena_cstr(p->arena, word), word.len};
    return out->atom.data ? FO_OK : no_memory(p);
}

static fo_status parse_node(parser *p, int depth, fo_node *out) {
    skip_spaces(p);
    if (p->at == p->end) return malformed(p, "it ends early");
    if (*p->at == '"') return parse_quoted(p, out);
    if (*p->at != '(') return parse_word(p, out);
    if (depth == FO_NODE_MAX_DEPTH)
        return fo_fail(p->err, FO_UNSUPPORTED, "an expression is nested more than %d deep", depth);
    for (p->at++, skip_spaces(p); p->at == p->end || *p->at != ')'; skip_spaces(p)) {
        out->items = fo_arena_grow(p->arena, out->items, out->count, sizeof *out->items);
        if (!out->items) return no_memory(p);
        FO_TRY(parse_node(p, depth + 1, &out->items[out->count++]));
    }
    p->at++;
    return FO_OK;
}

fo_status fo_node_parse(fo_str text, fo_arena *arena, const fo_node **out, fo_error *err) {
    parser p = {text.data, text.data + text.len, arena, err};
    fo_node *root = FO_NEW(arena, fo_node, 1);
    if (!root) return no_memory(&p);
    FO_TRY(parse_node(&p, 0, root));
    skip_spaces(&p);
    if (p.at != p.end) return malformed(&p, "text follows its end");
    *out = root;
    return FO_OK;
}

const fo_node *fo_node_at(const fo_node *list, size_t index) {
    return list && index < list->count ? &list->items[index] : NULL;
}

const fo_node *fo_node_after(const fo_node *list, const fo_node *item) {
    return fo_node_at(list, (size_t)(item - list->items) + 1);
}

const char *fo_node_name(const fo_node *node) {
    if (node && node->count) node = &node->items[0];
    return node && node->atom.data ? node->atom.data : "";
}

bool fo_node_is(const fo_node *node, const char *name) {
    return strcmp(fo_node_name(node), name) == 0;
}

const fo_node *fo_node_find(const fo_node *list, const char *name) {
    FO_EACH_NODE (item, list)
        if (fo_node_is(item, name)) return item;
    return NULL;
}

const fo_node *fo_node_value(const fo_node *list, const char *name) {
    return fo_node_at(fo_node_find(list, name), 1);
}

size_t fo_node_arity(const fo_node *list) { return list && list->count ? list->count - 1 : 0; }

int64_t fo_node_int(const fo_node *atom, int64_t otherwise) {
    if (!atom || !atom->atom.len) return otherwise;
    char *end;
    errno = 0;
    long long value = strtoll(atom->atom.data, &end, 10);
    return errno || end != atom->atom.data + atom->atom.len ? otherwise : value;
}

bool fo_node_equal(const fo_node *a, const fo_node *b) {
    if (a->count != b->count || !fo_str_equal(a->atom, b->atom)) return false;
    for (size_t i = 0; i < a->count; i++)
        if (!fo_node_equal(&a->items[i], &b->items[i])) return false;
    return true;
}
