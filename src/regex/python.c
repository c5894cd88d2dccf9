/* python.c: the structure of a Python pattern. Where CPython's matcher has ways of its own, or has
 * changed between versions, the pattern is refused. */
#include "regex/python.h"

#include "regex/python_reader.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

typedef fo_regex_node node;

typedef struct parser {
    fo_python_reader in;
    fo_regex_tree tree;
    const node **closed; /* the body of each group that has ended */
    int depth, lookarounds;
    bool prefers_empty; /* it may match nothing at a place where it could also match something */
} parser;

static fo_status parse_choice(parser *p, node **out);

static fo_status make(parser *p, node value, node **out) {
    if (value.kind == FO_REGEX_SET) fo_charset_tidy(&value.set);
    *out = fo_regex_node_new(p->in.arena, value);
    return *out ? FO_OK : FO_REGEX_NO_MEMORY(p->in.err);
}

static fo_status make_anchor(parser *p, fo_anchor anchor, node **out) {
    return make(p, (node){FO_REGEX_ANCHOR, .anchor = anchor}, out);
}

static fo_status make_reference(parser *p, int32_t group, node **out) {
    if (group < 1 || group > p->tree.group_count || !p->closed[group] || p->lookarounds ||
        p->in.flags & FO_RE_IGNORECASE)
        return FO_PYTHON_REFUSE(&p->in, "a backreference of this kind");
    p->tree.groups[group].referenced = true;
    FO_TRY(make(p, (node){FO_REGEX_BACKREF, .group = group}, out));
    (*out)->min_width = p->closed[group]->min_width; /* a group that is unset matches nothing */
    return FO_OK;
}

/* Gives the group that already has the name, or 0. */
static fo_status parse_name(parser *p, const char *end, fo_str *name, int32_t *group) {
    *name = (fo_str){p->in.at, strspn(p->in.at, NAME_CHARACTERS)};
    p->in.at += name->len;
    if (name->len == 0 || strspn(name->data, DIGITS) || !fo_python_accept(&p->in, end))
        return FO_PYTHON_REFUSE(&p->in, "a group name that is not an ASCII identifier");
    *group = p->tree.group_count;
    while (*group > 0 && !fo_str_equal(p->tree.groups[*group].name, *name)) --*group;
    return FO_OK;
}

static fo_status parse_body(parser *p, node **out) {
    if (++p->depth > FO_REGEX_MAX_DEPTH)
        return FO_PYTHON_REFUSE(&p->in, "groups nested this deeply");
    FO_TRY(parse_choice(p, out));
    p->depth--;
    return fo_python_accept(&p->in, ")") ? FO_OK : FO_PYTHON_REFUSE(&p->in, "an unclosed group");
}

static fo_status parse_capture(parser *p, fo_str name, node **out) {
    if (p->lookarounds) return FO_PYTHON_REFUSE(&p->in, "a capturing group in a lookaround");
    int32_t group = ++p->tree.group_count;
    p->tree.groups[group].name = name;
    FO_TRY(parse_body(p, out));
    p->closed[group] = *out;
    return make(p, (node){FO_REGEX_GROUP, .child = *out, .group = group}, out);
}

static fo_status parse_lookaround(parser *p, fo_regex_kind kind, node **out) {
    bool negated = p->in.at[-1] == '!';
    p->lookarounds++;
    FO_TRY(parse_body(p, out));
    p->lookarounds--;
    if (kind == FO_REGEX_BEHIND &&
        ((*out)->min_width != (*out)->max_width || (*out)->max_width > FO_REGEX_MAX_COUNT))
        return FO_PYTHON_REFUSE(&p->in, "a lookbehind of varying width");
    return make(p, (node){kind, .child = *out, .negated = negated}, out);
}

static unsigned read_flags(fo_python_reader *in, const char *allowed) {
    static const char letters[] = "imsxau";
    static const unsigned flags[] = {FO_RE_IGNORECASE, FO_RE_MULTILINE, FO_RE_DOTALL,
                                     FO_RE_VERBOSE,    FO_RE_ASCII,     FO_RE_UNICODE};
    unsigned found = 0;
    for (size_t count = strspn(in->at, allowed); count > 0; count--)
        found |= flags[strchr(letters, *in->at++) - letters];
    return found;
}

/* After the '('. */
static fo_status parse_group(parser *p, node **out) {
    fo_python_reader *in = &p->in;
    if (!fo_python_accept(in, "?")) return parse_capture(p, fo_str_of(""), out);
    if (fo_python_accept(in, "=") || fo_python_accept(in, "!"))
        return parse_lookaround(p, FO_REGEX_AHEAD, out);
    if (fo_python_accept(in, "<=") || fo_python_accept(in, "<!"))
        return parse_lookaround(p, FO_REGEX_BEHIND, out);
    if (fo_python_accept(in, "P<") || fo_python_accept(in, "P=")) {
        bool refers = in->at[-1] == '=';
        fo_str name;
        int32_t earlier;
        FO_TRY(parse_name(p, refers ? ")" : ">", &name, &earlier));
        if (refers) return make_reference(p, earlier, out);
        return earlier ? FO_PYTHON_REFUSE(in, "two groups of one name")
                       : parse_capture(p, name, out);
    }
    unsigned outer = in->flags, on = read_flags(in, "ims"), off = 0;
    bool turns_off = fo_python_accept(in, "-");
    if (turns_off) off = read_flags(in, "ims");
    if (on & off || (turns_off && !off) || !fo_python_accept(in, ":"))
        return FO_PYTHON_REFUSE(in, "this kind of \"(?\" group");
    in->flags = (outer | on) & ~off;
    FO_TRY(parse_body(p, out));
    in->flags = outer;
    return FO_OK;
}

static fo_status parse_atom(parser *p, node **out) {
    fo_python_reader *in = &p->in;
    bool multiline = in->flags & FO_RE_MULTILINE;
    if (fo_python_accept(in, "(")) return parse_group(p, out);
    if (fo_python_accept(in, "^"))
        return make_anchor(p, multiline ? FO_ANCHOR_AFTER_LF : FO_ANCHOR_START, out);
    if (fo_python_accept(in, "$"))
        return make_anchor(p, multiline ? FO_ANCHOR_UNIX_LINE_END : FO_ANCHOR_UNIX_LAST_LINE_END,
                           out);
    if (fo_python_accept(in, "\\A")) return make_anchor(p, FO_ANCHOR_START, out);
    if (fo_python_accept(in, "\\Z")) return make_anchor(p, FO_ANCHOR_END, out);
    if (fo_python_accept(in, "\\b")) return make_anchor(p, FO_ANCHOR_BOUNDARY, out);
    if (in->at[0] == '\\' && in->at[1] > '0' && in->at[1] <= '9' &&
        strspn(in->at + 1, "01234567") < 3) {
        int32_t group = in->at[1] - '0';
        in->at += 2;
        if (strspn(in->at, DIGITS)) group = group * 10 + *in->at++ - '0';
        return make_reference(p, group, out);
    }
    fo_charset set = {0};
    FO_TRY(fo_python_read_set(in, &set));
    return make(p, (node){FO_REGEX_SET, .set = set}, out);
}

static int32_t count_of(const char *digits, size_t length, int32_t otherwise) {
    if (length == 0) return otherwise;
    return (int32_t)FO_MIN(strtoul(digits, NULL, 10), FO_REGEX_MAX_COUNT + 1UL);
}

/* False, having read nothing, if no repeat comes: a '{' that starts none is a plain character. */
static bool read_bounds(fo_python_reader *in, node *repeat) {
    char c = *in->at;
    if (c == '?' || c == '*' || c == '+') {
        repeat->min = c == '+';
        repeat->max = c == '?' ? 1 : FO_REGEX_UNBOUNDED;
        in->at++;
        return true;
    }
    if (c != '{' || in->at[1] == '}') return false;
    const char *low = in->at + 1, *comma = low + strspn(low, DIGITS);
    const char *end = *comma == ',' ? comma + 1 + strspn(comma + 1, DIGITS) : comma;
    if (*end != '}') return false;
    repeat->min = count_of(low, (size_t)(comma - low), 0);
    repeat->max = end == comma ? repeat->min
                               : count_of(comma + 1, (size_t)(end - comma - 1), FO_REGEX_UNBOUNDED);
    in->at = end + 1;
    return true;
}

static void skip_blanks(fo_python_reader *in) {
    while (in->flags & FO_RE_VERBOSE && *in->at && strchr(" \t\n\r\v\f#", *in->at)) {
        if (*in->at++ != '#') continue;
        while (*in->at && *in->at != '\n') in->at += in->at[0] == '\\' && in->at[1] ? 2 : 1;
    }
}

static fo_status parse_item(parser *p, node **out) {
    fo_python_reader *in = &p->in;
    node repeat = {.kind = FO_REGEX_REPEAT};
    if (read_bounds(in, &repeat))
        return FO_PYTHON_REFUSE(in, "a repeat of nothing, or of a repeat");
    FO_TRY(parse_atom(p, out));
    skip_blanks(in);
    if (!read_bounds(in, &repeat)) return FO_OK;
    repeat.child = *out;
    repeat.lazy = fo_python_accept(in, "?");
    p->prefers_empty |= repeat.lazy;
    if (repeat.min > repeat.max || repeat.min > FO_REGEX_MAX_COUNT ||
        repeat.max == FO_REGEX_MAX_COUNT + 1)
        return FO_PYTHON_REFUSE(in, "such a count");
    if ((*out)->min_width == 0 && (repeat.max > 1 || (*out)->max_width == 0))
        return FO_PYTHON_REFUSE(in, "a repeat of what may be empty");
    /* What CPython restores of such groups when it backtracks has changed between versions. */
    if ((*out)->first_group < (*out)->end_group &&
        (repeat.lazy ||
         (repeat.max > 1 && (*out)->branches && repeat.child->kind != FO_REGEX_GROUP)))
        return FO_PYTHON_REFUSE(in, "a capturing group inside a lazy or branching repeat");
    return make(p, repeat, out);
}

static fo_status parse_sequence(parser *p, node **out) {
    node sequence = {.kind = FO_REGEX_SEQUENCE}, **tail = &sequence.child;
    for (; skip_blanks(&p->in), *p->in.at && !strchr("|)", *p->in.at); tail = &(*tail)->sibling)
        FO_TRY(parse_item(p, tail));
    return make(p, sequence, out);
}

static fo_status parse_choice(parser *p, node **out) {
    FO_TRY(parse_sequence(p, out));
    if (*p->in.at != '|') return FO_OK;
    for (node *last = *out; fo_python_accept(&p->in, "|"); last = last->sibling) {
        p->prefers_empty |= last->min_width == 0 && !p->lookarounds;
        FO_TRY(parse_sequence(p, &last->sibling));
    }
    return make(p, (node){FO_REGEX_CHOICE, .child = *out}, out);
}

static fo_status read_global_flags(fo_python_reader *in, int64_t given) {
    in->flags = (unsigned)given;
    for (const char *start = in->at; fo_python_accept(in, "(?"); start = in->at) {
        unsigned flags = read_flags(in, "imsxau");
        if (!flags || !fo_python_accept(in, ")")) {
            in->at = start;
            break;
        }
        in->flags |= flags;
    }
    const unsigned both = FO_RE_ASCII | FO_RE_UNICODE;
    const int64_t known = FO_RE_IGNORECASE | FO_RE_MULTILINE | FO_RE_DOTALL | FO_RE_VERBOSE | both;
    return given & ~known || (in->flags & both) == both ? FO_PYTHON_REFUSE(in, "these flags")
                                                        : FO_OK;
}

static fo_status anchor_for(parser *p, fo_regex_use use, node **root) {
    node *start;
    FO_TRY(make_anchor(p, FO_ANCHOR_START, &start));
    start->sibling = *root;
    if (use == FO_REGEX_WHOLE) FO_TRY(make_anchor(p, FO_ANCHOR_END, &(*root)->sibling));
    return make(p, (node){FO_REGEX_SEQUENCE, .child = start}, root);
}

fo_status fo_regex_parse_python(fo_str pattern, int64_t flags, fo_regex_use use, fo_arena *arena,
                                fo_regex_tree *out, fo_error *err) {
    parser p = {.in = {.at = fo_arena_cstr(arena, pattern), .arena = arena, .err = err}};
    if (pattern.len > FO_REGEX_MAX_BYTES) return FO_PYTHON_REFUSE(&p.in, "more than 32,768 bytes");
    size_t most_groups = 1;
    for (size_t i = 0; i < pattern.len; i++) most_groups += pattern.data[i] == '(';
    p.tree.groups = FO_NEW(arena, fo_regex_group, most_groups);
    p.closed = FO_NEW(arena, const node *, most_groups);
    if (!p.in.at || !p.tree.groups || !p.closed) return FO_REGEX_NO_MEMORY(err);
    if (strlen(p.in.at) != pattern.len) return FO_PYTHON_REFUSE(&p.in, "a NUL that is not escaped");

    node *root;
    FO_TRY(read_global_flags(&p.in, flags));
    FO_TRY(parse_choice(&p, &root));
    if (*p.in.at) return FO_PYTHON_REFUSE(&p.in, "a ')' that closes nothing");
    /* After an empty match Python looks for a longer one at the same place, and we do not. */
    if (use == FO_REGEX_EVERY && p.prefers_empty && root->min_width == 0 && root->max_width > 0)
        return FO_PYTHON_REFUSE(&p.in, "an empty match that it prefers to a longer one");
    if (use == FO_REGEX_PREFIX || use == FO_REGEX_WHOLE) FO_TRY(anchor_for(&p, use, &root));
    FO_TRY(make(&p, (node){FO_REGEX_GROUP, .child = root}, &root));
    p.tree.root = root;
    p.tree.ascii_only = p.in.ascii_only;
    *out = p.tree;
    return FO_OK;
}
