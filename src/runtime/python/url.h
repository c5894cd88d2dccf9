/* url.h: the five parts of a URL. Python's versions differ on odd ones, even between patch
 * releases, so those defer. */
#ifndef FO_RUNTIME_PYTHON_URL_H
#define FO_RUNTIME_PYTHON_URL_H

#include "runtime/python/str.h"
#include "runtime/strings.h"

FO_INLINE bool fo_py_is_ascii_letter(uint8_t c) { return (uint32_t)(c | 0x20) - 'a' < 26; }

FO_INLINE bool fo_py_is_in_scheme(uint8_t c) {
    return fo_py_is_ascii_letter(c) || (c >= '0' && c <= '9') || c == '+' || c == '-' || c == '.';
}

/* Cuts `s` short at the first `mark`, and gives what followed that. */
FO_ROUTINE fo_object fo_py_cut_off(fo_object *s, uint8_t mark) {
    fo_object whole = *s;
    int32_t at = 0;
    while (at < whole.size && fo_py_data(whole)[at] != mark) at++;
    s->size = at;
    return fo_py_part(whole, at + (at < whole.size), whole.size);
}

FO_INLINE bool fo_py_has_stray_spaces(fo_object url) {
    for (int32_t at = 0; at < url.size; at++)
        if (fo_py_data(url)[at] < ' ' + (at == 0 || at == url.size - 1)) return true;
    return false;
}

/* Scheme, host, path, query and fragment. */
FO_ROUTINE fo_object fo_py_url_split(fo_row *row, fo_object url) {
    if (fo_py_has_stray_spaces(url)) return fo_py_defer(row);
    fo_object result = fo_py_new_tuple(row, 5);
    if (fo_py_gave_up(row)) return result;
    fo_object *parts = fo_py_items(result);
    parts[4] = fo_py_cut_off(&url, '#');
    parts[3] = fo_py_cut_off(&url, '?');

    const uint8_t *text = fo_py_data(url);
    int32_t at = 0;
    while (at < url.size && fo_py_is_in_scheme(text[at])) at++;
    bool has_scheme = at > 0 && at < url.size && text[at] == ':';
    if (has_scheme && !fo_py_is_ascii_letter(text[0])) return fo_py_defer(row);
    parts[0] = fo_py_str(fo_lower(row, fo_text_of(text, has_scheme ? at : 0)), true);

    at = has_scheme ? at + 1 : 0;
    bool has_host = at + 2 <= url.size && text[at] == '/' && text[at + 1] == '/';
    int32_t host = at += has_host ? 2 : 0;
    for (; has_host && at < url.size && text[at] != '/'; at++)
        if (text[at] == '[' || text[at] == ']' || text[at] >= 0x80) return fo_py_defer(row);
    parts[1] = fo_py_part(url, host, at);
    parts[2] = fo_py_part(url, at, url.size);
    return result;
}

/* Defers on a zone, which keeps its case. */
FO_ROUTINE fo_object fo_py_url_hostname(fo_row *row, fo_object host) {
    int32_t at = host.size;
    while (at > 0 && fo_py_data(host)[at - 1] != '@') at--;
    host = fo_py_part(host, at, host.size);
    fo_py_cut_off(&host, ':');
    for (at = 0; at < host.size; at++)
        if (fo_py_data(host)[at] == '%') return fo_py_defer(row);
    return host.size ? fo_py_str(fo_lower(row, fo_py_text(host)), true) : fo_py_none();
}

#endif
