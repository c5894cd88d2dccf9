/* string_search.h: Spark's functions that look for one string in another. */
#ifndef FO_RUNTIME_STRING_SEARCH_H
#define FO_RUNTIME_STRING_SEARCH_H

#include "runtime/integer.h"
#include "runtime/search.h"
#include "runtime/utf8.h"

FO_INLINE bool fo_starts_with(fo_text text, fo_text start) { return fo_occurs_at(text, start, 0); }

FO_INLINE bool fo_ends_with(fo_text text, fo_text end) {
    return text.size >= end.size && fo_occurs_at(text, end, text.size - end.size);
}

FO_INLINE bool fo_contains(fo_row *row, fo_text text, fo_text wanted) {
    return fo_search(row, text, wanted, 0) >= 0;
}

/* Of places that do not overlap; `wanted` is not empty. */
FO_INLINE int32_t fo_count_matches(fo_row *row, fo_text text, fo_text wanted) {
    int32_t count = 0;
    for (int32_t at = 0; (at = fo_search(row, text, wanted, at)) >= 0; at += wanted.size) count++;
    return count;
}

FO_INLINE int32_t fo_locate(fo_row *row, fo_text wanted, fo_text text, int32_t start) {
    if (start < 1 || wanted.size == 0) return start >= 1;
    int32_t at = fo_search(row, text, wanted, fo_utf8_walk(text, start - 1).bytes);
    if (at < 0) return 0;
    fo_walk before = fo_utf8_walk(fo_slice(text, 0, at), INT64_MAX);
    if (before.bytes != at) fo_row_defer(row); /* Spark steps over a match inside a character */
    return (int32_t)before.characters + 1;
}

FO_INLINE int32_t fo_instr(fo_row *row, fo_text text, fo_text wanted) {
    return fo_locate(row, wanted, text, 1);
}

/* Delimiters that overlap all count. */
FO_INLINE fo_text fo_substring_index(fo_row *row, fo_text text, fo_text delimiter, int32_t count) {
    if (delimiter.size == 0 || count == 0) return fo_no_text();
    if (count == INT32_MIN) return fo_defer_text(row);
    bool forward = count > 0;
    int64_t at = forward ? -1 : (int64_t)text.size - delimiter.size + 1;
    for (count = (int32_t)fo_abs_wrapping(count); count > 0; count--) {
        at = forward ? fo_search(row, text, delimiter, at + 1)
                     : fo_search_back(row, fo_slice(text, 0, at - 1 + delimiter.size), delimiter);
        if (at < 0) return text;
        if (!fo_row_spend(row, delimiter.size / 16)) return text;
    }
    return forward ? fo_slice(text, 0, at) : fo_slice(text, at + delimiter.size, text.size);
}

FO_ROUTINE fo_text fo_split_part(fo_row *row, fo_text text, fo_text delimiter, int32_t number) {
    /* Spark splits a Java string, which has lost any bad bytes. */
    if (number == 0 || number == INT32_MIN || !fo_utf8_is_valid(text) ||
        !fo_utf8_is_valid(delimiter))
        return fo_defer_text(row);
    if (delimiter.size == 0) return number == 1 || number == -1 ? text : fo_no_text();
    int32_t before = number > 0 ? number - 1 : fo_count_matches(row, text, delimiter) + 1 + number;
    for (int32_t start = 0; before >= 0; before--) {
        int32_t end = fo_search(row, text, delimiter, start);
        if (before == 0) return fo_slice(text, start, end < 0 ? text.size : end);
        if (end < 0) break;
        start = end + delimiter.size;
    }
    return fo_no_text();
}

FO_INLINE int32_t fo_find_in_set(fo_text wanted, fo_text set) {
    for (int32_t start = 0, at = 0, number = 1; at <= set.size; at++) {
        if (at < set.size && set.data[at] != ',') continue;
        if (fo_equal_text(fo_slice(set, start, at), wanted)) return number;
        start = at + 1, number++;
    }
    return 0;
}

FO_ROUTINE fo_text fo_replace(fo_row *row, fo_text text, fo_text wanted, fo_text replacement) {
    int64_t count = wanted.size ? fo_count_matches(row, text, wanted) : 0;
    if (count == 0 || row->verdict != FO_ROW_KEPT) return text;
    fo_text out = fo_text_reserve(row, text.size + count * (replacement.size - wanted.size));
    for (int32_t start = 0; row->verdict == FO_ROW_KEPT; count--) {
        int32_t end = count ? fo_search(row, text, wanted, start) : text.size;
        out = fo_text_append(out, fo_slice(text, start, end));
        if (count == 0) break;
        out = fo_text_append(out, replacement);
        start = end + wanted.size;
    }
    return out;
}

FO_ROUTINE fo_text fo_trim_set(fo_row *row, fo_text text, fo_text set, bool left, bool right) {
    if (!fo_utf8_is_valid(text)) return fo_defer_text(row);
    int32_t start = 0, end = text.size;
    while (left && start < end && fo_row_spend(row, set.size / 64)) {
        int32_t next = start + fo_utf8_width(text.data[start]);
        if (!fo_contains(row, set, fo_slice(text, start, next))) break;
        start = next;
    }
    while (right && start < end && fo_row_spend(row, set.size / 64)) {
        int32_t last = end - 1;
        while ((text.data[last] & 0xc0) == 0x80) last--;
        if (!fo_contains(row, set, fo_slice(text, last, end))) break;
        end = last;
    }
    return fo_slice(text, start, end);
}

FO_INLINE fo_text fo_trim_set_both(fo_row *row, fo_text text, fo_text set) {
    return fo_trim_set(row, text, set, true, true);
}
FO_INLINE fo_text fo_trim_set_left(fo_row *row, fo_text text, fo_text set) {
    return fo_trim_set(row, text, set, true, false);
}
FO_INLINE fo_text fo_trim_set_right(fo_row *row, fo_text text, fo_text set) {
    return fo_trim_set(row, text, set, false, true);
}

/* A LIKE pattern has its escapes resolved, and its wildcards as bytes that UTF-8 never uses. */
enum { FO_LIKE_ONE = 0xfe, FO_LIKE_ANY = 0xff };

/* `out` has room, and may be the pattern's own bytes. False if Spark rejects an escape, or would
 * replace a byte. */
FO_INLINE bool fo_like_compile(fo_text pattern, int32_t escape, fo_text *out) {
    if (!fo_utf8_is_valid(pattern)) return false;
    for (int32_t at = 0; at < pattern.size; at++) {
        int32_t byte = pattern.data[at];
        if (byte == escape) {
            byte = ++at < pattern.size ? pattern.data[at] : -1;
            if (byte != escape && byte != '%' && byte != '_') return false;
        } else if (byte == '%' || byte == '_') {
            byte = byte == '%' ? FO_LIKE_ANY : FO_LIKE_ONE;
        }
        fo_text_put(out, byte);
    }
    return true;
}

/* After a mismatch only the latest % takes one more character, as earlier ones could gain nothing.
 */
FO_ROUTINE bool fo_like(fo_row *row, fo_text text, fo_text pattern) {
    if (!fo_utf8_is_valid(text)) fo_row_defer(row);
    int32_t at = 0, step = 0, retry_at = 0, retry_step = -1;
    while (row->verdict == FO_ROW_KEPT) {
        int32_t wanted = step < pattern.size ? pattern.data[step] : -1;
        if (wanted == FO_LIKE_ANY) {
            if (++step == pattern.size) return true;
            int32_t end = step;
            while (end < pattern.size && pattern.data[end] < FO_LIKE_ONE) end++;
            retry_step = step - 1;
            retry_at = fo_search(row, text, fo_slice(pattern, step, end), at);
            if (retry_at < 0) return false;
            at = retry_at + end - step;
            step = end;
        } else if (at == text.size) {
            return wanted < 0;
        } else if (wanted == FO_LIKE_ONE || wanted == text.data[at]) {
            at += wanted == FO_LIKE_ONE ? fo_utf8_width(text.data[at]) : 1;
            step++;
        } else if (retry_step >= 0 && fo_row_spend(row, at - retry_at)) {
            at = retry_at + fo_utf8_width(text.data[retry_at]);
            step = retry_step;
        } else {
            break;
        }
    }
    return false;
}

FO_ROUTINE bool fo_like_any_pattern(fo_row *row, fo_text text, fo_text pattern, int32_t escape) {
    fo_text compiled = fo_text_reserve(row, pattern.size);
    if (compiled.data && !fo_like_compile(pattern, escape, &compiled)) fo_row_defer(row);
    return row->verdict == FO_ROW_KEPT && fo_like(row, text, compiled);
}

#endif
