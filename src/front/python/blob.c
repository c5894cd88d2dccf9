/* A container is built by the runtime's own routines, with the blob as their scratch memory. It is
 * built twice, at two addresses: the words that differ are its pointers. */
#include "front/python/blob.h"

#include "front/python/compiler.h"
#include "runtime/python/dict.h"

#include <stdlib.h>

enum { FIRST_BLOB = 1 << 12, LARGEST_BLOB = 1 << 28 };

typedef struct builder {
    fo_row row;
    fo_py_numberer *number;
    void *context;
} builder;

fo_py_tag fo_py_constant_tag(const fo_node *constant) {
    if (fo_node_is(constant, "none")) return FO_PY_NONE;
    if (fo_node_is(constant, "frozenset")) return FO_PY_SET;
    const fo_node *name = fo_node_is(constant, "raw") ? fo_node_at(constant, 1) : constant;
    for (fo_py_tag tag = FO_PY_BOOL; tag < FO_PY_EXCEPTION; tag++)
        if (fo_node_is(name, fo_py_tag_name(tag))) return tag;
    return FO_PY_STATIC;
}

fo_object fo_py_scalar_of(const fo_node *constant, fo_py_numberer *number, void *context) {
    fo_py_tag tag = fo_py_constant_tag(constant);
    if (tag == FO_PY_STATIC) return fo_object_of(tag, number(context, constant), 0, 0);
    const fo_node *first = fo_node_at(constant, 1);
    if (tag == FO_PY_STR || tag == FO_PY_BYTES) {
        fo_str text = first ? first->atom : fo_str_of("");
        bool is_ascii = tag == FO_PY_STR;
        for (size_t i = 0; i < text.len; i++) is_ascii &= (uint8_t)text.data[i] < 0x80;
        return fo_py_pointer(tag, text.data, (int32_t)text.len, is_ascii);
    }
    if (!fo_node_is(constant, "raw")) return fo_object_of(tag, fo_node_int(first, 0), 0, 0);
    return fo_object_of(tag, fo_node_int(fo_node_at(constant, 2), 0),
                        (int32_t)fo_node_int(fo_node_at(constant, 3), 0),
                        (int32_t)fo_node_int(fo_node_at(constant, 4), 0));
}

static fo_object build(builder *b, const fo_node *constant);

static fo_object build_sequence(builder *b, const fo_node *constant, fo_py_tag tag) {
    int32_t count = (int32_t)fo_node_arity(constant);
    fo_object made = (tag == FO_PY_LIST ? fo_py_new_list : fo_py_new_tuple)(&b->row, count);
    for (int32_t i = 0; i < count && !fo_py_gave_up(&b->row); i++)
        fo_py_items(made)[i] = build(b, &constant->items[i + 1]);
    return made;
}

static fo_object build_table(builder *b, const fo_node *constant, fo_py_tag tag) {
    bool is_dict = tag == FO_PY_DICT;
    fo_object made = is_dict ? fo_py_new_dict(&b->row) : fo_py_new_set(&b->row);
    for (size_t i = 1; i + is_dict < constant->count && !fo_py_gave_up(&b->row); i += 1 + is_dict) {
        fo_object key = build(b, &constant->items[i]);
        fo_object value = is_dict ? build(b, &constant->items[i + 1]) : key;
        if (fo_py_gave_up(&b->row)) break;
        if (is_dict)
            fo_py_dict_set(&b->row, made, key, value);
        else
            fo_py_set_add(&b->row, made, key);
    }
    if (fo_node_is(constant, "frozenset")) made.extra = 1;
    return made;
}

static fo_object build(builder *b, const fo_node *constant) {
    fo_py_tag tag = fo_py_constant_tag(constant);
    if (tag == FO_PY_TUPLE || tag == FO_PY_LIST) return build_sequence(b, constant, tag);
    if (tag == FO_PY_DICT || tag == FO_PY_SET) return build_table(b, constant, tag);
    if (PY_VECTOR >> tag & 1) {
        const fo_node *parts = fo_node_at(constant, 1);
        fo_object vector = fo_py_retag(build(b, parts), tag);
        if (tag != FO_PY_SPARSE) vector.extra = (int16_t)fo_py_constant_tag(fo_node_at(parts, 1));
        return vector;
    }
    fo_object value = fo_py_scalar_of(constant, b->number, b->context);
    if (tag != FO_PY_STR && tag != FO_PY_BYTES) return value;
    uint8_t *copy = fo_row_alloc(&b->row, value.size);
    if (!copy) return fo_py_missing();
    fo_copy(copy, fo_py_text(value).data, value.size);
    return fo_py_pointer(tag, copy, value.size, value.extra);
}

static void build_at(builder *b, const fo_node *constant, uint8_t *memory, size_t size) {
    b->row = (fo_row){.free = memory + sizeof(fo_object), .end = memory + size, .fuel = INT32_MAX};
    *(fo_object *)memory = build(b, constant);
}

static fo_status relocate(const uint64_t *first, const uint64_t *second, size_t count,
                          fo_arena *arena, fo_ir_param *out, fo_error *err) {
    uint64_t *words = fo_arena_copy(arena, first, count * sizeof *words);
    uint32_t *pointers = FO_NEW(arena, uint32_t, count);
    if (!words || !pointers)
        return fo_fail(err, FO_NO_MEMORY, "there is no memory for its constants");
    *out = (fo_ir_param){FO_TEXT, 0, {(const uint8_t *)words, count * sizeof *words}, pointers, 0};
    for (size_t i = 0; i < count; i++) {
        if (first[i] == second[i]) continue;
        words[i] -= (uintptr_t)first;
        if (words[i] != second[i] - (uintptr_t)second)
            return fo_fail(err, FO_INVALID, "a constant depends on its address");
        pointers[out->pointer_count++] = (uint32_t)i;
    }
    return FO_OK;
}

fo_status fo_py_blob_build(const fo_node *constant, fo_py_numberer *number, void *context,
                           fo_arena *arena, fo_ir_param *out, fo_error *err) {
    builder b = {.row = {.verdict = FO_ROW_RETRY}, .number = number, .context = context};
    fo_status status = fo_fail(err, FO_UNSUPPORTED,
                               "a constant table is too large, or has keys that do not compile");
    for (size_t size = FIRST_BLOB; size <= LARGEST_BLOB && b.row.verdict == FO_ROW_RETRY;
         size *= 4) {
        uint8_t *first = calloc(2, size + FO_PADDING);
        if (!first) break;
        build_at(&b, constant, first, size);
        if (!fo_py_gave_up(&b.row)) {
            size_t used = (size_t)(b.row.free - first);
            uint8_t *second = first + size + FO_PADDING;
            build_at(&b, constant, second, size);
            status =
                relocate((uint64_t *)first, (uint64_t *)second, (used + 7) / 8, arena, out, err);
        }
        free(first);
    }
    return status;
}
