/* json_values.h: reads the members of a JSON object as strings, and writes values as JSON.
 *
 * An object is read into a draft (runtime/nested.h) of its members' spellings, with a null view
 * for JSON's null. */
#ifndef FO_RUNTIME_JSON_VALUES_H
#define FO_RUNTIME_JSON_VALUES_H

#include "runtime/json.h"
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

/* An object's members with these `names`, a draft of texts that all differ. They usually come in
 * that order, so each search starts after the last find. */
FO_ROUTINE fo_text fo_json_fields(fo_row *row, fo_text text, fo_text names) {
    fo_text fields = fo_draft_start(row, names.size);
    if (!fields.data) return fo_no_text();
    for (int32_t i = 0; i < names.size; i++) fo_draft_set(fields, i, false, fo_no_text());
    fo_json json = fo_json_start(row, text);
    fo_json_require(&json, fo_json_mark(&json, '{'));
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

/* Only a string's own characters. */
FO_ROUTINE fo_text fo_json_unquote(fo_row *row, fo_text spelling) {
    fo_json json = {row, {spelling, 0}};
    return fo_json_text(row, fo_json_read_string(&json));
}

/* Any other value is written out again. */
FO_ROUTINE fo_text fo_json_to_string(fo_row *row, fo_text spelling) {
    if (fo_json_is_quote(spelling.data[0])) return fo_json_unquote(row, spelling);
    fo_json json = {row, {spelling, 0}};
    fo_builder out = fo_builder_of(row);
    fo_json_copy(&json, &out);
    return fo_built(&out);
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
FO_ROUTINE fo_text fo_json_of_real(fo_row *row, double x, int32_t bits) {
    fo_text text = fo_print_real(row, x, bits);
    return fo_is_finite(x) ? text : fo_json_quote(row, text);
}

FO_INLINE fo_text fo_json_of_bytes(fo_row *row, fo_text bytes) {
    return fo_base64_encode(row, bytes, (const uint8_t *)"+/", false);
}

FO_INLINE fo_text fo_json_of_date(fo_row *row, int32_t days, fo_text pattern, fo_text utc) {
    return fo_format_time(row, fo_time_of(row, days, FO_DAY), pattern, utc);
}

FO_ROUTINE fo_text fo_json_member(fo_row *row, fo_text name, fo_text value) {
    fo_text out = fo_text_reserve(row, name.size + 1LL + value.size);
    if (!out.data) return out;
    out = fo_text_append(out, name);
    fo_text_put(&out, ':');
    return fo_text_append(out, value);
}

#endif
