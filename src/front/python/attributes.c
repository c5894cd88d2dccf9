/* attributes.c: `subject.name`, as a value and in a call. */
#include "front/python/state.h"

#include <stdio.h>
#include <string.h>

typedef struct qualified {
    char text[160];
} qualified;

static qualified qualify(const char *mark, const char *owner, const fo_node *name) {
    qualified q;
    (void)snprintf(q.text, sizeof q.text, "%s%s.%s", mark, owner, fo_node_name(name));
    return q;
}

/* The library's name for a member of values with this tag, or of their base class. Empty if none.
 */
static qualified member(const fo_py *py, const char *mark, fo_py_tag tag, const fo_node *name) {
    qualified q = qualify(mark, fo_py_tag_name(tag), name);
    /* A class method's rows do not take the instance through which it is reached. */
    static const char *const of_classes[] = {"fromkeys", "fromhex", "maketrans", "from_bytes"};
    for (size_t i = 0; i < FO_COUNT(of_classes); i++)
        if (fo_node_is(name, of_classes[i])) return (qualified){""};
    if (fo_py_is_known(py, q.text)) return q;
    if (tag == FO_PY_BOOL || tag == FO_PY_RECORD)
        return member(py, mark, tag == FO_PY_BOOL ? FO_PY_INT : FO_PY_TUPLE, name);
    return (qualified){""};
}

static fo_py_value builtin_member(fo_py *py, const fo_py_origin *owner, const fo_node *name) {
    const char *owner_name = fo_node_name(fo_node_at(owner->constant, 1));
    /* A class may have a plain value too, such as datetime.min. */
    qualified value = qualify("@", owner_name, name), function = qualify("", owner_name, name);
    if (fo_py_is_known(py, value.text)) return fo_py_call_named(py, value.text, 0, NULL);
    if (fo_py_is_known(py, function.text))
        return fo_py_text_constant(py, owner, "builtin", fo_str_of(function.text));
    /* hashlib's functions have names of OpenSSL's, and NumPy's have changed. */
    if (fo_node_is(name, "__name__") && !strstr(owner_name, "hashlib.") &&
        !strstr(owner_name, "numpy.")) {
        const char *dot = strrchr(owner_name, '.');
        return fo_py_text_constant(py, owner, "str", fo_str_of(dot ? dot + 1 : owner_name));
    }
    fo_py_refuse(py, "%s is not supported", function.text);
    return fo_py_dead_end(py);
}

static fo_py_value bind_method(fo_py *py, fo_py_value subject, const fo_node *name) {
    fo_py_value made;
    fo_py_closure *method = fo_py_closure_here(py, name, FO_PY_METHOD, &made);
    method->instruction = name;
    fo_py_write(py, &method->subject, subject);
    return made;
}

static fo_py_value static_member(fo_py *py, fo_py_value subject, const fo_py_origin *origin,
                                 const fo_node *name) {
    const fo_node *constant = origin->constant;
    if (fo_node_is(constant, "message")) return subject;
    if (fo_node_is(constant, "builtin")) return builtin_member(py, origin, name);
    if (fo_node_is(constant, "pattern") && fo_py_is_known(py, qualify("", "Pattern", name).text))
        return bind_method(py, subject, name);
    for (size_t i = 2; fo_node_is(constant, "object") && i < constant->count; i++)
        if (fo_node_is(&constant->items[i], fo_node_name(name)))
            return fo_py_constant(py, fo_node_at(&constant->items[i], 1));
    fo_py_refuse(py, "the attribute %s of %s is not supported", fo_node_name(name),
                 fo_node_is(constant, "object") ? fo_node_name(fo_node_at(constant, 1))
                                                : "a function or iterator");
    return fo_py_dead_end(py);
}

/* The position at which all these records have the field, or -1. A tuple's methods hide fields. */
static int64_t field_position(const fo_py *py, const fo_py_type *records, const fo_node *name) {
    if (fo_node_is(name, "count") || fo_node_is(name, "index") || fo_node_is(name, "asDict"))
        return -1;
    int64_t position = -1;
    FO_EACH_ORIGIN (origin, py, records) {
        size_t i = 0;
        while (origin->names && i < origin->field_count &&
               !fo_str_is(origin->names[i], fo_node_name(name)))
            i++;
        if (!origin->names || i == origin->field_count || (position >= 0 && (size_t)position != i))
            return -1;
        position = (int64_t)i;
    }
    return position;
}

/* None has no members but those that all objects have. */
static void fail_on_none(fo_py_choice *choice, fo_py_value subject, const fo_node *name) {
    if (!(subject.type.tags & PY_NONE) || strncmp(fo_node_name(name), "__", 2) == 0) return;
    fo_py_when_tags(choice, subject, PY_NONE);
    fo_py_throw(choice->py, FO_PY_AttributeError);
    fo_py_then(choice, (fo_py_value){0});
}

static void refuse_unless(fo_py *py, bool found, fo_py_value subject, const fo_node *name) {
    if (!found && subject.type.tags & ~PY_NONE)
        fo_py_refuse(py, "%s.%s is not supported", fo_py_tags_name(subject.type.tags),
                     fo_node_name(name));
}

fo_py_value fo_py_attribute(fo_py *py, fo_py_value subject, const fo_node *name) {
    fo_py_choice choice = fo_py_choose(py);
    bool found = subject.type.tags & PY_STATIC;
    FO_EACH_ORIGIN (origin, py, &subject.type)
        if (origin->tag == FO_PY_STATIC)
            fo_py_then(&choice, static_member(py, fo_py_when_origin(&choice, subject, origin),
                                              origin, name));
    for (fo_py_tag tag = FO_PY_BOOL; tag < FO_PY_STATIC; tag++) {
        if (!(subject.type.tags >> tag & 1)) continue;
        fo_py_type type = fo_py_only(py, subject.type, 1U << tag);
        int64_t position = tag == FO_PY_RECORD ? field_position(py, &type, name) : -1;
        qualified getter = member(py, "@", tag, name);
        if (position < 0 && !*getter.text && !*member(py, "", tag, name).text) continue;
        found = true;
        fo_py_value sure = fo_py_when_tags(&choice, subject, 1U << tag);
        if (position >= 0)
            fo_py_then(&choice, fo_py_item_of(py, sure, (size_t)position));
        else
            fo_py_then(&choice, *getter.text ? FO_PY_OP(py, getter.text, {sure, NULL})
                                             : bind_method(py, sure, name));
    }
    fail_on_none(&choice, subject, name);
    refuse_unless(py, found, subject, name);
    return fo_py_chosen(&choice);
}

fo_py_value fo_py_call_method(fo_py *py, const fo_node *name, size_t count, fo_py_argument *args) {
    const fo_py_value subject = args[0].value;
    fo_py_choice choice = fo_py_choose(py);
    bool found = subject.type.tags & PY_STATIC;
    FO_EACH_ORIGIN (origin, py, &subject.type) {
        if (origin->tag != FO_PY_STATIC) continue;
        args[0].value = fo_py_when_origin(&choice, subject, origin);
        if (fo_node_is(origin->constant, "pattern"))
            fo_py_then(&choice,
                       fo_py_call_named(py, qualify("", "Pattern", name).text, count, args));
        else
            fo_py_then(&choice, fo_py_call(py, static_member(py, args[0].value, origin, name),
                                           count - 1, args + 1));
    }
    for (fo_py_tag tag = FO_PY_BOOL; tag < FO_PY_STATIC; tag++) {
        qualified method =
            subject.type.tags >> tag & 1 ? member(py, "", tag, name) : (qualified){""};
        if (!*method.text) continue;
        /* Of a value that may be anything, as from JSON, one type's method may not fit the
         * arguments. */
        args[0].value = fo_py_narrow(py, subject, 1U << tag);
        if (subject.type.tags & ~(PY_NONE | 1U << tag) &&
            !fo_py_may_accept(py, method.text, count, args))
            continue;
        found = true;
        fo_py_when_tags(&choice, subject, 1U << tag);
        fo_py_then(&choice, fo_py_call_named(py, method.text, count, args));
    }
    fail_on_none(&choice, subject, name);
    refuse_unless(py, found, subject, name);
    return fo_py_chosen(&choice);
}
