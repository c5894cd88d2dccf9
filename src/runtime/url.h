/* url.h: Spark's parse_url, which follows java.net.URI. */
#ifndef FO_RUNTIME_URL_H
#define FO_RUNTIME_URL_H

#include "runtime/encodings.h"
#include "runtime/search.h"
#include "runtime/utf8.h"

enum {
    FO_URL_PROTOCOL,
    FO_URL_AUTHORITY,
    FO_URL_USERINFO,
    FO_URL_HOST,
    FO_URL_PATH,
    FO_URL_QUERY,
    FO_URL_REF,
    FO_URL_FILE,
    FO_URL_PARTS
};

/* Whether a part has only escapes and characters that need none. Java forbids spaces and controls
 * beyond ASCII too, so the row defers on the blocks that have those. */
FO_ROUTINE bool fo_url_is_clean(fo_row *row, fo_text part, bool may_have_brackets) {
    for (int32_t at = 0; at < part.size; at += fo_utf8_width(part.data[at])) {
        int32_t c = fo_utf8_decode(part, at);
        if (c < 0 || (c >= 0x80 && c <= 0xa0) || c == 0x1680 || c == 0x180e ||
            c >> 7 == 0x2000 >> 7 || c == 0x3000)
            fo_row_defer(row);
        if (c >= 0x80 || fo_digit_value(c) < 36 || fo_is_one_of(c, "/.-_=&?:!~*'();@+$,")) continue;
        if (c == '%' ? fo_hex_pair(part, at + 1) < 0 : !may_have_brackets || !fo_is_one_of(c, "[]"))
            return false;
    }
    return true;
}

FO_INLINE bool fo_url_is_letter(int32_t c) { return fo_digit_value(c) - 10 < 26; }

FO_INLINE bool fo_url_is_scheme(fo_text text) {
    for (int32_t at = 0; at < text.size; at++)
        if (fo_digit_value(text.data[at]) == 36 && !fo_is_one_of(text.data[at], "+-."))
            return false;
    return text.size > 0 && fo_url_is_letter(text.data[0]);
}

/* An IPv4 address, or labels of which the last of several starts with a letter. */
FO_INLINE bool fo_url_is_host(fo_text host) {
    int32_t labels = 0, bytes = 0, first = 0;
    for (fo_scanner s = {host, 0}; !fo_scan_ended(&s); labels++) {
        fo_scanner digits = {fo_scan_until(&s, "."), 0};
        fo_text label = digits.text;
        fo_scan_byte(&s, '.');
        if (label.size == 0 || label.data[0] == '-' || label.data[label.size - 1] == '-')
            return false;
        for (int32_t at = 0; at < label.size; at++)
            if (fo_digit_value(label.data[at]) == 36 && label.data[at] != '-') return false;
        bytes += fo_scan_unsigned(&digits) < 256 && fo_scan_ended(&digits);
        first = label.data[0];
    }
    bool is_address = labels == 4 && bytes == 4 && host.data[host.size - 1] != '.';
    return is_address || labels == 1 || fo_url_is_letter(first);
}

/* An authority that is not a server's has neither a user nor a host. */
FO_INLINE void fo_url_read_server(fo_text authority, fo_text *parts) {
    fo_scanner s = {authority, 0};
    fo_text user = fo_scan_until(&s, "@");
    if (!fo_scan_byte(&s, '@')) s.at = 0, user.size = -1;
    fo_text host = fo_scan_until(&s, ":");
    uint64_t port = fo_scan_byte(&s, ':') ? fo_scan_unsigned(&s) : 0;
    if (fo_scan_ended(&s) && port <= INT32_MAX && fo_url_is_host(host))
        parts[FO_URL_USERINFO] = user, parts[FO_URL_HOST] = host;
}

/* What is between the scheme and the fragment. False if it is malformed. */
FO_INLINE bool fo_url_read_hierarchy(fo_row *row, fo_scanner *s, fo_text *parts) {
    if (fo_scan_word(s, "//")) {
        fo_text authority = fo_scan_until(s, "/?#[");
        if (fo_scan_peek(s) == '[') fo_row_defer(row); /* perhaps IPv6 */
        if (authority.size == 0 ? fo_scan_ended(s) : !fo_url_is_clean(row, authority, false))
            return false;
        if (authority.size > 0)
            parts[FO_URL_AUTHORITY] = authority, fo_url_read_server(authority, parts);
    }
    int32_t start = s->at;
    parts[FO_URL_PATH] = fo_scan_until(s, "?#");
    if (fo_scan_byte(s, '?')) parts[FO_URL_QUERY] = fo_scan_until(s, "#");
    parts[FO_URL_FILE] = fo_slice(s->text, start, s->at);
    return fo_url_is_clean(row, parts[FO_URL_PATH], false) &&
           fo_url_is_clean(row, parts[FO_URL_QUERY], true);
}

FO_INLINE bool fo_url_read(fo_row *row, fo_text url, fo_text *parts) {
    fo_scanner s = {url, 0};
    fo_text scheme = fo_scan_until(&s, ":/?#");
    bool has_scheme = fo_scan_byte(&s, ':');
    if (has_scheme && !fo_url_is_scheme(scheme)) return false;
    if (has_scheme)
        parts[FO_URL_PROTOCOL] = scheme;
    else
        s.at = 0;
    if (has_scheme && fo_scan_peek(&s) != '/') {
        fo_text opaque = fo_scan_until(&s, "#");
        if (opaque.size == 0 || !fo_url_is_clean(row, opaque, true)) return false;
    } else if (!fo_url_read_hierarchy(row, &s, parts)) {
        return false;
    }
    if (fo_scan_byte(&s, '#')) parts[FO_URL_REF] = fo_slice(url, s.at, url.size);
    return fo_url_is_clean(row, parts[FO_URL_REF], true);
}

FO_ROUTINE fo_text fo_parse_url(fo_row *row, fo_text url, int32_t part, bool raises) {
    fo_text parts[FO_URL_PARTS];
    for (int32_t i = 0; i < FO_URL_PARTS; i++) parts[i] = fo_text_of(NULL, -1);
    bool is_sound = fo_url_read(row, url, parts);
    if (row->verdict != FO_ROW_KEPT || (!is_sound && raises)) return fo_defer_text(row);
    return is_sound && parts[part].size >= 0 ? parts[part] : fo_fail_text(row);
}

/* Spark puts the key in a regular expression as it is. */
FO_ROUTINE fo_text fo_url_parameter(fo_row *row, fo_text url, fo_text key, bool raises) {
    for (int32_t at = 0; at < key.size; at++)
        if (fo_digit_value(key.data[at]) == 36 && !fo_is_one_of(key.data[at], "_-"))
            return fo_defer_text(row);
    fo_scanner s = {fo_parse_url(row, url, FO_URL_QUERY, raises), 0};
    if (row->verdict != FO_ROW_KEPT) return fo_no_text();
    do {
        fo_text pair = fo_scan_until(&s, "&");
        if (pair.size > key.size && pair.data[key.size] == '=' && fo_occurs_at(pair, key, 0))
            return fo_slice(pair, key.size + 1, pair.size);
    } while (fo_scan_byte(&s, '&'));
    return fo_fail_text(row);
}

#endif
