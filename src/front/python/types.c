/* types.c: what values may be, as sets of tags and of the places that make them. */
#include "front/python/state.h"

#include <string.h>

enum { WORDS = FO_PY_MAX_ORIGINS / 64 };

const char *fo_py_tag_name(fo_py_tag tag) {
#define NAME(name, label) label,
    static const char *const names[] = {FO_PY_TAGS(NAME)};
#undef NAME
    return names[tag];
}

const char *fo_py_tags_name(fo_py_tags tags) {
    fo_py_tags telling = tags & ~PY_NONE ? tags & ~PY_NONE : PY_NONE;
    if (telling == PY_STATIC) return "function or iterator";
    return fo_py_tag_name((fo_py_tag)fo_trailing_zeros(telling));
}

bool fo_py_is_container(fo_py_tag tag) {
    return (PY_SEQUENCE | PY_DICT | PY_SET | PY_VIEW | PY_VECTOR) >> tag & 1;
}

fo_py_type fo_py_vague(fo_py_tags tags) {
    return (fo_py_type){.tags = tags, .vague = tags, .is_large = (tags & PY_INT) != 0};
}

fo_py_type fo_py_count_type(void) { return (fo_py_type){.tags = PY_INT, .vague = PY_INT}; }

fo_py_type fo_py_type_of(const fo_py_origin *origin) {
    fo_py_type type = {.tags = 1U << origin->tag};
    if (origin->tag == FO_PY_INT)
        type.is_large = !fo_py_is_count(fo_node_int(fo_node_at(origin->constant, 1), INT64_MAX));
    type.origins[origin->number / 64] = 1ULL << origin->number % 64;
    return type;
}

fo_py_origin *fo_py_next_origin(const fo_py *py, const fo_py_type *type,
                                const fo_py_origin *previous) {
    for (size_t n = previous ? previous->number + 1 : 0; n < py->origin_count; n = (n | 63) + 1) {
        uint64_t rest = type->origins[n / 64] >> n % 64;
        if (rest) return py->origins[n + (size_t)fo_trailing_zeros(rest)];
    }
    return NULL;
}

fo_py_type fo_py_only(const fo_py *py, fo_py_type type, fo_py_tags tags) {
    if (!(type.tags & ~tags)) return type;
    type.tags &= tags;
    type.vague &= tags;
    type.is_large &= (tags & PY_INT) != 0;
    FO_EACH_ORIGIN (origin, py, &type)
        if (!(tags >> origin->tag & 1))
            type.origins[origin->number / 64] &= ~(1ULL << origin->number % 64);
    return type;
}

fo_py_type fo_py_union(fo_py_type a, fo_py_type b) {
    a.tags |= b.tags;
    a.vague |= b.vague;
    a.is_large |= b.is_large;
    for (size_t w = 0; w < WORDS; w++) a.origins[w] |= b.origins[w];
    return a;
}

void fo_py_widen(fo_py *py, fo_py_type *kept, fo_py_type type) {
    fo_py_type wider = fo_py_union(*kept, type);
    py->learned |= memcmp(&wider, kept, sizeof wider) != 0;
    *kept = wider;
}

fo_py_origin *fo_py_new_origin(fo_py *py, fo_py_tag tag) {
    fo_py_origin *origin = fo_py_allocate(py, 1, sizeof *origin);
    *origin = (fo_py_origin){.tag = tag};
    if (py->origin_count == FO_PY_MAX_ORIGINS || origin == py->spare) {
        fo_py_fail(py, "the function is too large to compile");
        return origin;
    }
    origin->number = py->origin_count;
    py->origins[py->origin_count++] = origin;
    return origin;
}

/* One place may make values of several tags, and tuples of several lengths. */
typedef struct made_here {
    struct made_here *next;
    fo_py_origin *origin;
} made_here;

static fo_py_origin *find_or_make(fo_py *py, const void *key, fo_py_tag tag, bool has_fields,
                                  size_t count) {
    made_here *list = fo_py_memo(py, key, sizeof *list);
    for (const made_here *made = list->next; made; made = made->next)
        if (made->origin->tag == tag && made->origin->field_count == count &&
            !made->origin->fields == !has_fields)
            return made->origin;
    fo_py_origin *origin = fo_py_new_origin(py, tag);
    fo_py_type *fields = has_fields ? fo_py_allocate(py, count, sizeof *fields) : NULL;
    made_here *made = fo_py_allocate(py, 1, sizeof *made);
    if (py->failure.status != FO_OK) return origin;
    origin->fields = fields;
    origin->field_count = count;
    *made = (made_here){list->next, origin};
    list->next = made;
    return origin;
}

fo_py_origin *fo_py_origin_here(fo_py *py, const void *key, fo_py_tag tag) {
    return find_or_make(py, key, tag, false, 0);
}

fo_py_origin *fo_py_fields_here(fo_py *py, const void *key, fo_py_tag tag, size_t count,
                                const fo_py_type *types, const fo_str *names) {
    fo_py_origin *origin = find_or_make(py, key, tag, true, count);
    if (names && !origin->names) {
        fo_str *kept = fo_py_allocate(py, count, sizeof *kept);
        if (kept != py->spare) origin->names = memcpy(kept, names, count * sizeof *kept);
    }
    for (size_t i = 0; i < origin->field_count; i++) {
        fo_py_widen(py, &origin->fields[i], types[i]);
        fo_py_widen(py, &origin->item, types[i]);
    }
    return origin;
}

fo_py_origin *fo_py_sole_origin(const fo_py *py, const fo_py_type *type) {
    fo_py_origin *first = fo_py_next_origin(py, type, NULL);
    return first && !type->vague && !fo_py_next_origin(py, type, first) ? first : NULL;
}

const fo_node *fo_py_constant_of(const fo_py *py, fo_py_value value) {
    const fo_py_origin *origin = fo_py_sole_origin(py, &value.type);
    return origin ? origin->constant : NULL;
}

size_t fo_py_alternatives(const fo_py *py, fo_py_type type, const fo_node **out, size_t most) {
    const fo_py_origin *origin = fo_py_sole_origin(py, &type);
    if (!origin) return 0;
    size_t count = origin->fields ? origin->field_count : 1;
    for (size_t i = 0; i < count; i++) {
        const fo_py_origin *one =
            origin->fields ? fo_py_sole_origin(py, &origin->fields[i]) : origin;
        if (i == most || !one || !one->constant) return 0;
        out[i] = one->constant;
    }
    return count;
}

fo_py_type fo_py_items_of(const fo_py *py, fo_py_type containers) {
    fo_py_type items = fo_py_vague(containers.tags & PY_STR);
    if (containers.tags & (PY_BYTES | PY_RANGE)) items = fo_py_union(items, fo_py_count_type());
    FO_EACH_ORIGIN (origin, py, &containers) items = fo_py_union(items, origin->item);
    return items;
}

fo_py_type fo_py_field_of(const fo_py *py, fo_py_type sequences, size_t index) {
    fo_py_type field = {0};
    FO_EACH_ORIGIN (origin, py, &sequences) {
        if (!origin->fields)
            field = fo_py_union(field, origin->item);
        else if (index < origin->field_count)
            field = fo_py_union(field, origin->fields[index]);
    }
    return field;
}
