/* recycling.c: a list that a loop makes on each turn takes the memory of one that has died.
 *
 * This needs a list that only registers ever hold. The place that makes it remembers its last two,
 * as a table's previous and current row are, and compares them with those registers that are live.
 */
#include "front/python/state.h"
#include "ir/liveness.h"

#include <string.h>

enum { STACK_FOR_TABLES = 12 << 10 };
enum { MOST_PLACES = 64, MOST_HOLDERS = 16, FIRST = 1, ALL = 0xff };

/* The routines that keep no pointer to certain arguments, a bit each. Any other may. */
static const struct borrower {
    const char *name;
    unsigned borrows;
    bool makes; /* its result is new, from fo_py_new_list if it is a list */
} borrowers[] = {
    {"fo_py_new_list", ALL, true},        {"fo_py_empty_list", ALL, true},
    {"fo_py_list_of", ALL, true},         {"fo_py_list_of_range", ALL, true},
    {"fo_py_list_copy", ALL, true},       {"fo_py_sequence_slice", ALL, true},
    {"fo_py_sequence_concat", ALL, true}, {"fo_py_sequence_repeat", ALL, true},
    {"fo_py_repeat_sequence", ALL, true}, {"fo_py_sorted", ALL, true},
    {"fo_py_sorted_by_keys", ALL, true},  {"fo_py_put", FIRST, false},
    {"fo_py_append", FIRST, false},       {"fo_py_list_setitem", FIRST, false},
    {"fo_py_list_insert", FIRST, false},  {"fo_py_list_extend", ALL, false},
    {"fo_py_list_pop", ALL, false},       {"fo_py_list_reverse", ALL, false},
    {"fo_py_sequence_item", ALL, false},  {"fo_py_item_at", ALL, false},
    {"fo_py_has_tag", ALL, false},        {"fo_py_has_items", ALL, false},
    {"fo_py_truth_of_list", ALL, false},  {"fo_py_check_bound", ALL, false},
    {"fo_py_check_count", ALL, false},    {"fo_py_loop_start", ALL, false},
    {"fo_py_loop_sequence", ALL, false},  {"fo_py_loop_step", ALL, false},
    {"fo_py_sequence_len", ALL, false},   {"fo_py_sequence_contains", ALL, false},
    {"fo_py_tuple_of", ALL, false},       {"fo_py_str_join", ALL, false},
    {"fo_udf_count", ALL, false},         {"fo_udf_item", ALL, false},
};

static struct borrower borrower_of(const fo_ir_inst *inst) {
    for (size_t i = 0; inst->op == FO_IR_CALL && i < FO_COUNT(borrowers); i++)
        if (strcmp(inst->routine.name, borrowers[i].name) == 0) return borrowers[i];
    return (struct borrower){0};
}

typedef struct place {
    size_t at, holder_count;
    fo_reg holders[MOST_HOLDERS];
} place;

/* Marks the registers that the result of instruction `maker` may reach. False if it escapes. */
static bool follow(const fo_ir *ir, size_t first, size_t maker, bool *holds) {
    memset(holds, 0, ir->reg_count + 1);
    holds[ir->insts[maker].result] = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (const fo_ir_inst *inst = ir->insts + first; inst < ir->insts + ir->inst_count;
             inst++) {
            bool copies =
                inst->op == FO_IR_MOVE || inst->op == FO_IR_SELECT || inst->op == FO_IR_TAG;
            for (size_t a = 0; a < inst->arg_count; a++) {
                if (!holds[inst->args[a]]) continue;
                if (!copies && (a >= 8 || !(borrower_of(inst).borrows >> a & 1))) return false;
                grew |= copies && !holds[inst->result];
                holds[inst->result] |= copies;
            }
        }
    }
    return true;
}

static bool find_holders(const fo_liveness *liveness, const bool *holds, place *p) {
    const uint64_t *live = fo_liveness_before(liveness, p->at);
    for (fo_reg reg = 1; reg <= liveness->ir->reg_count; reg++) {
        if (!holds[reg] || !fo_is_live(live, reg)) continue;
        if (p->holder_count == MOST_HOLDERS) return false;
        p->holders[p->holder_count++] = reg;
    }
    return true;
}

/* From the last to the first. Without memory there are none. */
static size_t find_places(fo_ir *ir, size_t first, fo_arena *arena, place *places) {
    bool *holds = FO_NEW(arena, bool, ir->reg_count + 1),
         *is_loop = FO_NEW(arena, bool, ir->label_count + 1);
    fo_liveness liveness;
    if (!holds || !is_loop || !fo_liveness_find(ir, first, arena, &liveness)) return 0;
    size_t count = 0, tried = 0, open_loops = 0;
    for (size_t at = ir->inst_count; at-- > first && tried < MOST_PLACES;) {
        const fo_ir_inst *inst = &ir->insts[at];
        if (inst->op == FO_IR_LOOP && !is_loop[inst->label]) is_loop[inst->label] = ++open_loops;
        open_loops -= inst->op == FO_IR_LABEL && is_loop[inst->label];
        if (!open_loops || !borrower_of(inst).makes) continue;
        tried++;
        places[count] = (place){.at = at};
        if (follow(ir, first, at, holds) && find_holders(&liveness, holds, &places[count]))
            count++;
        else
            ir->stack_size = STACK_FOR_TABLES;
    }
    return count;
}

static fo_reg is_held(fo_py *py, const place *p, fo_reg list) {
    fo_reg held = fo_ir_const(py->ir, FO_BOOL, false);
    for (size_t i = 0; i < p->holder_count; i++)
        held = fo_ir_test(py->ir, FO_IR_OR, held,
                          fo_py_pure(py, "fo_py_is_same", FO_BOOL, FO_REGS(list, p->holders[i])));
    return held;
}

static void write_place(fo_py *py, const place *p, fo_ir_inst maker) {
    fo_ir *ir = py->ir;
    fo_reg last = fo_ir_register(ir, FO_OBJECT), older = fo_ir_register(ir, FO_OBJECT);
    fo_reg last_is_held = is_held(py, p, last), older_is_held = is_held(py, p, older);
    fo_ir_move(ir, older,
               fo_ir_call(ir, (fo_routine){FO_PY_CORE, "fo_py_recycle", FO_FALLIBLE}, FO_OBJECT, 0,
                          FO_REGS(last, last_is_held, older, older_is_held)));
    fo_ir_move(ir, last, fo_ir_const(ir, FO_OBJECT, FO_PY_MISSING)); /* in case the maker raises */
    fo_ir_move(ir, last, fo_ir_add(ir, maker));
}

void fo_py_recycle_lists(fo_py *py, size_t first) {
    fo_ir *ir = py->ir;
    fo_arena arena = {0};
    place places[MOST_PLACES];
    ir->stack_size = FO_MAX(ir->stack_size, FO_IR_USUAL_STACK);
    size_t count = find_places(ir, first, &arena, places), end = ir->inst_count;
    const fo_ir_inst *old = count ? fo_arena_copy(&arena, ir->insts, end * sizeof *old) : NULL;
    if (old) ir->inst_count = first;
    for (size_t at = first; old && at < end; at++) {
        if (count && places[count - 1].at == at)
            write_place(py, &places[--count], old[at]);
        else
            fo_ir_add(ir, old[at]);
    }
    fo_arena_release(&arena);
}
