/* calls.c: calls a value. A function's body is written in place, in a frame that belongs to the
 * calling instruction, unless that call is one for recursion.c. */
#include "front/python/state.h"

#include <string.h>

/* Library functions do meet themselves, as when a key function sorts. */
enum { MOST_DEPTH = 40, MOST_REENTRIES = 2 };

/* A constant function, or one that a `closure` instruction made. */
typedef struct function {
    const fo_py_origin *origin;
    const fo_node *code;
} function;

fo_py_closure *fo_py_closure_here(fo_py *py, const void *key, fo_py_closure_kind kind,
                                  fo_py_value *made) {
    fo_py_origin *origin = fo_py_origin_here(py, key, FO_PY_STATIC);
    fo_py_closure *closure = fo_py_memo(py, key, sizeof *closure);
    origin->closure = closure;
    closure->kind = kind;
    closure->maker = py->run->frame;

    fo_ir *ir = py->ir;
    fo_reg count = fo_py_register_of(py, &py->instances, FO_I32);
    fo_ir_move(ir, count, fo_py_pure(py, "fo_py_next_instance", FO_I32, FO_REGS(count)));
    fo_ir_move(ir, fo_py_register_of(py, &closure->instance, FO_I32), count);
    fo_reg tag = fo_ir_const(ir, FO_I32, FO_PY_STATIC),
           number = fo_ir_const(ir, FO_I64, (int64_t)origin->number);
    made->reg = fo_py_pure(py, "fo_object_of", FO_OBJECT,
                           FO_REGS(tag, number, count, fo_ir_const(ir, FO_I32, 0)));
    made->type = fo_py_type_of(origin);
    return closure;
}

void fo_py_check_instance(fo_py *py, fo_py_value value, fo_py_closure *closure) {
    fo_routine check = {FO_PY_CORE, "fo_py_check_instance", FO_FALLIBLE};
    fo_ir_call(py->ir, check, FO_BOOL, 0,
               FO_REGS(value.reg, fo_py_register_of(py, &closure->instance, FO_I32)));
}

static void expire(fo_py *py, fo_py_closure *closure) {
    fo_ir_move(py->ir, fo_py_register_of(py, &closure->instance, FO_I32),
               fo_ir_const(py->ir, FO_I32, 0));
}

bool fo_py_is_within(const fo_py_frame *frame, const fo_py_frame *outer) {
    while (frame && frame != outer) frame = frame->caller;
    return frame != NULL;
}

void fo_py_expire_within(fo_py *py, const fo_py_frame *frame, bool iterators_too) {
    for (size_t n = 0; n < py->origin_count; n++) {
        fo_py_closure *closure = py->origins[n]->closure;
        if (!closure || !fo_py_is_within(closure->maker, frame)) continue;
        if (iterators_too || closure->kind == FO_PY_FUNCTION || closure->kind == FO_PY_GENERATOR)
            expire(py, closure);
    }
}

static bool has_captured(const fo_py_closure *closure, const fo_py_slot *slot) {
    if (closure->kind == FO_PY_GENERATOR) {
        for (size_t i = 0; closure->frame && i < closure->frame->slot_count; i++)
            if (closure->frame->slots[i] == slot) return true;
    } else if (closure->kind == FO_PY_FUNCTION) {
        FO_EACH_NODE (number, fo_node_at(closure->instruction, 3)) {
            size_t index = (size_t)fo_node_int(number, -1);
            if (index < closure->maker->slot_count && closure->maker->slots[index] == slot)
                return true;
        }
    }
    return false;
}

void fo_py_expire_captors(fo_py *py, const fo_py_slot *slot) {
    for (size_t n = 0; n < py->origin_count; n++) {
        fo_py_closure *closure = py->origins[n]->closure;
        if (closure && closure->frame != py->run->frame && has_captured(closure, slot))
            expire(py, closure);
    }
}

/* A code's name may be any word, so its parts are looked for after that. */
static const fo_node *part_of(const fo_node *code, const char *name) {
    for (size_t i = 2; i < code->count; i++)
        if (fo_node_is(&code->items[i], name)) return &code->items[i];
    return NULL;
}

static void capture(fo_py *py, fo_py_frame *frame, const fo_py_closure *closure) {
    const fo_node *own = part_of(frame->code, "free"), *given = fo_node_at(closure->instruction, 3);
    for (size_t i = 1; i <= fo_node_arity(own); i++) {
        size_t to = (size_t)fo_node_int(fo_node_at(own, i), -1),
               from = (size_t)fo_node_int(fo_node_at(given, i), -1);
        if (to < frame->slot_count && from < closure->maker->slot_count)
            frame->slots[to] = closure->maker->slots[from];
        else
            fo_py_fail(py, "its lifted form is malformed");
    }
}

fo_py_slot **fo_py_new_slots(fo_py *py, size_t count) {
    fo_py_slot *slots = fo_py_allocate(py, count, sizeof *slots);
    fo_py_slot **pointers = fo_py_allocate(py, count, sizeof(fo_py_slot *));
    for (size_t i = 0; i < count && !fo_py_has_failed(py); i++) pointers[i] = &slots[i];
    return pointers;
}

static fo_py_frame *frame_here(fo_py *py, const function *f) {
    fo_py_frame *frame = fo_py_memo(py, f->origin, sizeof *frame);
    if (frame->code) return frame;
    fo_py_frame made = {.function = f->origin,
                        .code = f->code,
                        .parameters = part_of(f->code, "parameters"),
                        .earlier = py->frames,
                        .body = part_of(f->code, "body"),
                        .caller = py->run->frame,
                        .label_count = 1,
                        .in_library = part_of(f->code, "library") != NULL};
    made.slot_count = (size_t)fo_node_int(fo_node_at(part_of(f->code, "registers"), 1), 0) + 1;
    FO_EACH_NODE (in, made.body)
        if (fo_node_is(in, "label"))
            made.label_count =
                FO_MAX(made.label_count, (size_t)fo_node_int(fo_node_at(in, 1), 0) + 1);
    if (!made.body || fo_node_arity(made.parameters) >= made.slot_count)
        fo_py_fail(py, "its lifted form is malformed");
    made.slots = fo_py_new_slots(py, made.slot_count);
    made.label_reached = fo_py_allocate(py, made.label_count, sizeof(bool));
    made.memos = fo_py_allocate(py, fo_node_arity(made.body) + 2, sizeof(void *));
    if (fo_py_has_failed(py)) return NULL;
    made.own_slots = made.slots[0];
    if (f->origin->closure) capture(py, &made, f->origin->closure);
    *frame = made;
    py->frames = frame;
    return frame;
}

static bool write_default(fo_py *py, const function *f, const char *name, fo_py_slot *slot) {
    fo_py_closure *closure = f->origin->closure;
    const fo_node *list = closure ? closure->instruction : f->origin->constant;
    for (size_t i = closure ? 4 : 2; i < list->count; i++) {
        if (!fo_node_is(&list->items[i], name)) continue;
        fo_py_write(py, slot,
                    closure ? fo_py_read(py, &closure->defaults[i])
                            : fo_py_constant(py, fo_node_at(&list->items[i], 1)));
        return true;
    }
    return false;
}

static const fo_py_argument *keyword_argument(size_t count, const fo_py_argument *args,
                                              const char *name) {
    for (size_t i = 0; i < count; i++)
        if (args[i].keyword && strcmp(args[i].keyword, name) == 0) return &args[i];
    return NULL;
}

static fo_py_value rest_as_tuple(fo_py *py, const void *key, size_t count,
                                 const fo_py_argument *args) {
    fo_py_value *items = FO_NEW(py->ir->arena, fo_py_value, count);
    if (!items) fo_py_fail(py, "there is no memory to compile it");
    for (size_t i = 0; items && i < count; i++) items[i] = args[i].value;
    return items ? fo_py_build(py, key, FO_PY_TUPLE, count, items, NULL) : fo_py_dead_end(py);
}

/* False if the arguments do not fit the parameters. */
static bool fill_parameters(fo_py *py, const function *f, fo_py_slot **slot, size_t count,
                            const fo_py_argument *args) {
    size_t positional = 0, next = 0, keywords_used = 0;
    while (positional < count && !args[positional].keyword) positional++;
    FO_EACH_NODE (parameter, part_of(f->code, "parameters")) {
        const char *name = fo_node_name(parameter), *kind = fo_node_name(fo_node_at(parameter, 1));
        const fo_py_argument *named =
            strcmp(kind, "positional") != 0 ? keyword_argument(count, args, name) : NULL;
        if (strcmp(kind, "star") == 0) {
            fo_py_write(py, *slot, rest_as_tuple(py, parameter, positional - next, args + next));
            next = positional;
        } else if (next < positional && strcmp(kind, "keyword") != 0) {
            fo_py_write(py, *slot, args[next++].value);
        } else if (named) {
            fo_py_write(py, *slot, named->value);
            keywords_used++;
        } else if (!write_default(py, f, name, *slot)) {
            return false;
        }
        slot++;
    }
    return next + keywords_used == count;
}

static bool pass_arguments(fo_py *py, const function *f, fo_py_slot **slots, size_t count,
                           const fo_py_argument *args) {
    if (fill_parameters(py, f, slots, count, args)) return true;
    fo_py_refuse(py, "%s is not compiled with these arguments",
                 fo_node_name(fo_node_at(f->code, 1)));
    return false;
}

static bool is_too_deep(const fo_py *py, const fo_node *code) {
    int depth = 0, reentries = 0;
    for (const fo_py_run_state *run = py->run; run; run = run->outer, depth++)
        reentries += run->frame->code == code;
    return depth > MOST_DEPTH || reentries > MOST_REENTRIES;
}

/* The frame to call again, if the user's function is already running. One that is given a function
 * may only be meeting itself, as the library's do, so it is first inlined as often as they are. */
static fo_py_frame *running_frame(const fo_py *py, const function *f, size_t count,
                                  const fo_py_argument *args) {
    for (size_t i = 0; i < count; i++)
        if (args[i].value.type.tags & PY_STATIC && !is_too_deep(py, f->code)) return NULL;
    for (const fo_py_run_state *run = py->run; run; run = run->outer)
        if (run->frame->function == f->origin)
            return run->frame->in_library || part_of(f->code, "generator") ? NULL : run->frame;
    return NULL;
}

static const fo_node *code_of(const fo_py *py, const fo_py_origin *origin) {
    const fo_node *index = origin->closure ? fo_node_at(origin->closure->instruction, 2)
                                           : fo_node_at(origin->constant, 1);
    return fo_node_at(fo_node_find(py->unit, "codes"), (size_t)fo_node_int(index, -2) + 1);
}

static bool is_function(const fo_py_origin *origin) {
    return origin->closure ? origin->closure->kind == FO_PY_FUNCTION
                           : fo_node_is(origin->constant, "function");
}

int64_t fo_py_arity(const fo_py *py, fo_py_value callee) {
    const fo_py_origin *origin = fo_py_sole_origin(py, &callee.type);
    const fo_node *code = origin && is_function(origin) ? code_of(py, origin) : NULL;
    if (!code) return -1;
    if (origin->closure ? origin->closure->instruction->count > 4 : origin->constant->count > 2)
        return -1; /* it has defaults */
    FO_EACH_NODE (parameter, part_of(code, "parameters"))
        if (fo_node_is(fo_node_at(parameter, 1), "star")) return -1;
    return (int64_t)fo_node_arity(part_of(code, "parameters"));
}

static fo_py_value inline_call(fo_py *py, const fo_py_origin *origin, size_t count,
                               const fo_py_argument *args) {
    function f = {origin, code_of(py, origin)};
    if (!f.code) fo_py_fail(py, "its lifted form is malformed");
    if (!f.code || fo_py_has_failed(py)) return fo_py_dead_end(py);
    fo_py_frame *frame = running_frame(py, &f, count, args);
    if (frame) {
        fo_py_slot **slots = fo_py_recursive_arguments(py, frame);
        return slots && pass_arguments(py, &f, slots, count, args) ? fo_py_call_again(py, frame)
                                                                   : fo_py_dead_end(py);
    }
    frame = is_too_deep(py, f.code) ? NULL : frame_here(py, &f);
    if (!frame || frame->running) {
        fo_py_refuse(py,
                     "the calls of %s are nested too deeply, as by a generator that calls itself",
                     fo_node_name(fo_node_at(f.code, 1)));
        return fo_py_dead_end(py);
    }
    fo_py_expire_within(py, frame, false);
    if (!pass_arguments(py, &f, frame->slots, count, args)) return fo_py_dead_end(py);
    if (part_of(f.code, "generator")) {
        fo_py_value made;
        fo_py_closure *generator = fo_py_closure_here(py, frame, FO_PY_GENERATOR, &made);
        generator->frame = frame;
        fo_ir_move(py->ir, fo_py_register_of(py, &generator->resume_at, FO_I32),
                   fo_ir_const(py->ir, FO_I32, FO_PY_NOT_STARTED));
        return made;
    }
    fo_py_run_state run = {.frame = frame,
                           .result.reg = fo_ir_register(py->ir, FO_OBJECT),
                           .returned = fo_ir_label(py->ir)};
    if (frame->recursion) return fo_py_write_recursive(py, &run);
    fo_py_write_body(py, &run);
    fo_ir_place(py->ir, run.returned);
    return run.result;
}

fo_py_value fo_py_call_library(fo_py *py, const fo_node *constant, size_t count,
                               const fo_py_argument *args) {
    return fo_py_call(py, fo_py_constant(py, constant), count, args);
}

static fo_py_value call_bound_method(fo_py *py, fo_py_closure *method, size_t count,
                                     const fo_py_argument *args) {
    fo_py_argument *all = FO_NEW(py->ir->arena, fo_py_argument, count + 1);
    if (!all) fo_py_fail(py, "there is no memory to compile it");
    if (!all) return fo_py_dead_end(py);
    all[0].value = fo_py_read(py, &method->subject);
    for (size_t i = 0; i < count; i++) all[i + 1] = args[i];
    return fo_py_call_method(py, method->instruction, count + 1, all);
}

/* Its arguments are not kept: whatever would show them defers. */
static fo_py_value new_exception(fo_py *py, const char *name, size_t count,
                                 const fo_py_argument *args) {
    int64_t bits = fo_py_exception_bits(name);
    /* These check their arguments, or choose a subclass by them. */
    bool is_particular = bits == FO_PY_OSError ||
                         (bits > FO_PY_ValueError && (bits & FO_PY_ValueError) == FO_PY_ValueError);
    if (bits < 0 || is_particular || (count && args[count - 1].keyword)) return fo_py_dead_end(py);
    fo_reg zero = fo_ir_const(py->ir, FO_I32, 0),
           tag = fo_ir_const(py->ir, FO_I32, FO_PY_EXCEPTION);
    return (fo_py_value){fo_py_pure(py, "fo_object_of", FO_OBJECT,
                                    FO_REGS(tag, fo_ir_const(py->ir, FO_I64, bits), zero, zero)),
                         fo_py_vague(PY_EXCEPTION)};
}

/* The classes datetime.date and datetime.time share their names with two methods of a datetime. */
static bool would_meet_a_method(const char *name, size_t count, const fo_py_argument *args) {
    bool is_shared = strcmp(name, "datetime.date") == 0 || strcmp(name, "datetime.time") == 0;
    return is_shared && count == 1 && args[0].value.type.tags & PY_DATETIME;
}

static fo_py_value call_origin(fo_py *py, fo_py_value callee, const fo_py_origin *origin,
                               size_t count, const fo_py_argument *args) {
    fo_py_closure *closure = origin->closure;
    const char *name = fo_node_name(fo_node_at(origin->constant, 1));
    if (fo_node_is(origin->constant, "message")) return callee;
    if (closure) fo_py_check_instance(py, callee, closure);
    if (closure && closure->kind == FO_PY_METHOD)
        return call_bound_method(py, closure, count, args);
    if (is_function(origin)) return inline_call(py, origin, count, args);
    if (fo_node_is(origin->constant, "builtin"))
        return would_meet_a_method(name, count, args) ? fo_py_dead_end(py)
                                                      : fo_py_call_named(py, name, count, args);
    if (fo_node_is(origin->constant, "exception")) return new_exception(py, name, count, args);
    fo_py_refuse(py, "calling %s is not supported", *name ? name : "an iterator");
    return fo_py_dead_end(py);
}

fo_py_value fo_py_call(fo_py *py, fo_py_value callee, size_t count, const fo_py_argument *args) {
    if (++py->depth > 4 * MOST_DEPTH) fo_py_fail(py, "its calls are nested too deeply");
    fo_py_choice choice = fo_py_choose(py);
    FO_EACH_ORIGIN (origin, py, &callee.type)
        if (origin->tag == FO_PY_STATIC && !fo_py_has_failed(py))
            fo_py_then(&choice, call_origin(py, fo_py_when_origin(&choice, callee, origin), origin,
                                            count, args));
    py->depth--;
    return fo_py_chosen(&choice);
}
