/* code.c: the small pieces of IR that everything else is written with. */
#include "front/python/state.h"

#include <string.h>

fo_reg fo_py_register_of(fo_py *py, fo_py_register *home, fo_rep rep) {
    if (home->walk != py->walk) *home = (fo_py_register){fo_ir_register(py->ir, rep), py->walk};
    return home->reg;
}

fo_py_value fo_py_read(fo_py *py, fo_py_slot *slot) {
    return (fo_py_value){fo_py_register_of(py, &slot->home, FO_OBJECT), slot->type};
}

void fo_py_write(fo_py *py, fo_py_slot *slot, fo_py_value value) {
    fo_py_widen(py, &slot->type, value.type);
    fo_ir_move(py->ir, fo_py_register_of(py, &slot->home, FO_OBJECT), value.reg);
}

fo_reg fo_py_pure(fo_py *py, const char *routine, fo_rep result, size_t count, const fo_reg *args) {
    return fo_ir_call(py->ir, (fo_routine){FO_PY_CORE, routine, 0}, result, 0, count, args);
}

/* These routines, and nearly all in these files, are a few instructions. */
static bool is_brief(const char *file, const char *routine) {
    static const char *const names[] = {"/core.h",       "/numbers.h",        "/operators.h",
                                        "/sequences.h",  "/match.h",          "/datetime.h",
                                        "/numpy.h",      "fo_py_narrow_item", "fo_py_sought",
                                        "fo_py_str_len", "fo_py_str_slice",   "fo_py_ord"};
    for (size_t i = 0; i < FO_COUNT(names); i++)
        if (strstr(file, names[i]) || strcmp(routine, names[i]) == 0) return true;
    return false;
}

fo_reg fo_py_run(fo_py *py, const char *file, const char *routine, fo_rep result, size_t count,
                 const fo_reg *args) {
    unsigned flags = FO_ALLOCATES | (is_brief(file, routine) ? 0 : FO_LENGTHY);
    return fo_ir_call(py->ir, (fo_routine){file, routine, flags}, result, fo_py_handler(py), count,
                      args);
}

fo_py_value fo_py_dead_end(fo_py *py) {
    fo_ir_end(py->ir, FO_IR_DEFER);
    return (fo_py_value){.reg = fo_ir_register(py->ir, FO_OBJECT)};
}

void fo_py_throw(fo_py *py, fo_py_exception exception) {
    if (fo_py_handler(py))
        fo_py_run(py, FO_PY_CORE, "fo_py_raise", FO_OBJECT,
                  FO_REGS(fo_ir_const(py->ir, FO_I32, exception)));
    fo_ir_end(py->ir, FO_IR_DEFER);
}

fo_reg fo_py_caught_here(fo_py *py) {
    return fo_ir_call(py->ir, (fo_routine){FO_PY_CORE, "fo_py_caught", FO_FALLIBLE}, FO_OBJECT, 0,
                      0, NULL);
}

fo_py_value fo_py_narrow(const fo_py *py, fo_py_value value, fo_py_tags tags) {
    return (fo_py_value){value.reg, fo_py_only(py, value.type, tags)};
}

void fo_py_assume_tag(fo_py *py, fo_py_value value) {
    fo_py_tags tags = value.type.tags;
    const fo_py_origin *origin = fo_py_sole_origin(py, &value.type);
    bool is_plain =
        tags == PY_MISSING || (origin && origin->constant && !fo_py_is_container(origin->tag));
    if (fo_popcount(tags) != 1 || is_plain) return;
    fo_ir_add(py->ir, (fo_ir_inst){.op = FO_IR_TAG,
                                   .result = value.reg,
                                   .arg_count = 1,
                                   .args = &value.reg,
                                   .number = fo_trailing_zeros(tags)});
}

fo_reg fo_py_test_tags(fo_py *py, fo_py_value value, fo_py_tags tags) {
    if (!(value.type.tags & tags) || !(value.type.tags & ~tags))
        return fo_ir_const(py->ir, FO_BOOL, (value.type.tags & tags) != 0);
    return fo_py_pure(py, "fo_py_has_tag", FO_BOOL,
                      FO_REGS(value.reg, fo_ir_const(py->ir, FO_I32, tags)));
}

fo_reg fo_py_test_origin(fo_py *py, fo_py_value value, const fo_py_origin *origin) {
    if (fo_py_sole_origin(py, &value.type) == origin) return fo_ir_const(py->ir, FO_BOOL, true);
    if (origin->tag == FO_PY_STATIC)
        return fo_py_pure(py, "fo_py_is_static", FO_BOOL,
                          FO_REGS(value.reg, fo_ir_const(py->ir, FO_I64, (int64_t)origin->number)));
    if (!origin->constant || fo_py_is_container(origin->tag)) {
        fo_py_refuse(py, "a %s may come from several places", fo_py_tag_name(origin->tag));
        return fo_ir_const(py->ir, FO_BOOL, false);
    }
    bool is_text = origin->tag == FO_PY_STR || origin->tag == FO_PY_BYTES;
    return fo_py_pure(py, is_text ? "fo_py_is_same_text" : "fo_py_is_same", FO_BOOL,
                      FO_REGS(value.reg, fo_py_constant(py, origin->constant).reg));
}

fo_reg fo_py_truth(fo_py *py, fo_py_value value) {
    if (value.type.tags != PY_BOOL) value = FO_PY_OP(py, "operator.truth", {value, NULL});
    return fo_py_pure(py, "fo_py_is_true", FO_BOOL, FO_REGS(value.reg));
}

fo_py_value fo_py_from_bool(fo_py *py, fo_reg truth) {
    return (fo_py_value){fo_py_pure(py, "fo_py_bool", FO_OBJECT, FO_REGS(truth)),
                         fo_py_vague(PY_BOOL)};
}

void fo_py_give(fo_py *py, fo_py_value *joined, fo_py_value value) {
    if (!joined->reg) joined->reg = fo_ir_register(py->ir, FO_OBJECT);
    joined->type = fo_py_union(joined->type, value.type);
    fo_ir_move(py->ir, joined->reg, value.reg);
}

fo_py_value fo_py_build(fo_py *py, const void *key, fo_py_tag tag, size_t count,
                        const fo_py_value *items, const fo_str *names) {
    fo_py_type *types = FO_NEW(py->ir->arena, fo_py_type, count);
    if (!types) fo_py_fail(py, "there is no memory to compile it");
    if (!types) return fo_py_dead_end(py);
    for (size_t i = 0; i < count; i++) types[i] = items[i].type;
    fo_py_origin *origin = tag == FO_PY_LIST ? fo_py_origin_here(py, key, tag)
                                             : fo_py_fields_here(py, key, tag, count, types, names);
    const char *maker = tag == FO_PY_LIST ? "fo_py_new_list" : "fo_py_new_tuple";
    fo_reg made = fo_py_run(py, FO_PY_CORE, maker, FO_OBJECT,
                            FO_REGS(fo_ir_const(py->ir, FO_I32, (int64_t)count)));
    for (size_t i = 0; i < count; i++) {
        fo_py_widen(py, &origin->item, types[i]);
        fo_ir_call(py->ir, (fo_routine){FO_PY_CORE, "fo_py_put", FO_FALLIBLE}, FO_BOOL, 0,
                   FO_REGS(made, fo_ir_const(py->ir, FO_I32, (int64_t)i), items[i].reg));
    }
    if (tag == FO_PY_RECORD) made = fo_py_pure(py, "fo_py_as_record", FO_OBJECT, FO_REGS(made));
    return (fo_py_value){made, fo_py_type_of(origin)};
}

fo_py_value fo_py_item_of(fo_py *py, fo_py_value sequence, size_t index) {
    fo_reg position = fo_ir_const(py->ir, FO_I32, (int64_t)index);
    fo_py_assume_tag(py, sequence);
    return (fo_py_value){
        fo_py_pure(py, "fo_py_item_at", FO_OBJECT, FO_REGS(sequence.reg, position)),
        fo_py_field_of(py, sequence.type, index)};
}

fo_py_choice fo_py_choose(fo_py *py) {
    fo_label end = fo_ir_label(py->ir);
    return (fo_py_choice){py, {.reg = fo_ir_register(py->ir, FO_OBJECT)}, end, 0};
}

static void when(fo_py_choice *choice, fo_reg condition) {
    if (!choice->next) choice->next = fo_ir_label(choice->py->ir);
    fo_ir_jump_unless(choice->py->ir, condition, choice->next);
}

fo_py_value fo_py_when_tags(fo_py_choice *choice, fo_py_value value, fo_py_tags tags) {
    if (value.type.tags & ~tags) when(choice, fo_py_test_tags(choice->py, value, tags));
    return fo_py_narrow(choice->py, value, tags);
}

fo_py_value fo_py_when_origin(fo_py_choice *choice, fo_py_value value, const fo_py_origin *origin) {
    if (fo_py_sole_origin(choice->py, &value.type) != origin)
        when(choice, fo_py_test_origin(choice->py, value, origin));
    return (fo_py_value){value.reg, fo_py_type_of(origin)};
}

void fo_py_then(fo_py_choice *choice, fo_py_value result) {
    fo_ir *ir = choice->py->ir;
    if (result.type.tags) {
        fo_py_give(choice->py, &choice->result, result);
        fo_ir_jump(ir, choice->end);
    } else {
        fo_ir_end(ir, FO_IR_DEFER);
    }
    if (choice->next) fo_ir_place(ir, choice->next);
    choice->next = 0;
}

fo_py_value fo_py_chosen(fo_py_choice *choice) {
    fo_ir_end(choice->py->ir, FO_IR_DEFER);
    fo_ir_place(choice->py->ir, choice->end);
    return choice->result;
}
