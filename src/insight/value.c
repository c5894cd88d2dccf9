#include "insight/value.h"

#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_parse.h>

enum { MOST_DIGITS = 18, PADDING = 8 };

static const fo_str nothing = {"", 0};

static int add(fo_value_parser *parser, fo_str text) {
    if (parser->count == parser->capacity) {
        size_t capacity = parser->capacity ? 2 * parser->capacity : 1024;
        if (capacity > FO_VALUE_MAX_COUNT) return false;
        fo_value *values = realloc(parser->values, capacity * sizeof *values);
        if (!values) return false;
        parser->values = values;
        parser->capacity = capacity;
    }
    parser->values[parser->count++] = (fo_value){parser->key, text, 1};
    parser->key = nothing;
    return text.data != NULL;
}

/* yajl points into the line, unless it had to undo escapes in a buffer of its own. */
static fo_str lasting(fo_value_parser *parser, const void *text, size_t len) {
    bool is_in_line = (uintptr_t)text - (uintptr_t)parser->line.data < parser->line.len;
    return (fo_str){is_in_line ? text : fo_arena_cstr(&parser->unescaped, (fo_str){text, len}),
                    len};
}

static int on_null(void *parser) { return add(parser, nothing); }

static int on_boolean(void *parser, int truth) { return add(parser, nothing); }

static int on_number(void *parser, const char *text, size_t len) {
    return add(parser, lasting(parser, text, len));
}

static int on_string(void *parser, const unsigned char *text, size_t len) {
    return add(parser, lasting(parser, text, len));
}

static int on_key(void *context, const unsigned char *text, size_t len) {
    fo_value_parser *parser = context;
    parser->key = lasting(parser, text, len);
    return parser->key.data != NULL;
}

static int on_open(void *context) {
    fo_value_parser *parser = context;
    if (parser->depth == FO_VALUE_MAX_DEPTH) return false;
    parser->open[parser->depth++] = parser->count;
    return add(parser, nothing);
}

static int on_close(void *context) {
    fo_value_parser *parser = context;
    size_t opened = parser->open[--parser->depth];
    parser->values[opened].size = parser->count - opened;
    return true;
}

const fo_value *fo_value_parse(fo_value_parser *parser, fo_buf *line) {
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_map_key = on_key,
        .yajl_start_map = on_open,
        .yajl_end_map = on_close,
        .yajl_start_array = on_open,
        .yajl_end_array = on_close,
    };
    /* yajl looks past the end of a string that ends in half a surrogate pair. */
    fo_buf_printf(line, "%*s", PADDING, "");
    yajl_handle yajl = line->failed ? NULL : yajl_alloc(&callbacks, NULL, parser);
    if (!yajl) return NULL;
    fo_arena_release(&parser->unescaped);
    parser->count = parser->depth = 0;
    parser->line = fo_buf_str(line);
    parser->key = nothing;
    yajl_config(yajl, yajl_dont_validate_strings, 1);
    bool is_whole = yajl_parse(yajl, fo_buf_bytes(line).data, line->len) == yajl_status_ok &&
                    yajl_complete_parse(yajl) == yajl_status_ok;
    yajl_free(yajl);
    return is_whole ? parser->values : NULL;
}

void fo_value_parser_release(fo_value_parser *parser) {
    free(parser->values);
    fo_arena_release(&parser->unescaped);
}

const fo_value *fo_value_get(const fo_value *object, const char *key) {
    size_t len = strlen(key);
    FO_EACH_VALUE (member, object)
        if (member->key.len == len && memcmp(member->key.data, key, len) == 0) return member;
    return NULL;
}

fo_str fo_value_text(const fo_value *object, const char *key) {
    const fo_value *value = fo_value_get(object, key);
    return value ? value->text : nothing;
}

int64_t fo_value_count(const fo_value *value, int64_t otherwise) {
    if (!value || value->text.len == 0 || value->text.len > MOST_DIGITS) return otherwise;
    int64_t count = 0;
    for (size_t i = 0; i < value->text.len; i++) {
        int digit = value->text.data[i] - '0';
        if (digit < 0 || digit > 9) return otherwise;
        count = 10 * count + digit;
    }
    return count;
}
