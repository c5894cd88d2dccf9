#include "insight/redact.h"

#include "base/status.h"
#include "insight/text.h"
#include "runtime/platform.h"

#include <ctype.h>

static const char mark[] = "(redacted)";

/* In small letters, as they are once the punctuation has been taken from a name. */
static const char *const secret_words[] = {
    "secret",        "password",         "passwd",        "passphrase", "pwd",        "token",
    "credential",    "accesskey",        "accountkey",    "apikey",     "privatekey", "signature",
    "authorization", "connectionstring", "encryptionkey", "jaasconfig", "sasurl",     "azuresas",
};

static bool is_secret(fo_str name) {
    char letters[256];
    fo_str plain = {letters, 0};
    for (size_t i = 0; i < name.len && plain.len < sizeof letters; i++)
        if (isalpha((unsigned char)name.data[i]))
            letters[plain.len++] = (char)tolower((unsigned char)name.data[i]);
    for (size_t i = 0; i < FO_COUNT(secret_words); i++)
        if (fo_mentions(plain, secret_words[i])) return true;
    bool ends_in_key = name.len > 4 && strchr("._-", name.data[name.len - 4]) &&
                       strncasecmp(name.data + name.len - 3, "key", 3) == 0;
    return ends_in_key || fo_str_is(plain, "sig");
}

static bool is_among(char c, const char *set) { return c && strchr(set, c); }

static size_t run_of(fo_str text, const char *set, bool inside) {
    size_t len = 0;
    while (len < text.len && is_among(text.data[len], set) == inside) len++;
    return len;
}

static size_t name_length(fo_str text) {
    size_t len = 0;
    while (len < text.len &&
           (isalnum((unsigned char)text.data[len]) || is_among(text.data[len], "._-")))
        len++;
    return len;
}

/* Where a secret lies in the text that follows a name; `len` is 0 if there is none. */
typedef struct span {
    size_t start, len;
} span;

static span password_of_url(fo_str rest) {
    fo_str authority = fo_after(rest, strlen("://"));
    authority.len = run_of(authority, "/ \t\n", false);
    const char *at = memrchr(authority.data, '@', authority.len);
    const char *colon = at ? memchr(authority.data, ':', (size_t)(at - authority.data)) : NULL;
    return colon ? (span){(size_t)(colon + 1 - rest.data), (size_t)(at - colon - 1)} : (span){0};
}

static span value_of(fo_str name, fo_str rest) {
    enum { WIDEST_GAP = 8 };
    size_t gap = run_of((fo_str){rest.data, FO_MIN(rest.len, WIDEST_GAP)}, " '\"=:->", true);
    fo_str between = {rest.data, gap};
    bool is_given = run_of(between, "=:>", false) < gap || (gap && fo_starts_with(name, "--"));
    if (!is_given || !is_secret(name)) return (span){0};
    char quote[] = {rest.data[gap - 1], '\0'};
    fo_str value = fo_after(rest, gap);
    bool has_scheme = fo_starts_with(value, "Bearer ") || fo_starts_with(value, "Basic ");
    const char *ends = is_among(*quote, "'\"") ? quote : has_scheme ? "\n" : " \t\n&;,";
    return (span){gap, run_of(value, ends, false)};
}

void fo_redact_text(fo_str text, fo_buf *out) {
    size_t copied = 0;
    for (size_t at = 0; at < text.len;) {
        fo_str name = {text.data + at, name_length(fo_after(text, at))};
        at += name.len ? name.len : 1;
        if (!name.len) continue;
        fo_str rest = fo_after(text, at);
        span secret = fo_starts_with(rest, "://") ? password_of_url(rest) : value_of(name, rest);
        if (!secret.len) continue;
        fo_buf_append(out, text.data + copied, at + secret.start - copied);
        fo_buf_append(out, mark, strlen(mark));
        copied = at += secret.start + secret.len;
    }
    fo_str rest = fo_after(text, copied);
    fo_buf_append(out, rest.data, rest.len);
}

void fo_redact_setting(fo_str name, fo_str value, fo_buf *out) {
    if (is_secret(name))
        fo_buf_append(out, mark, strlen(mark));
    else
        fo_redact_text(value, out);
}
