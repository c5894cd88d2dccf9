/* json_record.h: finds the values of a known type in a JSON document. Whatever is not standard JSON
 * defers, so none of Spark's options that allow more makes a difference here.
 *
 * A value is first found and checked, as its spelling, and the routine for its type then reads
 * that. The routines that pass something give the position after it, or -1 if it is malformed. */
#ifndef FO_RUNTIME_JSON_RECORD_H
#define FO_RUNTIME_JSON_RECORD_H

#include "runtime/fields.h"
#include "runtime/json_values.h"

/* The wanted fields of an object, and of the objects in those, lie in one hash table. Its size is
 * a power of two, and their names follow it. */
typedef struct fo_json_field {
    uint64_t head, tail; /* the first and the last eight bytes of the name */
    int32_t name_at, name_size;
    int32_t parent;  /* its position in the table, or -1 */
    int16_t slot;    /* in the draft of spellings; -1 if this entry is free */
    int16_t bracket; /* that opens it, if it is a struct or an array */
} fo_json_field;

FO_INLINE fo_json_field fo_json_key(fo_text name, int32_t parent) {
    uint64_t tail = name.size > 8 ? fo_load64(name.data + name.size - 8) : 0;
    fo_json_field key = {fo_word_at(name, 0), tail, 0, name.size, parent, -1, 0};
    return key;
}

FO_INLINE int32_t fo_json_hash(const fo_json_field *key) {
    uint64_t mixed = key->head * 0x9e3779b97f4a7c15ULL + key->tail + (uint32_t)key->parent;
    return (int32_t)((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9ULL >> 33);
}

/* The field's position, or -1. */
FO_INLINE int32_t fo_json_look_up(const fo_json_field *table, int32_t capacity, fo_text name,
                                  int32_t parent) {
    fo_json_field key = fo_json_key(name, parent);
    for (int32_t at = fo_json_hash(&key) & (capacity - 1);; at = (at + 1) & (capacity - 1)) {
        const fo_json_field *field = &table[at];
        if (field->slot < 0) return -1;
        if (field->head == key.head && field->tail == key.tail && field->parent == parent &&
            field->name_size == name.size &&
            (name.size <= 16 ||
             fo_equal_text(name, fo_text_of((const uint8_t *)table + field->name_at, name.size))))
            return at;
    }
}

/* 0 at the end, and at -1. */
FO_INLINE uint8_t fo_json_byte(fo_text text, int32_t at) {
    return (uint32_t)at < (uint32_t)text.size ? text.data[at] : 0;
}

/* Passes white space, and gives the next byte. */
FO_INLINE uint8_t fo_json_next(fo_text text, int32_t *at) {
    uint8_t c = fo_json_byte(text, *at);
    while (c <= ' ' && fo_json_is_space(c)) c = fo_json_byte(text, ++*at);
    return c;
}

FO_INLINE bool fo_json_is_blank(fo_text text) {
    int32_t at = 0;
    fo_json_next(text, &at);
    return at == text.size;
}

/* To the next quote, backslash, control character or byte that is not ASCII; or past the end. */
FO_INLINE int32_t fo_json_pass_plain(fo_text text, int32_t at) {
#ifdef FO_CHUNK
    for (; at < text.size; at += FO_CHUNK) {
        fo_chunk bytes = *(const fo_chunk *)(text.data + at);
        uint32_t stops =
            fo_chunk_bits((fo_chunk)((bytes == '"') | (bytes == '\\') | (bytes < ' ')));
        if (stops) return at + fo_trailing_zeros(stops);
    }
#else
    /* A borrow can mark only bytes after one that is rightly marked. */
    FO_ROLLED for (; at < text.size; at += 8) {
        uint64_t word = fo_load64(text.data + at), ones = FO_EACH_BYTE(1);
        uint64_t stops = (word | (word - FO_EACH_BYTE(' ')) | ((word ^ FO_EACH_BYTE('"')) - ones) |
                          ((word ^ FO_EACH_BYTE('\\')) - ones)) &
                         FO_HIGH_BITS;
        if (stops) return at + (fo_trailing_zeros(stops) >> 3);
    }
#endif
    return at;
}

FO_ROUTINE int32_t fo_json_pass_odd_string(fo_row *row, fo_text text, int32_t at) {
    for (uint8_t c; (c = fo_json_byte(text, at)) != '"'; at = fo_json_pass_plain(text, at)) {
        fo_scanner s = {text, at + 1};
        if (c < ' ') return -1;
        if ((c == '\\' ? fo_scan_escape(row, &s, "\"\\/", true) : fo_utf8_decode(text, at)) < 0)
            return -1;
        at = c == '\\' ? s.at : at + fo_utf8_width(c);
    }
    return at + 1;
}

/* `at` is on the opening quote. */
FO_INLINE int32_t fo_json_pass_string(fo_row *row, fo_text text, int32_t at) {
    at = fo_json_pass_plain(text, at + 1);
    return fo_json_byte(text, at) == '"' ? at + 1 : fo_json_pass_odd_string(row, text, at);
}

/* At least one. */
FO_INLINE int32_t fo_json_pass_digits(fo_text text, int32_t start) {
    for (int32_t at = start; at >= 0; at += 8) {
        uint64_t x = fo_word_at(text, at) ^ FO_EACH_BYTE('0');
        uint64_t others = ((x + FO_EACH_BYTE(0x76)) | x) & FO_HIGH_BITS;
        if (!others) continue;
        at += fo_trailing_zeros(others) >> 3;
        return at > start ? at : -1;
    }
    return -1;
}

FO_INLINE int32_t fo_json_pass_number(fo_text text, int32_t start) {
    int32_t at = start + (fo_json_byte(text, start) == '-');
    at = fo_json_byte(text, at) == '0' ? at + 1 : fo_json_pass_digits(text, at);
    if (fo_json_byte(text, at) == '.') at = fo_json_pass_digits(text, at + 1);
    if ((fo_json_byte(text, at) | 0x20) == 'e') {
        uint8_t sign = fo_json_byte(text, at + 1);
        at = fo_json_pass_digits(text, at + 1 + (sign == '+' || sign == '-'));
    }
    return at - start > FO_LONGEST_JSON_NUMBER ? -1 : at;
}

FO_ROUTINE int32_t fo_json_pass_word(fo_text text, int32_t at, uint8_t first) {
    if (first < 'a') return fo_json_pass_number(text, at);
    uint64_t word = fo_word_at(text, at);
    if ((uint32_t)word == 0x65757274 || (uint32_t)word == 0x6c6c756e)
        return at + 4; /* true, null */
    return (word & 0xffffffffffULL) == 0x65736c6166ULL ? at + 5 : -1;
}

FO_INLINE int32_t fo_json_pass_leaf(fo_row *row, fo_text text, int32_t at, uint8_t first) {
    return first == '"' ? fo_json_pass_string(row, text, at) : fo_json_pass_word(text, at, first);
}

FO_ROUTINE fo_text fo_json_decode(fo_row *row, fo_text spelling) {
    fo_json_string string = {fo_text_of(spelling.data + 1, spelling.size - 2), false};
    string.has_escapes = fo_find_byte(string.spelling, 0, '\\') < string.spelling.size;
    return fo_json_text(row, string);
}

/* Jackson's versions differ on a name with an escaped pair of surrogates. */
FO_ROUTINE fo_text fo_json_decode_name(fo_row *row, fo_text spelling) {
    fo_text name = fo_json_decode(row, spelling);
    for (int32_t at = 0; name.size != spelling.size - 2 && at < name.size; at++)
        if (name.data[at] >= 0xf0) fo_row_defer(row);
    return name;
}

/* A member's name and its colon. */
FO_INLINE int32_t fo_json_pass_name(fo_row *row, fo_text text, int32_t start, fo_text *name) {
    *name = fo_no_text();
    if (fo_json_next(text, &start) != '"') return -1;
    int32_t at = fo_json_pass_plain(text, start + 1) + 1;
    if (FO_LIKELY(fo_json_byte(text, at - 1) == '"')) {
        *name = fo_text_of(text.data + start + 1, at - start - 2);
    } else {
        if ((at = fo_json_pass_odd_string(row, text, at - 1)) < 0) return -1;
        *name = fo_json_decode_name(row, fo_text_of(text.data + start, at - start));
        if (row->verdict != FO_ROW_KEPT) return -1;
    }
    return at - start <= FO_LONGEST_JSON_STRING && fo_json_next(text, &at) == ':' ? at + 1 : -1;
}

FO_INLINE bool fo_json_opens(uint8_t c) { return (c | 0x20) == '{'; }

FO_ROUTINE int32_t fo_json_pass_container(fo_row *row, fo_text text, int32_t at) {
    uint64_t objects = 0; /* a bit for each container that is open, the innermost lowest */
    for (int32_t depth = 0; at >= 0;) {
        uint8_t c = fo_json_next(text, &at);
        bool is_first = fo_json_opens(c);
        if (is_first && ++depth > FO_DEEPEST_JSON) break;
        if (is_first) objects = objects << 1 | (c == '{');
        at = is_first ? at + 1 : fo_json_pass_leaf(row, text, at, c);
        for (; (c = fo_json_next(text, &at)) == (objects & 1 ? '}' : ']'); at++) {
            if (--depth == 0) return at + 1;
            objects >>= 1, is_first = false;
        }
        if (!is_first && c != ',') break;
        at += !is_first;
        fo_text name;
        if (objects & 1) at = fo_json_pass_name(row, text, at, &name);
    }
    return -1;
}

/* The value that starts here with `first`, whose spelling is a null view for JSON's null. */
FO_INLINE int32_t fo_json_pass_value(fo_row *row, fo_text text, int32_t start, uint8_t first,
                                     fo_text *spelling) {
    int32_t end = fo_json_opens(first) ? fo_json_pass_container(row, text, start)
                                       : fo_json_pass_leaf(row, text, start, first);
    *spelling = first == 'n' ? fo_null_view() : fo_text_of(text.data + start, end - start);
    return end;
}

FO_INLINE fo_text fo_json_malformed(fo_row *row) {
    return row->verdict == FO_ROW_RETRY ? fo_no_text() : fo_defer_text(row);
}

/* After the opening bracket. The row fails for any other value. */
FO_INLINE int32_t fo_json_enter(fo_row *row, fo_text text, uint8_t bracket) {
    int32_t at = 0;
    if (text.size > FO_LONGEST_RECORD)
        fo_row_defer(row);
    else if (fo_json_next(text, &at) == bracket)
        return at + 1;
    else
        fo_row_fail(row);
    return -1;
}

typedef enum fo_json_part { FO_JSON_ITEMS, FO_JSON_KEYS, FO_JSON_VALUES } fo_json_part;

/* From after an opening bracket. Drafts the spellings of an array's items or an object's values, or
 * an object's names. */
FO_ROUTINE int32_t fo_json_pass_members(fo_row *row, fo_text text, int32_t at, int32_t part,
                                        fo_text *draft) {
    fo_parts members = fo_no_parts();
    for (bool is_first = true; row->verdict == FO_ROW_KEPT; is_first = false) {
        uint8_t c = fo_json_next(text, &at);
        *draft = members.draft;
        if (c == (part == FO_JSON_ITEMS ? ']' : '}')) return at + 1;
        if (!is_first && c != ',') break;
        at += !is_first;
        fo_text name = fo_no_text(), spelling;
        if (part != FO_JSON_ITEMS && (at = fo_json_pass_name(row, text, at, &name)) < 0) break;
        c = fo_json_next(text, &at);
        at = fo_json_pass_value(row, text, at, c, &spelling);
        fo_parts_add(row, &members, true, part == FO_JSON_KEYS ? name : spelling);
    }
    return -1;
}

FO_INLINE fo_text fo_json_list(fo_row *row, fo_text text, int32_t part) {
    int32_t at = fo_json_enter(row, text, part == FO_JSON_ITEMS ? '[' : '{');
    fo_text draft = fo_no_text();
    if (at < 0 || fo_json_pass_members(row, text, at, part, &draft) >= 0) return draft;
    return fo_json_malformed(row);
}

enum { FO_JSON_ABSENT = -2 }; /* the size of a spelling that is null, and has not been met */

/* A draft of `count` spellings, in one pass over an object. That of a struct is just its brace, and
 * that of an array the draft of its items; either has no bytes if the value is of another kind.
 * Spark ignores what follows the object, and has rules of its own for a name that comes twice. */
FO_ROUTINE fo_text fo_json_spell(fo_row *row, fo_text text, fo_text fields, int32_t capacity,
                                 int32_t count) {
    const fo_json_field *table = (const fo_json_field *)fields.data;
    int32_t at = fo_json_enter(row, text, '{'), parent = -1;
    fo_text draft = at < 0 ? fo_no_text() : fo_draft_start(row, count);
    fo_text *slots = (fo_text *)draft.data;
    if (!slots) return fo_no_text();
    FO_ROLLED for (int32_t i = 0; i < count; i++) slots[i] = fo_text_of(NULL, FO_JSON_ABSENT);
    for (bool is_first = true;;) {
        uint8_t c;
        for (; (c = fo_json_next(text, &at)) == '}'; at++, is_first = false) {
            if (parent < 0) return draft;
            parent = table[parent].parent;
        }
        fo_text name, spelling;
        if (!is_first && c != ',') break;
        if ((at = fo_json_pass_name(row, text, at + !is_first, &name)) < 0) break;
        int32_t found = fo_json_look_up(table, capacity, name, parent);
        c = fo_json_next(text, &at);
        uint8_t bracket = found < 0 ? 0 : (uint8_t)table[found].bracket;
        is_first = c == '{' && bracket == c;
        if (is_first) {
            spelling = fo_text_of(text.data + at++, 1), parent = found;
        } else if (c == '[' && bracket == c) {
            at = fo_json_pass_members(row, text, at + 1, FO_JSON_ITEMS, &spelling);
        } else {
            at = fo_json_pass_value(row, text, at, c, &spelling);
            if (bracket) spelling.data = NULL;
        }
        if (at < 0) break;
        if (found < 0) continue;
        if (slots[table[found].slot].size != FO_JSON_ABSENT) break;
        slots[table[found].slot] = spelling;
    }
    return fo_json_malformed(row);
}

/* What follows reads a spelling. */

FO_INLINE bool fo_json_is_string(fo_text spelling) { return spelling.data[0] == '"'; }

FO_INLINE bool fo_json_require_fit(fo_row *row, fo_text spelling) {
    if (!spelling.data && spelling.size > 0) fo_row_fail(row);
    return true;
}

/* A string's characters, and any other value as it is spelled. */
FO_INLINE fo_text fo_json_content(fo_row *row, fo_text spelling) {
    return fo_json_is_string(spelling) ? fo_json_decode(row, spelling) : spelling;
}

/* Any other value is written out again. */
FO_INLINE fo_text fo_json_rewritten(fo_row *row, fo_text spelling) {
    return fo_json_is_string(spelling) ? fo_json_decode(row, spelling)
                                       : fo_json_to_string(row, spelling);
}

FO_INLINE fo_text fo_json_only_string(fo_row *row, fo_text spelling) {
    return fo_json_is_string(spelling) ? fo_json_decode(row, spelling) : fo_fail_text(row);
}

FO_INLINE bool fo_json_to_boolean(fo_row *row, fo_text spelling) {
    if (spelling.data[0] != 't' && spelling.data[0] != 'f') fo_row_fail(row);
    return spelling.data[0] == 't';
}

/* A few strings name NaN and the infinities, and Jackson's versions differ on -0. */
FO_ROUTINE double fo_json_to_real(fo_row *row, fo_text spelling, int32_t bits) {
    bool is_odd = fo_json_is_string(spelling)
                      ? fo_is_one_of(spelling.data[1], "NI+-\\")
                      : spelling.size == 2 && spelling.data[0] == '-' && spelling.data[1] == '0';
    if (!is_odd) return fo_field_real(row, spelling, bits);
    fo_row_defer(row);
    return 0;
}

FO_INLINE int64_t fo_json_seconds(fo_row *row, fo_text spelling) {
    return fo_time_of(row, fo_field_integer(row, spelling, 64), FO_SECOND);
}

#endif
