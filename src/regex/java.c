/* java.c: the structure of a Java pattern: alternatives, groups and repeats.
 *
 * Java runs a repeat in one of three ways, and they differ in what they answer. A group that
 * offers a choice is a true loop, which backtracking re-enters. A group that offers none, and
 * anything that is not a group, takes each turn atomically. A group under '?' is an alternative. */
#include "regex/java.h"

#include <string.h>

#include "regex/java_reader.h"

typedef fo_regex_node node;

/* What Java does with a group's captures that the tree does not say. */
typedef struct quirks {
    bool sticky;    /* backtracking does not undo them */
    bool rewritten; /* its repeat writes one again once the whole match has succeeded */
} quirks;

typedef struct parser {
    fo_java_reader in;
    fo_regex_tree tree;
    quirks *quirks;
    int32_t last_reference;
    int choices, loops; /* read so far, not counting those in a finished lookaround */
    bool memoized;      /* Java skips turns of some loop that have failed before */
    bool redundant;     /* Java may try what follows some repeat twice at one position */
} parser;

static fo_status parse_choice(parser *p, node **out);

static fo_status make(parser *p, node value, node **out) {
    if (value.kind == FO_REGEX_SET) fo_charset_tidy(&value.set);
    *out = fo_regex_node_new(p->in.arena, value);
    if (!*out) return FO_REGEX_NO_MEMORY(p->in.err);
    if (value.kind < FO_REGEX_ATOMIC) return FO_OK;
    for (int32_t g = (*out)->first_group; g < (*out)->end_group; g++) p->quirks[g].sticky = true;
    return FO_OK;
}

static fo_status make_atomic(parser *p, node **inner) {
    return make(p, (node){FO_REGEX_ATOMIC, .child = *inner}, inner);
}

static fo_status make_char(parser *p, int32_t c, node **out) {
    if (c >= 0xd800 && c <= 0xdfff) return FO_JAVA_REFUSE(&p->in, "half of a surrogate pair");
    fo_charset set = {0};
    FO_TRY(fo_java_add_range(&p->in, c, c, &set));
    return make(p, (node){FO_REGEX_SET, .set = set}, out);
}

static fo_status make_set(parser *p, fo_status (*add)(fo_java_reader *, fo_charset *), node **out) {
    fo_charset set = {0};
    FO_TRY(add(&p->in, &set));
    return make(p, (node){FO_REGEX_SET, .set = set}, out);
}

static fo_status make_anchor(parser *p, fo_anchor anchor, node **out) {
    if (p->in.flags & FO_JAVA_UNIX_LINES) {
        if (anchor == FO_ANCHOR_LINE_START) anchor = FO_ANCHOR_UNIX_LINE_START;
        if (anchor == FO_ANCHOR_LINE_END) anchor = FO_ANCHOR_UNIX_LINE_END;
        if (anchor == FO_ANCHOR_LAST_LINE_END) anchor = FO_ANCHOR_UNIX_LAST_LINE_END;
    }
    return make(p, (node){FO_REGEX_ANCHOR, .anchor = anchor}, out);
}

/* \R, which Java does not count as a choice. */
static fo_status make_line_break(parser *p, node **out) {
    static const int32_t meaning[] = {'\r', '\n', '|', '\\', 'v', FO_JAVA_END};
    parser inner = {.in = {meaning, .arena = p->in.arena, .err = p->in.err}, .quirks = p->quirks};
    return parse_choice(&inner, out);
}

static fo_status make_reference(parser *p, int32_t group, node **out) {
    if (fo_java_ignores_unicode_case(&p->in)) {
        return FO_JAVA_REFUSE(&p->in, "a backreference under (?iu)");
    }
    p->tree.groups[group].referenced = true;
    p->last_reference = FO_MAX(p->last_reference, group);
    bool folded = p->in.flags & FO_JAVA_IGNORE_CASE;
    return make(p, (node){FO_REGEX_BACKREF, .group = group, .folded = folded}, out);
}

/* After the '<'. Gives the group that has the name, or 0. */
static fo_status parse_name(parser *p, fo_str *name, int32_t *group) {
    fo_java_reader *in = &p->in;
    bool starts_well = fo_java_is_letter(fo_java_peek(in));
    char *text = NULL;
    size_t len = 0;
    while (fo_java_digit(fo_java_peek(in), 36) >= 0) {
        if (!(text = fo_arena_grow(in->arena, text, len, 1))) return FO_REGEX_NO_MEMORY(in->err);
        text[len++] = (char)fo_java_take(in);
    }
    if (!starts_well || !fo_java_accept(in, '>')) {
        return FO_JAVA_INVALID(in, "a group's name is a letter, then letters and digits, in <>");
    }
    *name = (fo_str){text, len};
    *group = p->tree.group_count;
    while (*group > 0 && !fo_str_equal(p->tree.groups[*group].name, *name)) --*group;
    return FO_OK;
}

static fo_status parse_named_reference(parser *p, node **out) {
    fo_str name;
    int32_t group = 0;
    if (fo_java_accept(&p->in, '<')) FO_TRY(parse_name(p, &name, &group));
    if (group == 0) return FO_JAVA_INVALID(&p->in, "\\k does not name an earlier group");
    return make_reference(p, group, out);
}

/* Digits belong to the number for as long as it is that of a group that has been opened. */
static fo_status parse_numbered_reference(parser *p, int32_t group, node **out) {
    for (;;) {
        int32_t digit = fo_java_digit(fo_java_peek(&p->in), 10);
        if (digit < 0 || group * 10 + digit > p->tree.group_count) break;
        group = group * 10 + digit;
        p->in.at++;
    }
    return make_reference(p, group, out);
}

static fo_status parse_escape(parser *p, node **out) {
    fo_java_reader *in = &p->in;
    if (fo_java_at_named_class(in)) return make_set(p, fo_java_add_named_class, out);
    const int32_t *start = in->at;
    int32_t c = fo_java_take_raw(in);
    if (fo_java_digit(c, 10) > 0) return parse_numbered_reference(p, c - '0', out);
    switch (c) {
    case 'A': return make_anchor(p, FO_ANCHOR_START, out);
    case 'z': return make_anchor(p, FO_ANCHOR_END, out);
    case 'Z': return make_anchor(p, FO_ANCHOR_LAST_LINE_END, out);
    case 'B': return make_anchor(p, FO_ANCHOR_NO_BOUNDARY, out);
    case 'b':
        if (fo_java_peek(in) == '{') return FO_JAVA_REFUSE(in, "\\b{...}");
        return make_anchor(p, FO_ANCHOR_BOUNDARY, out);
    case 'G': return FO_JAVA_REFUSE(in, "\\G");
    case 'X': return FO_JAVA_REFUSE(in, "\\X");
    case 'R': return make_line_break(p, out);
    case 'k': return parse_named_reference(p, out);
    default:
        in->at = start;
        FO_TRY(fo_java_escaped_char(in, &c));
        return make_char(p, c, out);
    }
}

/* The rest of a group, after which the flags are `outer_flags` again. */
static fo_status parse_body(parser *p, unsigned outer_flags, node **out) {
    FO_TRY(fo_java_descend(&p->in));
    FO_TRY(parse_choice(p, out));
    if (!fo_java_accept(&p->in, ')')) return FO_JAVA_INVALID(&p->in, "a '(' is not closed");
    p->in.depth--;
    p->in.flags = outer_flags;
    return FO_OK;
}

static fo_status parse_capture(parser *p, fo_str name, node **out) {
    int32_t group = ++p->tree.group_count;
    p->tree.groups[group].name = name;
    FO_TRY(parse_body(p, p->in.flags, out));
    return make(p, (node){FO_REGEX_GROUP, .child = *out, .group = group}, out);
}

static fo_status parse_named_capture(parser *p, node **out) {
    fo_str name;
    int32_t earlier;
    FO_TRY(parse_name(p, &name, &earlier));
    if (earlier) return FO_JAVA_INVALID(&p->in, "two groups have the same name");
    return parse_capture(p, name, out);
}

static fo_status parse_lookaround(parser *p, fo_regex_kind kind, bool negated, node **out) {
    int choices = p->choices, loops = p->loops;
    FO_TRY(parse_body(p, p->in.flags, out));
    if (kind == FO_REGEX_BEHIND && (p->loops > loops || (*out)->max_width > FO_REGEX_MAX_COUNT)) {
        return FO_JAVA_REFUSE(&p->in, "a lookbehind without an obvious greatest length");
    }
    p->choices = choices;
    p->loops = loops;
    return make(p, (node){kind, .child = *out, .negated = negated}, out);
}

/* "(?flags)", which gives no node, or "(?flags:...)". */
static fo_status parse_flags(parser *p, node **out) {
    static const char letters[] = FO_JAVA_FLAG_LETTERS;
    fo_java_reader *in = &p->in;
    unsigned outer_flags = in->flags;
    for (bool on = true;;) {
        int32_t c = fo_java_take(in);
        const char *letter = fo_java_is_letter(c) ? strchr(letters, c) : NULL;
        if (letter) {
            unsigned flag = 1U << (letter - letters);
            in->flags = on ? in->flags | flag : in->flags & ~flag;
        } else if (c == '-' && on) {
            on = false;
        } else if (c == ':') {
            return parse_body(p, outer_flags, out);
        } else if (c == ')') {
            *out = NULL;
            return FO_OK;
        } else if (c == 'U' || c == 'c') {
            return FO_JAVA_REFUSE(in, "the flag (?U) or (?c)");
        } else {
            return FO_JAVA_INVALID(in, "\"(?\" starts no known kind of group");
        }
    }
}

/* After the '('. `plain` says that it is neither a lookaround nor atomic. */
static fo_status parse_group(parser *p, node **out, bool *plain) {
    fo_java_reader *in = &p->in;
    *plain = true;
    if (!fo_java_accept(in, '?')) return parse_capture(p, fo_str_of(""), out);
    int32_t c = *in->at;
    if (c != '<' && c != '=' && c != '!' && c != '>') return parse_flags(p, out);
    in->at++;
    if (c == '<' && fo_java_peek(in) != '=' && fo_java_peek(in) != '!') {
        return parse_named_capture(p, out);
    }
    *plain = false;
    if (c == '<') return parse_lookaround(p, FO_REGEX_BEHIND, fo_java_take(in) == '!', out);
    if (c != '>') return parse_lookaround(p, FO_REGEX_AHEAD, c == '!', out);
    FO_TRY(parse_body(p, in->flags, out));
    return make_atomic(p, out);
}

static fo_status parse_atom(parser *p, node **out) {
    bool multiline = p->in.flags & FO_JAVA_MULTILINE;
    /* A count with nothing before it repeats the empty string. */
    if (fo_java_peek(&p->in) == '{') return make(p, (node){.kind = FO_REGEX_SEQUENCE}, out);
    int32_t c = fo_java_take(&p->in);
    switch (c) {
    case '[': return make_set(p, fo_java_add_class, out);
    case '.': return make_set(p, fo_java_add_dot, out);
    case '^': return make_anchor(p, multiline ? FO_ANCHOR_LINE_START : FO_ANCHOR_START, out);
    case '$': return make_anchor(p, multiline ? FO_ANCHOR_LINE_END : FO_ANCHOR_LAST_LINE_END, out);
    case '\\': return parse_escape(p, out);
    case '?':
    case '*':
    case '+': return FO_JAVA_INVALID(&p->in, "a '?', '*' or '+' has nothing to repeat");
    default: return make_char(p, c, out);
    }
}

static fo_status parse_count(fo_java_reader *in, int32_t *out) {
    for (*out = 0; fo_java_digit(fo_java_peek(in), 10) >= 0;) {
        *out = *out * 10 + fo_java_take(in) - '0';
        if (*out > FO_REGEX_MAX_COUNT) {
            return fo_fail(in->err, FO_UNSUPPORTED, "the pattern has a count above %d",
                           FO_REGEX_MAX_COUNT);
        }
    }
    return FO_OK;
}

static fo_status parse_bounds(fo_java_reader *in, node *repeat) {
    int32_t c = fo_java_take(in);
    repeat->min = c == '+';
    repeat->max = c == '?' ? 1 : FO_REGEX_UNBOUNDED;
    if (c != '{') return FO_OK;
    if (fo_java_digit(*in->at, 10) < 0) return FO_JAVA_INVALID(in, "a '{' starts no count");
    FO_TRY(parse_count(in, &repeat->min));
    if (!fo_java_accept(in, ',')) {
        repeat->max = repeat->min;
    } else if (fo_java_peek(in) != '}') {
        FO_TRY(parse_count(in, &repeat->max));
    }
    if (!fo_java_accept(in, '}')) return FO_JAVA_INVALID(in, "a '{' is not closed");
    return repeat->min <= repeat->max ? FO_OK : FO_JAVA_INVALID(in, "a count runs backwards");
}

/* What a repeat applies to, as it was written. */
typedef struct operand {
    bool plain_group, offers_choice;
    int32_t group; /* the number of a plain group that captures, or 0 */
} operand;

/* Gives `repeat` the meaning that Java's way of running it has. */
static fo_status shape_turns(parser *p, operand of, bool possessive, node *repeat) {
    bool optional = repeat->min == 0 && repeat->max == 1;
    repeat->empty_turn = optional ? FO_EMPTY_TURN_COUNTS : FO_EMPTY_TURN_FAILS;
    if (possessive || !of.plain_group) return make_atomic(p, &repeat->child);
    if (optional) return FO_OK;
    if (of.offers_choice) {
        repeat->empty_turn = FO_EMPTY_TURN_ENDS;
        p->memoized |= !repeat->lazy && repeat->max == FO_REGEX_UNBOUNDED;
        p->loops++;
        return FO_OK;
    }
    if (!of.group) return make_atomic(p, &repeat->child);
    p->quirks[of.group].rewritten = !repeat->lazy && repeat->min < repeat->max;
    node *body = repeat->child->child;
    FO_TRY(make_atomic(p, &body));
    return make(p, (node){FO_REGEX_GROUP, .child = body, .group = of.group}, &repeat->child);
}

/* Java starts such a repeat afresh wherever a turn's width differs from the last one's. */
static bool is_redundant(const node *repeat, const node *turn) {
    return repeat->empty_turn == FO_EMPTY_TURN_FAILS && !repeat->lazy &&
           repeat->min < repeat->max && turn->min_width < turn->max_width &&
           turn->kind != FO_REGEX_BACKREF;
}

static fo_status parse_repeat(parser *p, operand of, node **item) {
    node repeat = {FO_REGEX_REPEAT, .child = *item};
    FO_TRY(parse_bounds(&p->in, &repeat));
    repeat.lazy = fo_java_accept(&p->in, '?');
    bool possessive = !repeat.lazy && fo_java_accept(&p->in, '+');
    for (int32_t g = (*item)->first_group; repeat.max > 1 && g < (*item)->end_group; g++) {
        if (p->quirks[g].rewritten) p->tree.groups[g].doubt = "it repeats inside another repeat";
    }
    FO_TRY(shape_turns(p, of, possessive, &repeat));
    p->redundant |= !possessive && is_redundant(&repeat, *item);
    p->choices += repeat.min != repeat.max;
    FO_TRY(make(p, repeat, item));
    return possessive ? make_atomic(p, item) : FO_OK;
}

/* An atom or a group, with its repeat. NULL for a change of flags. */
static fo_status parse_item(parser *p, node **out) {
    operand of = {0};
    if (fo_java_accept(&p->in, '(')) {
        int choices = p->choices;
        FO_TRY(parse_group(p, out, &of.plain_group));
        if (!*out) return FO_OK;
        of.offers_choice = p->choices > choices;
        of.group = (*out)->kind == FO_REGEX_GROUP ? (*out)->group : 0;
    } else {
        FO_TRY(parse_atom(p, out));
    }
    int32_t c = fo_java_peek(&p->in);
    return c == '?' || c == '*' || c == '+' || c == '{' ? parse_repeat(p, of, out) : FO_OK;
}

static fo_status parse_sequence(parser *p, node **out) {
    node sequence = {.kind = FO_REGEX_SEQUENCE}, **tail = &sequence.child;
    for (int32_t c; (c = fo_java_peek(&p->in)) != FO_JAVA_END && c != '|' && c != ')';) {
        FO_TRY(parse_item(p, tail));
        if (*tail) tail = &(*tail)->sibling;
    }
    return make(p, sequence, out);
}

static fo_status parse_choice(parser *p, node **out) {
    FO_TRY(parse_sequence(p, out));
    if (fo_java_peek(&p->in) != '|') return FO_OK;
    for (node *last = *out; fo_java_accept(&p->in, '|'); last = last->sibling) {
        FO_TRY(parse_sequence(p, &last->sibling));
    }
    p->choices++;
    return make(p, (node){FO_REGEX_CHOICE, .child = *out}, out);
}

/* Failed attempts leave sticky captures behind, so it matters if Java skips one or repeats one. */
static void doubt_sticky_groups(parser *p) {
    for (int32_t g = 1; g <= p->tree.group_count; g++) {
        fo_regex_group *group = &p->tree.groups[g];
        bool skips = p->memoized && !p->last_reference, repeats = p->redundant && group->referenced;
        if (!p->quirks[g].sticky || !(skips || repeats)) continue;
        group->doubt = "it is inside a lookaround, an atomic group or a repeat, and the pattern "
                       "also repeats a group of varying width";
    }
}

fo_status fo_regex_parse_java(fo_str pattern, fo_arena *arena, fo_regex_tree *out, fo_error *err) {
    parser p = {.in = {.arena = arena, .err = err}};
    FO_TRY(fo_java_open(&p.in, pattern));
    size_t most_groups = 10; /* \1 to \9 may refer to groups that never come */
    for (size_t i = 0; i < pattern.len; i++) most_groups += pattern.data[i] == '(';
    p.tree.groups = FO_NEW(arena, fo_regex_group, most_groups);
    p.quirks = FO_NEW(arena, quirks, most_groups);
    if (!p.tree.groups || !p.quirks) return FO_REGEX_NO_MEMORY(err);

    node *root;
    FO_TRY(parse_choice(&p, &root));
    if (fo_java_peek(&p.in) != FO_JAVA_END) return FO_JAVA_INVALID(&p.in, "a ')' closes nothing");
    if (p.last_reference > p.tree.group_count) {
        return FO_JAVA_REFUSE(&p.in, "a backreference to a group that it lacks");
    }
    doubt_sticky_groups(&p);
    FO_TRY(make(&p, (node){FO_REGEX_GROUP, .child = root}, &root));
    p.tree.root = root;
    p.tree.ascii_only = p.in.ascii_only;
    *out = p.tree;
    return FO_OK;
}
