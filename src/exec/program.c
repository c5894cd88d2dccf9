#include "exec/program.h"

#include "emit/emit.h"

#include <pthread.h>
#include <stdlib.h>

enum { MOST_UNUSED = 64, COLUMN_PAIRS_PER_INSTRUCTION = 8 };

typedef struct entry {
    fo_program program;
    struct entry *next; /* the list runs from the most recently used */
    fo_program_needs needs;
    fo_arena arena;
    fo_str description;
    int users;
} entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static entry *entries;

static void destroy(entry *e) {
    fo_buf_release(&e->program.source);
    fo_arena_release(&e->arena);
    free(e);
}

static fo_status build(entry *e, fo_str description, fo_error *err) {
    e->description = (fo_str){fo_arena_cstr(&e->arena, description), description.len};
    if (!e->description.data) return fo_fail(err, FO_NO_MEMORY, "no memory for a segment");
    e->program.needs = &e->needs;
    const fo_node *root;
    fo_segment_plan *plan = &e->program.plan;
    FO_TRY(fo_node_parse(description, &e->arena, &root, err));
    FO_TRY(fo_sql_lower_segment(root, &e->arena, plan, err));
    return plan->computes ? fo_emit_segment(&plan->ir, &e->program.source, err) : FO_OK;
}

/* Takes the entry out of the list, and on the way drops those that have long been unused. */
static entry *take_known(fo_str description) {
    int unused = 0;
    for (entry **link = &entries; *link;) {
        entry *e = *link;
        bool wanted = fo_str_equal(e->description, description);
        if (!wanted && (e->users > 0 || ++unused <= MOST_UNUSED)) {
            link = &e->next;
            continue;
        }
        *link = e->next;
        if (wanted) return e;
        destroy(e);
    }
    return NULL;
}

fo_status fo_program_get(fo_str description, const fo_program **out, fo_error *err) {
    fo_status status = FO_OK;
    pthread_mutex_lock(&lock);
    entry *e = take_known(description);
    if (!e) {
        e = calloc(1, sizeof *e);
        status =
            e ? build(e, description, err) : fo_fail(err, FO_NO_MEMORY, "no memory for a segment");
    }
    if (status == FO_OK) {
        e->users++;
        e->next = entries;
        entries = e;
        *out = &e->program;
    } else if (e) {
        destroy(e);
    }
    pthread_mutex_unlock(&lock);
    return status;
}

int fo_program_size(const fo_program *program) {
    size_t width = program->plan.computed_count;
    return (int)(program->plan.ir.inst_count + width * width / COLUMN_PAIRS_PER_INSTRUCTION);
}

/* Most kernels of a query see only a small table or its last few rows. Those that parse text or run
 * a UDF are why the query takes time, and a draft would only delay them. */
fo_status fo_program_start(const fo_program *program, fo_device *device, fo_module **out,
                           fo_error *err) {
    const fo_segment_plan *plan = &program->plan;
    bool is_heavy = plan->gathers || plan->ir.stack_size || fo_ir_calls(&plan->ir, FO_LENGTHY);
    return (is_heavy ? fo_module_start
                     : fo_module_start_draft)(device, fo_buf_str(&program->source), out, err);
}

void fo_program_release(const fo_program *program) {
    if (!program) return;
    pthread_mutex_lock(&lock);
    ((entry *)program)->users--;
    pthread_mutex_unlock(&lock);
}
