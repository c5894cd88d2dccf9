#include "exec/reasons.h"

#include "column/gather.h"

#include <stdlib.h>

static int compare_exits(const void *a, const void *b) {
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static const char *cause_of(uint32_t exit) {
    if (exit & FO_EXIT_STARVED) return "too many steps";
    switch (exit & FO_EXIT_VERDICT) {
    case FO_ROW_RETRY: return "too much memory";
    case FO_ROW_FAILED: return "an error";
    case FO_ROW_OUTGROWN: return "an integer past 64 bits";
    default: return "a case that is not compiled";
    }
}

void fo_reasons_list(const fo_evaluator *evaluator, const fo_evaluation *done,
                     const uint32_t *deferred_rows, fo_buf *out) {
    size_t count = (size_t)done->deferred;
    if (!evaluator->kernel) {
        fo_buf_printf(out, "%zu a kernel that did not compile, or deferred nearly every row\n",
                      count);
        return;
    }
    fo_stream *stream = evaluator->stream;
    fo_region *scratch = fo_region_new(stream);
    fo_column gathered = fo_column_alloc(scratch, FO_I32, done->deferred, false);
    fo_column_gather(stream, gathered, (fo_column){FO_I32, done->exits, NULL}, deferred_rows,
                     done->deferred);
    uint32_t *exits = fo_region_host(scratch, count * sizeof *exits);
    fo_stream_download(stream, exits, gathered.values, count * sizeof *exits);
    if (exits) qsort(exits, count, sizeof *exits, compare_exits);

    const fo_ir *ir = &evaluator->program->plan.ir;
    for (size_t first = 0, end = 0; exits && first < count; first = end) {
        while (end < count && exits[end] == exits[first]) end++;
        size_t at = exits[first] >> FO_EXIT_SHIFT;
        const char *site = at < ir->inst_count ? ir->insts[at].site : NULL;
        fo_buf_printf(out, "%zu %s%s%s\n", end - first, cause_of(exits[first]), site ? " in " : "",
                      site ? site : "");
    }
    fo_region_release(scratch);
}
