/* java_class.c: the sets of characters that a Java pattern can name or list. */
#include <string.h>
#include <uchar.h>

#include "regex/java_reader.h"

enum { MAX_NAME = 40 };

/* Ranges are written as pairs of characters. */
typedef struct named_class {
    const char *name;
    const char32_t *ranges;
    bool from_zero;  /* the first range starts at U+0000, which is left out of `ranges` */
    bool cased;      /* (?i) adds the other case */
    bool ascii_only; /* the rest of it is in the JDK's tables */
} named_class;

static const named_class named_classes[] = {
    {"\\d", .ranges = U"09"},
    {"\\h", .ranges = U"\t\t  \xa0\xa0\x1680\x1680\x180e\x180e\x2000\x200a\x202f\x202f\x205f\x205f"
                      U"\x3000\x3000"},
    {"\\s", .ranges = U"\t\r  "},
    {"\\v", .ranges = U"\n\r\x85\x85\x2028\x2029"},
    {"\\w", .ranges = U"09AZ__az"},
    {"ASCII", U"\x7f", .from_zero = true},
    {"Alnum", .ranges = U"09AZaz"},
    {"Alpha", .ranges = U"AZaz"},
    {"Blank", .ranges = U"\t\t  "},
    {"Cntrl", U"\x1f\x7f\x7f", .from_zero = true},
    {"Digit", .ranges = U"09"},
    {"Graph", .ranges = U"!~"},
    {"Lower", U"az", .cased = true},
    {"Print", .ranges = U" ~"},
    {"Punct", .ranges = U"!/:@[`{~"},
    {"Space", .ranges = U"\t\r  "},
    {"Upper", U"AZ", .cased = true},
    {"XDigit", .ranges = U"09AFaf"},
    {"L", U"AZaz", .ascii_only = true},
    {"Ll", U"az", .cased = true, .ascii_only = true},
    {"Lu", U"AZ", .cased = true, .ascii_only = true},
    {"M", U"", .ascii_only = true},
    {"N", U"09", .ascii_only = true},
    {"Nd", U"09", .ascii_only = true},
    {"IsAlphabetic", U"AZaz", .ascii_only = true},
    {"IsDigit", U"09", .ascii_only = true},
    {"IsLetter", U"AZaz", .ascii_only = true},
};

static fo_status add(fo_java_reader *r, fo_charset *set, fo_charset *other, bool negated) {
    bool added = (negated ? fo_charset_add_complement : fo_charset_add_all)(r->arena, set, other);
    return added ? FO_OK : FO_REGEX_NO_MEMORY(r->err);
}

static fo_status add_named(fo_java_reader *r, const named_class *named, bool negated,
                           fo_charset *set) {
    bool fold = named->cased && (r->flags & FO_JAVA_IGNORE_CASE);
    fo_charset members = {0};
    for (const char32_t *at = named->ranges; *at;) {
        int32_t first = named->from_zero && at == named->ranges ? 0 : (int32_t)*at++;
        int32_t last = (int32_t)*at++;
        if (!(fold ? fo_charset_add_folded : fo_charset_add)(r->arena, &members, first, last)) {
            return FO_REGEX_NO_MEMORY(r->err);
        }
    }
    r->ascii_only |= named->ascii_only;
    return add(r, set, &members, negated);
}

fo_status fo_java_add_dot(fo_java_reader *r, fo_charset *set) {
    named_class terminators = {.ranges = U"\n\n\r\r\x85\x85\x2028\x2029"};
    if (r->flags & FO_JAVA_UNIX_LINES) terminators.ranges = U"\n\n";
    if (r->flags & FO_JAVA_DOT_ALL) terminators.ranges = U"";
    return add_named(r, &terminators, true, set);
}

fo_status fo_java_add_range(fo_java_reader *r, int32_t first, int32_t last, fo_charset *set) {
    if (fo_java_ignores_unicode_case(r)) {
        if (last >= 0x80) return FO_JAVA_REFUSE(r, "a character beyond ASCII under (?iu)");
        r->ascii_only = true;
    }
    bool fold = r->flags & FO_JAVA_IGNORE_CASE;
    bool added = (fold ? fo_charset_add_folded : fo_charset_add)(r->arena, set, first, last);
    return added ? FO_OK : FO_REGEX_NO_MEMORY(r->err);
}

bool fo_java_at_named_class(const fo_java_reader *r) {
    return fo_java_is_letter(*r->at) && strchr("dhpsvw", *r->at | 0x20);
}

/* After \p: a letter, or a name in braces. Anything else gives a name that no class has. */
static void property_name(fo_java_reader *r, char name[MAX_NAME + 1]) {
    bool braces = *r->at == '{';
    r->at += braces;
    size_t len = 0;
    while (len < (braces ? MAX_NAME : 1) && *r->at > ' ' && *r->at < '}' && *r->at != '\\') {
        name[len++] = (char)*r->at++;
    }
    name[braces && fo_java_take_raw(r) != '}' ? 0 : len] = '\0';
}

fo_status fo_java_add_named_class(fo_java_reader *r, fo_charset *set) {
    int32_t letter = fo_java_take_raw(r);
    char name[MAX_NAME + 1] = {'\\', (char)(letter | 0x20)};
    if (name[1] == 'p') property_name(r, name);
    for (size_t i = 0; i < FO_COUNT(named_classes); i++) {
        if (strcmp(name, named_classes[i].name) == 0) {
            return add_named(r, &named_classes[i], letter < 'a', set);
        }
    }
    return fo_fail(r->err, FO_UNSUPPORTED,
                   "the pattern has \\p{%s}, which is not supported; list its characters instead",
                   name);
}

static fo_status class_char(fo_java_reader *r, int32_t *out) {
    *out = fo_java_take(r);
    if (*out == FO_JAVA_END) return FO_JAVA_INVALID(r, "a '[' is not closed");
    return *out == '\\' ? fo_java_escaped_char(r, out) : FO_OK;
}

static fo_status add_item(fo_java_reader *r, fo_charset *set) {
    if (fo_java_accept(r, '[')) return fo_java_add_class(r, set);
    if (fo_java_accept(r, '\\')) {
        bool vertical_tab = r->at[0] == 'v' && r->at[1] == '-';
        if (fo_java_at_named_class(r) && !vertical_tab) return fo_java_add_named_class(r, set);
        r->at--;
    }
    int32_t first, last;
    FO_TRY(class_char(r, &first));
    if (fo_java_peek(r) != '-' || r->at[1] == '[' || r->at[1] == ']') {
        return fo_java_add_range(r, first, first, set);
    }
    r->at++;
    FO_TRY(class_char(r, &last));
    if (last < first) return FO_JAVA_INVALID(r, "a range in a class runs backwards");
    return fo_java_add_range(r, first, last, set);
}

static bool at_intersection(fo_java_reader *r) { return fo_java_peek(r) == '&' && r->at[1] == '&'; }

/* Java drops an '&' that stands before white space under (?x). */
static bool at_spaced_ampersand(fo_java_reader *r) {
    if (fo_java_peek(r) != '&') return false;
    fo_java_reader ahead = *r;
    ahead.at++;
    fo_java_peek(&ahead);
    return ahead.at != r->at + 1;
}

/* One side of "&&", or a whole class without one. Java groups the items of a later side in its
 * own way unless they are all classes, or start with something else. */
static fo_status add_operand(fo_java_reader *r, bool later, fo_charset *set) {
    int32_t first = fo_java_peek(r);
    if (at_intersection(r) || (later && (first == ']' || first == '&'))) {
        return FO_JAVA_REFUSE(r, "an \"&&\" without a class on each side");
    }
    do {
        if (later && first == '[' && fo_java_peek(r) != '[') {
            return FO_JAVA_REFUSE(r, "loose characters after \"&&[...]\"");
        }
        if (at_spaced_ampersand(r)) return FO_JAVA_REFUSE(r, "white space after '&' under (?x)");
        FO_TRY(add_item(r, set));
    } while (fo_java_peek(r) != ']' && !at_intersection(r));
    return FO_OK;
}

fo_status fo_java_add_class(fo_java_reader *r, fo_charset *set) {
    FO_TRY(fo_java_descend(r));
    bool negated = *r->at == '^';
    r->at += negated;
    fo_charset outside = {0};
    for (bool later = false;; later = true) {
        fo_charset operand = {0};
        FO_TRY(add_operand(r, later, &operand));
        FO_TRY(add(r, &outside, &operand, true));
        if (fo_java_accept(r, ']')) break;
        r->at += strlen("&&");
    }
    r->depth--;
    return add(r, set, &outside, !negated);
}
