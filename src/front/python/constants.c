/* constants.c: the types of a unit's constants, and the code that gives their values. */
#include "front/python/blob.h"
#include "front/python/state.h"

#include <string.h>

/* Each item of a container this small is a known constant, so that a loop over patterns or formats
 * can be compiled for each. Of a larger one only the items' tags are known. */
enum { SMALL_CONTAINER = 48, ORIGINS_FOR_ITEMS = FO_PY_MAX_ORIGINS / 2 };

int64_t fo_py_exception_bits(const char *name) {
#define MATCH(class, bits)                                                                         \
    if (strcmp(name, #class) == 0) return FO_PY_##class;
    FO_PY_EXCEPTIONS(MATCH)
#undef MATCH
    return -1;
}

static fo_py_origin *origin_of(fo_py *py, const fo_node *constant);

/* Adds an item to `pool`, where one origin stands for all the containers of a tag. */
static void add_vaguely(fo_py *py, fo_py_type *pool, const fo_node *item) {
    fo_py_tag tag = fo_py_constant_tag(item);
    if (!fo_py_is_container(tag)) {
        *pool = fo_py_union(*pool, tag == FO_PY_STATIC ? fo_py_type_of(origin_of(py, item))
                                                       : fo_py_vague(1U << tag));
        return;
    }
    fo_py_type alike = fo_py_only(py, *pool, 1U << tag);
    fo_py_origin *all = fo_py_next_origin(py, &alike, NULL);
    if (!all) all = fo_py_new_origin(py, tag);
    all->frozen = true;
    *pool = fo_py_union(*pool, fo_py_type_of(all));
    for (size_t i = 1; i < item->count && py->failure.status == FO_OK; i++)
        add_vaguely(py, tag == FO_PY_DICT && i % 2 == 0 ? &all->value : &all->item,
                    &item->items[i]);
}

static void describe_items(fo_py *py, fo_py_origin *origin) {
    size_t count = fo_node_arity(origin->constant);
    bool small = count <= SMALL_CONTAINER && py->origin_count < ORIGINS_FOR_ITEMS;
    if (small && origin->tag == FO_PY_TUPLE) {
        origin->fields = fo_py_allocate(py, count, sizeof *origin->fields);
        origin->field_count = count;
    }
    for (size_t i = 0; i < count && py->failure.status == FO_OK; i++) {
        const fo_node *item = fo_node_at(origin->constant, i + 1);
        fo_py_type *pool = origin->tag == FO_PY_DICT && i % 2 ? &origin->value : &origin->item;
        if (!small) {
            add_vaguely(py, pool, item);
            continue;
        }
        fo_py_type type = fo_py_type_of(origin_of(py, item));
        *pool = fo_py_union(*pool, type);
        if (origin->fields) origin->fields[i] = type;
    }
}

static fo_py_origin *origin_of(fo_py *py, const fo_node *constant) {
    for (size_t n = 0; n < py->origin_count; n++) {
        const fo_node *known = py->origins[n]->constant;
        if (known && (known == constant || fo_node_equal(known, constant))) return py->origins[n];
    }
    fo_py_origin *origin = fo_py_new_origin(py, fo_py_constant_tag(constant));
    origin->constant = constant;
    origin->frozen = true;
    if (fo_py_is_container(origin->tag)) describe_items(py, origin);
    return origin;
}

static int64_t number_of(void *context, const fo_node *constant) {
    if (fo_node_is(constant, "unsupported") || fo_node_is(constant, "message"))
        fo_py_refuse(context, "%s", fo_node_name(fo_node_at(constant, 1)));
    return (int64_t)origin_of(context, constant)->number;
}

static fo_reg container_value(fo_py *py, const fo_node *constant) {
    fo_ir_param param = {.rep = FO_TEXT};
    fo_error err;
    if (py->is_last_walk &&
        fo_py_blob_build(constant, number_of, py, py->kept_arena, &param, &err) != FO_OK)
        fo_py_refuse(py, "%s", err.message);
    return fo_py_pure(py, "fo_py_constant_at", FO_OBJECT, FO_REGS(fo_ir_add_param(py->ir, param)));
}

static fo_reg scalar_value(fo_py *py, const fo_node *constant) {
    fo_ir *ir = py->ir;
    fo_object value = fo_py_scalar_of(constant, number_of, py);
    switch (value.tag) {
    case FO_PY_NONE: return fo_ir_const(ir, FO_OBJECT, FO_PY_NONE);
    case FO_PY_INT:
        return fo_py_pure(py, "fo_py_int", FO_OBJECT, FO_REGS(fo_ir_const(ir, FO_I64, value.word)));
    case FO_PY_STR:
    case FO_PY_BYTES: {
        fo_reg text = fo_ir_text_param(ir, (fo_bytes){fo_py_text(value).data, (size_t)value.size});
        if (value.tag == FO_PY_BYTES)
            return fo_py_pure(py, "fo_py_bytes", FO_OBJECT, FO_REGS(text));
        return fo_py_pure(py, "fo_py_str", FO_OBJECT,
                          FO_REGS(text, fo_ir_const(ir, FO_BOOL, value.extra)));
    }
    default: {
        fo_reg parts[4];
        const int64_t numbers[] = {value.tag, value.word, value.size, value.extra};
        for (size_t i = 0; i < FO_COUNT(parts); i++) parts[i] = fo_ir_const(ir, FO_I64, numbers[i]);
        return fo_py_pure(py, "fo_object_of", FO_OBJECT, FO_COUNT(parts), parts);
    }
    }
}

fo_py_value fo_py_constant(fo_py *py, const fo_node *constant) {
    if (!constant) fo_py_fail(py, "its lifted form lacks a constant");
    if (!constant || fo_py_has_failed(py)) return fo_py_dead_end(py);
    fo_py_origin **origin = fo_py_memo(py, constant, sizeof(fo_py_origin *));
    fo_py_origin *found = *origin ? *origin : origin_of(py, constant);
    *origin = found;
    if (fo_node_is(constant, "message")) return fo_py_message(py, found);
    fo_reg reg =
        fo_py_is_container(found->tag) ? container_value(py, constant) : scalar_value(py, constant);
    return (fo_py_value){reg, fo_py_type_of(found)};
}

fo_py_value fo_py_literal(fo_py *py, const char *text) {
    const fo_node **parsed = fo_py_memo(py, text, sizeof(fo_node *));
    if (!*parsed && fo_node_parse(fo_str_of(text), py->kept_arena, parsed, &py->failure) != FO_OK)
        return fo_py_dead_end(py);
    return fo_py_constant(py, *parsed);
}

fo_py_value fo_py_text_constant(fo_py *py, const void *key, const char *kind, fo_str text) {
    fo_node *nodes = fo_py_memo(py, key, 3 * sizeof *nodes);
    if (!nodes->items) {
        const char *kept = fo_arena_cstr(py->kept_arena, text);
        if (!kept) fo_py_fail(py, "there is no memory to compile it");
        if (!kept) return fo_py_dead_end(py);
        nodes[0] = (fo_node){.items = nodes + 1, .count = 2};
        nodes[1].atom = fo_str_of(kind);
        nodes[2].atom = (fo_str){kept, text.len};
    }
    return fo_py_constant(py, nodes);
}
