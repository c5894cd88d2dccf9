/* json_values.h: converts between JSON and values of a known type.
 *
 * A container is read into a draft (runtime/nested.h) of its members' spellings, with a null view
 * for JSON's null. A spelling has been checked, and the routine for its type then reads it. */
#ifndef FO_RUNTIME_JSON_VALUES_H
#define FO_RUNTIME_JSON_VALUES_H

#include "runtime/json.h"
#include "runtime/parse_decimal.h"
#include "runtime/parse_float.h"
#include "runtime/parse_integer.h"
#include "runtime/parts.h"
#include "runtime/time_pattern.h"

FO_INLINE fo_text fo_spelling_at(fo_text draft, int32_t index) {
    return ((const fo_text *)draft.data)[index];
}
FO_INLINE bool fo_is_spelled(fo_text spelling) { return !fo_is_null_view(spelling); }

FO_INLINE fo_text fo_json_read_spelling(fo_json *json) {
    bool is_null = fo_json_peek(json) == 'n';
    int32_t start = json->s.at;
    fo_json_skip(json);
    return is_null ? fo_null_view() : fo_slice(json->s.text, start, json->s.at);
}

FO_INLINE fo_json fo_json_open(fo_row *row, fo_text text, int32_t bracket, bool is_strict) {
    fo_json json = fo_json_start(row, text);
    json.is_strict = is_strict;
    fo_json_require(&json, fo_json_mark(&json, bracket));
    return json;
}

/* An object's members with these `names`, a draft of texts that all differ. They usually come in
 * that order, so each search starts after the last find. */
FO_ROUTINE fo_text fo_json_fields(fo_row *row, fo_text text, fo_text names, bool is_strict) {
    fo_text fields = fo_draft_start(row, names.size);
    if (!fields.data) return fo_no_text();
    for (int32_t i = 0; i < names.size; i++) fo_draft_set(fields, i, false, fo_no_text());
    fo_json json = fo_json_open(row, text, '{', is_strict);
    for (int32_t seen = 0, next = 0; fo_json_has_member(&json, true, seen == 0); seen++) {
        fo_text name = fo_json_text(row, fo_json_read_name(&json)),
                value = fo_json_read_spelling(&json);
        for (int32_t tried = 0; tried < names.size && fo_json_is_sound(&json); tried++) {
            int32_t index = next;
            next = next + 1 < names.size ? next + 1 : 0;
            if (!fo_equal_text(fo_spelling_at(names, index), name)) continue;
            if (fo_is_spelled(fo_spelling_at(fields, index))) fo_row_defer(row);
            fo_draft_set(fields, index, true, value);
            break;
        }
    }
    return fields;
}

/* An array's items, or an object's values. */
FO_ROUTINE fo_text fo_json_members(fo_row *row, fo_text text, bool is_object) {
    fo_json json = fo_json_open(row, text, is_object ? '{' : '[', true);
    fo_parts members = fo_no_parts();
    while (fo_json_has_member(&json, is_object, members.draft.size == 0)) {
        if (is_object) fo_json_read_name(&json);
        fo_parts_add(row, &members, true, fo_json_read_spelling(&json));
    }
    return members.draft;
}

/* Only a string's own characters. */
FO_ROUTINE fo_text fo_json_unquote(fo_row *row, fo_text spelling) {
    fo_json json = {row, {spelling, 0}, false};
    return fo_json_text(row, fo_json_read_string(&json));
}

/* Any other value is written out again. */
FO_ROUTINE fo_text fo_json_to_string(fo_row *row, fo_text spelling) {
    if (fo_json_is_quote(spelling.data[0])) return fo_json_unquote(row, spelling);
    fo_json json = {row, {spelling, 0}, false};
    fo_builder out = fo_builder_of(row);
    fo_json_copy(&json, &out);
    return fo_built(&out);
}

FO_INLINE bool fo_json_to_boolean(fo_row *row, fo_text spelling) {
    if (!fo_is_one_of(spelling.data[0], "tf")) fo_row_fail(row);
    return spelling.data[0] == 't';
}

FO_INLINE double fo_json_to_real(fo_row *row, fo_text spelling, int32_t bits) {
    double x = fo_parse_float(row, spelling, bits);
    if (x == 0 && spelling.size == 2) fo_row_defer(row); /* Jackson's versions differ on -0 */
    return x;
}

FO_INLINE int64_t fo_json_to_date(fo_row *row, fo_text spelling) {
    fo_text text = fo_json_unquote(row, spelling);
    return row->verdict == FO_ROW_KEPT ? fo_parse_date(row, text) : 0;
}

FO_INLINE int64_t fo_json_to_timestamp(fo_row *row, fo_text spelling, fo_text zone) {
    fo_text text = fo_json_unquote(row, spelling);
    return row->verdict == FO_ROW_KEPT ? fo_parse_timestamp(row, text, zone) : 0;
}

/* The other way. */

FO_ROUTINE fo_text fo_json_quote(fo_row *row, fo_text text) {
    text = fo_require_utf8(row, text);
    fo_builder out = fo_builder_of(row);
    fo_put_byte(&out, '"');
    int32_t start = 0;
    for (int32_t at = 0; at < text.size; at++) {
        if (!fo_json_needs_escape(text.data[at])) continue;
        fo_put_text(&out, fo_slice(text, start, at));
        fo_json_put_escaped(&out, text.data[at]);
        start = at + 1;
    }
    fo_put_text(&out, fo_slice(text, start, text.size));
    fo_put_byte(&out, '"');
    return fo_built(&out);
}

/* NaN and the infinities are strings. */
FO_INLINE fo_text fo_json_of_real(fo_row *row, double x, int32_t bits) {
    fo_text text = fo_print_real(row, x, bits);
    return FO_LIBM(fabs)(x) < FO_INFINITY ? text : fo_json_quote(row, text);
}

FO_INLINE fo_text fo_json_of_bytes(fo_row *row, fo_text bytes) {
    return fo_base64_encode(row, bytes, (const uint8_t *)"+/", false);
}

FO_INLINE fo_text fo_json_member(fo_row *row, fo_text name, fo_text value) {
    fo_text out = fo_text_reserve(row, name.size + 1LL + value.size);
    if (!out.data) return out;
    out = fo_text_append(out, name);
    fo_text_put(&out, ':');
    return fo_text_append(out, value);
}

#endif
