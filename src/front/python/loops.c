/* loops.c: iterators and generators. Their state is in registers, and a generator's body is written
 * into each loop that draws from it, so that the C compiler sees one plain loop. */
#include "front/python/state.h"

static bool is_iterator(const fo_py_origin *origin) {
    return origin->closure &&
           (origin->closure->kind == FO_PY_ITERATOR || origin->closure->kind == FO_PY_GENERATOR);
}

fo_py_value fo_py_iterate(fo_py *py, const void *key, fo_py_value iterable) {
    if (iterable.type.tags & PY_VECTOR) iterable = FO_PY_OP(py, "loop.subject", {iterable, NULL});
    fo_py_choice choice = fo_py_choose(py);
    FO_EACH_ORIGIN (origin, py, &iterable.type) {
        if (is_iterator(origin))
            fo_py_then(&choice, fo_py_when_origin(&choice, iterable, origin));
        else if (origin->tag == FO_PY_STATIC)
            fo_py_refuse(py, "a loop over %s is not supported",
                         origin->closure ? "a function"
                                         : fo_node_name(fo_node_at(origin->constant, 1)));
    }
    if (iterable.type.tags & ~PY_STATIC) {
        fo_py_value source = fo_py_when_tags(&choice, iterable, ~(fo_py_tags)PY_STATIC), made = {0};
        if ((source.type.tags & ~PY_NONE) == PY_SET)
            fo_py_refuse(py, "the order of a set is Python's secret; loop over sorted() of it");
        fo_py_value start = FO_PY_OP(py, "loop.start", {source, NULL});
        if (start.type.tags) {
            fo_py_closure *iterator = fo_py_closure_here(py, key, FO_PY_ITERATOR, &made);
            fo_py_write(
                py, &iterator->subject,
                fo_py_narrow(py, source, ~(fo_py_tags)(PY_NONE | PY_BOOL | PY_INT | PY_FLOAT)));
            fo_py_write(py, &iterator->position, start);
        }
        fo_py_then(&choice, made);
    }
    return fo_py_chosen(&choice);
}

/* An iterator that has ended stays so, even if its list then grows. */
static void end_for_good(fo_py *py, fo_py_closure *iterator, fo_reg is_end, fo_label at_end) {
    fo_reg ended = fo_py_register_of(py, &iterator->resume_at, FO_I32),
           instance = fo_py_register_of(py, &iterator->instance, FO_I32);
    fo_label has_item = fo_ir_label(py->ir);
    fo_ir_jump_unless(py->ir, is_end, has_item);
    fo_ir_move(py->ir, ended, instance);
    fo_ir_jump(py->ir, at_end);
    fo_ir_place(py->ir, has_item);
    fo_ir_jump_if(py->ir, fo_ir_test(py->ir, FO_IR_EQUAL, ended, instance), at_end);
}

static fo_py_value next_item(fo_py *py, fo_py_closure *iterator, fo_label at_end) {
    fo_py_argument subject = {fo_py_read(py, &iterator->subject), NULL},
                   position = {fo_py_read(py, &iterator->position), NULL};
    fo_py_value item = FO_PY_OP(py, "loop.item", subject, position);
    fo_reg is_end = fo_py_test_tags(py, item, PY_MISSING);
    if (subject.value.type.tags & ~(PY_STR | PY_BYTES | PY_RANGE | PY_TUPLE | PY_RECORD))
        end_for_good(py, iterator, is_end, at_end);
    else
        fo_ir_jump_if(py->ir, is_end, at_end);
    item = fo_py_narrow(py, item, PY_ANY);
    fo_py_write(py, &iterator->position,
                FO_PY_OP(py, "loop.advance", subject, position, {item, NULL}));
    return item;
}

/* Passes on the exception that has just been caught, or defers the row if `doubtful` holds. */
static void rethrow_unless(fo_py *py, fo_reg doubtful, fo_reg caught) {
    fo_label defer = fo_ir_label(py->ir);
    fo_ir_jump_if(py->ir, doubtful, defer);
    fo_py_run(py, FO_PY_CORE, "fo_py_reraise", FO_OBJECT, FO_REGS(caught));
    fo_ir_place(py->ir, defer);
    fo_ir_end(py->ir, FO_IR_DEFER);
}

static fo_py_value next_yielded(fo_py *py, fo_py_closure *generator, fo_label at_end) {
    fo_ir *ir = py->ir;
    if (generator->frame->running) {
        fo_py_refuse(py, "a generator draws from another that the same line made");
        return fo_py_dead_end(py);
    }
    fo_py_run_state run = {.frame = generator->frame,
                           .generator = generator,
                           .result.reg = fo_ir_register(ir, FO_OBJECT),
                           .returned = at_end,
                           .yielded = fo_ir_label(ir)};
    if (fo_py_handler(py)) run.catch_all = fo_ir_label(ir);
    fo_py_write_body(py, &run);
    if (run.catch_all) { /* Python turns a StopIteration that leaves a generator into another error
                          */
        fo_ir_place(ir, run.catch_all);
        fo_reg caught = fo_py_caught_here(py);
        rethrow_unless(py,
                       fo_py_pure(py, "fo_py_matches", FO_BOOL,
                                  FO_REGS(caught, fo_ir_const(ir, FO_I64, FO_PY_StopIteration))),
                       caught);
    }
    fo_ir_place(ir, run.yielded);
    return run.result;
}

fo_py_value fo_py_next(fo_py *py, fo_py_value iterator, fo_label at_end) {
    fo_py_choice choice = fo_py_choose(py);
    FO_EACH_ORIGIN (origin, py, &iterator.type) {
        if (!is_iterator(origin) || fo_py_has_failed(py)) continue;
        fo_py_check_instance(py, fo_py_when_origin(&choice, iterator, origin), origin->closure);
        bool is_generator = origin->closure->kind == FO_PY_GENERATOR;
        fo_py_then(&choice, (is_generator ? next_yielded : next_item)(py, origin->closure, at_end));
    }
    return fo_py_chosen(&choice);
}

static fo_py_value drain(fo_py *py, const void *key, fo_py_value iterable, bool eagerly) {
    fo_ir *ir = py->ir;
    fo_py_value iterator = fo_py_iterate(py, key, iterable);
    if (!iterator.type.tags) return iterator;
    fo_py_value list = fo_py_build(py, key, FO_PY_LIST, 0, NULL, NULL);
    fo_label again = fo_ir_label(ir), done = fo_ir_label(ir);
    /* Python would have used the earlier items before it met an exception, and might have failed on
     * them. */
    fo_py_run_state guard = *py->run;
    guard.outer = py->run;
    guard.handler = -1;
    guard.catch_all = !eagerly && fo_py_handler(py) ? fo_ir_label(ir) : 0;
    py->run = &guard;
    fo_ir_place(ir, again);
    fo_py_value item = fo_py_next(py, iterator, done);
    fo_py_widen(py, &fo_py_origin_here(py, key, FO_PY_LIST)->item, item.type);
    fo_py_run(py, FO_PY_CORE, "fo_py_append", FO_OBJECT, FO_REGS(list.reg, item.reg));
    fo_ir_loop(ir, again);
    py->run = guard.outer;
    if (guard.catch_all) {
        fo_ir_place(ir, guard.catch_all);
        rethrow_unless(py, fo_py_pure(py, "fo_py_has_items", FO_BOOL, FO_REGS(list.reg)),
                       fo_py_caught_here(py));
    }
    fo_ir_place(ir, done);
    return list;
}

fo_py_value fo_py_collect(fo_py *py, const void *key, fo_py_value iterable, fo_py_tags kept,
                          bool eagerly) {
    fo_py_choice choice = fo_py_choose(py);
    if (iterable.type.tags & kept) fo_py_then(&choice, fo_py_when_tags(&choice, iterable, kept));
    if (iterable.type.tags & ~kept)
        fo_py_then(&choice, drain(py, key, fo_py_narrow(py, iterable, ~kept), eagerly));
    return fo_py_chosen(&choice);
}
