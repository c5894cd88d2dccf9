/* recursion.c: a function that calls itself is written once. Such a call saves the function's live
 * registers in a record and loops to its start, and a return restores them and loops to the place
 * of the call. So it spends fuel as any loop does, and the C stack does not grow. */
#include "front/python/state.h"
#include "ir/liveness.h"

#define RECURSION "runtime/python/recursion.h"
#define CALL(routine, flags, result, ...)                                                          \
    fo_ir_call(py->ir, (fo_routine){RECURSION, #routine, flags}, result, 0, FO_REGS(__VA_ARGS__))

enum { MOST_CALLS = 64 };

/* One writing-out of the function. */
typedef struct fo_py_descent {
    fo_label call;
    fo_reg place;                      /* which of the calls is being made, or returned to */
    size_t returns[MOST_CALLS], count; /* where each call goes on, as the position of a label */
    int64_t frames;                    /* the most of Python's frames that a call adds */
} descent;

typedef struct fo_py_recursion {
    fo_py_slot **arguments, result;
    fo_py_register unused; /* the first free record */
    descent *descent;
} recursion;

typedef struct registers {
    fo_reg *items;
    size_t count;
} registers;

static fo_reg number(fo_py *py, size_t value) {
    return fo_ir_const(py->ir, FO_I32, (int64_t)value);
}
static size_t parameter_count(const fo_py_frame *frame) { return fo_node_arity(frame->parameters); }

static recursion *recursion_of(fo_py *py, fo_py_frame *frame) {
    if (frame->recursion) return frame->recursion;
    recursion *made = fo_py_allocate(py, 1, sizeof *made);
    fo_py_slot **arguments = fo_py_new_slots(py, parameter_count(frame));
    if (fo_py_has_failed(py)) return NULL;
    made->arguments = arguments;
    py->learned = true;
    return frame->recursion = made;
}

fo_py_slot **fo_py_recursive_arguments(fo_py *py, fo_py_frame *frame) {
    const recursion *r = recursion_of(py, frame);
    if (!r || !r->descent) return NULL;
    int64_t frames = 1;
    for (const fo_py_run_state *run = py->run; run->frame != frame; run = run->outer, frames++) {
        if (fo_py_is_within(run->frame, frame)) continue;
        fo_py_refuse(py, "a function calls itself from a generator that it did not make");
        return NULL;
    }
    if (r->descent->count == MOST_CALLS) {
        fo_py_refuse(py, "a function calls itself in more than %d places", MOST_CALLS);
        return NULL;
    }
    r->descent->frames = FO_MAX(r->descent->frames, frames);
    return r->arguments;
}

static fo_py_value returned_value(fo_py *py, recursion *r) {
    fo_py_value result = fo_py_read(py, &r->result);
    fo_py_run(py, RECURSION, "fo_py_check_returned", FO_BOOL, FO_REGS(result.reg));
    return result;
}

fo_py_value fo_py_call_again(fo_py *py, fo_py_frame *frame) {
    fo_ir *ir = py->ir;
    descent *d = frame->recursion->descent;
    fo_ir_move(ir, d->place, number(py, d->count));
    fo_ir_jump(ir, d->call);
    d->returns[d->count++] = ir->inst_count;
    fo_ir_place(ir, fo_ir_label(ir));
    return returned_value(py, frame->recursion);
}

static void spare(const fo_py *py, bool *saved, fo_py_register home) {
    if (home.walk == py->walk) saved[home.reg] = false;
}

static void spare_closure(const fo_py *py, bool *saved, const fo_py_closure *closure) {
    spare(py, saved, closure->instance);
    spare(py, saved, closure->resume_at);
    spare(py, saved, closure->subject.home);
    spare(py, saved, closure->position.home);
    for (size_t i = 0; closure->defaults && i < closure->instruction->count; i++)
        spare(py, saved, closure->defaults[i].home);
}

/* What belongs to the callers is the same at every depth, as a `nonlocal` is. */
static void spare_shared(const fo_py *py, const fo_py_frame *own, bool *saved) {
    spare(py, saved, py->instances);
    spare(py, saved, py->frames_deep);
    spare(py, saved, own->recursion->result.home);
    for (const fo_py_frame *frame = py->frames; frame; frame = frame->earlier) {
        if (frame->recursion) spare(py, saved, frame->recursion->unused);
        if (fo_py_is_within(frame, own)) continue;
        for (size_t i = 0; i < frame->slot_count; i++) spare(py, saved, frame->own_slots[i].home);
    }
    for (size_t n = 0; n < py->origin_count; n++) {
        const fo_py_closure *closure = py->origins[n]->closure;
        if (closure && !fo_py_is_within(closure->maker, own)) spare_closure(py, saved, closure);
    }
}

/* Those that any call needs after it returns. The body starts at `first`. */
static registers find_saved(fo_py *py, const fo_py_frame *frame, size_t first) {
    fo_ir *ir = py->ir;
    const descent *d = frame->recursion->descent;
    fo_reg depth = fo_py_register_of(py, &py->frames_deep, FO_I32);
    fo_arena arena = {0};
    fo_liveness liveness;
    bool *saved = FO_NEW(&arena, bool, ir->reg_count + 1);
    registers all = {FO_NEW(ir->arena, fo_reg, ir->reg_count), 0};
    if (saved && all.items && fo_liveness_find(ir, first, &arena, &liveness)) {
        for (size_t i = 0; i < d->count; i++) {
            const uint64_t *live = fo_liveness_before(&liveness, d->returns[i]);
            for (fo_reg reg = 1; reg <= ir->reg_count; reg++) saved[reg] |= fo_is_live(live, reg);
        }
        spare_shared(py, frame, saved);
        saved[d->place] = saved[depth] = true;
        for (fo_reg reg = 1; reg <= ir->reg_count; reg++)
            if (saved[reg]) all.items[all.count++] = reg;
    } else {
        fo_py_fail(py, "there is no memory to compile it");
    }
    fo_arena_release(&arena);
    return all;
}

static void save(fo_py *py, fo_reg record, size_t index, fo_reg reg) {
    fo_rep rep = fo_ir_rep(py->ir, reg);
    if (rep > FO_I64 && rep != FO_OBJECT)
        fo_py_fail(py, "it calls itself where that is not compiled");
    if (rep != FO_OBJECT) reg = fo_py_pure(py, "fo_py_int", FO_OBJECT, FO_REGS(reg));
    CALL(fo_py_save, FO_FALLIBLE, FO_BOOL, record, number(py, index), reg);
}

static void restore(fo_py *py, fo_reg record, size_t index, fo_reg reg) {
    fo_rep rep = fo_ir_rep(py->ir, reg);
    fo_reg value = CALL(fo_py_saved, 0, FO_OBJECT, record, number(py, index));
    if (rep != FO_OBJECT) value = fo_ir_convert(py->ir, rep, CALL(fo_py_word, 0, FO_I64, value));
    fo_ir_move(py->ir, reg, value);
}

/* Moves the first record of one list to the front of another. */
static void move_record(fo_py *py, fo_reg from, fo_reg to) {
    fo_reg rest = CALL(fo_py_relink, FO_FALLIBLE, FO_I64, from, to);
    fo_ir_move(py->ir, to, from);
    fo_ir_move(py->ir, from, rest);
}

static void write_call(fo_py *py, fo_py_frame *frame, registers saved, fo_reg records) {
    recursion *r = frame->recursion;
    fo_reg unused = r->unused.reg, depth = fo_py_register_of(py, &py->frames_deep, FO_I32);
    fo_ir_move(py->ir, unused,
               CALL(fo_py_take_record, FO_ALLOCATES, FO_I64, unused, number(py, 1 + saved.count)));
    move_record(py, unused, records);
    for (size_t i = 0; i < saved.count; i++) save(py, records, 1 + i, saved.items[i]);
    fo_reg frames = number(py, (size_t)r->descent->frames);
    fo_ir_move(py->ir, depth, CALL(fo_py_descend, FO_FALLIBLE, FO_I32, depth, frames));
    for (size_t i = 0; i < parameter_count(frame); i++)
        fo_py_write(py, frame->slots[i], fo_py_read(py, r->arguments[i]));
}

static void write_return(fo_py *py, const recursion *r, registers saved, fo_reg records) {
    fo_ir *ir = py->ir;
    for (size_t i = 0; i < saved.count; i++) restore(py, records, 1 + i, saved.items[i]);
    move_record(py, records, r->unused.reg);
    for (size_t i = 0; i < r->descent->count && !fo_py_has_failed(py); i++) {
        fo_label other = fo_ir_label(ir);
        fo_ir_jump_unless(ir, fo_ir_test(ir, FO_IR_EQUAL, r->descent->place, number(py, i)), other);
        fo_ir_loop(ir, ir->insts[r->descent->returns[i]].label);
        fo_ir_place(ir, other);
    }
    fo_ir_end(ir, FO_IR_DEFER);
}

fo_py_value fo_py_write_recursive(fo_py *py, fo_py_run_state *run) {
    fo_ir *ir = py->ir;
    fo_py_frame *frame = run->frame;
    recursion *r = frame->recursion;
    descent d = {.call = fo_ir_label(ir), .place = fo_ir_register(ir, FO_I32)};
    r->descent = &d;
    r->unused = (fo_py_register){fo_ir_register(ir, FO_I64), py->walk};
    fo_reg records = fo_ir_const(ir, FO_I64, 0);
    fo_label start = fo_ir_label(ir), leave = fo_ir_label(ir), done = fo_ir_label(ir);
    run->catch_all = fo_ir_label(ir);

    size_t first = ir->inst_count;
    fo_ir_place(ir, start);
    fo_py_write_body(py, run);
    registers saved = {0};
    if (py->is_last_walk && !fo_py_has_failed(py)) saved = find_saved(py, frame, first);

    /* A function or iterator has one set of registers for all depths, so none crosses a call. */
    fo_ir_place(ir, d.call);
    write_call(py, frame, saved, records);
    fo_py_expire_within(py, frame, true);
    fo_ir_loop(ir, start);

    fo_ir_place(ir, run->catch_all);
    fo_py_write(py, &r->result, (fo_py_value){.reg = fo_ir_const(ir, FO_OBJECT, FO_PY_MISSING)});
    fo_ir_jump(ir, leave);
    fo_ir_place(ir, run->returned);
    fo_py_write(py, &r->result, run->result);
    fo_ir_place(ir, leave);
    fo_py_expire_within(py, frame, true);
    fo_ir_jump_unless(ir, fo_ir_convert(ir, FO_BOOL, records), done);
    write_return(py, r, saved, records);
    fo_ir_place(ir, done);
    r->descent = NULL;
    return returned_value(py, r);
}
