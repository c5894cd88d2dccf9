/* body.c: writes the instructions of one function, in their order. Code that no jump has been seen
 * to reach is skipped, so a branch that the types rule out cannot stop the compile. */
#include "front/python/state.h"

enum { MOST_CLASSES = 16 };

static size_t index_below(fo_py *py, const fo_node *number, size_t count) {
    size_t index = (size_t)fo_node_int(number, -1);
    if (index < count) return index;
    fo_py_fail(py, "its lifted form is malformed");
    return 0;
}

static fo_py_slot *slot_of(fo_py *py, const fo_node *number) {
    return py->run->frame->slots[index_below(py, number, py->run->frame->slot_count)];
}

static fo_py_value operand(fo_py *py, const fo_node *instruction, size_t position) {
    return fo_py_read(py, slot_of(py, fo_node_at(instruction, position)));
}

static size_t label_of(fo_py *py, const fo_node *instruction, size_t position) {
    return index_below(py, fo_node_at(instruction, position), py->run->frame->label_count);
}

static fo_py_target *reach(fo_py *py, fo_py_run_state *run, size_t label) {
    fo_py_target *target = &run->targets[label];
    py->learned |= !run->frame->label_reached[label];
    run->frame->label_reached[label] = true;
    if (!target->label) target->label = fo_ir_label(py->ir);
    return target;
}

/* An IR label further on, that leads to the frame's. */
static fo_label way_to(fo_py *py, fo_py_run_state *run, size_t label) {
    fo_py_target *target = reach(py, run, label);
    if (target->placed && !target->way_back) target->way_back = fo_ir_label(py->ir);
    return target->placed ? target->way_back : target->label;
}

fo_label fo_py_handler(fo_py *py) {
    for (fo_py_run_state *run = py->run; run; run = run->outer) {
        if (run->handler >= 0) return way_to(py, run, (size_t)run->handler);
        if (run->catch_all) return run->catch_all;
    }
    return 0;
}

/* Each instruction gives whether the one after it can be reached from it. */

static bool assign(fo_py *py, const fo_node *instruction, fo_py_value value) {
    fo_py_write(py, slot_of(py, fo_node_at(instruction, 1)), value);
    return value.type.tags != 0;
}

static bool do_const(fo_py *py, const fo_node *in) {
    return assign(py, in, fo_py_constant(py, fo_node_at(in, 2)));
}
static bool do_move(fo_py *py, const fo_node *in) { return assign(py, in, operand(py, in, 2)); }

static bool do_unbind(fo_py *py, const fo_node *in) {
    fo_py_expire_captors(py, slot_of(py, fo_node_at(in, 1)));
    fo_ir_move(py->ir, operand(py, in, 1).reg, fo_ir_const(py->ir, FO_OBJECT, FO_PY_MISSING));
    return true;
}

static bool do_bound(fo_py *py, const fo_node *in) {
    fo_routine check = {FO_PY_CORE, "fo_py_check_bound", FO_FALLIBLE};
    fo_ir_call(py->ir, check, FO_BOOL, 0, FO_REGS(operand(py, in, 1).reg));
    return true;
}

typedef struct arguments {
    fo_py_argument *items;
    size_t count;
} arguments;

static bool add_argument(fo_py *py, arguments *args, fo_py_value value, const char *keyword) {
    args->items = fo_arena_grow(py->ir->arena, args->items, args->count, sizeof *args->items);
    if (!args->items || args->count == FO_PY_MAX_ARGUMENTS)
        fo_py_fail(py, "a call has too many arguments");
    if (!args->items || fo_py_has_failed(py)) return false;
    args->items[args->count++] = (fo_py_argument){value, keyword};
    return value.type.tags != 0;
}

/* `count` is how many items the callee has room for, or negative if it does not say. */
static bool add_starred(fo_py *py, arguments *args, const fo_node *star, int64_t count) {
    fo_py_value items = operand(py, star, 1);
    const fo_py_origin *origin = fo_py_sole_origin(py, &items.type);
    if (origin && origin->fields) {
        count = (int64_t)origin->field_count;
    } else if (count >= 0) {
        items = fo_py_collect(py, star, items, PY_SEQUENCE, true);
        fo_routine check = {FO_PY_CORE, "fo_py_check_count", FO_FALLIBLE};
        fo_ir_call(py->ir, check, FO_BOOL, 0,
                   FO_REGS(items.reg, fo_ir_const(py->ir, FO_I32, count)));
    } else {
        if (items.type.tags) fo_py_refuse(py, "* in this call needs a tuple whose length is known");
        return false;
    }
    for (int64_t i = 0; i < count; i++)
        if (!add_argument(py, args, fo_py_item_of(py, items, (size_t)i), NULL)) return false;
    return true;
}

/* False if the call cannot be reached. `arity` is the callee's, or -1. */
static bool add_arguments(fo_py *py, arguments *args, const fo_node *in, size_t first,
                          int64_t arity) {
    bool alive = true;
    for (size_t i = first; alive && i < in->count; i++) {
        const fo_node *arg = &in->items[i];
        if (fo_node_is(arg, "star"))
            alive = add_starred(py, args, arg, arity - (int64_t)(args->count + in->count - i - 1));
        else if (fo_node_is(arg, "keyword"))
            alive = add_argument(py, args, operand(py, arg, 2), fo_node_name(fo_node_at(arg, 1)));
        else
            alive = add_argument(py, args, operand(py, in, i), NULL);
    }
    return alive;
}

static bool do_op(fo_py *py, const fo_node *in) {
    arguments args = {0};
    return add_arguments(py, &args, in, 3, -1) &&
           assign(py, in,
                  fo_py_call_named(py, fo_node_name(fo_node_at(in, 2)), args.count, args.items));
}

static bool do_call(fo_py *py, const fo_node *in) {
    arguments args = {0};
    return add_arguments(py, &args, in, 3, fo_py_arity(py, operand(py, in, 2))) &&
           assign(py, in, fo_py_call(py, operand(py, in, 2), args.count, args.items));
}

static bool do_method(fo_py *py, const fo_node *in) {
    arguments args = {0};
    return add_argument(py, &args, operand(py, in, 2), NULL) &&
           add_arguments(py, &args, in, 4, -1) &&
           assign(py, in, fo_py_call_method(py, fo_node_at(in, 3), args.count, args.items));
}

static bool do_attribute(fo_py *py, const fo_node *in) {
    return assign(py, in, fo_py_attribute(py, operand(py, in, 2), fo_node_at(in, 3)));
}

static bool do_display(fo_py *py, const fo_node *in) {
    size_t count = in->count > 2 ? in->count - 2 : 0;
    fo_py_value *items = FO_NEW(py->ir->arena, fo_py_value, count);
    if (!items) fo_py_fail(py, "there is no memory to compile it");
    for (size_t i = 0; items && i < count; i++) items[i] = operand(py, in, i + 2);
    fo_py_tag tag = fo_node_is(in, "list") ? FO_PY_LIST : FO_PY_TUPLE;
    return items && assign(py, in, fo_py_build(py, in, tag, count, items, NULL));
}

static bool do_unpack(fo_py *py, const fo_node *in) {
    size_t count = in->count > 2 ? in->count - 2 : 0;
    fo_py_value all = fo_py_collect(py, in, operand(py, in, 1), PY_SEQUENCE, false);
    fo_py_run(py, FO_PY_CORE, "fo_py_check_count", FO_BOOL,
              FO_REGS(all.reg, fo_ir_const(py->ir, FO_I32, (int64_t)count)));
    for (size_t i = 0; i < count; i++)
        fo_py_write(py, slot_of(py, &in->items[i + 2]), fo_py_item_of(py, all, i));
    return all.type.tags != 0;
}

static bool do_closure(fo_py *py, const fo_node *in) {
    fo_py_value made;
    fo_py_closure *closure = fo_py_closure_here(py, in, FO_PY_FUNCTION, &made);
    closure->instruction = in;
    if (!closure->defaults)
        closure->defaults = fo_py_allocate(py, in->count, sizeof *closure->defaults);
    for (size_t i = 4; i < in->count && !fo_py_has_failed(py); i++)
        fo_py_write(py, &closure->defaults[i], operand(py, &in->items[i], 1));
    return assign(py, in, made);
}

static bool do_iter(fo_py *py, const fo_node *in) {
    return assign(py, in, fo_py_iterate(py, in, operand(py, in, 2)));
}

static bool do_next(fo_py *py, const fo_node *in) {
    fo_label at_end = way_to(py, py->run, label_of(py, in, 3));
    return assign(py, in, fo_py_next(py, operand(py, in, 2), at_end));
}

static bool do_jump(fo_py *py, const fo_node *in) {
    const fo_py_target *target = reach(py, py->run, label_of(py, in, 1));
    (target->placed ? fo_ir_loop : fo_ir_jump)(py->ir, target->label);
    return false;
}

static bool may_be(const fo_py *py, const fo_py_type *type, bool truth) {
    if (type->vague & (truth ? ~(fo_py_tags)PY_NONE : ~0U)) return true;
    FO_EACH_ORIGIN (origin, py, type) {
        if (origin->tag == FO_PY_TUPLE && origin->fields) {
            if ((origin->field_count != 0) == truth) return true;
            continue;
        }
        bool is_certain =
            origin->constant && (origin->tag == FO_PY_BOOL || origin->tag == FO_PY_NONE);
        if (!is_certain || (fo_node_int(fo_node_at(origin->constant, 1), 0) != 0) == truth)
            return true;
    }
    return false;
}

static bool do_branch(fo_py *py, const fo_node *in) {
    bool jumps_on = fo_node_is(in, "if");
    fo_py_value condition = operand(py, in, 1);
    bool may_stay = may_be(py, &condition.type, !jumps_on);
    if (!may_be(py, &condition.type, jumps_on)) return may_stay;
    if (!may_stay && !(condition.type.tags & ~(PY_BOOL | PY_NONE))) {
        fo_ir_jump(py->ir, way_to(py, py->run, label_of(py, in, 2)));
        return false;
    }
    fo_reg truth = fo_py_truth(py, condition);
    (jumps_on ? fo_ir_jump_if : fo_ir_jump_unless)(py->ir, truth,
                                                   way_to(py, py->run, label_of(py, in, 2)));
    return may_stay;
}

static void set_resume(fo_py *py, int64_t position) {
    fo_reg home = fo_py_register_of(py, &py->run->generator->resume_at, FO_I32);
    fo_ir_move(py->ir, home, fo_ir_const(py->ir, FO_I32, position));
}

/* One that returns a value stands for an iterator that Python would ask again, and the library's
 * other iterators would pass such a question on to it. */
static void end_generator(fo_py *py, bool is_unfinished) {
    fo_ir *ir = py->ir;
    fo_reg any = fo_py_register_of(py, &py->has_unfinished, FO_BOOL);
    if (is_unfinished) fo_ir_move(ir, any, fo_ir_const(ir, FO_BOOL, true));
    if (py->run->frame->in_library) fo_ir_jump_if(ir, any, py->run->returned);
    set_resume(py, FO_PY_FINISHED);
}

static bool do_return(fo_py *py, const fo_node *in) {
    if (py->run->generator)
        end_generator(py, operand(py, in, 1).type.tags != PY_NONE);
    else
        fo_py_give(py, &py->run->result, operand(py, in, 1));
    fo_ir_jump(py->ir, py->run->returned);
    return false;
}

/* fo_py_write_body places the label at which it resumes. */
static bool do_yield(fo_py *py, const fo_node *in) {
    if (!py->run->generator) fo_py_fail(py, "its lifted form is malformed");
    if (!py->run->generator) return false;
    set_resume(py, (int64_t)py->run->at);
    fo_py_give(py, &py->run->result, operand(py, in, 1));
    fo_ir_jump(py->ir, py->run->yielded);
    return true;
}

static bool do_caught(fo_py *py, const fo_node *in) {
    return assign(py, in, (fo_py_value){fo_py_caught_here(py), fo_py_vague(PY_EXCEPTION)});
}

static bool do_matches(fo_py *py, const fo_node *in) {
    const fo_node *classes[MOST_CLASSES];
    size_t count = fo_py_alternatives(py, operand(py, in, 3).type, classes, MOST_CLASSES);
    fo_reg matches = fo_ir_const(py->ir, FO_BOOL, false);
    bool all_known = count > 0;
    for (size_t i = 0; i < count; i++) {
        int64_t bits = fo_node_is(classes[i], "exception")
                           ? fo_py_exception_bits(fo_node_name(fo_node_at(classes[i], 1)))
                           : -1;
        all_known &= bits >= 0;
        fo_reg one = fo_py_pure(py, "fo_py_matches", FO_BOOL,
                                FO_REGS(operand(py, in, 2).reg, fo_ir_const(py->ir, FO_I64, bits)));
        matches = fo_ir_test(py->ir, FO_IR_OR, matches, one);
    }
    if (!all_known) { /* another class may be the base of one of ours */
        fo_label sure = fo_ir_label(py->ir);
        fo_ir_jump_if(py->ir, matches, sure);
        fo_ir_end(py->ir, FO_IR_DEFER);
        fo_ir_place(py->ir, sure);
    }
    return assign(py, in, fo_py_from_bool(py, matches));
}

static bool do_raise(fo_py *py, const fo_node *in) {
    fo_py_value raised = operand(py, in, 1);
    if (!fo_py_handler(py)) return false;
    if (raised.type.tags == PY_STATIC) raised = fo_py_call(py, raised, 0, NULL);
    if (raised.type.tags == PY_EXCEPTION)
        fo_py_run(py, FO_PY_CORE, "fo_py_reraise", FO_OBJECT, FO_REGS(raised.reg));
    return false;
}

static bool do_defer(fo_py *py, const fo_node *in) { return false; }

static bool do_unsupported(fo_py *py, const fo_node *in) {
    fo_py_refuse(py, "%s", fo_node_name(fo_node_at(in, 1)));
    return false;
}

static const struct {
    const char *name;
    bool (*write)(fo_py *py, const fo_node *instruction);
} instructions[] = {
    {"const", do_const},     {"move", do_move},
    {"unbind", do_unbind},   {"bound", do_bound},
    {"op", do_op},           {"call", do_call},
    {"method", do_method},   {"attribute", do_attribute},
    {"tuple", do_display},   {"list", do_display},
    {"unpack", do_unpack},   {"closure", do_closure},
    {"iter", do_iter},       {"next", do_next},
    {"jump", do_jump},       {"if", do_branch},
    {"unless", do_branch},   {"return", do_return},
    {"yield", do_yield},     {"caught", do_caught},
    {"matches", do_matches}, {"raise", do_raise},
    {"defer", do_defer},     {"unsupported", do_unsupported},
};

static bool write_instruction(fo_py *py, const fo_node *in) {
    fo_py_mark_site(py);
    for (size_t i = 0; i < FO_COUNT(instructions); i++) {
        if (!fo_node_is(in, instructions[i].name)) continue;
        if (instructions[i].write(py, in)) return true;
        fo_ir_end(py->ir, FO_IR_DEFER);
        return false;
    }
    fo_py_fail(py, "its lifted form has an unknown instruction");
    return false;
}

static bool place_label(fo_py *py, const fo_node *in, bool reached) {
    size_t label = label_of(py, in, 1);
    fo_py_target *target = &py->run->targets[label];
    if (!target->label) target->label = fo_ir_label(py->ir);
    target->placed = true;
    fo_ir_place(py->ir, target->label);
    return reached || py->run->frame->label_reached[label];
}

/* Jumps to where a generator stopped. Gives the label of its first yield; the others follow it. */
static fo_label resume(fo_py *py, fo_py_run_state *run) {
    fo_ir *ir = py->ir;
    fo_reg position =
        fo_ir_convert(ir, FO_I32, fo_py_register_of(py, &run->generator->resume_at, FO_I32));
    set_resume(py, FO_PY_RUNNING); /* and so it stays if an exception ends it */
    fo_label doubtful = fo_ir_label(ir), start = fo_ir_label(ir), first_yield = start + 1;
    for (size_t at = 1; at < run->frame->body->count; at++)
        if (fo_node_is(&run->frame->body->items[at], "yield"))
            fo_ir_jump_if(
                ir, fo_ir_test(ir, FO_IR_EQUAL, position, fo_ir_const(ir, FO_I32, (int64_t)at)),
                fo_ir_label(ir));
    fo_ir_jump_if(ir,
                  fo_ir_test(ir, FO_IR_EQUAL, position, fo_ir_const(ir, FO_I32, FO_PY_NOT_STARTED)),
                  start);
    /* An exception ends a generator, but not map() or its kin, which are written as generators. */
    fo_ir_jump_if(ir, fo_ir_test(ir, FO_IR_EQUAL, position, fo_ir_const(ir, FO_I32, FO_PY_RUNNING)),
                  doubtful);
    set_resume(py, FO_PY_FINISHED);
    fo_ir_jump(ir, run->returned);
    fo_ir_place(ir, doubtful);
    fo_ir_end(ir, FO_IR_DEFER);
    fo_ir_place(ir, start);
    return first_yield;
}

void fo_py_write_body(fo_py *py, fo_py_run_state *run) {
    fo_py_frame *frame = run->frame;
    run->targets = FO_NEW(py->ir->arena, fo_py_target, frame->label_count + 1);
    if (!run->targets) fo_py_fail(py, "there is no memory to compile it");
    if (fo_py_has_failed(py)) return;
    run->outer = py->run;
    run->handler = -1;
    py->run = run;
    frame->running = true;

    fo_label next_yield = run->generator ? resume(py, run) : 0;
    bool reached = true;
    for (run->at = 1; run->at < frame->body->count && !fo_py_has_failed(py); run->at++) {
        const fo_node *in = &frame->body->items[run->at];
        if (fo_node_is(in, "line"))
            run->line = fo_node_int(fo_node_at(in, 1), 0);
        else if (fo_node_is(in, "handler"))
            run->handler = in->count > 1 ? (int64_t)label_of(py, in, 1) : -1;
        else if (fo_node_is(in, "label"))
            reached = place_label(py, in, reached);
        else if (reached)
            reached = write_instruction(py, in);
        if (next_yield && fo_node_is(in, "yield")) fo_ir_place(py->ir, next_yield++);
    }
    fo_ir_end(py->ir, FO_IR_DEFER);
    for (const fo_py_target *target = run->targets; target < run->targets + frame->label_count;
         target++) {
        if (!target->way_back) continue;
        fo_ir_place(py->ir, target->way_back);
        fo_ir_loop(py->ir, target->label);
    }
    frame->running = false;
    py->run = run->outer;
    fo_py_mark_site(py);
}
