#include "regex/java_reader.h"

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATES = 0x400 };

bool fo_java_is_letter(int32_t c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

int32_t fo_java_digit(int32_t c, int32_t base) {
    int32_t value = c >= '0' && c <= '9' ? c - '0' : -1;
    if (fo_java_is_letter(c)) value = (c | 0x20) - 'a' + 10;
    return value < base ? value : -1;
}

bool fo_java_ignores_unicode_case(const fo_java_reader *r) {
    return (r->flags & FO_JAVA_IGNORE_CASE) && (r->flags & FO_JAVA_UNICODE_CASE);
}

static fo_status decode(fo_java_reader *r, fo_str pattern, int32_t *out) {
    uint8_t *padded = fo_arena_alloc(r->arena, pattern.len + FO_PADDING);
    if (!padded) return FO_REGEX_NO_MEMORY(r->err);
    fo_text text = fo_text_of(padded, (int32_t)pattern.len);
    fo_copy(padded, (const uint8_t *)pattern.data, text.size);
    for (int32_t at = 0; at < text.size;) {
        fo_symbol symbol = fo_symbol_at(text, at);
        if (symbol.value == FO_SYMBOL_INVALID) return FO_JAVA_REFUSE(r, "bytes that are not UTF-8");
        *out++ = symbol.value & ~FO_SYMBOL_LAST;
        at += symbol.size;
    }
    *out = FO_JAVA_END;
    return FO_OK;
}

/* Copies from just after a \Q to just after its \E. */
static const int32_t *escape_quoted(const int32_t *in, int32_t **out) {
    for (const int32_t *first = in; *in != FO_JAVA_END; in++) {
        if (in[0] == '\\' && in[1] == 'E') return in + 2;
        bool digit = fo_java_digit(*in, 10) >= 0;
        const char *escape = digit || *in >= 0x80 || fo_java_is_letter(*in) ? "" : "\\";
        if (digit && in == first) escape = "\\x3"; /* lest it extend an escape before the \Q */
        while (*escape) *(*out)++ = (unsigned char)*escape++;
        *(*out)++ = *in;
    }
    return in;
}

fo_status fo_java_open(fo_java_reader *r, fo_str pattern) {
    if (pattern.len > FO_REGEX_MAX_BYTES) {
        return fo_fail(r->err, FO_UNSUPPORTED, "the pattern is longer than %d bytes",
                       FO_REGEX_MAX_BYTES);
    }
    int32_t *decoded = FO_NEW(r->arena, int32_t, pattern.len + 1);
    int32_t *out = FO_NEW(r->arena, int32_t, 2 * pattern.len + 1);
    if (!decoded || !out) return FO_REGEX_NO_MEMORY(r->err);
    FO_TRY(decode(r, pattern, decoded));
    r->at = out;
    for (const int32_t *in = decoded; *in != FO_JAVA_END;) {
        if (in[0] == '\\' && in[1] == 'Q') {
            in = escape_quoted(in + 2, &out);
            continue;
        }
        if (in[0] == '\\' && in[1] != FO_JAVA_END) *out++ = *in++;
        *out++ = *in++;
    }
    *out = FO_JAVA_END;
    return FO_OK;
}

static bool ends_comment(const fo_java_reader *r, int32_t c) {
    if (c == FO_JAVA_END || c == '\0' || c == '\n') return true;
    return !(r->flags & FO_JAVA_UNIX_LINES) && (c == '\r' || fo_symbol_is_break(c));
}

int32_t fo_java_peek(fo_java_reader *r) {
    while (r->flags & FO_JAVA_COMMENTS) {
        if (*r->at == '#') {
            while (!ends_comment(r, *r->at)) r->at++;
        } else if (*r->at == ' ' || (*r->at >= '\t' && *r->at <= '\r')) {
            r->at++;
        } else {
            break;
        }
    }
    return *r->at;
}

int32_t fo_java_take_raw(fo_java_reader *r) {
    return *r->at == FO_JAVA_END ? FO_JAVA_END : *r->at++;
}

int32_t fo_java_take(fo_java_reader *r) {
    fo_java_peek(r);
    return fo_java_take_raw(r);
}

bool fo_java_accept(fo_java_reader *r, int32_t c) {
    if (fo_java_peek(r) != c) return false;
    r->at++;
    return true;
}

fo_status fo_java_descend(fo_java_reader *r) {
    if (++r->depth <= FO_REGEX_MAX_DEPTH) return FO_OK;
    return fo_fail(r->err, FO_UNSUPPORTED, "the pattern nests more than %d deep",
                   FO_REGEX_MAX_DEPTH);
}

/* Takes from `least` to `most` digits, while their value stays within `limit`; -1 for too few. */
static int32_t number(fo_java_reader *r, int32_t base, int least, int most, int32_t limit) {
    int32_t value = 0;
    int count = 0;
    for (; count < most; count++) {
        int32_t digit = fo_java_digit(fo_java_peek(r), base);
        if (digit < 0 || value * base + digit > limit) break;
        value = value * base + digit;
        r->at++;
    }
    return count < least ? -1 : value;
}

static int32_t hex_escape(fo_java_reader *r) {
    if (!fo_java_accept(r, '{')) return number(r, 16, 2, 2, 0xff);
    int32_t c = number(r, 16, 1, FO_REGEX_MAX_BYTES, FO_LAST_CODE_POINT);
    return fo_java_accept(r, '}') ? c : -1;
}

static int32_t utf16_escape(fo_java_reader *r) {
    int32_t high = number(r, 16, 4, 4, 0xffff);
    if (high < HIGH_SURROGATE || high >= LOW_SURROGATE) return high;
    const int32_t *after = r->at;
    if (fo_java_accept(r, '\\') && fo_java_accept(r, 'u')) {
        int32_t low = number(r, 16, 4, 4, 0xffff);
        if (low < 0) return -1;
        if (low >= LOW_SURROGATE && low < LOW_SURROGATE + SURROGATES) {
            return 0x10000 + (high - HIGH_SURROGATE) * SURROGATES + (low - LOW_SURROGATE);
        }
    }
    r->at = after;
    return high;
}

static int32_t control_escape(fo_java_reader *r) {
    int32_t c = fo_java_take(r);
    return c == FO_JAVA_END ? -1 : c ^ 0x40;
}

fo_status fo_java_escaped_char(fo_java_reader *r, int32_t *out) {
    int32_t c = fo_java_take_raw(r);
    switch (c) {
    case FO_JAVA_END: return FO_JAVA_INVALID(r, "it ends with a backslash");
    case 'N': return FO_JAVA_REFUSE(r, "a character given by name with \\N");
    case '0': *out = number(r, 8, 1, 3, 0xff); break;
    case 'a': *out = '\a'; break;
    case 'c': *out = control_escape(r); break;
    case 'e': *out = 0x1b; break;
    case 'f': *out = '\f'; break;
    case 'n': *out = '\n'; break;
    case 'r': *out = '\r'; break;
    case 't': *out = '\t'; break;
    case 'u': *out = utf16_escape(r); break;
    case 'v': *out = '\v'; break;
    case 'x': *out = hex_escape(r); break;
    default: *out = fo_java_digit(c, 36) < 0 ? c : -1;
    }
    if (*out >= 0) return FO_OK;
    return fo_fail(r->err, FO_UNSUPPORTED, "the pattern is invalid: a bad escape starts with \\%c",
                   (char)c);
}
