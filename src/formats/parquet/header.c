#include "formats/parquet/header.h"

#include "formats/parquet/bytes_kernels.h"

/* The compact protocol's types that page headers use. */
enum { STOP = 0, YES = 1, NO = 2, I32 = 5, I64 = 6, BINARY = 8, STRUCT = 12 };
enum { MAX_DEPTH = 8, FIELD_IDS = 9 };

/* Field ids, from parquet.thrift. */
enum { PAGE_TYPE = 1, PAGE_SIZE, PAGE_STORED_SIZE, PAGE_V1 = 5, PAGE_DICTIONARY = 7, PAGE_V2 };
enum { V1_VALUES = 1, V1_ENCODING, V1_DEFINITION_ENCODING, V1_REPETITION_ENCODING };
enum { DICTIONARY_VALUES = 1, DICTIONARY_ENCODING };
enum {
    V2_VALUES = 1,
    V2_NULLS,
    V2_ROWS,
    V2_ENCODING,
    V2_DEFINITION_BYTES,
    V2_REPETITION_BYTES,
    V2_COMPRESSED,
};
enum { BIT_PACKED = 4 };

/* A struct's fields, by id. */
typedef struct fields {
    uint8_t types[FIELD_IDS];
    int32_t numbers[FIELD_IDS];
} fields;

/* Keeps the fields of the structs inside in `inner`, by id, unless it is NULL. */
static bool read_struct(fo_cursor *in, int depth, fields *out, fields *inner) {
    *out = (fields){0};
    for (int64_t id = 0; depth < MAX_DEPTH;) {
        uint8_t byte = fo_cursor_byte(in), type = byte & 15;
        if (byte == STOP) return !in->failed;
        id = byte >> 4 ? id + (byte >> 4) : fo_cursor_zigzag(in, 16);
        bool kept = id > 0 && id < FIELD_IDS;
        int64_t number = 0;
        fields ignored;
        switch (type) {
        case YES:
        case NO: break;
        case I32: number = fo_cursor_zigzag(in, 32); break;
        case I64: fo_cursor_zigzag(in, 64); break;
        case BINARY: fo_cursor_take(in, fo_cursor_varint(in, 31)); break;
        case STRUCT:
            if (read_struct(in, depth + 1, kept && inner ? &inner[id] : &ignored, NULL)) break;
            return false;
        default: return false;
        }
        if (!kept) continue;
        if (out->types[id] != STOP) return false;
        out->types[id] = type;
        out->numbers[id] = (int32_t)number;
    }
    return false;
}

/* Whether the fields from 1 to `last`, which are required, are there and not negative. */
static bool has_numbers(const fields *record, int last) {
    for (int id = 1; id <= last; id++)
        if (record->types[id] != I32 || record->numbers[id] < 0) return false;
    return true;
}

static bool is_level_encoding(int32_t encoding) {
    return encoding == FO_ENCODING_RLE || encoding == BIT_PACKED || encoding == FO_ENCODING_PLAIN;
}

static bool describe_v1(const fields *v1, fo_page_header *page) {
    page->entries = v1->numbers[V1_VALUES];
    page->encoding = (fo_encoding)v1->numbers[V1_ENCODING];
    page->rle_levels = v1->numbers[V1_DEFINITION_ENCODING] == FO_ENCODING_RLE;
    return has_numbers(v1, V1_REPETITION_ENCODING) &&
           is_level_encoding(v1->numbers[V1_DEFINITION_ENCODING]) &&
           is_level_encoding(v1->numbers[V1_REPETITION_ENCODING]);
}

static bool describe_v2(const fields *v2, fo_page_header *page) {
    page->entries = v2->numbers[V2_VALUES];
    page->encoding = (fo_encoding)v2->numbers[V2_ENCODING];
    page->repeats_size = v2->numbers[V2_REPETITION_BYTES];
    page->compressed = v2->types[V2_COMPRESSED] != NO;
    page->rle_levels = true;
    if (!has_numbers(v2, V2_REPETITION_BYTES)) return false;
    int64_t levels = (int64_t)page->repeats_size + v2->numbers[V2_DEFINITION_BYTES];
    if (levels > FO_MIN(page->size, page->stored_size)) return false;
    page->levels_size = (int32_t)levels;
    page->size -= (int32_t)levels;
    page->stored_size -= (int32_t)levels;
    return true;
}

static bool describe_dictionary(const fields *dictionary, fo_page_header *page) {
    int32_t encoding = dictionary->numbers[DICTIONARY_ENCODING];
    page->entries = dictionary->numbers[DICTIONARY_VALUES];
    page->encoding = FO_ENCODING_PLAIN;
    return has_numbers(dictionary, DICTIONARY_ENCODING) &&
           (encoding == FO_ENCODING_PLAIN || encoding == FO_ENCODING_OLD_INDICES);
}

/* Spark checks each struct that is there, whatever the page's kind, so only one may be. */
static bool describe(const fields *top, const fields *inner, fo_page_header *page) {
    int structs = 0;
    for (int id = 0; id < FIELD_IDS; id++) structs += top->types[id] == STRUCT;
    if (structs != 1) return false;
    switch (page->kind) {
    case FO_PAGE_V1: return describe_v1(&inner[PAGE_V1], page);
    case FO_PAGE_V2: return describe_v2(&inner[PAGE_V2], page);
    case FO_PAGE_DICTIONARY: return describe_dictionary(&inner[PAGE_DICTIONARY], page);
    }
    return false;
}

fo_status fo_page_header_parse(fo_bytes bytes, fo_page_header *out, bool *cut_short,
                               fo_error *err) {
    fo_cursor in = fo_cursor_of(bytes.data, (int64_t)FO_MIN(bytes.len, FO_PAGE_MAX_BYTES / 2));
    fields top, inner[FIELD_IDS] = {0};
    bool whole = read_struct(&in, 0, &top, inner);
    *cut_short = in.failed;
    if (!whole || !has_numbers(&top, PAGE_STORED_SIZE))
        return fo_fail(err, FO_CORRUPT, "a page header is damaged");
    fo_page_header page = {
        .kind = (fo_page_kind)top.numbers[PAGE_TYPE],
        .header_size = (int32_t)(in.at - bytes.data),
        .size = top.numbers[PAGE_SIZE],
        .stored_size = top.numbers[PAGE_STORED_SIZE],
        .compressed = true,
    };
    if (FO_MAX(page.size, page.stored_size) > FO_PAGE_MAX_BYTES)
        return fo_fail(err, FO_UNSUPPORTED, "a page has more than %d bytes", FO_PAGE_MAX_BYTES);
    if (!describe(&top, inner, &page))
        return fo_fail(err, FO_CORRUPT, "a page header is incomplete or of an unknown kind");
    if (page.entries > FO_PAGE_MAX_ENTRIES)
        return fo_fail(err, FO_UNSUPPORTED, "a page has more than %d values", FO_PAGE_MAX_ENTRIES);
    if (page.encoding == FO_ENCODING_OLD_INDICES) page.encoding = FO_ENCODING_INDICES;
    *out = page;
    return FO_OK;
}
