/* compile.c: walks a unit until its types settle, and then once more for the IR that is kept. */
#include "front/python/state.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A walk carries a new type one step backwards through the code; real UDFs settle in under ten. */
enum { MOST_WALKS = 100 };

struct fo_py_memo {
    struct fo_py_memo *next;
    const void *key;
    size_t size;
    void *memory;
};

fo_ir *fo_py_ir(const fo_py *py) { return py->ir; }
fo_arena *fo_py_arena(const fo_py *py) { return py->kept_arena; }
const fo_node *fo_py_unit(const fo_py *py) { return py->unit; }

bool fo_py_has_failed(const fo_py *py) {
    return py->failure.status != FO_OK || py->ir->error.status != FO_OK;
}

void fo_py_fail(fo_py *py, const char *why) {
    if (py->failure.status == FO_OK) fo_error_set(&py->failure, FO_UNSUPPORTED, "%s", why);
}

static const fo_py_run_state *users_run(const fo_py *py) {
    const fo_py_run_state *run = py->run;
    while (run->frame->in_library) run = run->outer;
    return run;
}

void fo_py_mark_site(fo_py *py) {
    const fo_py_run_state *run = users_run(py);
    if (!py->is_last_walk || !run->frame->code) return;
    char site[128];
    (void)snprintf(site, sizeof site, "%.96s, line %lld",
                   fo_node_name(fo_node_at(run->frame->code, 1)), (long long)run->line);
    if (!py->ir->site || strcmp(py->ir->site, site) != 0)
        py->ir->site = fo_arena_cstr(py->kept_arena, fo_str_of(site));
}

void fo_py_describe_here(const fo_py *py, const char *why, fo_error *out) {
    const fo_py_run_state *run = users_run(py);
    if (run->frame->code)
        fo_error_set(out, FO_UNSUPPORTED, "in %s, line %lld: %s",
                     fo_node_name(fo_node_at(run->frame->code, 1)), (long long)run->line, why);
    else
        fo_error_set(out, FO_UNSUPPORTED, "%s", why);
}

void fo_py_refuse(fo_py *py, const char *format, ...) {
    if (!py->is_last_walk || fo_py_has_failed(py)) return;
    char why[sizeof py->failure.message];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(why, sizeof why, format, args);
    va_end(args);
    fo_py_describe_here(py, why, &py->failure);
}

void *fo_py_allocate(fo_py *py, size_t count, size_t size) {
    void *memory =
        count <= FO_PY_LARGEST_ALLOCATION / size ? fo_arena_array(py->arena, count, size) : NULL;
    if (memory) return memory;
    fo_py_fail(py, "the function is too large to compile");
    return py->spare;
}

void *fo_py_memo(fo_py *py, const void *key, size_t size) {
    struct fo_py_memo **list = &py->run->frame->memos[py->run->at];
    for (const struct fo_py_memo *memo = *list; memo; memo = memo->next)
        if (memo->key == key && memo->size == size) return memo->memory;
    struct fo_py_memo *memo = fo_py_allocate(py, 1, sizeof *memo);
    void *memory = fo_py_allocate(py, 1, size ? size : 1);
    if (memo == py->spare || memory == py->spare)
        return memset(py->spare, 0, FO_MIN(size, FO_PY_LARGEST_ALLOCATION));
    *memo = (struct fo_py_memo){*list, key, size, memory};
    *list = memo;
    return memory;
}

static void walk(fo_py *py, fo_ir *ir, fo_py_entry *entry, void *context) {
    py->ir = ir;
    py->walk++;
    py->learned = false;
    entry(py, fo_py_constant(py, fo_node_value(py->unit, "main")), context);
    if (py->failure.status == FO_OK) py->failure = ir->error;
}

/* A trial's IR starts with the registers of the real one, which `entry` may refer to. */
static void walk_on_trial(fo_py *py, const fo_ir *real, fo_py_entry *entry, void *context) {
    fo_arena arena = {0};
    fo_ir trial = {.arena = &arena, .label_count = real->label_count};
    for (size_t r = 0; r < real->reg_count; r++) fo_ir_register(&trial, real->regs[r]);
    walk(py, &trial, entry, context);
    py->ir = NULL;
    fo_arena_release(&arena);
}

fo_status fo_py_compile(const fo_node *unit, fo_ir *ir, fo_py_entry *entry, void *context,
                        fo_error *err) {
    fo_arena arena = {0};
    struct fo_py_memo *memos = NULL;
    fo_py_frame outside = {.memos = &memos};
    fo_py_run_state run = {.frame = &outside, .handler = -1};
    fo_py py = {.unit = unit,
                .arena = &arena,
                .kept_arena = ir->arena,
                .run = &run,
                .learned = true,
                .spare = calloc(1, FO_PY_LARGEST_ALLOCATION)};
    if (!py.spare) return fo_fail(err, FO_NO_MEMORY, "no memory to compile a function");

    while (py.learned && py.failure.status == FO_OK && py.walk < MOST_WALKS)
        walk_on_trial(&py, ir, entry, context);
    py.is_last_walk = true;
    size_t first = ir->inst_count;
    if (!py.learned && py.failure.status == FO_OK) walk(&py, ir, entry, context);
    if (py.ir && !fo_py_has_failed(&py)) fo_py_recycle_lists(&py, first);
    if (py.learned) fo_py_fail(&py, "the types of its values do not settle");
    free(py.spare);
    fo_arena_release(&arena);
    if (py.failure.status != FO_OK) *err = py.failure;
    return py.failure.status;
}
