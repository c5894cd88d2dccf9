/* csv.h: cuts a record into fields, as Spark has Univocity do. That parser takes several paths
 * through a field, which differ on a stray quote, so such a record defers.
 *
 * Positions are offsets in the record. A field that is missing starts beyond its end. */
#ifndef FO_RUNTIME_CSV_H
#define FO_RUNTIME_CSV_H

#include "runtime/fields.h"
#include "runtime/nested.h"

/* A dialect is a constant with a byte for each of these. A character that is not set is 0. */
typedef int64_t fo_csv_dialect;

enum {
    FO_CSV_SEPARATOR, /* up to three */
    FO_CSV_SEPARATOR_SIZE = 3,
    FO_CSV_QUOTE,
    FO_CSV_ESCAPE,
    FO_CSV_COMMENT,
    FO_CSV_FLAGS,
};

enum {
    FO_CSV_TRIMS_LEADING = 1,
    FO_CSV_TRIMS_TRAILING = 2,
    FO_CSV_MULTI_LINE = 4,
    FO_CSV_HAS_FEEDS = 8, /* a record may hold an LF */
    FO_CSV_CRLF = 16,     /* which between quotes stands for LF */
    FO_CSV_LATIN1 = 32,
    FO_CSV_ASCII = 64,
};

FO_INLINE uint8_t fo_csv_part(fo_csv_dialect d, int32_t part) { return (uint8_t)(d >> 8 * part); }
FO_INLINE bool fo_csv_is(fo_csv_dialect d, int32_t flag) {
    return fo_csv_part(d, FO_CSV_FLAGS) & flag;
}

FO_INLINE int32_t fo_csv_defer(fo_row *row, fo_text record) {
    fo_row_defer(row);
    return record.size;
}

/* False for a comment or a blank line. */
FO_INLINE bool fo_csv_is_record(fo_row *row, fo_text line, fo_csv_dialect d) {
    if (line.size == 0) return false;
    int32_t at = 0, comment = fo_csv_part(d, FO_CSV_COMMENT);
    while (at < line.size && line.data[at] <= ' ') at++;
    bool is_record = at < line.size && (!comment || line.data[0] != comment);
    if (!is_record && !fo_csv_is(d, FO_CSV_MULTI_LINE)) return false;
    /* The parser drops a byte order mark, but only from the first line that it sees. */
    bool has_mark = line.size >= 3 && (fo_load32(line.data) & 0xffffff) == 0xbfbbef;
    if (!is_record || has_mark || line.size > FO_LONGEST_RECORD) fo_row_defer(row);
    return is_record;
}

/* Defers a record that may pass the options maxColumns or maxCharsPerColumn. */
FO_INLINE bool fo_csv_fits(fo_row *row, fo_text record, int32_t fields, int32_t size,
                           fo_csv_dialect d) {
    int32_t most = 1;
    if (record.size + 2 >= fields) {
        FO_ROLLED for (int32_t at = 0; at < record.size; at++) most +=
            record.data[at] == fo_csv_part(d, FO_CSV_SEPARATOR);
    }
    if (most + 1 >= fields || record.size >= size) fo_row_defer(row);
    return true;
}

FO_INLINE int32_t fo_csv_pass_space(fo_text record, int32_t at, fo_csv_dialect d) {
    if (!fo_csv_is(d, FO_CSV_TRIMS_LEADING)) return at;
    for (; at < record.size; at++) {
        uint8_t c = record.data[at];
        if (c > ' ' || c == '\n' || c == fo_csv_part(d, FO_CSV_SEPARATOR) ||
            c == fo_csv_part(d, FO_CSV_QUOTE))
            break;
    }
    return at;
}

/* From an opening quote to after the closing one. */
FO_INLINE int32_t fo_csv_pass_quoted(fo_row *row, fo_text record, int32_t at, fo_csv_dialect d) {
    uint8_t quote = fo_csv_part(d, FO_CSV_QUOTE), escape = fo_csv_part(d, FO_CSV_ESCAPE);
    for (int32_t first = ++at; quote; at++) {
        at = fo_find_any(record, at, quote, escape, 0);
        if (at == record.size || record.data[at] == 0 || (!escape && at == first)) break;
        int32_t next = at + 1 < record.size ? record.data[at + 1] : -1;
        if (record.data[at] == escape && (next == quote || next == escape))
            at++;
        else if (record.data[at] == quote)
            return at + 1;
    }
    return fo_csv_defer(row, record);
}

FO_INLINE bool fo_csv_separates(fo_text record, int32_t at, fo_csv_dialect d) {
    int32_t size = fo_csv_part(d, FO_CSV_SEPARATOR_SIZE);
    if (size == 1) return record.data[at] == fo_csv_part(d, FO_CSV_SEPARATOR);
    return size <= record.size - at &&
           fo_load_upto64(record.data + at, size) == (uint32_t)(d & 0xffffff);
}

FO_INLINE int32_t fo_csv_after(int32_t end, fo_csv_dialect d) {
    return end + fo_csv_part(d, FO_CSV_SEPARATOR_SIZE);
}

/* Where the field that starts at `start` ends. */
FO_ROUTINE int32_t fo_csv_end(fo_row *row, fo_text record, int32_t start, fo_csv_dialect d) {
    if (start >= record.size) return start;
    int32_t at = fo_csv_pass_space(record, start, d);
    if (at == record.size) return fo_csv_defer(row, record);
    uint8_t separator = fo_csv_part(d, FO_CSV_SEPARATOR);
    if (record.data[at] == fo_csv_part(d, FO_CSV_QUOTE)) {
        at = fo_csv_pass_quoted(row, record, at, d);
        /* After a quote and a long separator, a last field that is empty is not null. */
        if (fo_csv_part(d, FO_CSV_SEPARATOR_SIZE) > 1 && fo_csv_after(at, d) == record.size)
            return fo_csv_defer(row, record);
    } else {
        at = fo_find_any(record, at, separator, separator,
                         fo_csv_is(d, FO_CSV_HAS_FEEDS) ? '\n' : separator);
    }
    return at == record.size || fo_csv_separates(record, at, d) ? at : fo_csv_defer(row, record);
}

/* In a column that is pruned, the parser takes any quote after an escape for an escaped one. It
 * then ends the field at a later quote, if a separator follows that. */
FO_INLINE bool fo_csv_overshoots(fo_text record, int32_t end, fo_csv_dialect d) {
    uint8_t quote = fo_csv_part(d, FO_CSV_QUOTE), escape = fo_csv_part(d, FO_CSV_ESCAPE);
    if (end < 2 || record.data[end - 1] != quote || record.data[end - 2] != escape) return false;
    int32_t at = fo_find_byte(record, end, quote);
    while (at < record.size && record.data[at - 1] == escape)
        at = fo_find_byte(record, at + 1, quote);
    return at + 1 < record.size &&
           (record.data[at + 1] == fo_csv_part(d, FO_CSV_SEPARATOR) || record.data[at + 1] == '\n');
}

/* Where the field starts that is `count` further on. */
FO_INLINE int32_t fo_csv_skip(fo_row *row, fo_text record, int32_t start, int32_t count,
                              bool is_pruned, fo_csv_dialect d) {
    for (; count > 0; count--) {
        if (start > record.size) return fo_csv_after(start, d);
        int32_t end = fo_csv_end(row, record, start, d);
        if (is_pruned && fo_csv_overshoots(record, end, d)) end = fo_csv_defer(row, record);
        start = fo_csv_after(end, d);
    }
    return start;
}

/* Whether the record ended just before a field that would start here. */
FO_INLINE bool fo_csv_is_over(fo_text record, int32_t start, fo_csv_dialect d) {
    return start == fo_csv_after(record.size, d);
}

FO_ROUTINE fo_text fo_csv_unescape(fo_row *row, fo_text text, fo_csv_dialect d) {
    uint8_t quote = fo_csv_part(d, FO_CSV_QUOTE), escape = fo_csv_part(d, FO_CSV_ESCAPE);
    fo_text out = fo_text_reserve(row, text.size);
    for (int32_t at = 0; out.data && at < text.size; at++) {
        int32_t c = text.data[at], next = at + 1 < text.size ? text.data[at + 1] : -1;
        at += (c == escape && (next == quote || next == escape)) ||
              (c == '\r' && next == '\n' && fo_csv_is(d, FO_CSV_CRLF));
        fo_text_put(&out, text.data[at]);
    }
    return out;
}

/* A field's text, or a null view. */
FO_ROUTINE fo_text fo_csv_text(fo_row *row, fo_text record, int32_t start, int32_t end,
                               fo_text for_null, fo_text for_empty, fo_csv_dialect d) {
    start = fo_csv_pass_space(record, start, d);
    if (start >= end) return fo_null_view();
    fo_text text = fo_text_of(record.data + start, end - start);
    if (text.data[0] == fo_csv_part(d, FO_CSV_QUOTE)) {
        uint8_t escape = fo_csv_part(d, FO_CSV_ESCAPE);
        text = fo_text_of(text.data + 1, text.size - 2);
        if (fo_find_any(text, 0, escape, escape, fo_csv_is(d, FO_CSV_CRLF) ? '\r' : escape) <
            text.size)
            text = fo_csv_unescape(row, text, d);
        if (text.size == 0) text = for_empty;
    } else if (fo_csv_is(d, FO_CSV_TRIMS_TRAILING)) {
        while (text.size > 0 && text.data[text.size - 1] <= ' ') text.size--;
        if (text.size == 0) fo_row_defer(row);
    }
    return fo_equal_text(text, for_null) ? fo_null_view() : text;
}

FO_INLINE bool fo_csv_has_text(fo_text text) { return !fo_is_null_view(text); }

FO_ROUTINE fo_text fo_csv_string(fo_row *row, fo_text text, fo_csv_dialect d) {
    if (fo_is_ascii(text)) return text;
    if (fo_csv_is(d, FO_CSV_ASCII)) return fo_defer_text(row);
    if (!fo_csv_is(d, FO_CSV_LATIN1)) return fo_require_utf8(row, text);
    fo_builder out = fo_builder_of(row);
    for (int32_t at = 0; at < text.size; at++) fo_put_code_point(&out, text.data[at]);
    return fo_built(&out);
}

/* Spark strips a CR that a chosen lineSep has left. */
FO_INLINE fo_text fo_csv_corrupt(fo_row *row, fo_text record, fo_csv_dialect d) {
    bool is_stripped = record.size > 0 && record.data[record.size - 1] == '\r';
    return is_stripped ? fo_defer_text(row) : fo_csv_string(row, record, d);
}

FO_ROUTINE double fo_csv_real(fo_row *row, fo_text text, int32_t bits, fo_text for_nan,
                              fo_text for_least, fo_text for_most) {
    if (fo_equal_text(text, for_nan)) return FO_NAN;
    if (fo_equal_text(text, for_least)) return -FO_INFINITY;
    return fo_equal_text(text, for_most) ? FO_INFINITY : fo_field_real(row, text, bits);
}

#endif
