#include "front/python/library/templates.h"
#include "front/python/library/str.h"
#include "front/python/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum { MOST_PARTS = 512 };

/* Reads one template. Its text ends with a NUL, and has no other. */
typedef struct filler {
    fo_py *py;
    const char *at;
    size_t count, next; /* of the values, and the one that a field without a name takes */
    const fo_py_argument *values;
    bool names_positions, has_failed;
} filler;

typedef struct parts {
    fo_py_argument *items;
    size_t count;
} parts;

static fo_py_value give_up(filler *f) {
    f->has_failed = true;
    return fo_py_dead_end(f->py);
}

static bool skip(filler *f, char c) {
    bool found = *f->at == c;
    f->at += found;
    return found;
}

static fo_str pass(filler *f, size_t len) {
    f->at += len;
    return (fo_str){f->at - len, len};
}

static fo_py_value literal(filler *f, size_t len) {
    fo_str text = pass(f, len);
    return fo_py_text_constant(f->py, text.data, "str", text);
}

static void add_part(filler *f, parts *all, fo_py_value part) {
    fo_py_argument *items =
        fo_arena_grow(fo_py_ir(f->py)->arena, all->items, all->count, sizeof *items);
    f->has_failed |= !items || all->count == MOST_PARTS;
    if (!items) return;
    all->items = items;
    items[all->count++] = (fo_py_argument){part, NULL};
}

/* `letter` is s, r or a. */
static fo_py_value convert(filler *f, char letter, fo_py_value value) {
    const char *name = letter == 's'   ? "str"
                       : letter == 'r' ? "repr"
                       : letter == 'a' ? "ascii"
                                       : NULL;
    return name ? FO_PY_OP(f->py, name, {value, NULL}) : give_up(f);
}

/* Templates with braces. */

static fo_py_value named_value(filler *f, fo_str name) {
    bool is_position = strspn(name.data, DIGITS) == name.len;
    size_t position = name.len ? strtoul(name.data, NULL, 10) : f->next++;
    f->names_positions |= is_position && name.len;
    if (f->names_positions && f->next) return give_up(f);
    for (size_t i = 0; i < f->count; i++) {
        const char *keyword = f->values[i].keyword;
        if (is_position ? !keyword && i == position : keyword && fo_str_is(name, keyword))
            return f->values[i].value;
    }
    return give_up(f);
}

static fo_py_value fill_braces(filler *f, int depth);

/* From after its opening brace. */
static fo_py_value brace_field(filler *f, int depth) {
    fo_py_value value = named_value(f, pass(f, strcspn(f->at, "{}!:.[")));
    if (skip(f, '!')) value = *f->at ? convert(f, *f->at++, value) : give_up(f);
    bool has_spec = skip(f, ':') && *f->at != '}';
    fo_py_argument args[] = {{value, NULL}, {has_spec ? fill_braces(f, depth + 1) : value, NULL}};
    return skip(f, '}') ? fo_py_call_named(f->py, "format", 1 + has_spec, args) : give_up(f);
}

/* A whole template at depth 0, and a field's spec, which may have fields too, at depth 1. */
static fo_py_value fill_braces(filler *f, int depth) {
    parts all = {0};
    while (*f->at && !f->has_failed && !(depth && *f->at == '}')) {
        size_t plain = strcspn(f->at, "{}");
        if (plain) {
            add_part(f, &all, literal(f, plain));
        } else if (depth == 0 && f->at[0] == f->at[1]) {
            add_part(f, &all, literal(f, 1));
            f->at++;
        } else {
            add_part(f, &all, depth < 2 && skip(f, '{') ? brace_field(f, depth) : give_up(f));
        }
    }
    return fo_py_concatenate(f->py, all.count, all.items);
}

static fo_py_value fill_whole_braces(filler *f) { return fill_braces(f, 0); }

/* Templates with percent signs. Their only value is the operator's right side. */

/* The value for a field, of `total`: an item of a tuple, or else the right side itself. */
static fo_py_value next_value(filler *f, size_t total) {
    fo_py *py = f->py;
    fo_py_value right = f->values->value;
    size_t index = f->next++;
    fo_py_tags tuples = PY_TUPLE | PY_RECORD;
    fo_py_type type = fo_py_field_of(py, fo_py_only(py, right.type, tuples), index);
    if (total == 1) type = fo_py_union(type, fo_py_only(py, right.type, ~tuples));
    fo_reg numbers[] = {fo_ir_const(fo_py_ir(py), FO_I32, (int64_t)index),
                        fo_ir_const(fo_py_ir(py), FO_I32, (int64_t)total)};
    return (fo_py_value){fo_py_run(py, "runtime/python/format.h", "fo_py_format_argument",
                                   FO_OBJECT, FO_REGS(right.reg, numbers[0], numbers[1])),
                         type};
}

/* From after its opening parenthesis. */
static fo_py_value keyed_value(filler *f) {
    fo_py_value key = literal(f, strcspn(f->at, "()"));
    if (!skip(f, ')') || f->values->value.type.tags != PY_DICT) return give_up(f);
    f->names_positions = true;
    return FO_PY_OP(f->py, "operator.getitem", *f->values, {key, NULL});
}

static fo_py_value as_number(filler *f, char type, fo_py_value value) {
    /* An object of the user's may define what number it is. */
    if (value.type.tags & (PY_STATIC | PY_VECTOR | PY_BOOL_)) return give_up(f);
    fo_py_tags numbers = PY_BOOL | PY_INT | PY_INT64 | PY_INT32 |
                         (strchr("xXo", type) ? 0 : PY_FLOAT | PY_FLOAT64 | PY_DECIMAL);
    fo_py_choice choice = fo_py_choose(f->py);
    if (value.type.tags & numbers)
        fo_py_then(&choice, FO_PY_OP(f->py, strchr("xXod", type) ? "int" : "float",
                                     {fo_py_when_tags(&choice, value, numbers), NULL}));
    if (value.type.tags & ~numbers) fo_py_throw(f->py, FO_PY_TypeError);
    return fo_py_chosen(&choice);
}

static bool has_flag(fo_str flags, char flag) {
    return memchr(flags.data, flag, flags.len) != NULL;
}

/* Puts the rest of a field, from its flags on, in the language of format(). */
static fo_py_value percent_field(filler *f, fo_py_value value) {
    fo_str flags = pass(f, strspn(f->at, "-+ #0")), width = pass(f, strspn(f->at, DIGITS));
    bool has_point = skip(f, '.');
    fo_str precision = pass(f, strspn(f->at, DIGITS));
    if (!skip(f, 'l')) skip(f, 'h');
    char type = (char)(*f->at == 'i' || *f->at == 'u' ? 'd' : *f->at), spec[32];
    if (!type || !strchr(has_point ? "sraeEfFgG" : "sraeEfFgGdxXo", type) ||
        width.len + precision.len > 8)
        return give_up(f);
    f->at++;
    bool is_text = strchr("sra", type), is_left = has_flag(flags, '-');
    value = is_text ? convert(f, type, value) : as_number(f, type, value);
    if (is_text && !width.len && !has_point) return value;
    if (is_text) flags.len = 0;
    (void)snprintf(spec, sizeof spec, "%s%s%s%s%.*s%s%.*s%c",
                   is_left   ? "<"
                   : is_text ? ">"
                             : "",
                   has_flag(flags, '+')   ? "+"
                   : has_flag(flags, ' ') ? " "
                                          : "",
                   has_flag(flags, '#') ? "#" : "", has_flag(flags, '0') && !is_left ? "0" : "",
                   FO_STR_ARGS(width),
                   !has_point      ? ""
                   : precision.len ? "."
                                   : ".0",
                   FO_STR_ARGS(precision), is_text ? 's' : type);
    fo_py_value constant = fo_py_text_constant(f->py, flags.data, "str", fo_str_of(spec));
    return FO_PY_OP(f->py, "format", {value, NULL}, {constant, NULL});
}

static fo_py_value fill_percent(filler *f) {
    size_t total = 0;
    for (const char *at = f->at; (at = strchr(at, '%')) && at[1]; at += 2) total += at[1] != '%';
    if (total == 0) next_value(f, 0);
    parts all = {0};
    while (*f->at && !f->has_failed) {
        if (!skip(f, '%'))
            add_part(f, &all, literal(f, strcspn(f->at, "%")));
        else if (*f->at == '%')
            add_part(f, &all, literal(f, 1));
        else
            add_part(f, &all,
                     percent_field(f, skip(f, '(') ? keyed_value(f) : next_value(f, total)));
    }
    f->has_failed |= f->names_positions && f->next;
    return fo_py_concatenate(f->py, all.count, all.items);
}

static fo_py_value fill_each(fo_py *py, size_t count, const fo_py_argument *args,
                             fo_py_value (*fill)(filler *f)) {
    fo_py_value template = args[0].value;
    if (template.type.vague & PY_STR) fo_py_refuse(py, "a format string must be a constant");
    fo_py_choice choice = fo_py_choose(py);
    FO_EACH_ORIGIN (origin, py, &template.type) {
        if (!fo_node_is(origin->constant, "str")) continue;
        fo_str text = fo_node_at(origin->constant, 1)->atom;
        filler f = {py, text.data, count - 1, 0, args + 1, false, strlen(text.data) != text.len};
        fo_py_when_origin(&choice, template, origin);
        fo_py_then(&choice, fill(&f));
        if (f.has_failed) fo_py_refuse(py, "the format string \"%s\" is not supported", text.data);
    }
    return fo_py_chosen(&choice);
}

bool fo_py_take_braces(fo_py *py, size_t count, const fo_py_argument *args, fo_py_value *out) {
    if (count == 0 || args[0].keyword || !(args[0].value.type.tags & PY_STR)) return false;
    *out = fill_each(py, count, args, fill_whole_braces);
    return true;
}

/* A left side that may also be a number is the numbers' affair, and a str there defers. */
bool fo_py_take_percent(fo_py *py, size_t count, const fo_py_argument *args, fo_py_value *out) {
    if (count != 2 || args[1].keyword || (args[0].value.type.tags & ~PY_NONE) != PY_STR)
        return false;
    *out = fill_each(py, count, args, fill_percent);
    return true;
}
