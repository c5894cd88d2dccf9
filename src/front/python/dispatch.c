/* dispatch.c: calls an operator, built-in or method by its name, through the rows of library/. */
#include "front/python/signature.h"
#include "front/python/state.h"

#include <stdio.h>
#include <string.h>

#define FO_FAMILY(name) extern const fo_py_family fo_py_##name##_family;
#include "front/python/families.def"
#undef FO_FAMILY

static const fo_py_family *const families[] = {
#define FO_FAMILY(name) &fo_py_##name##_family,
#include "front/python/families.def"
#undef FO_FAMILY
};

/* Walks the rows of one name, and then for an operator in place those of the plain one. */
typedef struct rows {
    const char *name;
    char plain[32];
    size_t family, next;
    const fo_py_function *row;
} rows;

static bool go_on_to_plain_operator(rows *r) {
    static const char prefix[] = "operator.i";
    static const char *const plain[] = {"add", "sub",    "mul",    "truediv", "floordiv", "mod",
                                        "pow", "lshift", "rshift", "and_",    "or_",      "xor"};
    if (strncmp(r->name, prefix, strlen(prefix)) != 0) return false;
    const char *rest = r->name + strlen(prefix);
    for (size_t i = 0; i < FO_COUNT(plain); i++) {
        if (strlen(rest) != strcspn(plain[i], "_") || strncmp(rest, plain[i], strlen(rest)) != 0)
            continue;
        (void)snprintf(r->plain, sizeof r->plain, "operator.%s", plain[i]);
        r->name = r->plain;
        r->family = 0;
        return true;
    }
    return false;
}

static bool next_row(rows *r) {
    do {
        for (; r->family < FO_COUNT(families); r->family++, r->next = 0) {
            while (r->next < families[r->family]->count) {
                r->row = &families[r->family]->functions[r->next++];
                if (fo_py_signature_is_for(r->row->signature, r->name)) return true;
            }
        }
    } while (go_on_to_plain_operator(r));
    return false;
}

static const fo_node *library_function(const fo_py *py, const char *name) {
    return fo_node_value(fo_node_find(py->unit, "library"), name);
}

bool fo_py_is_known(const fo_py *py, const char *name) {
    return next_row(&(rows){.name = name}) || library_function(py, name);
}

/* Gives each parameter its argument. False if they do not fit, or one can never be accepted. */
static bool bind(const fo_py_signature *signature, size_t count, const fo_py_argument *args,
                 fo_py_value *bound) {
    size_t used = 0;
    for (size_t p = 0; p < signature->count; p++) {
        const fo_py_parameter *parameter = &signature->parameters[p];
        const fo_py_argument *arg =
            p < count && !args[p].keyword && parameter->by_position ? &args[p] : NULL;
        for (size_t a = 0; !arg && parameter->by_keyword && a < count; a++)
            if (args[a].keyword && fo_str_is(parameter->name, args[a].keyword)) arg = &args[a];
        bound[p] = arg ? arg->value : (fo_py_value){.type = fo_py_vague(PY_MISSING)};
        used += arg != NULL;
        if (!(bound[p].type.tags & parameter->accepted)) return false;
    }
    return used == count;
}

static bool read_row(fo_py *py, const fo_py_function *row, fo_py_signature *signature) {
    if (fo_py_signature_parse(row->signature, signature)) return true;
    fo_py_fail(py, row->signature);
    return false;
}

bool fo_py_may_accept(fo_py *py, const char *name, size_t count, const fo_py_argument *args) {
    fo_py_signature signature;
    fo_py_value bound[FO_PY_MAX_PARAMETERS];
    for (rows r = {.name = name}; next_row(&r);)
        if (r.row->take || (read_row(py, r.row, &signature) && signature.raises < 0 &&
                            bind(&signature, count, args, bound)))
            return true;
    return library_function(py, name) != NULL;
}

/* Whether CPython, too, draws all of an iterable argument before it looks at any item. */
static bool draws_first(const char *name) {
    static const char *const names[] = {"list", "tuple", "sorted", "str.join"};
    for (size_t i = 0; i < FO_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0) return true;
    return false;
}

static fo_py_value write_call(const fo_py_signature *signature, const char *name,
                              fo_py_call_site *call) {
    fo_py *py = call->py;
    if (signature->raises >= 0) {
        fo_py_throw(py, (fo_py_exception)signature->raises);
        return (fo_py_value){0};
    }
    fo_reg regs[FO_PY_MAX_PARAMETERS];
    for (size_t p = 0; p < call->count; p++) {
        const fo_py_parameter *parameter = &signature->parameters[p];
        fo_py_value *arg = &call->args[p];
        if (!arg->reg) arg->reg = fo_ir_const(py->ir, FO_OBJECT, FO_PY_MISSING);
        if (arg->type.tags & parameter->collected)
            *arg = fo_py_collect(py, parameter->name.data, *arg, ~parameter->collected,
                                 draws_first(name));
        if (!arg->type.tags) return *arg;
        fo_py_assume_tag(py, *arg);
        regs[p] = arg->reg;
    }
    call->result = fo_py_signature_apply(py, signature, call->args);
    /* The end of a loop is no item, but it is a value to the code that asks for one. */
    if (strcmp(name, "loop.item") == 0)
        call->result = fo_py_union(call->result, fo_py_vague(PY_MISSING));
    if (call->function->lower) return call->function->lower(call);
    return (fo_py_value){
        fo_py_run(py, call->file, call->function->routine, FO_OBJECT, call->count, regs),
        call->result};
}

static void refuse(fo_py *py, const char *name, size_t count, const fo_py_argument *args) {
    fo_buf types = {0};
    for (size_t a = 0; a < count; a++)
        fo_buf_printf(&types, "%s%s%s%s", a ? ", " : "", args[a].keyword ? args[a].keyword : "",
                      args[a].keyword ? "=" : "", fo_py_tags_name(args[a].value.type.tags));
    if (fo_py_is_known(py, name))
        fo_py_refuse(py, "%s is not supported for (%s)", name, fo_buf_str(&types).data);
    else
        fo_py_refuse(py, "%s is not supported", name);
    fo_buf_release(&types);
}

/* The tags with which a row takes each of a call's arguments. */
typedef struct taken {
    fo_py_tags tags[FO_PY_MAX_PARAMETERS];
} taken;

static taken taken_by(const fo_py_signature *signature, size_t count, const fo_py_argument *args) {
    taken row = {{0}};
    for (size_t a = 0; a < count; a++)
        for (size_t p = 0; p < signature->count; p++)
            if (args[a].keyword ? fo_str_is(signature->parameters[p].name, args[a].keyword)
                                : p == a)
                row.tags[a] = args[a].value.type.tags & signature->parameters[p].accepted;
    return row;
}

/* Whether the earlier rows leave this one nothing. Its result must then not widen the call's, or
 * adding two ints that may be None could give a float. */
static bool is_shadowed(taken row, size_t count, const taken *earlier, size_t earlier_count) {
    if (earlier_count-- == 0) return false;
    const taken *last = &earlier[earlier_count];
    for (size_t a = 0; a < count; a++)
        if (!(row.tags[a] & last->tags[a])) return is_shadowed(row, count, earlier, earlier_count);
    for (size_t a = 0; a < count; a++) {
        taken rest = row;
        rest.tags[a] &= ~last->tags[a];
        if (rest.tags[a] && !is_shadowed(rest, count, earlier, earlier_count)) return false;
        row.tags[a] &= last->tags[a];
    }
    return true;
}

fo_py_value fo_py_call_rows(fo_py *py, const char *name, size_t count, const fo_py_argument *args) {
    for (size_t a = 0; a < count; a++)
        if (!args[a].value.type.tags) return fo_py_dead_end(py);
    fo_py_choice choice = fo_py_choose(py);
    bool accepted = false, certain = false;
    taken earlier[32];
    size_t earlier_count = 0;
    for (rows r = {.name = name}; !certain && !fo_py_has_failed(py) && next_row(&r);) {
        fo_py_call_site call = {py, r.row, families[r.family]->file, 0, {{0}}, {0}};
        fo_py_signature signature;
        if (r.row->take) {
            certain = r.row->take(py, count, args, call.args);
            if (certain) fo_py_then(&choice, call.args[0]);
        } else if (read_row(py, r.row, &signature) && bind(&signature, count, args, call.args)) {
            taken row = taken_by(&signature, count, args);
            if (is_shadowed(row, count, earlier, earlier_count)) continue;
            if (earlier_count < FO_COUNT(earlier)) earlier[earlier_count++] = row;
            for (; call.count < signature.count; call.count++)
                call.args[call.count] = fo_py_when_tags(&choice, call.args[call.count],
                                                        signature.parameters[call.count].accepted);
            certain = !choice.next;
            accepted |= signature.raises < 0;
            fo_py_then(&choice, write_call(&signature, name, &call));
        }
    }
    if (!certain && !accepted) {
        const fo_node *written = library_function(py, name);
        if (written)
            fo_py_then(&choice, fo_py_call_library(py, written, count, args));
        else
            refuse(py, name, count, args);
    }
    return fo_py_chosen(&choice);
}

void fo_py_list_functions(fo_buf *out) {
    for (size_t f = 0; f < FO_COUNT(families); f++)
        for (size_t i = 0; i < families[f]->count; i++)
            fo_buf_printf(out, "%s\t%s\n", families[f]->title, families[f]->functions[i].signature);
}
