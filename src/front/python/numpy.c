/* numpy.c: sends a call that meets one of NumPy's values to the library function "numpy:NAME".
 *
 * That function, and any that the unit marks `by-type`, is compiled once for each tag that each
 * argument may have. So its tests of types are all decided here, and leave no code. */
#include "front/python/state.h"

#include <stdio.h>
#include <string.h>

/* Later arguments keep their whole types. */
enum { MOST_SPLIT = 3 };

typedef struct split {
    fo_py *py;
    const fo_node *function;
    size_t count;
    fo_py_argument *args;
    bool needs_numpy; /* the rows have taken the case in which no argument is NumPy's */
} split;

/* Between these two, the instruction makes frames and origins that only `key` finds again. */
typedef struct apart {
    struct fo_py_memo **list, **own, *outer;
} apart;

static apart go_apart(fo_py *py, const void *key) {
    apart a = {.list = &py->run->frame->memos[py->run->at],
               .own = fo_py_memo(py, key, 2 * sizeof(void *))};
    a.outer = *a.list;
    *a.list = *a.own;
    return a;
}

static void come_back(apart a) {
    *a.own = *a.list;
    *a.list = a.outer;
}

fo_py_value fo_py_call_apart(fo_py *py, const void *key, const char *name, size_t count,
                             const fo_py_argument *args) {
    apart a = go_apart(py, key);
    fo_py_value result = fo_py_call_named(py, name, count, args);
    come_back(a);
    return result;
}

static bool meets_numpy(size_t count, const fo_py_argument *args) {
    for (size_t a = 0; a < count; a++)
        if (args[a].value.type.tags & PY_NUMPY) return true;
    return false;
}

static fo_py_value call_by_type(const split *s, size_t position) {
    static const char keys[FO_PY_TAG_COUNT] = {0};
    fo_py *py = s->py;
    if (position == FO_MIN(s->count, MOST_SPLIT))
        return s->needs_numpy && !meets_numpy(s->count, s->args)
                   ? fo_py_dead_end(py)
                   : fo_py_call_library(py, s->function, s->count, s->args);
    const fo_py_value whole = s->args[position].value;
    fo_py_choice choice = fo_py_choose(py);
    for (fo_py_tag tag = 0; tag < FO_PY_TAG_COUNT && !fo_py_has_failed(py); tag++) {
        if (!(whole.type.tags >> tag & 1)) continue;
        s->args[position].value = fo_py_when_tags(&choice, whole, 1U << tag);
        apart a = go_apart(py, &keys[tag]);
        fo_py_then(&choice, call_by_type(s, position + 1));
        come_back(a);
    }
    s->args[position].value = whole;
    return fo_py_chosen(&choice);
}

static void call_rows_without_numpy(fo_py_choice *choice, const char *name, const split *s,
                                    const fo_py_argument *args) {
    for (size_t a = 0; a < s->count; a++)
        if (!(args[a].value.type.tags & ~PY_NUMPY)) return;
    for (size_t a = 0; a < s->count; a++)
        s->args[a].value = fo_py_when_tags(choice, args[a].value, ~(fo_py_tags)PY_NUMPY);
    fo_py_then(choice, fo_py_call_rows(s->py, name, s->count, s->args));
    memcpy(s->args, args, s->count * sizeof *args);
}

static const fo_node *entry_of(const fo_py *py, const char *prefix, const char *name) {
    char whole[192];
    (void)snprintf(whole, sizeof whole, "%s%s", prefix, name);
    return fo_node_find(fo_node_find(fo_py_unit(py), "library"), whole);
}

fo_py_value fo_py_call_named(fo_py *py, const char *name, size_t count,
                             const fo_py_argument *args) {
    static const char plain[] = "plain:";
    if (strncmp(name, plain, strlen(plain)) == 0)
        return fo_py_call_rows(py, name + strlen(plain), count, args);
    const fo_node *special = meets_numpy(count, args) ? entry_of(py, "numpy:", name) : NULL;
    const fo_node *entry = special ? special : entry_of(py, "", name);
    if (!fo_node_is(fo_node_at(entry, 2), "by-type")) return fo_py_call_rows(py, name, count, args);

    split s = {py, fo_node_at(entry, 1), count, FO_NEW(py->ir->arena, fo_py_argument, count + 1),
               special != NULL};
    if (!s.args) fo_py_fail(py, "there is no memory to compile it");
    if (!s.args) return fo_py_dead_end(py);
    for (size_t a = 0; a < count; a++) s.args[a] = args[a];
    fo_py_choice choice = fo_py_choose(py);
    if (special) call_rows_without_numpy(&choice, name, &s, args);
    fo_py_then(&choice, call_by_type(&s, 0));
    return fo_py_chosen(&choice);
}
