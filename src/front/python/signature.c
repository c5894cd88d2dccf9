#include "front/python/signature.h"

#include "front/python/state.h"

#include <string.h>

enum {
    ITERABLE = PY_STR | PY_BYTES | PY_DICT | PY_VIEW | PY_RANGE | PY_VECTOR | PY_STATIC,
    MOST_FIELDS = 8
};

typedef struct reader {
    const char *at;
    bool failed;
    fo_py *py;
    const fo_py_signature *signature;
    const fo_py_value *args;
} reader;

static bool take(reader *r, const char *text) {
    r->at += strspn(r->at, " ");
    if (strncmp(r->at, text, strlen(text)) != 0) return false;
    r->at += strlen(text);
    return true;
}

static void expect(reader *r, const char *text) { r->failed |= !take(r, text); }

static fo_str word(reader *r) {
    r->at += strspn(r->at, " ");
    fo_str found = {r->at, strcspn(r->at, " ,:;|.()[]")};
    r->at += found.len;
    r->failed |= found.len == 0;
    return found;
}

static fo_py_tag tag_named(reader *r, fo_str name) {
    for (fo_py_tag tag = 0; tag < FO_PY_TAG_COUNT; tag++)
        if (fo_str_is(name, fo_py_tag_name(tag))) return tag;
    r->failed = true;
    return FO_PY_MISSING;
}

static void read_accepted(reader *r, fo_py_parameter *parameter) {
    bool iterable = false;
    do {
        fo_str name = word(r);
        iterable |= fo_str_is(name, "iterable");
        if (fo_str_is(name, "iterable"))
            parameter->accepted |= PY_SEQUENCE;
        else
            parameter->accepted |= fo_str_is(name, "any") ? PY_ANY : 1U << tag_named(r, name);
    } while (take(r, "|"));
    if (parameter->accepted & PY_INT) parameter->accepted |= PY_BOOL;
    if (parameter->accepted & PY_TUPLE) parameter->accepted |= PY_RECORD;
    parameter->collected = iterable ? ITERABLE & ~parameter->accepted : 0;
    parameter->accepted |= parameter->collected;
}

bool fo_py_signature_is_for(const char *text, const char *name) {
    while (*name && *text == *name) text++, name++;
    return !*name && *text == '(';
}

bool fo_py_signature_parse(const char *text, fo_py_signature *out) {
    *out = (fo_py_signature){.text = text, .raises = -1};
    reader r = {.at = text + strcspn(text, "(")};
    expect(&r, "(");
    for (bool by_position = true, by_keyword = false; !r.failed && !take(&r, ")"); take(&r, ",")) {
        if (take(&r, "/")) {
            by_keyword = true;
        } else if (take(&r, "*")) {
            by_keyword = true;
            by_position = false;
        } else if (out->count == FO_PY_MAX_PARAMETERS) {
            return false;
        } else {
            fo_py_parameter *parameter = &out->parameters[out->count++];
            *parameter = (fo_py_parameter){word(&r), 0, 0, by_position, by_keyword};
            expect(&r, ":");
            read_accepted(&r, parameter);
        }
    }
    expect(&r, "->");
    out->result = r.at;
    if (!take(&r, "raises ")) return !r.failed;
    out->raises = fo_py_exception_bits(r.at);
    return !r.failed && out->raises >= 0;
}

static const fo_py_value *argument_named(const reader *r, fo_str name) {
    for (size_t i = 0; i < r->signature->count; i++)
        if (fo_str_equal(r->signature->parameters[i].name, name)) return &r->args[i];
    return NULL;
}

static fo_py_type read_union(reader *r);

static fo_py_type read_parts(reader *r, fo_py_type type) {
    while (!r->failed && take(r, ".")) {
        fo_str part = word(r);
        if (fo_str_is(part, "item")) {
            type = fo_py_items_of(r->py, type);
        } else if (fo_str_is(part, "value")) {
            fo_py_type values = {0};
            FO_EACH_ORIGIN (origin, r->py, &type) values = fo_py_union(values, origin->value);
            type = values;
        } else {
            r->failed |= *part.data < '0' || *part.data > '9';
            fo_py_type characters =
                fo_py_items_of(r->py, fo_py_only(r->py, type, PY_STR | PY_BYTES | PY_RANGE));
            type = fo_py_union(characters, fo_py_field_of(r->py, type, (size_t)(*part.data - '0')));
        }
    }
    return type;
}

/* A word's place in its signature tells apart the containers that one call makes. */
static fo_py_type json_type(fo_py *py, const void *key) {
    fo_py_origin *list = fo_py_origin_here(py, key, FO_PY_LIST),
                 *dict = fo_py_origin_here(py, key, FO_PY_DICT);
    fo_py_type any = fo_py_vague(PY_NONE | PY_BOOL | PY_INT | PY_FLOAT | PY_STR);
    any = fo_py_union(any, fo_py_union(fo_py_type_of(list), fo_py_type_of(dict)));
    fo_py_widen(py, &list->item, any);
    fo_py_widen(py, &dict->item, fo_py_vague(PY_STR));
    fo_py_widen(py, &dict->value, any);
    return any;
}

static fo_py_type read_term(reader *r) {
    fo_str name = word(r);
    const fo_py_value *arg = *r->at == '[' || *r->at == '(' ? NULL : argument_named(r, name);
    if (arg) return read_parts(r, fo_py_only(r->py, arg->type, PY_ANY));
    if (fo_str_is(name, "json")) return json_type(r->py, name.data);
    if (fo_str_is(name, "count")) return fo_py_count_type();
    if (fo_str_is(name, "never")) return (fo_py_type){0};
    fo_py_tag tag = tag_named(r, name);
    if (!fo_py_is_container(tag)) return fo_py_vague(1U << tag);
    if (take(r, "(")) {
        fo_py_type fields[MOST_FIELDS];
        size_t count = 0;
        do fields[count++] = read_union(r);
        while (count < MOST_FIELDS && take(r, ","));
        expect(r, ")");
        return fo_py_type_of(fo_py_fields_here(r->py, name.data, tag, count, fields, NULL));
    }
    fo_py_origin *made = fo_py_origin_here(r->py, name.data, tag);
    if (take(r, "[")) {
        fo_py_widen(r->py, &made->item, read_union(r));
        if (take(r, ",")) fo_py_widen(r->py, &made->value, read_union(r));
        expect(r, "]");
    }
    return fo_py_type_of(made);
}

static fo_py_type read_union(reader *r) {
    fo_py_type type = {0};
    do type = fo_py_union(type, read_term(r));
    while (!r->failed && take(r, "|"));
    return type;
}

static void apply_effect(reader *r) {
    const fo_py_value *changed = argument_named(r, word(r));
    bool to_items = take(r, ".item +="), to_values = !to_items && take(r, ".value +=");
    fo_py_type added = {0};
    if (to_items || to_values)
        added = read_union(r);
    else
        expect(r, "changes");
    r->failed |= !changed;
    if (r->failed) return;
    FO_EACH_ORIGIN (origin, r->py, &changed->type) {
        if (origin->frozen)
            fo_py_refuse(r->py, "it changes a %s that outlives the call",
                         fo_py_tag_name(origin->tag));
        else
            fo_py_widen(r->py, to_values ? &origin->value : &origin->item, added);
    }
}

fo_py_type fo_py_signature_apply(fo_py *py, const fo_py_signature *signature,
                                 const fo_py_value *args) {
    reader r = {signature->result, false, py, signature, args};
    fo_py_type result = read_union(&r);
    while (!r.failed && take(&r, ";")) apply_effect(&r);
    if (r.failed || *r.at) fo_py_fail(py, signature->text);
    return result;
}
