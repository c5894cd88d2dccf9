#include "regex/python_reader.h"

#include "runtime/utf8.h"

#include <stdlib.h>
#include <string.h>

#define ADD(r, added) ((added) ? FO_OK : FO_REGEX_NO_MEMORY((r)->err))

enum { NO_CHARACTER = -1 };

bool fo_python_accept(fo_python_reader *r, const char *text) {
    if (strncmp(r->at, text, strlen(text)) != 0) return false;
    r->at += strlen(text);
    return true;
}

static fo_status add_range(fo_python_reader *r, int32_t first, int32_t last, fo_charset *set) {
    if (!(r->flags & FO_RE_IGNORECASE)) return ADD(r, fo_charset_add(r->arena, set, first, last));
    if (!(r->flags & FO_RE_ASCII)) {
        /* Which letters beyond ASCII have a case within it is for Unicode's tables to say, but
         * Latin-1 has none. */
        if (last > 0xff) return FO_PYTHON_REFUSE(r, "a character beyond Latin-1 under IGNORECASE");
        r->ascii_only = true;
    }
    return ADD(r, fo_charset_add_folded(r->arena, set, first, last));
}

/* `letter` is d, s or w, or its capital for the complement. */
static fo_status add_category(fo_python_reader *r, char letter, fo_charset *set) {
    bool is_unicode = !(r->flags & FO_RE_ASCII);
    const char *spaces = is_unicode ? "\t\r\x1c " : "\t\r  ";
    const char *pairs = (letter | 0x20) == 'd'   ? "09"
                        : (letter | 0x20) == 'w' ? "09AZ__az"
                                                 : spaces;
    r->ascii_only |= is_unicode;
    fo_charset members = {0};
    for (; *pairs; pairs += 2)
        FO_TRY(ADD(r, fo_charset_add(r->arena, &members, pairs[0], pairs[1])));
    return ADD(r, (letter & 0x20 ? fo_charset_add_all : fo_charset_add_complement)(r->arena, set,
                                                                                   &members));
}

static fo_status read_number(fo_python_reader *r, int base, size_t least, size_t most,
                             int32_t *out) {
    size_t count = FO_MIN(strspn(r->at, base == 8 ? "01234567" : "0123456789abcdefABCDEF"), most);
    char digits[9] = {0};
    long value = strtol(memcpy(digits, r->at, count), NULL, base);
    r->at += count;
    *out = (int32_t)value;
    if (count >= least && value <= (base == 8 ? 0xff : FO_LAST_CODE_POINT)) return FO_OK;
    return FO_PYTHON_REFUSE(r, "a malformed numeric escape");
}

/* Gives the character, or adds a category to `set` and gives NO_CHARACTER. */
static fo_status read_member(fo_python_reader *r, fo_charset *set, int32_t *out) {
    static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
    bool escaped = fo_python_accept(r, "\\");
    char c = *r->at;
    if (!c) return FO_PYTHON_REFUSE(r, "an unfinished class or escape");
    if (escaped && c >= '0' && c <= '9') return read_number(r, 8, 1, 3, out);
    int32_t width = fo_utf8_width((uint8_t)c);
    *out = fo_utf8_decode(
        fo_text_of((const uint8_t *)r->at, (int32_t)strnlen(r->at, (size_t)width)), 0);
    if (*out < 0) return FO_PYTHON_REFUSE(r, "bytes that are not UTF-8");
    r->at += width;
    if (!escaped || (c | 0x20) < 'a' || (c | 0x20) > 'z') return FO_OK;

    size_t hex_digits = c == 'x' ? 2 : c == 'u' ? 4 : c == 'U' ? 8 : 0;
    if (hex_digits) return read_number(r, 16, hex_digits, hex_digits, out);
    *out = strchr(letters, c) ? controls[strchr(letters, c) - letters] : NO_CHARACTER;
    if (*out != NO_CHARACTER) return FO_OK;
    return strchr("dswDSW", c) ? add_category(r, c, set) : FO_PYTHON_REFUSE(r, "an unknown escape");
}

/* After the '['. */
static fo_status read_class(fo_python_reader *r, fo_charset *set) {
    bool negated = fo_python_accept(r, "^");
    fo_charset members = {0};
    do {
        int32_t first, last;
        FO_TRY(read_member(r, &members, &first));
        last = first;
        if (r->at[0] == '-' && r->at[1] != ']') {
            r->at++;
            FO_TRY(read_member(r, &members, &last));
            if (first == NO_CHARACTER || last < first)
                return FO_PYTHON_REFUSE(r, "a malformed range");
        }
        if (first != NO_CHARACTER) FO_TRY(add_range(r, first, last, &members));
    } while (!fo_python_accept(r, "]"));
    return ADD(r,
               (negated ? fo_charset_add_complement : fo_charset_add_all)(r->arena, set, &members));
}

fo_status fo_python_read_set(fo_python_reader *r, fo_charset *set) {
    if (fo_python_accept(r, "[")) return read_class(r, set);
    if (fo_python_accept(r, ".")) {
        fo_charset excluded = {0};
        if (!(r->flags & FO_RE_DOTALL))
            FO_TRY(ADD(r, fo_charset_add(r->arena, &excluded, '\n', '\n')));
        return ADD(r, fo_charset_add_complement(r->arena, set, &excluded));
    }
    int32_t c;
    FO_TRY(read_member(r, set, &c));
    return c == NO_CHARACTER ? FO_OK : add_range(r, c, c, set);
}
